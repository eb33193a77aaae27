import pytest

from ptodoc.readers.cpp.compiling.trial_calls import call_compiles

RULE = "backend/support-claim"
CONFIG = r"""
extends = "pto"
[api]
headers = ["ops.hpp"]
targets.cpu = { label = "CPU", names = ['CPU'], defines = ["CPU"] }
targets.old = { label = "A2/A3", names = ['A2', 'A3'], defines = ["OLD"] }
targets.new = { label = "A5", names = ['A5', 'Ascend 950'], defines = ["NEW"] }
[backends]
secondary = ["cpu"]
"""
# TADD is everywhere, and TMX on the CPU and A5.
HEADER = """
template <typename T> void TADD_IMPL(T& a) { a.run(); }
#ifndef OLD
template <typename T> void TMX_IMPL(T& a) { a.run(); }
#endif
template <typename T> PTO_INST void TADD(T& a) { TADD_IMPL(a); }
template <typename T> PTO_INST void TMX(T& a) { TMX_IMPL(a); }
"""


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": CONFIG, "ops.hpp": HEADER})


def test_an_op_without_any_backend_is_reported_at_its_declaration(library):
    library.replace("ops.hpp", "#ifndef OLD", "#if 0")
    assert library.findings("backend/unimplemented") == [("backend/unimplemented", "ops.hpp", 6)]


def test_without_any_backend_the_rule_is_skipped(library):
    library.write({"ops.hpp": "PTO_INST void TADD(int a) { TADD_IMPL(a); }\n"})
    report = library.report("--select", "backend/unimplemented")
    assert (report["findings"], [skip["rule"] for skip in report["skipped"]]) == (
        [],
        ["backend/unimplemented"],
    )


def test_status_cells_are_fixed_in_the_tables_own_words(library):
    table = "\ufeff| 指令 | CPU 仿真 | A2 | Ascend 950PR |\r\n|-|-|-|-|\r\n"
    rows = (
        "| [`TAdd`](x.md) | **{}** | 是 | 是 |\r\n| pto.tmx | 是 | {} | 是 |\r\n| TOTHER | TODO | | - |\r\n"
    )
    library.write({"status.md": (table + rows.format("todo", "是")).encode()})
    library.replace("status.md", "| TOTHER", "| TMORE | TODO | TODO | ? |\r\n| TOTHER")
    assert library.messages(RULE) == [
        "TADD is implemented on CPU, but the CPU 仿真 column says `todo`",
        "TMX is not implemented on A2/A3, but the A2 column says `是`",
    ]
    assert library.findings(RULE, "--fix", "--unsafe-fixes") == []
    library.replace("status.md", "| TMORE | TODO | TODO | ? |\r\n", "")
    assert library.read("status.md") == table + rows.format("是", "TODO")


def test_a_library_without_backends_hears_nothing(project):
    header = "template <int N> int size_impl() { return N; }\ninline int size() { return size_impl<1>(); }\nint rank();"
    project.write({"ptodoc.toml": '[api]\nheaders = ["geo.hpp"]\n', "geo.hpp": header})
    report = project.report("--select", "backend", "--unchecked", "--no-compile")
    assert (report["findings"], report["skipped"], report["unchecked"]) == ([], [], [])


def test_an_unreached_target_gets_one_message_and_blames_no_op(library):
    library.replace(
        "ops.hpp", "template <typename T> void TADD_IMPL", "#ifdef CPU\ntemplate <typename T> void TADD_IMPL"
    )
    library.replace("ops.hpp", "#ifndef OLD", "#endif\n#ifdef OTHER")
    library.write({"npu.hpp": "template <typename T> void TMX_IMPL(T& a) {}\n"})
    library.write({"status.md": "| Op | A5 |\n|-|-|\n| TADD | Yes |\n| TMX | Yes |\n"})
    report = library.report("--select", f"{RULE},backend/unimplemented", "--unchecked")
    assert report["findings"] == []
    assert [skip["reason"] for skip in report["skipped"] if skip["rule"] == RULE] == [
        "what A5 implements is unknown, because its includes reach no implementation; "
        "check `api.targets.new` and the includes"
    ]
    assert [(each["path"], each["line"]) for each in report["unchecked"]] == [
        ("ops.hpp", 8),
        ("status.md", 3),
        ("status.md", 4),
    ]


@pytest.mark.parametrize(
    ("body", "arguments", "fixes"),
    [
        ("", (), ["safe"]),
        ("", ("--no-compile",), ["unsafe"]),
        ("undeclared(dst);", (), []),
    ],
)
def test_a_yes_needs_a_call_that_compiles(sample, body, arguments, fixes):
    sample.write({"docs/support.md": "| Op | CPU |\n|-|-|\n| TNEW | TODO |\n"})
    op = f"template <typename Tile> void TNEW_IMPL(Tile& dst) {{ {body} }}\n"
    op += "template <typename Tile> PTO_INST void TNEW(Tile& dst) { TNEW_IMPL(dst); }\n"
    sample.replace("include/pto/ops.hpp", "namespace pto {\n", f"namespace pto {{\n{op}")
    assert [found["fix"] for found in sample.report("--select", RULE, *arguments)["findings"]] == fixes


@pytest.mark.parametrize(
    "note",
    ["the kernel is missing", "Not supported on A5.", "尚未实现", "still to be written", "pending", "还没有"],
)
def test_a_cell_is_not_ticked_against_its_note(library, note):
    library.write({"status.md": f"| Op | A5 | Notes |\n|-|-|-|\n| TADD | No | {note} |\n"})
    assert {finding["fix"] for finding in library.report("--select", RULE)["findings"]} == {None}


@pytest.mark.parametrize(
    ("old", "new"), [("npu/backend.hpp", "npu/backnd.hpp"), ("TLOAD_IMPL(dst, src);", "TLOAD_IMPL(dst, src")]
)
def test_a_slip_in_a_header_rewrites_no_generated_page(sample, old, new):
    sample.replace("include/pto/ops.hpp", old, new)
    assert sample.findings(f"generate/stale,{RULE},backend/unimplemented", "--no-compile") == []


def test_no_fix_wipes_out_a_column(library):
    library.write({"status.md": "| Op | A3 |\n|-|-|\n| TADD | Yes |\n" + "| TMX | Yes |\n" * 5})
    assert [finding["fixable"] for finding in library.report("--select", RULE)["findings"]] == [False] * 5


def test_ticking_other_cells_does_not_let_a_fix_wipe_out_a_column(library):
    page = "| Op | A3 |\n|-|-|\n" + "| TADD | TODO |\n" * 6 + "| TMX | Yes |\n" * 5
    library.write({"status.md": page})
    assert len(library.findings(RULE, "--fix", "--unsafe-fixes")) == 11
    assert library.read("status.md") == page


def test_no_op_is_missing_while_an_error_garbles_its_header(library):
    only_new = "#ifdef NEW\ntemplate <typename T> PTO_INST void TNEW(T& a) { TADD_IMPL(a); }\n#endif\n"
    library.write({"ops.hpp": HEADER + only_new, "status.md": "| Op | A3 |\n|-|-|\n| TNEW | Yes |\n"})
    assert library.findings(RULE) == [(RULE, "status.md", 3)]
    library.write({"ops.hpp": f"{HEADER}#endif\n{only_new}"})
    report = library.report("--select", RULE, "--unchecked")
    assert (report["findings"], [each["line"] for each in report["unchecked"]]) == ([], [3])


def test_a_cell_for_targets_that_differ_has_no_fix(library):
    library.write({"status.md": "| Op | A3/A5 |\n|-|-|\n| TMX | ✅ |\n"})
    assert [finding["fixable"] for finding in library.report("--select", RULE)["findings"]] == [False]


@pytest.mark.parametrize(
    ("op", "text"),
    [
        ("TADD", "A5 only."),
        ("TADD", "> **Note**: This instruction is only available on A5."),
        ("TADD", "`TADD` is A5-only (see the header)."),
        ("TADD", "`pto.tadd` adds tiles. It is not available on the CPU simulator."),
        ("TADD", "## Constraints\n\n- **A2/A3**: Not supported."),
        ("TADD", "## Constraints\n\n- **A2/A3**:\n    - Unsupported — calling it is illegal."),
        ("TADD", "A2/A3 does not support this operation."),
        ("TADD", "该指令目前仅在 Ascend 950PR 上实现（见头文件）。"),
        ("TADD", "A2/A3 不支持该指令。"),
        ("TADD", "- **CPU 模拟器**：不可用。"),
        ("TADD", "| Backend | Status |\n|-|-|\n| A5 | TODO |"),
        ("TMX", "This instruction is implemented on A2/A3 and A5."),
        ("TMX", "A2/A3 only."),
        ("TMX", "| CPU | A2/A3 | A5 |\n|-|-|-|\n| Yes | Yes | Yes |"),
        ("guide", "TADD is supported on A5 only."),
        ("guide", "| Op | Notes |\n|-|-|\n| [pto.tadd](x.md) | 仅 A5 |"),
    ],
)
def test_a_contradicted_claim_is_reported_on_its_line(library, op, text):
    library.write({f"{op}.md": f"# {op}\n\n{text}\n"})
    assert library.findings(RULE) == [(RULE, f"{op}.md", 3 + text.count("\n"))]


@pytest.mark.parametrize(
    ("op", "text"),
    [
        ("TMX", "A5 only."),
        ("TMX", "It is fast. This instruction is not available on A2/A3."),
        ("TADD", "This instruction is currently implemented on A5."),
        ("TADD", "`HIGH_PRECISION` is only available on A5."),
        ("TADD", "- `Precision`:\n    - Only available on A5."),
        ("TADD", "The precise mode is:\n\n- A5 only"),
        ("TADD", "Only available on A5, the option is ignored on A3."),
        ("TADD", "## The precise mode\n\nA5 only."),
        ("TADD", "### Row form (A5 only)"),
        ("TADD", "`TADD` is not supported on A2/A3 for `int8_t`."),
        ("TADD", "`TADD<Precise>` is only available on A5."),
        ("TADD", "A2/A3 不支持 `int8_t`。"),
        ("TADD", "| Type | A2/A3 | A5 |\n|-|-|-|\n| fp8 | No | Yes |"),
        ("TADD", "```text\nTADD is A5-only.\n```"),
        ("guide", "A5 only."),
        ("guide", "## Needs a scratch tile\n\n| Op | A2/A3 | A5 |\n|-|-|-|\n| TADD | Yes | No |"),
        ("guide", "## Support\n\n| Op | A5 |\n|-|-|\n| TADD | No (emulated) |"),
        ("guide", "| Op | Precise mode |\n|-|-|\n| TADD | A5 only |"),
    ],
)
def test_true_claims_and_claims_about_something_else_pass(library, op, text):
    library.write({f"{op}.md": f"# {op}\n\n{text}\n"})
    assert library.messages(RULE) == []


def test_the_sample_agrees_with_its_backends(sample):
    assert sample.findings("backend/unimplemented,backend/support-claim") == []


def test_the_calls_of_a_table_are_tried_together_and_again_after_an_edit(library, monkeypatch):
    header = "template <class T> void TOP%d_IMPL(T& a) {}\ntemplate <class T> PTO_INST void TOP%d(T& src) { TOP%d_IMPL(src); }\n"
    library.write(
        {
            "ptodoc.toml": CONFIG + "[dtypes]\nrecipes = [{ '.*' = '$dtype' }]\n",
            "ops.hpp": "#define PTO_INST\n" + "".join(header % (at, at, at) for at in range(3)),
            "status.md": "| Op | CPU |\n|-|-|\n" + "".join(f"| TOP{at} | No |\n" for at in range(3)),
        }
    )
    with monkeypatch.context() as patched:
        patched.delattr(call_compiles, "derive")
        assert library.findings(RULE) == [(RULE, "status.md", line) for line in (3, 4, 5)]
    library.replace("ops.hpp", "TOP1_IMPL(src);", "TOP1_IMPL(src); lacking(src);")
    assert library.findings(RULE) == [(RULE, "status.md", line) for line in (3, 5)]
    assert library.report("--select", RULE) == library.report("--select", RULE, "--no-cache")


CALLS = """
#define PTO_INST
template <class T> void TFINE_IMPL(T& src) {}
template <class T> void TLOST_IMPL(T& src) { lacking(src); }
template <class T> void TODD_IMPL(T& src) { src.run(); }
template <class T> PTO_INST void TFINE(T& src) { TFINE_IMPL(src); }
template <class T> PTO_INST void TLOST(T& src) { TLOST_IMPL(src); }
template <class T> PTO_INST void TODD(T& src) { TODD_IMPL(src); }
"""


@pytest.fixture
def calls(project):
    """No call of TLOST compiles, and one of TODD needs an operand that no recipe has. A5 has stand-ins."""
    config = '[examples]\ntargets = ["cpu", "new"]\nstand-in-targets = ["new"]\n'
    config += "[dtypes]\nrecipes = [{ '.*' = '$dtype' }]\n"
    return project.write({"ptodoc.toml": CONFIG + config, "ops.hpp": CALLS})


def test_a_yes_that_stands_needs_a_call_that_compiles(calls):
    rows = "".join(f"| {op} | Yes | Yes |\n" for op in ("TFINE", "TLOST", "TODD"))
    report = calls.write({"status.md": f"| Op | CPU | A5 |\n|-|-|-|\n{rows}"}).report(
        "--select", RULE, "--unchecked"
    )
    assert [(each["line"], each["message"], each["fix"]) for each in report["findings"]] == [
        (4, "no call of TLOST compiles on CPU, but the CPU column says `Yes`", None)
    ]
    assert [each["line"] for each in report["unchecked"]] == [5]
    assert calls.findings(RULE, "--no-compile") == []


def test_no_yes_is_generated_against_a_call_and_no_region_is_stale_without_compiling(calls):
    parts = ("backend-matrix", "backends TLOST")
    calls.write({"all.md": "".join(f"<!-- ptodoc:{part} -->\n<!-- ptodoc:end -->\n\n" for part in parts)})
    stale = [("generate/stale", "all.md", line) for line in (1, 11)]
    calls.findings("generate/stale", "--fix", "--no-compile")
    assert calls.findings("generate/stale") == stale
    calls.run("generate", "--jobs", "1")
    page = calls.read("all.md")
    cells = [row.split(" | ")[1:3] for row in page.split("\n")[4:7]]
    assert cells == [["Yes", "Yes"], ["Unknown", "Yes"], ["Unknown", "Yes"]]
    assert "| A5 | Yes |" in page and "| CPU | Yes |" not in page
    assert calls.findings("generate/stale") == calls.findings("generate/stale", "--no-compile") == []
    calls.run("generate", "--jobs", "1", "--no-compile")
    assert calls.read("all.md") == page
    calls.replace("ops.hpp", "lacking(src);", "")
    assert calls.findings("generate/stale", "--no-compile") == []
    assert [path for _, path, _ in calls.findings("generate/stale")] == [
        "all.md",
        "all.md",
        "docs/ops/TLOST.md",
    ]


@pytest.mark.parametrize(
    ("recipes", "lines"), [("[]", [4]), ("[{ '.*' = '$dtype' }]", [3, 4])], ids=["no call", "a call"]
)
def test_a_definition_that_a_secondary_target_shares_needs_a_call(library, recipes, lines):
    op = "template <class T> void {0}_IMPL(T& a) {{}}\ntemplate <class T> PTO_INST void {0}(T& src) {{ {0}_IMPL(src); }}\n"
    library.write(
        {
            "ptodoc.toml": f"{CONFIG}[dtypes]\nrecipes = {recipes}\n",
            "ops.hpp": f"#define PTO_INST\n#ifndef OLD\n{op.format('TLENT')}#endif\n{op.format('TALL')}",
            "status.md": "| Op | CPU |\n|-|-|\n| TLENT | TODO |\n| TALL | TODO |\n",
        }
    )
    report = library.report("--select", RULE, "--unchecked")
    assert [each["line"] for each in report["findings"]] == lines
    assert [each["line"] for each in report["unchecked"]] == [line for line in (3, 4) if line not in lines]
    assert library.findings(RULE, "--no-compile") == [(RULE, "status.md", 4)]


def test_nothing_is_judged_or_written_by_the_code_of_another_backend(sample):
    """With this define, NPU includes the CPU's backend, which takes more types."""
    sample.replace("ptodoc.toml", '"TILES_NPU"', '"TILES_NPU_TYPO"')
    code = "pto::Tile<pto::TileType::Vec, int, 8, 8> a;\nvoid f() { pto::TDIV(a, a, a); }"
    example = f"<!-- compile: fail, npu -->\n```cpp\n#include <pto/ops.hpp>\n{code}\n```\n"
    claim = "## Constraints\n\n- **NPU**: the element type must be one of `half`, `float`.\n"
    sample.write({"docs/en/ops/TDIV.md": f"{sample.read('docs/en/ops/TDIV.md')}\n{claim}\n{example}"})
    before = sample.contents()
    assert sample.findings("backend,example,generate", "--fix", "--unsafe-fixes") == []
    assert sample.contents() == before
    assert "NPU: float" not in sample.run("show", "TDIV").stdout


STATUS = "| Op | A5 |\n|-|-|\n| TADD | No |\n"


@pytest.mark.parametrize(
    ("text", "is_about_the_op"),
    [
        (f"## Backend support\n\n{STATUS}", True),
        (f"## A5 support\n\n{STATUS}", True),
        (f"## Support matrix\n\nThe table shows support for each op:\n\n{STATUS}", True),
        (f"## 后端支持情况\n\n{STATUS}", True),
        (f"## A5 支持情况\n\n{STATUS}", True),
        (STATUS.replace("A5", "A5 (Ascend 950)"), True),
        (STATUS.replace("A5", "CPU (simulator)"), True),
        (f"## `int8_t` support\n\n{STATUS}", False),
        (f"Support for masks:\n\n{STATUS}", False),
        (f"## Test status\n\n{STATUS}", False),
        (f"## Support in release 0.1\n\n{STATUS}", False),
        (f"## Planned backend support\n\n{STATUS}", False),
        (f"## 掩码支持情况\n\n{STATUS}", False),
        (STATUS.replace("A5", "A5 (vectorised)"), False),
        ("| Op | Mode | A5 |\n|-|-|-|\n| TADD | Exact | No |\n", False),
        ("| Op | With | A5 |\n|-|-|-|\n| TADD | tiles | Yes |\n| TADD | masks | No |\n", False),
    ],
)
def test_a_table_about_something_narrower_is_unchecked(library, text, is_about_the_op):
    report = library.write({"guide.md": text}).report("--select", RULE, "--unchecked")
    assert (len(report["findings"]), len(report["unchecked"])) == (is_about_the_op, not is_about_the_op)


def test_a_changelog_is_not_held_to_todays_backends(library):
    report = library.write({"CHANGELOG.md": STATUS}).report("--select", RULE, "--unchecked")
    assert (report["findings"], len(report["unchecked"])) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        f"{STATUS}\n`TADD` does not work there yet.\n",
        "| Op | CPU | A5 | Notes |\n|-|-|-|-|\n| TADD | No | slow |\n",
    ],
)
def test_a_cell_has_no_fix_beside_a_sentence_that_agrees_or_in_a_row_that_lacks_one(library, text):
    assert [each["fix"] for each in library.write({"a.md": text}).report("--select", RULE)["findings"]] == [
        None
    ]


def test_an_op_behind_a_condition_that_no_target_takes_is_not_gone(sample):
    sample.replace("include/pto/ops.hpp", "// Raises e", "#ifdef TILES_MATH\n// Raises e")
    sample.replace("include/pto/ops.hpp", "// Converts each", "#endif\n// Converts each")
    before = sample.contents()
    report = sample.report("--fix", "--unsafe-fixes", "--no-compile")
    assert report["findings"] == []
    assert {"TEXP may be an op behind" in skip["reason"] for skip in report["skipped"]} == {True}
    assert sample.contents() == before


def test_no_safe_fix_replaces_an_answer_by_unknown(sample):
    sample.replace("include/pto/ops.hpp", "TMUL_IMPL(dst, src0, src1);", "dst = src0;")
    findings = sample.report("--select", "generate/stale", "--no-compile")["findings"]
    assert {each["fix"] for each in findings if "backend" in each["message"]} == {"unsafe"}


@pytest.mark.parametrize(
    ("source", "count"), [("template <typename T> void TMX_IMPL(T& a) {}\n", 0), ("", 1)]
)
def test_a_declared_implementation_may_be_defined_in_a_source_file(library, source, count):
    library.replace("ops.hpp", "#endif", "#else\ntemplate <typename T> void TMX_IMPL(T& a);\n#endif")
    library.write({"old.cpp": source, "status.md": "| Op | A3 |\n|-|-|\n| TMX | Yes |\n"})
    assert len(library.findings(RULE)) == count


def test_targets_whose_defines_are_swapped_are_unknown(sample):
    sample.replace("ptodoc.toml", '"TILES_NPU"', '"OTHER"')
    sample.replace("ptodoc.toml", '"TILES_CPU"', '"TILES_NPU"')
    before = sample.contents()
    assert sample.findings("backend,generate", "--fix") == []
    assert sample.contents() == before
