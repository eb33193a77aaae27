"""The python/ rules, on a package with re-exports, a compiled part, overloads and a DSL's parser."""

import random

import pytest

FILES = {
    "ptodoc.toml": '[python]\nroots = ["src"]\naliases = { tl = "tiles" }\nbindings = ["*.cpp"]\n',
    "src/bind.cpp": 'm.def("unlisted", &Unlisted);\n',
    "src/tiles/__init__.py": """
        from . import lazy
        from .core import *
        from .ops import load, pad, store, traced
        from .run import Config, Device, Runner, launch

        Mem = Space
    """,
    "src/tiles/core.pyi": """
        import enum
        from typing import overload

        class Space(enum.Enum):
            Vec = ...
            MatLeft = ...

        class Node:
            @property
            def line(self) -> int: ...
        class Const(Node):
            value: int
            def __init__(self, value: int) -> None: ...
        class Buffer(Node):
            size: Final[int]
            @overload
            def __init__(self, address: int, size: int) -> None: ...
            @overload
            def __init__(self, base: Buffer, *, offset: int) -> None: ...
    """,
    "src/tiles/ops.py": '''
        from os import getcwd
        from .core import Node, Space

        def load(tensor, offsets, space: Space = Space.Vec, *, clamp: bool = False) -> Node: ...
        def store(tile, /, mode="round", **options) -> None: ...
        def pad(tile, width: int = 1):
            """Pad a tile."""
        def row_max(tile): ...

        @tracing
        def traced(tile): ...
    ''',
    "src/tiles/run.py": """
        import functools
        from dataclasses import dataclass, field
        from vendor import Base

        @dataclass
        class Options:
            verbose: bool = False

        @dataclass
        class Config(Options):
            platform: str = "sim"
            cache: dict = field(init=False)

        @functools.wraps(Config.__init__)
        def _init(self, *args, **kwargs):
            kwargs.pop("legacy", None)

        Config.__init__ = _init

        class Device(Base): ...

        class Runner:
            def __init__(self, config):
                self.config = config
            def __enter__(self) -> "Runner": ...
            def submit(self, job, priority=0): ...
            @staticmethod
            def default(level): ...

        def launch(program, config=None) -> Runner: ...
    """,
    "src/tiles/lazy.py": "def __getattr__(name): ...\n",
    "src/tiles/newer.py": "def f[T](x: T) -> T ?\n",
    "src/tiles/parser.py": """
        ALLOWED = {"deps"}
        def parse(call):
            return [k for k in call.keywords if k.arg == "attrs" or k.arg in ALLOWED]
    """,
}


@pytest.fixture
def package(project):
    return project.write(FILES)


def said(package, text, *arguments):
    package.write({"guide.md": text.encode() + b"\n"})
    return [finding["message"] for finding in package.report("--select", "python", *arguments)["findings"]]


def test_the_parser_of_a_dsl_decides_what_attributes_a_value_has(package):
    package.write({"ptodoc.toml": FILES["ptodoc.toml"] + '[compiler]\ndsl = { tl = "tiles" }\n'})
    assert said(package, fence("r = tl.launch(p)\nr.deps, r.stop")) == ["`Runner` has no attribute `stop`"]


def fence(code):
    return f"```python\n{code}\n```"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import tiles.run\nfrom tiles import Space, load\nfrom tiles.ops import row_max", []),
        ("import tiles.runner", ["`tiles` has no name `runner`"]),
        ("from tiles import row_max", ["`tiles` has no name `row_max`"]),
        ("import tiles as t\nt.Mem.Acc", ["`t.Mem` has no member `Acc`"]),
        ("tl.Space.Vec.name, tl.Space.Vec.nam", ["`Space` has no attribute `nam`"]),
        ("Space.Acc", ["`Space` has no member `Acc`"]),
        ("r = tl.launch(p)\nr.config, r.submit, r.stop()", ["`Runner` has no attribute `stop`"]),
        ("with tl.Runner(c) as r:\n    r.stop()", ["`Runner` has no attribute `stop`"]),
        ("def f(n: tl.Node):\n    return n.value, n.valeu", ["`Node` has no attribute `valeu`"]),
        ("c = tl.Const(1)\nc.value = 2\nc.line = 3", ["`Const.line` is read-only"]),
        ("r = tl.launch(p)\nr.extra = 1\nr.extra", []),
        ("r = tl.launch(p)\nif x:\n    r = other()\nr.stop()", []),
        ("def f(tl):\n    tl.gone()\n[tl.gone for tl in x]", []),
        ("import triton.language as tl\ntl.gone()", []),
        ("tl.lazy.anything, tl.Device().anything, tl.unlisted, tl.some_op", []),
        ("from tiles.newer import anything", []),
        ("try:\n    from tiles import gone\nexcept ImportError:\n    gone = None", []),
        ("# Wrong\ntl.gone()\n\ntl.lost()  # this does not saturate", ["`tl` has no name `lost`"]),
        (
            "for each <tile>:\n    tl.gone(<a>)\n    x = tl.lost(a)\n    tl.load(a)",
            ["`tl` has no name `lost`"],
        ),
        (
            ">>> tl.gone()\nTraceback (most recent call last):\n>>> tl.lost()\ntl.out",
            ["`tl` has no name `lost`"],
        ),
        ("tl.load(a, b, clamp=True), tl.load(*x), tl.load(a, ...), tl.load(a, clamp=1, ...)", []),
        ("tl.load(a, b, attrs={}, deps=[]), tl.store(a, any=1), tl.traced(1, 2, 3)", []),
        ("tl.load(a, shape=b)", ["`tl.load` takes no keyword `shape`"]),
        ("Buffer(size=8, tile=t, mode=m)", []),
        ("Config(platform='a', mode=m)", ["`Config` takes no keyword `mode`"]),
        ("tl.store(a, deeps=[])", ["`tl.store` takes no keyword `deeps`"]),
        ("tl.Buffer(0, 8).size = 4", ["`Buffer.size` is read-only"]),
        ("from tiles.ops import *\nrow_max(a, axis=1), other(axis=1)", ["`row_max` takes no keyword `axis`"]),
        ("tl.load(a, b, rows=1, cols=2)", ["`tl.load` takes no keyword `rows` or `cols`"]),
        ("tl.load(a)", ["`tl.load` needs the argument `offsets`"]),
        ("tl.load(a, b, c, True)", ["`tl.load` takes at most 3 positional arguments, and is given 4"]),
        ("tl.load(a, b, offsets=c)", ["`tl.load` is given `offsets` twice"]),
        (
            "tl.Config(True, platform='a', legacy=1)\ntl.Config(cache={})",
            ["`tl.Config` takes no keyword `cache`"],
        ),
        ("tl.Runner.default(1), tl.Runner(c).submit(j, 1), tl.Runner.submit(r, j)", []),
        ("tl.Runner(c).submit()", ["`Runner.submit` needs the argument `job`"]),
        ("tl.Buffer(0, 8), tl.Buffer(tl.Buffer(0, 8), offset=1)", []),
        ("tl.Buffer(tl.Const(0), 8)", ["no overload of `tl.Buffer` takes these arguments"]),
        ("def load(tensor, offsets, space=Space.Vec) -> Tile: ...", []),
        (
            "def load(tensor, offsets, clamp=True): ...",
            ["`load` has the default `False` for `clamp`, not `True`"],
        ),
        ("def load(path, encoding): ...\ndef pad(a):\n    return a", []),
        (
            "class Runner:\n    def submit(self, job, urgent=0): ...",
            ["`Runner.submit` has no parameter `urgent`"],
        ),
        ("tl.pad(tile: Tile, width: str = 1)", ["`tl.pad` takes `int` for `width`, not `str`"]),
    ],
)
def test_a_fence(package, code, expected):
    assert said(package, fence(code)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call `tl.load(tensor)`, `tl.row_*`, `tl.pad(width)` or see `tiles.py`.", []),
        ("调用 `tl.gone(x)`。", ["`tl` has no name `gone`"]),
        ("`with tl.launch(p, mode=1)` starts it.", ["`tl.launch` takes no keyword `mode`"]),
        ("There is no `tl.gone`; `tl.lost` does not saturate.", ["`tl` has no name `lost`"]),
        ("`tl.load(offsets: list, tensor: T)`", ["`tl.load` takes them in the order `tensor, offsets`"]),
        ("`tl.load(tensor: T)`", ["`tl.load` also needs `offsets`"]),
        ("`tl.load(tensor: T, ...)`, `tl.store(x: T, mode='round')`", []),
        ("`tl.load(tensor, offsets=None) -> Node`", ["`tl.load` has no default for `offsets`"]),
        (
            "# `tl.*`\n\n| Name | Signature |\n|-|-|\n| `load` | `(tensor: A \\| B, offsets) -> None` |",
            ["`tl.load` returns `Node`, not `None`"],
        ),
        (
            "`tl.load` takes:\n\n| Parameter | Default |\n|-|-|\n| `tensor` | required |\n"
            "| `space` | `Acc` |\n| `clamp` | `False` |\n| `shape` | |",
            ["`tl.load` has the default `Vec` for `space`, not `Acc`", "`tl.load` has no parameter `shape`"],
        ),
        (
            "# tl.load\n\n| 参数 | 可选值 |\n|-|-|\n| `space` | `Vec`、`Acc` |",
            ["`tl.load` takes a `Space` for `space`, which has no member `Acc`"],
        ),
        ("`tl.load` reads these:\n\n| Field | Size |\n|-|-|\n| `magic` | 4 |\n| `offsets` | 8 |", []),
    ],
)
def test_prose_and_tables(package, text, expected):
    assert said(package, text) == expected


def test_imports_hold_for_later_fences_and_for_prose(package):
    text = f"{fence('from tiles import run as r')}\n\n{fence('r.gone')}\n\nSee `r.lost`."
    assert said(package, text) == ["`r` has no name `gone`", "`r` has no name `lost`"]


def test_what_cannot_be_judged_is_listed(package):
    package.write({"guide.md": fence("tl.lazy.part\ntl.traced(1)\ntl.load(<a>)\ntl.load(a, b, deps=[])")})
    report = package.report("--select", "python", "--unchecked")
    assert (report["findings"], [entry["line"] for entry in report["unchecked"]]) == ([], [2, 3, 4, 5])


def test_printed_ir_is_held_to_the_registry_and_not_to_constructors(package):
    settings = 'extends = "pto"\ncompiler.registry = ["ops.cpp"]\n' + FILES["ptodoc.toml"]
    package.write({"ptodoc.toml": settings, "ops.cpp": 'REGISTER_OP("tile.neg").add_argument("src", "");'})
    typed = "a: Tile[Buffer(space=Vec, address=0, size=8)]"
    printed = fence(f"{typed}\nb = tile.neg(a, a)\ntl.pad(b, wide=1)")
    assert said(package, f"{printed}\n\n{fence(typed)}") == [
        "`tile.neg` is registered with 1 argument, and is given 2",
        "`tl.pad` takes no keyword `wide`",
        "`Buffer` takes no keyword `space`",
    ]
    report = package.report("--select", "python/bad-call", "--unchecked")
    assert [entry["line"] for entry in report["unchecked"]] == [2]


def test_only_a_respelling_is_a_safe_fix(package):
    package.write({"guide.md": "先用 `tl.Space.Mat_left`，再用 `tl.laod`。\r\n".encode()})
    assert package.findings("python", "--fix") == [("python/unknown-name", "guide.md", 1)]
    assert package.findings("python", "--fix", "--unsafe-fixes") == []
    assert package.read("guide.md") == "先用 `tl.Space.MatLeft`，再用 `tl.load`。\r\n"


@pytest.mark.parametrize(
    ("shown", "mended"),
    [
        ("(tensor: A \\| B, offsets, clamp=True) -> None", "(tensor: A \\| B, offsets, clamp=False) -> Node"),
        ("(source: T, at: list)", "(tensor: T, offsets: list)"),
        ("(tensor: T, space=Space.MatLeft)", "(tensor: T, offsets, space=Space.Vec)"),
        ("(tensor: T, shape: list, offsets)", "(tensor: T, offsets)"),
    ],
)
def test_a_signature_is_mended(package, shown, mended):
    table = "| Name | Signature |\n|-|-|\n| `tl.load` | `{}` |"
    assert said(package, table.format(shown), "--fix") == []
    assert package.read("guide.md") == table.format(mended) + "\n"


def test_no_fix_leaves_a_page_at_odds_with_itself(package):
    text = fence("from tiles import Runer\nRuner(c)") + "\n\n`tl.pad(tile: T, width=4)` pads by 4.\n"
    assert len(package.write({"guide.md": text}).findings("python", "--fix")) == 2
    assert package.read("guide.md") == text


def test_advice_names_where_users_get_a_name(package):
    package.write({"guide.md": "`tl.row_max`, `tl.getcwd`, `tl.ops.getcwf`\n"})
    advice = [finding["help"] for finding in package.report("--select", "python")["findings"]]
    assert advice == ["It is `tiles.ops.row_max`.", None, None]


def test_published_docstrings_are_checked_once(package):
    doc = '''"""Pad a tile, unlike ``tl.gone``.

    Args:
        tile: The tile.
        size: How much.

    Example:
        >>> pad(t, height=2)

    Usage::

        tl.lost()
    """'''
    package.replace("src/tiles/ops.py", '"""Pad a tile."""', doc)
    assert package.findings("python") == []
    package.write({"a.md": "::: tiles.ops\n", "b.md": "::: tiles.pad\n"})
    assert [(rule, line) for rule, _, line in package.findings("python")] == [
        ("python/unknown-name", 7),
        ("python/signature-mismatch", 11),
        ("python/bad-call", 14),
        ("python/unknown-name", 18),
    ]


def test_a_root_without_packages_is_not_a_pass(project):
    report = project.write({"ptodoc.toml": '[python]\nroots = ["lib"]\n'}).report("--select", "python")
    assert [entry["rule"] for entry in report["skipped"]] == ["python/unknown-name"]


def test_a_namespace_package_may_have_other_parts_elsewhere(package):
    package.write({"src/acme/grid.py": "def draw(): ...\n"})
    assert said(package, fence("import acme.other\nfrom acme.grid import paint")) == [
        "`acme.grid` has no name `paint`"
    ]


def test_an_edit_of_the_package_is_noticed(package):
    assert said(package, "`tl.pad(t, width=2)`") == []
    package.replace("src/tiles/ops.py", "width", "size")
    assert said(package, "`tl.pad(t, width=2)`") == ["`tl.pad` takes no keyword `width`"]


def test_a_stub_beside_a_module_adds_what_the_module_takes_from_compiled_code(package):
    files = {"src/tiles/fast.py": "from ._fast import *\n", "src/tiles/fast.pyi": "def copy(source): ...\n"}
    code = "tl.fast.copy(a, b), tl.fast.move\nimport tiles._fast"
    assert said(package.write(files), fence(code)) == [
        "`tl.fast.copy` takes at most 1 positional argument, and is given 2",
        "`tl.fast` has no name `move`",
    ]


def test_calls_are_bound_as_python_binds_them(project):
    generator = random.Random(7)
    heads = ["a, b", "a, b=1", "a, /, b, *, c", "a, *rest, c=1", "a, /, **more", "*, a, b=1", ""]
    source = "".join(f"def f{index}({head}): ...\n" for index, head in enumerate(heads))
    functions, calls, failing = {}, [], []
    exec(source, functions)
    for line in range(2, 302):
        keywords = generator.sample(["a=0", "b=0", "c=0", "d=0"], generator.randint(0, 2))
        call = f"f{generator.randrange(len(heads))}({', '.join(['0'] * generator.randint(0, 3) + keywords)})"
        calls.append(f"m.{call}")
        try:
            eval(call, functions)
        except TypeError:
            failing.append(line)
    config = '[python]\nroots = ["."]\naliases = { m = "m" }\n'
    project.write({"ptodoc.toml": config, "m.py": source, "guide.md": fence("\n".join(calls))})
    assert sorted({line for _, _, line in project.findings("python")}) == failing


def test_a_compiler_gets_the_rules_and_one_finding_for_one_cause(sample):
    sample.write(
        {"docs/en/guide.md": "`tl.exp(a)`, `tile.add(a, b)`, `tile.add(a, b, c)`, `tile.add(a, k=b)`\n"}
    )
    findings = sample.report("--select", "python,registry/unknown-op,name")["findings"]
    assert [(finding["rule"], finding["message"]) for finding in findings] == [
        ("python/unknown-name", "`tl` has no name `exp`"),
        ("python/bad-call", "`tile.add` is registered with 2 arguments, and is given 3"),
        ("python/bad-call", "`tile.add` has no argument or attribute `k`"),
    ]
