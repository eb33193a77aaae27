"""Wrappers, debug handlers and tests."""

import pytest

from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.readers.python.evidence import read_tests
from ptodoc.readers.python.handlers import read_handlers

CONFIG = """
    extends = "pto"
    [compiler]
    registry = ["ops.cpp"]
    python-root = "src"
    dsl = { pl = "lang" }
    dsl-wrappers = ["/src/lang/*.py"]
    ir-wrappers = ["/src/ir.py"]
    debug-handlers = ["debug.py"]
    system-tests = ["test_*.py"]
"""
IR = '''
    _AND = "tile.and"

    def _binary(op, scalar_op, lhs, rhs):
        return call(scalar_op if is_scalar(rhs) else op, lhs, rhs)

    def add(lhs, rhs):
        return _binary("tile.add", "tile.adds", lhs, rhs)

    def and_(lhs, rhs, add=None):
        """Unlike "tile.add"."""
        if lhs.op == "tile.adds":
            raise TypeError("tile.add")
        return call(_AND, lhs, rhs, add)
'''
TILE = """
    import ir as _ir

    def add(lhs, rhs):
        return _ir.add(lhs, rhs)

    def and_(lhs, rhs):
        return _ir.and_(lhs, rhs)

    plus = add
"""


@pytest.fixture
def compiler(project):
    files = {
        "ptodoc.toml": CONFIG,
        "ops.cpp": "".join(f'REGISTER_OP("tile.{name}");\n' for name in ("add", "adds", "and")),
        "src/ir.py": IR,
        "src/lang/tile_ops.py": TILE,
        "src/lang/__init__.py": "from . import tile_ops as tile\nfrom .tile_ops import and_ as both\n",
    }
    return project.write(files)


def test_wrappers_reach_ops_through_helpers_constants_and_aliases(compiler):
    assert [(w.layer, w.function, w.ops, w.names) for w in compiler.get(read_dsl).wrappers] == [
        ("ir", "add", ("tile.add", "tile.adds"), ()),
        ("ir", "and_", ("tile.and",), ()),
        ("dsl", "add", ("tile.add", "tile.adds"), ("pl.tile.add", "pl.tile.plus")),
        ("dsl", "and_", ("tile.and",), ("pl.both", "pl.tile.and_")),
    ]


def test_a_star_import_brings_the_public_names(compiler):
    compiler.write({"src/lang/__init__.py": "from .tile_ops import *\n"})
    assert compiler.get(read_dsl).members["pl"] == ("add", "and_", "plus", "tile_ops")


@pytest.mark.parametrize("source", ["from native import *\n", "def __getattr__(name): ...\n"])
def test_a_namespace_that_cannot_be_listed_is_unknown(compiler, source):
    assert compiler.write({"src/lang/__init__.py": source}).get(read_dsl).members == {}


def test_imports_in_a_circle_end(compiler):
    files = {"src/lang/__init__.py": "from .loop import a\n", "src/lang/loop.py": "from . import a\nb = b\n"}
    assert "a" in compiler.write(files).get(read_dsl).members["pl"]


def test_a_module_that_does_not_parse_skips_only_the_rules_that_need_it(compiler):
    select, sound = ("--select", "registry/export,link/broken"), compiler.read("src/ir.py")
    before = compiler.write({"guide.md": "[gone](gone.md)\n"}).report(*select)
    report = compiler.write({"src/ir.py": "def add(:\n"}).report(*select)
    assert [finding["rule"] for finding in report["findings"]] == ["link/broken"]
    assert [(it["rule"], "src/ir.py" in it["reason"]) for it in report["skipped"]] == [
        ("registry/export", True)
    ]
    assert compiler.run("show", "tile.add").exit_code == 2
    after = compiler.write({"src/ir.py": sound}).report(*select)
    assert (after["findings"], after["skipped"]) == (before["findings"], [])


def test_the_checked_code_is_not_run(compiler):
    compiler.write({"src/lang/__init__.py": f"open({str(compiler.root / 'ran')!r}, 'w')\n"}).get(read_dsl)
    assert not (compiler.root / "ran").exists()


def test_handlers_are_keys_however_they_are_written(compiler):
    source = """
        TABLE = {"tile.add": add, "other": "tile.and"}
        for level in ("tensor", "tile"):
            TABLE[f"{level}.adds"] = add
    """
    handlers = compiler.write({"debug.py": source}).get(read_handlers)
    assert {op: place.line for op, place in handlers.items()} == {"tile.add": 1, "tile.adds": 3}


def test_a_test_reaches_ops_by_wrappers_and_by_imported_kernels(compiler):
    files = {
        "test_one.py": "# pl.both is not used\nmy_pl.both(a, b)\npl.tile.plus(a, b)\n",
        "test_two.py": "from kernels.masks import kernel\n",
        "kernels/masks.py": "\n\nkernel = lambda a, b: pl.both(a, b)\n",
    }
    tests = compiler.write(files).get(read_tests, "system")
    assert {op: [str(test.place) for test in found] for op, found in tests.items()} == {
        "tile.add": ["test_one.py:3"],
        "tile.adds": ["test_one.py:3"],
        "tile.and": ["kernels/masks.py:2"],
    }
