"""A fix of a Python signature writes only what a reader can use, and leaves no row at odds with itself."""

import pytest

RULE = "python/signature-mismatch"
PACKAGE = {
    "ptodoc.toml": '[python]\nroots = ["src"]\naliases = { tl = "tiles" }\n',
    "src/tiles/__init__.py": "from . import _core\ndef put(tile, rounds=2) -> _core.Node: ...\n",
    "src/tiles/_core.py": "class Node: ...\n",
}


def test_a_return_type_is_written_without_its_private_module(project):
    project.write({**PACKAGE, "guide.md": "`tl.put(tile: Tile) -> None`\n"})
    assert project.findings(RULE, "--fix") == []
    assert project.read("guide.md") == "`tl.put(tile: Tile) -> Node`\n"


def test_a_default_that_its_row_repeats_has_no_fix(project):
    table = "| Parameter | Default | Meaning |\n|-|-|-|\n| `rounds` | `1` | Keep `1` for speed. |\n"
    project.write({**PACKAGE, "guide.md": f"## `tl.put`\n\n{table}"})
    assert [finding["fix"] for finding in project.report("--select", RULE)["findings"]] == [None]


@pytest.mark.parametrize(("shown", "fix"), [("Tile", "safe"), ("Tensor | Tile", "unsafe")])
def test_a_parameter_that_is_shown_with_more_types_may_be_another_functions(project, shown, fix):
    files = {"src/tiles/__init__.py": "def put(tile: Tile): ...\n", "guide.md": f"`tl.put(value: {shown})`\n"}
    assert [each["fix"] for each in project.write(PACKAGE | files).report("--select", RULE)["findings"]] == [
        fix
    ]
