"""Checks on the C++ sources that neither the compiler nor the linker makes."""

import re
from collections import defaultdict

from conftest import ROOT

LAYERS = ("core", "selfplay", "training", "service", "tools", "tests")
OPENING = re.compile(r"namespace ?([\w:]*) \{(?: +//.*)?")
DEFINITION = re.compile(r"(?:struct|class|union|enum)(?: \S+)*? ([\w:]+)(?: final)?(?: : .*)? \{.*")


def shared_types(source: str) -> set[str]:
    """The full names of the types that it defines outside an unnamed namespace."""
    found = set()
    namespaces = []
    for line in source.splitlines():
        if opening := OPENING.fullmatch(line):
            namespaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (definition := DEFINITION.fullmatch(line)) and "" not in namespaces:
            found.add("::".join([*namespaces, definition[1]]))
    return found


def test_types_are_found_by_their_full_names():
    source = """namespace alea {
namespace {
struct Hidden {};
}  // namespace
struct Declared;
struct alignas(64) Block {
class Agent final : public Base {
enum class Side : uint8_t { kWhite };
}  // namespace alea
"""
    assert shared_types(source) == {"alea::Block", "alea::Agent", "alea::Side"}


def test_no_two_files_define_a_type_of_one_name():
    """The linker would keep one type's templates for both, which corrupts memory."""
    files = defaultdict(list)
    for layer in LAYERS:
        for path in (ROOT / layer).rglob("*"):
            if path.suffix in (".h", ".cc"):
                for name in shared_types(path.read_text()):
                    files[name].append(str(path.relative_to(ROOT)))
    assert "alea::SparseNet" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
