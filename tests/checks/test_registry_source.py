"""The registry/ rules about the compiler's own source."""

import pytest

BACKEND = "compiler/src/backend/npu.cpp"
OPS = "compiler/src/ops/tile.cpp"
DSL = "compiler/python/tiledsl/tile_ops.py"
IR = "compiler/python/tiledsl/ir/tile_ops.py"
PACKAGE = "compiler/python/tiledsl/__init__.py"
LOWERING = "registry/no-lowering,registry/dead-lowering,registry/wrong-lowering"


def messages(project, rules):
    return [(f["rule"].split("/")[1], f["message"]) for f in project.report("--select", rules)["findings"]]


def test_the_sample_is_clean(sample):
    report = sample.report("--select", "registry")
    assert (report["findings"], report["skipped"]) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            '"pto.tdiv"',
            '"pto.tmul"',
            [("wrong-lowering", "tile.div emits pto.tmul, though the assembler has pto.tdiv")],
        ),
        (
            '"pto.tcvt "',
            '"pto.t.cvt "',
            [("wrong-lowering", "tile.cast emits pto.t.cvt, which the assembler does not define")],
        ),
        (
            '"pto.texp", 1',
            '"pto.texp", 2',
            [("wrong-lowering", "tile.exp is lowered with 2 arguments and registered with 1")],
        ),
        ('"pto.tsum " <<', '"pto.tsum_" << axis <<', []),
        ("pto.tcvt needs", "pto.tconvert needs", []),
        (
            '"tile.shl"',
            '"tile.sh_l"',
            [
                ("dead-lowering", "the backend lowers tile.sh_l, which is not registered"),
                ("no-lowering", "tile.shl is registered, but no backend lowers it and no pass replaces it"),
            ],
        ),
    ],
)
def test_a_slip_in_the_backend(sample, old, new, expected):
    sample.replace(BACKEND, old, new)
    assert messages(sample, LOWERING) == expected


@pytest.mark.parametrize(
    ("source", "lacks"), [('if (IsOp(call, "tile.shl")) ++shifts;', True), ('{"tile.shl", &Expand},', False)]
)
def test_a_pass_that_only_tests_for_an_op_does_not_stand_in_for_its_entry(sample, source, lacks):
    sample.replace(BACKEND, '"tile.shl"', '"tile.sh_l"')
    sample.write({"compiler/src/passes/count.cpp": source})
    message = "tile.shl is registered, but no backend lowers it, though the assembler has pto.tshl"
    assert messages(sample, "registry/no-lowering") == [("no-lowering", message)] * lacks


@pytest.mark.parametrize(("package", "status"), [("tiledsl.later", 0), ("tiledls", 2)])
def test_only_a_part_of_the_dsl_may_be_absent(sample, package, status):
    config = next(path.name for path in sample.root.glob("*.toml") if "dsl = {" in path.read_text("utf-8"))
    sample.replace(config, "dsl = {", f'dsl = {{ other = "{package}",')
    assert sample.run("check", "--select", "registry/export").exit_code == status


def test_an_optional_argument_may_be_left_out(sample):
    sample.replace(
        OPS, '.add_argument("rhs", "A tile")', '.add_argument("rhs", "").add_argument("t", "Optional")'
    )
    assert messages(sample, LOWERING) == []


def test_being_built_by_a_pass_or_a_conversion_is_no_lowering(sample):
    sample.replace(BACKEND, '{"tile.mul", "pto.tmul", 2},', "")
    sample.replace(OPS, "REGISTER_OP(", 'REGISTER_OP("fixture.op");\nREGISTER_OP(')
    (finding,) = sample.report("--select", LOWERING)["findings"]
    assert (finding["op"], finding["related"][0]["message"]) == ("tile.mul", "tensor.mul is converted to it")


@pytest.mark.parametrize(
    ("row", "wrong"),
    [
        ("`tile.add(a, b)` | `%r = pto.tadd ins(%a : !pto.tile)`", False),
        ("`tile.add(a, b)` | `pto.tmul`", True),
        ("`tl.tile.cast` | Lowers to `pto.texp`", True),
        ("`tile.cast` | 下降为 `pto.texp`", True),
        ("`tile.cast` | Often follows `pto.texp`", False),
        ("`tile.add` with `tile.mul` | `pto.tmul`", False),
        ("`tile.square` | `pto.tmul`", False),
    ],
)
def test_a_table_of_lowerings(sample, row, wrong):
    sample.write({"docs/en/codegen.md": f"| Op | Result |\n| --- | --- |\n| {row} |\n"})
    assert sample.findings(LOWERING) == [("registry/wrong-lowering", "docs/en/codegen.md", 3)] * wrong


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (DSL, '"axpy", ', "", ["`axpy`, the wrapper of tile.axpy, is missing from `__all__`"]),
        (PACKAGE, '"load", ', "", ["`load`, the wrapper of tile.load, is missing from `__all__`"]),
        (PACKAGE, '"tile"]', '"tile"]\n__all__ += ["load"]', []),
        (
            PACKAGE,
            '"tile"]',
            '"tile", "gone"]',
            ["`__all__` lists `gone`, which the module neither defines nor imports"],
        ),
        (PACKAGE, '"tile"]', '"tile", "debug"]', []),
        (PACKAGE, '"load", ', "*NAMES, ", []),
        (DSL, "def add(", "def helper(): ...\ndef add(", []),
    ],
)
def test_exports(sample, path, old, new, expected):
    sample.replace(path, old, new)
    assert [message for _, message in messages(sample, "registry/export")] == expected


@pytest.mark.parametrize(
    ("internal", "published", "findings", "unchecked"),
    [
        ("Exp.", "", 1, 0),
        ("Exp.\n\n    Write ``tile.exp(tile.cast(x))``, as ``x + 1`` would be.", "Exp.", 0, 1),
        ("Exp.\n\n    A scalar becomes tile.exps.", "Exp.", 1, 0),
        ("Exp.\n\n    Note:\n        Slow for ``half``.", "Exp.\n\n    Args:\n        src: A tile.", 1, 0),
        ("Exp.\n\n    Computes ``exp(src[i])``, i.e. a power of e.", "Exp.", 0, 1),
        ("Exp.\n\n    ``src`` is read once.", "Exp.\n\n    Args:\n        src: Read once.", 0, 1),
        ("Exp.\n\n    Slow for ``half``.", "Exp.\n\n    May be slow.", 0, 0),
        ("Exp.\n\n    Example:\n        a = tile.load(x)\n\n        tile.exp(a)", "Exp.", 0, 0),
        ("Exp.\n\n    >>> tile.exp(tile.load(x))", "Exp.", 0, 0),
        ("Exp.\n\n    Args:\n        src: A tile.\n\n    Returns:\n        An ``ir.Call``.", "Exp.", 0, 0),
    ],
)
def test_docstrings(sample, internal, published, findings, unchecked):
    sample.replace(IR, "def exp(src):", f'def exp(src):\n    """{internal}\n    """')
    sample.replace(DSL, "Raise e to each element.", published)
    report = sample.report("--select", "registry/docstring", "--unchecked")
    assert (len(report["findings"]), len(report["unchecked"])) == (findings, unchecked)


def test_an_export_that_the_manual_never_names(sample):
    sample.replace(PACKAGE, '__all__ = ["load"', 'LANES = 8\n__all__ = ["LANES", "load"')
    assert sample.findings("registry/docstring") == [("registry/docstring", PACKAGE, 8)]
    sample.write({"docs/en/lanes.md": "There are `tl.LANES` lanes.\n"})
    assert sample.findings("registry/docstring") == []


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ('"tile.mulc", "pto.tmulc"', ["", "Register the op, or remove the entry."]),
        ('"tile.ad_d", "pto.tadd"', ["`tile.add` has an entry of its own: remove this one."]),
        ('"tile.square", "pto.mul"', ["Did you mean `pto.tmul`?"]),
    ],
)
def test_advice_rests_on_evidence(sample, row, advice):
    sample.replace(BACKEND, '{"tile.exp",', f'{{{row}, 1}}, {{"tile.exp",')
    assert sorted(f.get("help") or "" for f in sample.report("--select", LOWERING)["findings"]) == advice


def test_code_that_is_switched_off_is_not_read(sample):
    off = '#if 0\n#ifdef X\n#else\n#endif\n{"tile.gone", "pto.tgone", 1},\n#else\n{"tile.exp",'
    sample.replace(BACKEND, '{"tile.exp",', f"\n{off}")
    assert messages(sample, LOWERING) == []


@pytest.mark.parametrize(("table", "is_planned"), [("kUnregisteredOps", True), ("kVectorOps", False)])
def test_an_entry_may_wait_for_its_op(sample, table, is_planned):
    sample.replace(BACKEND, '{"tile.mul",', '{"tile.later", "pto.tlater", 2},\n{"tile.mul",')
    sample.write({"compiler/src/passes/kinds.cpp": f'const Names {table} = {{"tile.soon",\n"tile.later"}};'})
    report = sample.report("--select", "registry/dead-lowering", "--unchecked")
    assert (len(report["findings"]), len(report["unchecked"])) == (not is_planned, is_planned)


@pytest.mark.parametrize(
    ("parameters", "is_surplus"), [("src, mode", 0), ("src, span=None", 1), ("old, src", 1)]
)
def test_printed_ir_may_give_an_unregistered_attribute_by_position(sample, parameters, is_surplus):
    sample.write({"docs/en/ir.md": "It inserts `y = tile.exp(x, FAST)`.\n"})
    sample.replace(IR, "def exp(src):", f"def exp({parameters}):")
    message = "`tile.exp` is registered with 1 argument, and is given 2"
    assert sample.messages("python/bad-call") == [message] * is_surplus
