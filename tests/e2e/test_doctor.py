"""`alea doctor`."""

import os


def test_it_reports_the_versions_and_what_loads(alea):
    report = alea.json("doctor")
    assert alea.run("--version").stdout.split() == ["alea", report["version"]]
    assert report["formats"] == {"records": 1, "models": 1, "samples": 1, "runs": 1}
    assert set(report["libraries"]) == {"grpc", "protobuf", "tbb", "zstd"}
    assert report["libtorch"]["loaded"] and os.path.isfile(report["libtorch"]["module"])
    assert report["cuda"]["available"] == (report["cuda"]["problem"] is None)
    text = alea.run("doctor").stdout
    assert all(fact in text for fact in [report["compiler"], report["libtorch"]["version"]])


def test_it_says_what_limits_the_cores(alea, monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    cores = alea.json("doctor")["cores"]
    allowed = os.sched_getaffinity(0)
    assert (cores["in_use"], cores["slurm"], cores["affinity"]) == (1, 1, len(allowed))

    monkeypatch.delenv("SLURM_CPUS_PER_TASK")
    os.sched_setaffinity(0, [min(allowed)])
    try:
        cores = alea.json("doctor")["cores"]
    finally:
        os.sched_setaffinity(0, allowed)
    assert (cores["in_use"], cores["slurm"], cores["affinity"]) == (1, None, 1)


def test_a_missing_libtorch_is_explained_and_is_no_failure(alea, monkeypatch):
    monkeypatch.setenv("ALEA_TORCH_MODULE", str(alea.folder / "missing.so"))
    report = alea.json("doctor")
    assert not report["libtorch"]["loaded"] and not report["cuda"]["available"]
    assert "missing.so" in report["libtorch"]["problem"]
    assert "ALEA_TORCH_MODULE" in alea.run("doctor").stdout


def test_a_vector_path_that_cannot_run_is_a_failure(alea, monkeypatch):
    monkeypatch.setenv("ALEA_TORCH_MODULE", str(alea.folder / "missing.so"))
    monkeypatch.setenv("ALEA_SIMD", "portable")
    path = alea.json("doctor")["vector_path"]
    assert path["in_use"] == path["available"][-1] == "portable"
    monkeypatch.setenv("ALEA_SIMD", "mmx")
    path = alea.json("doctor", status=1)["vector_path"]
    assert path["in_use"] is None and "mmx" in path["problem"]
