"""Text files in the encodings and packings that people keep them in."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import tarfile
import zipfile

import pytest
import zstandard

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def game(name):
    return f'[White "{name}"]\n\n1. e4 e5 1-0\n\n'.encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(name, data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def zstd(data):
    return zstandard.ZstdCompressor(write_checksum=True).compress(data)


STREAMS = {
    "zst": lambda name, data: zstd(data),
    "gz": lambda name, data: gzip.compress(data, mtime=0),
    "bz2": lambda name, data: bz2.compress(data),
    "xz": lambda name, data: lzma.compress(data),
}
PACKINGS = STREAMS | {
    "zip": lambda name, data: zipped({name: data}),
    "tar.gz": lambda name, data: gzip.compress(tarred(name, data), mtime=0),
}


def imported(alea, name, data):
    """The names of White in the games of a file."""
    (alea.folder / name).write_bytes(data)
    alea.run("records", "import", name, "--out", "games")
    return [record["white"] for record in alea.lines("records", "export", "games")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(alea, encoding):
    def encoded(text):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        return (mark + text.replace("\n", "\r\n")).encode(encoding)

    name = "Šah \u2013 klub"
    assert imported(alea, "in.pgn", encoded(game(name).decode())) == [name]
    (alea.folder / "a.toml").write_bytes(encoded(f"extends = 'chess'\nname = '{name}'\n"))
    assert name in alea.run("games", "a.toml").stdout
    (alea.folder / "a.fen").write_bytes(encoded(START + "\n"))
    assert alea.run("moves", "--game", "chess", "--positions", "a.fen").stdout.startswith(START)


def test_a_stray_byte_spoils_nothing_else(alea):
    (alea.folder / "a.toml").write_bytes("extends = 'chess'\nname = 'Dés' # caf".encode() + b"\xe9")
    assert 'name = "Dés"' in alea.run("games", "a.toml").stdout
    late = game("Dés") + b"\n" * 200_000 + game("?").replace(b"?", b"\x8a")
    assert imported(alea, "in.pgn", late) == ["Dés", "Š"]


def test_what_is_not_text_is_refused_as_such(alea):
    (alea.folder / "in.pgn").write_bytes(game("a").decode().encode("utf-16-le"))
    assert "save it as UTF-8" in alea.refuses("records", "import", "in.pgn")


@pytest.mark.parametrize("suffix", PACKINGS)
def test_every_reader_unpacks(alea, suffix):
    def write(name, data):
        (alea.folder / f"{name}.{suffix}").write_bytes(PACKINGS[suffix](name, data))
        return f"{name}.{suffix}"

    alea.run("records", "import", write("club.pgn", game("a") + game("b")))
    assert len(alea.lines("records", "export", "runs/club")) == 2
    assert 'name = "my"' in alea.run("games", write("my.toml", b"extends = 'chess'")).stdout
    positions = write("a.epd", START.encode())
    assert alea.run("moves", "--game", "chess", "--positions", positions).stdout.startswith(START)
    for book, start in [(positions, START), (f"club.pgn.{suffix}", "rnbqkbnr/pppp1ppp/8/4p3/4P3")]:
        moves = alea.run("moves", "--game", "book", "--set", f"setup.file={book}")
        assert moves.stdout.startswith(start)
    piped = subprocess.run(
        [alea.program, "records", "import", "-", "--out", alea.folder / "piped"],
        input=(alea.folder / f"club.pgn.{suffix}").read_bytes(),
        capture_output=True,
    )
    assert b"Imported 2 games" in piped.stdout, piped.stderr


@pytest.mark.parametrize("suffix", STREAMS)
def test_joined_streams_are_all_read(alea, suffix):
    first, second = (STREAMS[suffix]("", game(name)) for name in "ab")
    assert imported(alea, "misnamed.pgn", first + STREAMS[suffix]("", b"") + second) == ["a", "b"]
    for bad in [second[:3], b"?" + second[1:]]:
        (alea.folder / "bad").write_bytes(first + bad)
        assert "corrupt" in alea.refuses("records", "import", "bad", "--out", f"bad{len(bad)}")


def test_parallel_zstd_starts_with_a_frame_to_skip(alea):
    frame = zstd(game("a"))
    skipped = b"P*M\x18\x04\0\0\0" + len(frame).to_bytes(4, "little")
    assert imported(alea, "in.pgn.zst", skipped + frame) == ["a"]


def test_the_members_of_a_zip_are_files_of_their_own(alea):
    members = {
        "notes.txt": b"1. d4 is best",
        "club/": b"",
        "club/Šah.PGN": b'[White "a"]\n1. e4',
        "__MACOSX/club/._b.pgn": b"\0\5\26\7",
        "empty.pgn": b"",
        "b.pgn": game("b").decode().encode("utf-16"),
    }
    assert imported(alea, "all.zip", zipped(members)) == ["a", "b"]
    (alea.folder / "bad.zip").write_bytes(zipped({"a.pgn": game("a"), "Š.pgn": b"\n1. e5 *"}))
    assert "bad.zip/Š.pgn:2: game 1:" in alea.refuses("records", "import", "bad.zip")
    (alea.folder / "none.zip").write_bytes(zipped({"a.txt": b"a", "b.txt": b"b"}))
    assert "holds no .pgn files" in alea.refuses("records", "import", "none.zip")
    assert "several files" in alea.refuses("games", "none.zip")


def test_packed_files_are_found_in_folders(alea):
    folder = alea.folder / "in"
    folder.mkdir()
    (folder / "a.pgn.gz").write_bytes(gzip.compress(game("a")))
    (folder / "b.zip").write_bytes(zipped({"b.pgn": game("b")}))
    (folder / "c.pgn").write_bytes(game("c"))
    (folder / "._c.pgn").write_bytes(b"\0\5\26\7")
    (folder / "photos.zip").write_bytes(zipped({"a.jpg": b"\0"}))
    (folder / "log.gz").write_bytes(gzip.compress(b"1. e5"))
    assert alea.json("records", "import", "in", "--out", "games")["games"] == 3


@pytest.mark.parametrize("suffix", PACKINGS)
def test_damage_is_never_silent(alea, suffix):
    names = random.Random(1)
    packed = PACKINGS[suffix]("a.pgn", b"".join(game(names.random()) for _ in range(3000)))
    middle = len(packed) // 2
    flipped = packed[:middle] + bytes([packed[middle] ^ 1]) + packed[middle + 1 :]
    for index, data in enumerate([packed[:middle], packed[:-5], flipped]):
        (alea.folder / "in").write_bytes(data)
        assert "corrupt" in alea.refuses("records", "import", "in", "--out", index), index


def test_a_flipped_bit_that_only_gzips_checksum_shows(alea):
    packed = gzip.compress(START.encode(), compresslevel=0).replace(b" w ", b" b ")
    (alea.folder / "a.epd.gz").write_bytes(packed)
    assert "checksum" in alea.refuses("moves", "--game", "book", "--set", "setup.file=a.epd.gz")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["records", "import"], "64 MiB"),
        (["moves", "--positions"], "64 MiB"),
        (["games"], "4,194,304 bytes"),
    ],
)
def test_a_small_file_that_unpacks_to_a_huge_one(alea, command, cause):
    (alea.folder / "bomb.zst").write_bytes(zstd((b" " * 1023 + b"\n") * 1024) * 20_000)
    assert cause in alea.refuses(*command, "bomb.zst")


def test_a_pipe_is_not_waited_on_past_its_line(alea):
    engine = alea.start("uci", stdin=subprocess.PIPE)
    engine.stdin.write("uci\n")
    engine.stdin.flush()
    assert engine.stdout.readline().startswith("id name")
