import pytest

RULE = "backend/constraint-claim"
CONFIG = """
extends = "pto"
[api]
headers = ["ops.hpp"]
targets.old = { label = "A2/A3", names = ['A2A3', 'A2', 'A3'], defines = ["OLD"] }
targets.new = { label = "A5", names = ['A5'] }
"""
HEADER = """
#include <cassert>
#include <type_traits>
#define PTO_INST inline
enum class TileType { Vec, Mat, Acc };
template <class D, class S, class T> void TMIX_IMPL(D& dst, S& src, T& tmp) {
    static_assert(D::isRowMajor && D::Rows == 1);
    static_assert(std::is_same_v<typename D::DType, typename S::DType>);
    static_assert(D::Loc == TileType::Vec);
    assert(dst.GetValidCol() == src.GetValidCol());
#ifdef OLD
    static_assert(S::Loc == TileType::Vec || S::Loc == TileType::Mat || S::Loc == TileType::Acc);
    assert(tmp.GetValidRow() == dst.GetValidRow());
#else
    static_assert(S::Loc == TileType::Vec);
#endif
}
template <class TileDst, class TileSrc, class TileTmp>
PTO_INST void TMIX(TileDst& dst, TileSrc& src, TileTmp& tmp) { TMIX_IMPL(dst, src, tmp); }
"""
CHECKS = "- **Implementation checks (A5)**:\n    "


def report(project, text, heading="Constraints"):
    project.write(
        {"ptodoc.toml": CONFIG, "ops.hpp": HEADER, "TMIX.md": f"# TMIX\n\n## {heading}\n\n{text}\n"}
    )
    return project.report("--select", RULE, "--unchecked")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- `dst` must be column-major.", "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("- Tile 布局必须是列主序。", "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("- `src` 必须为 `TileType::Mat`。", "on A5 asserts `src::Loc == TileType::Vec`, but this says `src.Loc == Mat`"),
        ("- **A2A3**: `TileSrc::Loc` must be `TileType::Vec` or `TileType::Mat`.",
         "on A2/A3 asserts `src::Loc == TileType::Vec || src::Loc == TileType::Mat || src::Loc == TileType::Acc`, "
         "but this says `src.Loc == Vec || src.Loc == Mat`"),
        ("- **A2A3 producers**:\n    - `src` must be `TileType::Acc` or `TileType::Vec`.",
         "on A2/A3 asserts `src::Loc == TileType::Vec || src::Loc == TileType::Mat || src::Loc == TileType::Acc`, "
         "but this says `src.Loc == Acc || src.Loc == Vec`"),
        ("- `tmp.GetValidRow()>=dst.GetValidRow()`",
         "on A2/A3 asserts `dst.GetValidRow() == tmp.GetValidRow()`, but this says `tmp.ValidRow >= dst.ValidRow`"),
        ("- `TileDst::Cols != 1` (this is the condition that is enforced).",
         "on A2/A3 and A5 asserts `dst::Rows == 1`, but this says `dst.Cols != 1`"),
        ("- `dst` must use one of the following layouts:\n    - DN with two rows (`Rows == 2`), or",
         "on A2/A3 and A5 asserts `dst::Rows == 1`, but this says `dst.Rows == 2`"),
        ("- `dst.Rows >= 1`", "on A2/A3 and A5 asserts `dst::Rows == 1`, but this says `dst.Rows >= 1`"),
        ("- **Packed form**: `dst` must be column-major.",
         "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("For mode 1:\n\n- `srcX.GetValidCol() != dst.GetValidCol()`",
         "on A2/A3 and A5 asserts `dst.GetValidCol() == src.GetValidCol()`, but this says `src.ValidCol != dst.ValidCol`"),
        ("| Constraint | Applies to | Reason |\n|---|---|---|\n| `src` must be `TileType::Left` | A5 | It is fast |",
         "on A5 asserts `src::Loc == TileType::Vec`, but this says `src.Loc == Left`"),
        ("| Check | A2/A3 | A5 |\n|---|---|---|\n| Layout | Row-major | Column-major |",
         "on A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("| 操作数 | 位置 | 布局 |\n|---|---|---|\n| `dst` | `TileType::Vec` | 列主序 |",
         "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("- `dst` is **always** column-major, regardless of the source layout.",
         "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("- `dst` 始终是列主序，无论源布局如何，由 `static_assert` 强制执行。",
         "on A2/A3 and A5 asserts `dst::isRowMajor`, but this says `!dst.isRowMajor`"),
        ("- `dst` must be one of the following: `TileType::Mat`, `TileType::Acc`.",
         "on A2/A3 and A5 asserts `dst::Loc == TileType::Vec`, but this says `dst.Loc == Mat || dst.Loc == Acc`"),
        ("- `dst` 的位置必须是以下之一：`TileType::Mat`、`TileType::Acc`。",
         "on A2/A3 and A5 asserts `dst::Loc == TileType::Vec`, but this says `dst.Loc == Mat || dst.Loc == Acc`"),
        ("### A5 约束或检查\n\n- `src` 必须是行主序。", "on A5 does not assert `src.isRowMajor`, but this says that it is checked"),
        # That the page has it right in another place does not mend this one.
        ("- `src.GetValidCol() == dst.GetValidCol()`\n- Mode 2:\n    - `src.GetValidCol() >= dst.GetValidCol()`",
         "on A2/A3 and A5 asserts `dst.GetValidCol() == src.GetValidCol()`, but this says `src.ValidCol >= dst.ValidCol`"),
        ("- `src.GetValidCol() == dst.GetValidCol()`\n- Checks of mode 2:\n    - `src.GetValidCol() == dst.GetValidRow()`",
         "on A2/A3 and A5 asserts `dst.GetValidCol() == src.GetValidCol()`, but this says `src.ValidCol == dst.ValidRow`"),
        (CHECKS + "- `src` must be row-major.", "on A5 does not assert `src.isRowMajor`, but this says that it is checked"),
        ("- `src` is assumed to be compatible (not validated by runtime checks).",
         "on A2/A3 and A5 asserts `dst.GetValidCol() == src.GetValidCol()`, but this says that there is no such check"),
        ("- `tmp` 不通过显式运行时断言进行验证。",
         "on A2/A3 asserts `dst.GetValidRow() == tmp.GetValidRow()`, but this says that there is no such check"),
        (CHECKS + "- No explicit `static_assert` checks are enforced by `TMIX_IMPL`.",
         "on A5 asserts `dst::isRowMajor`, but this says that there is no such check"),
    ],
)  # fmt: skip
def test_a_contradicted_statement_is_reported_on_its_line(project, text, message):
    found = [(each["line"], each["message"]) for each in report(project, text)["findings"]]
    assert found == [(5 + text.count("\n"), f"TMIX {message}")]


@pytest.mark.parametrize(
    "text",
    [
        "- `dst` and `src` must use the same element type.",
        "- `dst`、`src` 的有效列数必须相同。",
        "- Tile layout must be row-major (`TileData::isRowMajor`).",
        "- `dst` must be `BLayout::RowMajor`; `TileDst::Rows == 1`.",
        "- `src` must be row-major.",  # more than the source asks for
        "- `src` must be a vector tile.",  # as the strictest target has it
        "- `src` may use `TileType::Vec`.",
        "- `dst` must be row-major (`TileOut::isRowMajor`).",
        "- `src0.GetValidCol() == dst.GetValidCol()`",
        "- `tmp` is accepted but not validated on A5.",
        "- If `dst.GetValidCol() != src.GetValidCol()`, the op traps.",
        CHECKS + "- `TileDst::ValidRow <= TileDst::Rows`",  # the tile's own type sees to that
        CHECKS + "- `dst` must be `half` or `float`.",  # a list of element types is another rule's
        "```text\n- `dst` must be column-major.\n```",
    ],
)
def test_true_statements_pass(project, text):
    found = report(project, text)
    assert (found["findings"], found["unchecked"]) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "- The wider operand must be column-major.",
        "- `dst` must not be column-major twice.",
        "- `other` must be column-major.",
        "- `src` must be column-major, regardless of the layout of `dst`.",
        "- `src` is not always validated.",
        "- `mode == Mode::Packed` requires a column-major destination.",
        "- One of the following checks:\n    - `src` must be row-major.",
        "- Column-major tiles are transposed first.",
        "- **Refused**: `dst` is column-major.",
        "| Constraint | A2/A3 |\n|---|---|\n| `dst` must be column-major | No |",
        "| Location | Layout |\n|---|---|\n| Any | `TileType::Mat`: column-major |",
        "- No bounds checks are enforced on `src` values.",
        "### Checks in the fast mode\n\n- `src` must be row-major.",
    ],
)
def test_what_cannot_be_judged_is_listed(project, text):
    found = report(project, text)
    assert (found["findings"], [each["line"] for each in found["unchecked"]]) == ([], [5 + text.count("\n")])


def test_a_word_and_its_code_may_rule_each_other_out(project):
    (finding,) = report(
        project, "- `tmp` must be row-major (`!TileTmp::isRowMajor`).".replace("TileTmp", "tmp")
    )["findings"]
    assert finding["message"] == "no operand of TMIX can meet both `tmp.isRowMajor` and `!tmp.isRowMajor`"


def test_a_finding_shows_the_assertion_and_blames_neither_side(project):
    (finding,) = report(project, "- `src` must be `TileType::Acc`.")["findings"]
    assert [(note["path"], note["line"]) for note in finding["related"]] == [("ops.hpp", 14)]
    assert (finding["subjects"], finding["fix"]) == (["new src.Loc == Acc"], None)
    assert finding["help"].startswith("Either the page or the assertion")


def test_other_sections_are_not_read(project):
    assert report(project, "- `dst` must be column-major.", "History")["findings"] == []


@pytest.mark.parametrize(
    ("inside", "use", "faults", "unchecked"),
    [
        ("static_assert(S::isRowMajor);", "Check<S> check;", 0, 0),
        ("using U = S; static constexpr bool ok = U::isRowMajor; static_assert(ok);", "Check<S>{};", 0, 0),
        ("static_assert(!S::isRowMajor); static void run() {}", "Check<S>::run();", 1, 0),
        ("static_assert(!S::isRowMajor);", "Check<S>* unused;", 0, 1),
        ("static_assert(!S::isRowMajor); }; template <class S> struct Check<S*> {", "Check<S> check;", 0, 1),
        ("Check(S& s) { static_assert(S::isRowMajor); }", "Check<S> check(src);", 0, 1),
        ("void operator()(S& s) { static_assert(S::isRowMajor); }", "Check<S>{}(src);", 0, 1),
        ("static_assert(S::Rows == 1);", "Check<S> check;", 1, 0),
        ("static_assert(S::isRowMajor);", "", 1, 0),
    ],
)
def test_an_assertion_in_a_class_may_be_the_check_that_the_page_means(
    project, inside, use, faults, unchecked
):
    report(project, CHECKS + "- `src` must be row-major.")
    project.replace("ops.hpp", "enum class", f"template <class S> struct Check {{ {inside} }};\nenum class")
    project.replace("ops.hpp", "#ifdef OLD", f"{use}\n#ifdef OLD")
    found = project.report("--select", RULE, "--unchecked")
    assert (len(found["findings"]), len(found["unchecked"])) == (faults, unchecked)


def test_a_rule_for_all_tiles_is_wrong_although_the_page_also_has_it_right(project):
    text = "- `dst` and `src` must be vector tiles.\n- **A5**: All tiles must be `TileType::Left`."
    assert [each["line"] for each in report(project, text)["findings"]] == [6]


def test_a_rule_may_contradict_what_the_operands_type_checks(project):
    (finding,) = report(project, "- `tmp.ValidCol > tmp.Cols`")["findings"]
    assert finding["message"].endswith(
        "can meet both `tmp.ValidCol > tmp.Cols` and `tmp.ValidCol <= tmp.Cols`"
    )


def test_a_quoted_condition_without_a_case_is_about_every_overload(project):
    report(project, "- `dst.GetValidCol() == src.GetValidCol()`")
    slip = "(D& dst, S& src) { assert(dst.GetValidCol() == src.GetValidRow()); TFLIP_IMPL(); }"
    project.write(
        {"ops.hpp": f"{HEADER}void TFLIP_IMPL() {{}}\ntemplate <class D, class S> PTO_INST void TMIX{slip}"}
    )
    assert [each["line"] for each in project.report("--select", RULE)["findings"]] == [5]


@pytest.mark.parametrize(
    ("asserted", "text", "subjects"),
    [
        ("T::Loc == TileType::Acc && T::isRowMajor", "- Acc: column-major", ["!tmp.isRowMajor"]),
        ("T::Loc == TileType::Acc && T::isRowMajor", "- Acc: row-major", []),
        ("T::Loc == TileType::Vec && T::isRowMajor", "- Acc: column-major", []),
    ],
)
def test_a_page_may_call_an_operand_by_its_location(project, asserted, text, subjects):
    report(project, text)
    project.replace("ops.hpp", "#ifdef OLD", f"#ifdef OLD\nstatic_assert({asserted});")
    found = project.report("--select", RULE)["findings"]
    assert [each["subjects"] for each in found] == [[f"old {each}"] for each in subjects]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- `tmp` must be `TileType::Mat`.", [5]),
        ("- `tmp` must be `TileType::Mat` or `TileType::Vec`.", []),
        ("- **Packed form**: `tmp` must be `TileType::Mat`.", []),
    ],
)
def test_one_location_leaves_out_what_another_form_admits(project, text, lines):
    report(project, text)
    forms = """if constexpr (T::packed) { static_assert(T::Loc == TileType::Mat); }
               else { static_assert(T::Loc == TileType::Vec || T::Loc == TileType::Mat); }"""
    project.replace("ops.hpp", "#ifdef OLD", f"{forms}\n#ifdef OLD")
    assert [each["line"] for each in project.report("--select", RULE)["findings"]] == lines


def test_the_index_tile_is_an_operand(project):
    report(project, "- The index tile must be column-major.")
    project.write({"ops.hpp": HEADER.replace("dst", "indexes")})
    found = project.report("--select", RULE)["findings"]
    assert [each["subjects"] for each in found] == [["old !indexes.isRowMajor", "new !indexes.isRowMajor"]]


def test_a_page_may_narrow_an_operands_own_bound_elsewhere(project):
    report(project, "- `tmp.ValidCol <= tmp.Cols`\n- `tmp.ValidCol == tmp.Cols`")
    project.replace("ops.hpp", "#ifdef OLD", "static_assert(T::ValidCol == T::Cols);\n#ifdef OLD")
    assert project.findings(RULE) == []


@pytest.mark.parametrize(
    ("heading", "is_today"),
    [
        ("Constraints in release 0.1", False),
        ("Planned constraints", False),
        ("Constraints new in v0.2", True),
    ],
)
def test_the_constraints_of_another_time_are_unchecked(sample, heading, is_today):
    rules = "- `dst` must be column-major.\n- **NPU**: the element type must be `int8_t`.\n"
    sample.write({"docs/en/ops/TEXP.md": f"# TEXP\n\n## {heading}\n\n{rules}"})
    found = sample.report(
        "--select", f"{RULE},backend/dtype-claim", "--unchecked", str(sample.root / "docs/en")
    )
    lines = [
        [each["line"] for each in found[key] if "en/ops/TEXP" in each["path"]]
        for key in ("findings", "unchecked")
    ]
    assert 6 in lines[not is_today] and bool(lines[0]) == is_today


@pytest.mark.parametrize(
    ("text", "asserted"),
    [
        ("The layout is not checked.", "dst::isRowMajor"),
        ("实现不检查 `dst` 的位置。", "dst::Loc == TileType::Vec"),
        ("The layout of `src` is not checked.", None),
        ("`dst` may have any layout.", "dst::isRowMajor"),
        ("`dst` may be row-major or column-major.", "dst::isRowMajor"),
        ("`src` may be row-major or column-major.", None),
        ('`static_assert(!TileDst::isRowMajor, "packed")`', "dst::isRowMajor"),
        ("`dst` must not be row-major.", "dst::isRowMajor"),
        ("`dst` 不能是行主序。", "dst::isRowMajor"),
        ("`dst` must not be column-major.", None),
        ("`dst` must not be `TileType::Acc`.", None),
        ("Only column-major tiles are supported.", "dst::isRowMajor"),
        ("`dst` and `src` may have different element types.", "dst::DType == src::DType"),
        ("`dst` 和 `src` 的元素类型可以不同。", "dst::DType == src::DType"),
        ("The element types of `dst` and `tmp` need not match.", None),
    ],
)
def test_what_a_page_permits_forbids_or_calls_unchecked_is_judged(project, text, asserted):
    messages = [each["message"] for each in report(project, f"- {text}")["findings"]]
    assert [message.split("`")[1] for message in messages] == [asserted] * bool(asserted)
