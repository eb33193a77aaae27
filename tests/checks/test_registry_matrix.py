"""The registry/ rules about the status matrix."""

import random
import re

import pytest

from ptodoc.readers.registry.registry import read_registry

EN, ZH = "docs/en/status.md", "docs/zh-cn/status.md"
FIXABLE = "registry/matrix-cell,registry/matrix-total"
DIV = "| pto.tdiv | TDIV | ✅ | ✅ | ❌ | ❌ | |\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("pto.tdiv", "pto.tdivv", ["the assembler defines no pto.tdivv"]),
        (DIV, "", ["pto.tdiv has no row"]),
        (DIV, DIV * 2, ["pto.tdiv has two rows"]),
        (DIV, DIV + "| pto.tmod | — | ❌ | ❌ | ❌ | ❌ | |\n", []),
        ("excludes 1 op", "excludes ops", ["pto.yield has no row"]),
        ("TDIV", "VDIV", ["the row of pto.tdiv names the intrinsic VDIV, which is not declared"]),
        ("TDIV", "`TMUL` + TRCP", ["the row of pto.tdiv names the intrinsic TRCP, which is not declared"]),
        ("TDIV", "TDIV (OVERLOAD)", []),
        ("TDIV", "set_flag / FFTS", []),
        ("TDIV", ".Divide", []),
    ],
)
def test_rows(sample, old, new, expected):
    sample.replace(EN, old, new)
    assert sample.messages("registry/matrix-row") == expected


def test_a_new_assembler_op_that_does_not_stand_out_is_counted(sample):
    sample.replace("compiler/assembler/Ops.td", "def YieldOp", 'def NewOp : PTO_Op<"new">;\ndef YieldOp')
    assert (
        sample.messages("registry/matrix-row")
        == ["2 assembler ops have no row, but the page leaves out 1"] * 2
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "TDIV | ✅ | ✅ | ❌",
            "TDIV | ✅ | ✅ | ✅",
            '"Tensor frontend" of pto.tdiv is ticked, but no tensor op leads to it',
        ),
        (
            "TCVT | ✅ | ✅",
            "TCVT | ✅ | ❌",
            '"Tile frontend" of pto.tcvt is crossed, but tile.cast is its public frontend',
        ),
        (
            "TEXP | ✅ | ✅ | ✅",
            "TEXP | ✅ | ✅ | no",
            '"Tensor frontend" of pto.texp is crossed, but tensor.exp is its public frontend',
        ),
        ("TDIV | ✅", "TDIV | ❌", '"Assembler" of pto.tdiv is crossed, but the assembler defines it'),
    ],
)
def test_cells(sample, old, new, expected):
    sample.replace(EN, old, new)
    assert sample.messages("registry/matrix-cell") == [f"column {expected}"]
    assert sample.findings("registry/matrix-cell", "--fix") == []


@pytest.mark.parametrize("mark", ["✅", "❌", "—"])
def test_where_an_op_is_only_used_by_another_people_decide(sample, mark):
    sample.replace("compiler/src/passes/tensor_to_tile.cpp", '"tile.exp"', 'Both("tile.exp", "tile.div")')
    sample.replace(EN, "TDIV | ✅ | ✅ | ❌", f"TDIV | ✅ | ✅ | {mark}")
    assert sample.messages("registry/matrix-cell") == []


def test_a_row_stands_for_the_variants_that_have_no_row(sample):
    sample.replace("compiler/src/backend/npu.cpp", '"pto.tcvt "', '"pto.tcvt_round "')
    assert sample.messages("registry/matrix-cell,registry/test-evidence") == []
    sample.replace(EN, DIV, DIV + "| pto.tcvt_round | TCVT | ✅ | ✅ | ❌ | ✅ | |\n")
    assert sample.findings("registry/matrix-cell") == [
        ("registry/matrix-cell", EN, 21),
        ("registry/matrix-cell", ZH, 20),
    ]


def test_a_misspelt_row_keeps_its_cells(sample):
    sample.replace(EN, "pto.tadd ", "pto.taad ")
    assert sample.findings("registry") == [("registry/matrix-row", EN, 12)]


def test_every_figure_is_checked_in_both_languages(sample):
    for path in (EN, ZH):
        head, _, rest = sample.read(path).partition("| ---")
        sample.write({path: head + "| ---" + re.sub(r"\d+", "40", rest)})
    lines = [8, 11, 19, 24, 24, 24, 25, 25]
    assert sample.findings("registry") == [("registry/matrix-total", p, n) for p in (EN, ZH) for n in lines]


@pytest.mark.parametrize("seed", range(6))
def test_a_fix_restores_what_is_derivable_and_no_other_byte(sample, seed):
    chance = random.Random(seed)

    def spoil(line):
        cells = line.split("|")
        if line.startswith("| pto."):
            for index in (3, 4, 5):  # the assembler and the frontends
                if chance.random() < 0.3:
                    cells[index] = cells[index].translate(str.maketrans("✅❌", "❌✅"))
            return "|".join(cells)
        return line if " 1 " in line else re.sub(r"\d+", lambda _: str(chance.randrange(200)), line)

    wanted = {}
    for path in (EN, ZH):
        lines = [line + chance.choice(["\n", "\r\n"]) for line in sample.read(path).splitlines()]
        wanted[path] = "\ufeff" + "".join(lines)
        sample.write({path: ("\ufeff" + "".join(map(spoil, lines))).encode()})
    assert sample.findings(FIXABLE, "--fix") == []
    assert {path: sample.read(path) for path in wanted} == wanted


def test_a_tick_needs_a_test_and_is_never_written(sample):
    sample.replace(EN, DIV, DIV.replace("❌ | |", "✅ passed | |"))
    sample.replace("compiler/tests/st/test_kernels.py", "tl.tile.cast", "# tl.tile.cast")
    before = sample.read(EN)
    assert sample.findings("registry/test-evidence", "--fix") == [
        ("registry/test-evidence", path, line) for path, line in ((EN, 14), (EN, 20), (ZH, 20))
    ]
    assert sample.read(EN) == before


def test_a_page_that_lost_its_table_is_not_a_pass(sample):
    report = sample.write({EN: "# Op status\n"}).report("--select", "registry/matrix-total")
    assert report["findings"] == []
    assert [EN in skipped["reason"] for skipped in report["skipped"]] == [True]


def test_a_cell_is_not_ticked_beside_a_note_that_calls_it_missing(sample):
    sample.replace(EN, DIV, "| pto.tdiv | TDIV | ✅ | ❌ | ❌ | ❌ | MISSING (owner) |\n")
    before = sample.read(EN)
    (finding,) = sample.report("--select", "registry/matrix-cell", "--fix")["findings"]
    assert 'also says "MISSING"' in finding["help"]
    assert sample.read(EN) == before


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("ST coverage 6 (6 regular).", []),
        ("有 ST 测试 6（普通 6）。", []),
        ("5 lack same-name ST coverage (5 regular).", []),
        (
            "5 lack same-name ST coverage (6 regular).",
            ["6 ops without a regular system test, the table has 5"],
        ),
        ("ST coverage 6 (5 regular).", ["5 ops with a regular system test, the table has 6"]),
        ("ST coverage 5 (6 regular and 0 distributed).", ["5 ops with a system test, the table has 6"]),
        ("Some tests are slow (3 regular and 2 distributed).", []),
        ("These ops need a total of 3 passes. 本文共 3 个小节。", []),
        ("ST coverage 2026-07-16.", []),
    ],
)
def test_brackets_count_what_their_sentence_counts(sample, sentence, expected):
    sample.write({EN: f"{sample.read(EN)}\n{sentence}\n"})
    assert sample.messages("registry/matrix-total") == [f"the page counts {text}" for text in expected]


@pytest.mark.parametrize(("stated", "expected"), [(12, []), (13, []), (14, ["12 to 13"])])
def test_a_row_without_an_op_may_count_or_not_and_is_never_fixed(sample, stated, expected):
    sample.replace(EN, DIV, DIV + "| — | TIMG | ❌ | ❌ | ❌ | — | |\n")
    sample.replace(EN, "lists 12", f"lists {stated}")
    found = sample.report("--select", "registry/matrix-total", "--fix")["findings"]
    assert [finding["message"].partition("has ")[2] for finding in found] == expected


def test_a_total_that_other_numbers_add_up_to_has_no_safe_fix(sample):
    sample.replace(EN, "The table lists 12 ops:", "With 9 old and 4 new ones, the table lists 13 ops:")
    (finding,) = sample.report("--select", "registry/matrix-total")["findings"]
    assert "change them too" in finding["help"]


@pytest.mark.parametrize(("stated", "wrong"), [(4, True), (5, False), (6, False), (7, True)])
def test_a_part_in_brackets_may_be_within_a_total_or_beside_it(sample, stated, wrong):
    rows = "".join(f"| pto.t{at} | ✅ | ❌ |\n" for at in range(5)) + "| pto.tmul | ❌ | ✅ |\n"
    table = f"| Op | ST | Distributed ST |\n| --- | --- | --- |\n{rows}"
    sample.write({EN: f"{table}\nST coverage {stated} (1 distributed).\n"})
    assert sample.findings("registry/matrix-total", "--fix") == [("registry/matrix-total", EN, 10)] * wrong


@pytest.mark.parametrize(
    ("text", "is_other"),
    [
        ("In 0.4 there were 180 op rows.", True),
        ("In release 0.4, 180 op rows made up the table.", True),
        ("The table showed 180 op rows in v0.4.", True),
        ("It used to have 180 op rows.", True),
        ("## Release 0.4\n\nThere are 180 op rows.", True),
        ("0.4 版本中共 180 个算子。", True),
        ("In the Arithmetic group, 7 have a tile frontend.", True),
        ("Of the 5 unary ops, 4 have a tile frontend.", True),
        ("At least 10 have a tile frontend.", True),
        ("Our goal: 12 have a tensor frontend by June.", True),
        ("Another 2 have a tile frontend in review.", True),
        ("计划做到 tile 前端 12 个。", True),
        ("Of these 12 ops, 4 have a tile frontend.", False),
        ("It was small, and now has 180 op rows.", False),
        ("In 0.4 it was small. There are 180 op rows, of which two were added.", False),
    ],
)
def test_a_figure_that_is_no_count_of_todays_table_is_unchecked(sample, text, is_other):
    sample.write({EN: f"{sample.read(EN)}\n{text}\n".encode()})
    report = sample.report("--select", "registry/matrix-total", "--unchecked")
    assert (len(report["findings"]), len(report["unchecked"])) == (not is_other, is_other)


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ('@pytest.mark.skip(reason="hangs")\ndef test_cast(device):', [20, 20]),
        ("@pytest.mark.skipif(SLOW)\ndef test_cast(device):", []),
        ("@pytest.mark.skipif(True)\ndef test_cast(device):", [20, 20]),
        ('def test_cast(device):\n    pytest.skip("hangs")', [20, 20]),
        ('def test_cast(device):\n    if SLOW: pytest.skip("slow")', []),
        ("def kernel(device):", [20, 20]),
        ("def test_other():\n    kernel()\ndef kernel(device):", []),
    ],
)
def test_a_tick_whose_tests_are_all_skipped_is_unchecked(sample, head, lines):
    path = "compiler/tests/st/test_kernels.py"
    sample.replace(path, "def test_cast(device):", head)
    sample.write({path: sample.read(path) + "@pytest.mark.skip\ndef test_last():\n    kernel()\n"})
    report = sample.report("--select", "registry/test-evidence", "--unchecked")
    assert (report["findings"], [each["line"] for each in report["unchecked"]]) == ([], lines)


@pytest.mark.parametrize(
    ("body", "argument"), [("name", '"tile.div"'), ('"tile." #name', "div"), ('"tile." name', '"div"')]
)
def test_an_op_may_be_registered_through_a_macro(sample, body, argument):
    macro = (
        f"#define BINARY(name, text) \\\n  REGISTER_OP({body}) /* of two */ \\\n  .set_description(text)\n"
    )
    sample.replace(
        "compiler/src/ops/tile.cpp", 'REGISTER_OP("tile.div")', f'{macro}BINARY({argument},\n"(a, b")'
    )
    registry = sample.get(read_registry)
    assert (registry["tile.div"].place.line, registry["tile.div"].description) == (29, "(a, b")
    assert registry["tile.axpy"].place.line == 48
    assert sample.findings("registry") == []


@pytest.mark.parametrize(("name", "count"), [("cast", 0), ("other", 2)])
def test_a_test_may_take_its_op_by_name(sample, name, count):
    sample.replace("compiler/tests/st/test_kernels.py", "tl.tile.cast", f'getattr(tl.tile, "{name}")')
    assert len(sample.findings("registry/test-evidence")) == count


def test_a_figure_beside_the_right_total_has_no_safe_fix(sample):
    sample.write({EN: f"{sample.read(EN)}\nOn the simulator, 4 have a tile frontend.\n".encode()})
    assert [f["fix"] for f in sample.report("--select", "registry/matrix-total")["findings"]] == ["unsafe"]


@pytest.mark.parametrize("note", ["TODO: frontend", "missing", "Unsupported.", "Frontend pending", "待实现"])
def test_no_fix_ticks_a_cell_beside_a_note_that_agrees_with_the_cross(sample, note):
    sample.replace(EN, "| TDIV | ✅ | ✅ | ❌ | ❌ | |", f"| TDIV | ✅ | ❌ | ❌ | ❌ | {note} |")
    assert [f["fix"] for f in sample.report("--select", "registry/matrix-cell")["findings"]] == [None]


def test_a_macro_may_come_from_a_header_and_take_any_number_of_arguments(sample):
    macro = '#define UNARY(name, ...) REGISTER_OP("tensor." #name).add_argument(__VA_ARGS__)\n'
    sample.write({"compiler/src/ops/shared.h": macro})
    sample.replace("compiler/src/ops/tensor.cpp", 'REGISTER_OP("tensor.exp")', 'UNARY(exp, "x", "A tensor")')
    assert [each.name for each in sample.get(read_registry)["tensor.exp"].arguments] == ["x", "src"]


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        (DIV * 2, "pto.tdiv has 2 rows"),
        (f"\n{DIV}", "the rows from line 15 on are cut off from the table"),
        (DIV.replace("pto.tdiv |", "pto.tdiv"), "the row of pto.tdiv has too few or too many cells"),
        ("| pto.tdiv | TDIV | ✅ | ❌ | ❌ | ❌ | MISSING |\n", "marks that it counts are wrong"),
    ],
)
def test_a_slip_in_the_rows_rewrites_no_right_total_or_mark(sample, row, advice):
    sample.replace(EN, DIV, row)
    before = sample.read(EN)
    findings = sample.report("--select", FIXABLE, "--fix", "--unsafe-fixes")["findings"]
    assert {f["help"] for f in findings if "total" in f["rule"]} == {f"Mend the table first: {advice}."}
    assert sample.read(EN) == before


def test_the_total_of_a_release_has_no_safe_fix(sample):
    sample.replace(EN, "The table lists 12", "In release 0.3 the table lists 19")
    assert [f["fix"] for f in sample.report("--select", "registry/matrix-total")["findings"]] == ["unsafe"]


def test_ops_are_found_in_a_file_that_the_patterns_miss(sample):
    folder = sample.root / "compiler/src/ops"
    (folder / "tile.cpp").rename(folder / "tile.cc")
    sample.write({"compiler/tests/fake.cpp": 'REGISTER_OP("tile.fake");'})
    assert sample.findings("registry,generate") == []
    assert "tile.fake" not in sample.get(read_registry)


def test_a_registration_that_is_never_closed_is_refused(sample):
    sample.replace("compiler/src/ops/tile.cpp", '("tile.mul")', '("tile.mul"')
    result = sample.run("check", "--select", FIXABLE, "--fix")
    assert (result.exit_code, "tile.cpp:20: the bracket behind" in result.output) == (2, True)


def test_a_class_may_put_a_prefix_before_the_mnemonic(sample):
    binary = 'class Binary<string name> : PTO_Op<"t" # name>;\ndef TDivOp : Binary<"div">'
    sample.replace("compiler/assembler/Ops.td", 'def TDivOp : PTO_Op<"tdiv">', binary)
    assert sample.findings("registry") == []
