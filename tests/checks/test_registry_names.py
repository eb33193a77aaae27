import pytest


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("Use `tile.add`, `tl.tile.add(a, b)` or `tl.load`.", []),
        ("Use `tile.plus(a, b)` or `tl.exp`.", ["tile.plus", "tl.exp"]),
        ("用`tensor.div`相除。", ["tensor.div"]),
        ("`tile.add/mul/mod`", ["tile.mod"]),
        ("`tile.row_*`, `tile.ad{d,ds}`, `tile.<op>`, `tl.some_op`", []),
        ("`tensor.h`, `tile.shape`, `my.tile.plus`, `src/tile.plus`, tile.plus", []),
        ("There is no `tile.plus`, `tile.minus` or `tile.times`.", []),
        ("It fuses the older `tile.plus` (a sum) + `tile.minus` (a difference).", []),
        ("`tile.plus` was removed.", []),
        ("硬件没有 `tile.plus`，而 `tile.minus` 不存在。", []),
        ("No reduction (`tile.sum` / `tile.max`) may stand here.", ["tile.max"]),
        ("There is no `tile.plus`; use `tile.ad`.", ["tile.ad"]),
        ("It does not saturate, so use `tile.plus`, which is not slow.", ["tile.plus"]),
        ("```python\ntl.tile.plus(tile.rows)  # tl.minus\n```", ["tl.tile.plus"]),
        ("```python\n# Wrong\ntl.exp(a)\n\ntl.log(a)  # ❌\ntl.abs(a)\n```", ["tl.abs"]),
        ("```python\nimport triton.language as tl\ntl.exp(a)\n```", []),
        ("| File | Ops |\n|-|-|\n| a | TileOp: add, max (fast, too), casts, etc |", ["max"]),
    ],
)
def test_names_on_a_page(sample, text, unknown):
    sample.write({"docs/en/guide.md": text + "\n"})
    assert [f["op"] for f in sample.report("--select", "registry/unknown-op")["findings"]] == unknown


def test_a_name_in_another_namespace_is_pointed_to(sample):
    sample.write({"docs/en/guide.md": "先调用 `tl.axpy`。\n"})
    output = sample.run("check", "--select", "registry/unknown-op").stdout
    assert "docs/en/guide.md:1:6" in output
    assert "Did you mean `tl.tile.axpy`?" in output


@pytest.mark.parametrize(
    ("name", "advice"),
    [("tile.ad", "Did you mean `tile.add`?"), ("tile.mud", None), ("tl.getcwd", None)],
)
def test_advice_is_right_or_absent(sample, name, advice):
    """Neither a similar op nor a name that some module imports for its own use is what the page meant."""
    sample.write({"docs/en/guide.md": f"Use `{name}`.\n"})
    sample.replace("compiler/python/tiledsl/tile_ops.py", "\ndef add(", "\nfrom os import getcwd\ndef add(")
    assert [f["help"] for f in sample.report("--select", "registry/unknown-op")["findings"]] == [advice]


def test_a_name_listed_twice_is_exported_all_the_same(sample):
    sample.replace("compiler/python/tiledsl/__init__.py", '"tile"]', '"tile", "load"]')
    assert sample.findings("registry/export") == []


def test_the_manual_may_name_an_export_in_plain_text(project):
    config = 'extends = "pto"\n[compiler]\nregistry = ["ops.cpp"]\ndsl = { pl = "lang" }\nmanual = ["*.md"]\n'
    files = {
        "ptodoc.toml": config,
        "ops.cpp": 'REGISTER_OP("tile.neg");\n',
        "lang.py": '__all__ = ["TileView", "load"]\nTileView = load = None\n',
        "guide.md": "# TileView\n\nIt takes a load off.\n",
    }
    findings = project.write(files).report("--select", "registry/docstring")["findings"]
    assert [finding["subjects"] for finding in findings] == [["pl.load"]]


@pytest.mark.parametrize(
    ("named", "reported", "unchecked"), [(1, ["pl.Own"], 4), (4, ["pl.Kind4", "pl.Own"], 0)]
)
def test_ir_types_are_demanded_only_of_a_manual_that_covers_them(project, named, reported, unchecked):
    config = 'extends = "pto"\n[compiler]\nregistry = ["ops.cpp"]\ndsl = { pl = "lang" }\nmanual = ["*.md"]\n'
    kinds = [f"Kind{number}" for number in range(5)]
    files = {
        "ptodoc.toml": config,
        "ops.cpp": 'REGISTER_OP("tile.neg");\n',
        "core.pyi": "".join(f"class {kind}: ...\n" for kind in kinds),
        "lang.py": f"from core import {', '.join(kinds)}\nclass Own: ...\n__all__ = {[*kinds, 'Own']}\n",
        "guide.md": " ".join(f"`{kind}`" for kind in kinds[:named]),
    }
    report = project.write(files).report("--select", "registry/docstring", "--unchecked")
    assert [finding["subjects"][0] for finding in report["findings"]] == reported
    assert len(report["unchecked"]) == unchecked


@pytest.mark.parametrize(("title", "lines"), [("Adding a new op", [13]), ("Fused ops", [4, 11, 11, 11, 13])])
def test_a_guide_may_use_the_op_that_it_adds(sample, title, lines):
    page = f"""
        # {title}

        ```cpp
        template <typename T> PTO_INST void TFMA(T& dst, T& src);
        ```

        ```cpp
        REGISTER_OP("tile.fma");
        ```

        Now there are `TFMA(dst, src)`, `tile.fma` and `tl.tile.fma(a)`.

        It resembles `tile.plus`.
    """
    found = sample.write({"docs/en/guide.md": page}).findings("api,registry,python")
    assert [line for *_, line in found] == lines
