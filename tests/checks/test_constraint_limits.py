"""Where backend/constraint-claim has to hold back."""

import pytest

HEADER = """
#define PTO_INST inline
enum class TileType { Vec, Mat, Acc };
template <class D> void TFILL_IMPL(D& dst) {
    static_assert(D::Loc == TileType::Vec || D::Loc == TileType::Mat || D::Loc == TileType::Acc);
    static_assert(D::ValidCol == 1 || D::ValidCol == -1);
}
template <class T> void TJOIN_IMPL(T& dst, T& src) {}
template <class D, class S> void TMIX_IMPL(D& dst, S& src) { TFILL_IMPL(dst); TJOIN_IMPL(dst, src); }
template <class TileDst> PTO_INST void TFILL(TileDst& dst) { TFILL_IMPL(dst); }
template <class D> void TSKIP_IMPL(D& dst) {}
template <class D> void TPICK_IMPL(D& dst) { if constexpr (D::empty) TSKIP_IMPL(dst); else TFILL_IMPL(dst); }
template <class TileDst> PTO_INST void TPICK(TileDst& dst) { TPICK_IMPL(dst); }
template <class TileDst, class TileSrc> PTO_INST void TMIX(TileDst& dst, TileSrc& src) { TMIX_IMPL(dst, src); }
"""


@pytest.mark.parametrize(
    ("op", "text", "findings", "unchecked"),
    [
        ("TFILL", "`dst.ValidCol` must be `1` or `-1`.", 0, 0),
        ("TFILL", "`dst.ValidCol` 必须为 1 或-1。", 0, 0),
        ("TFILL", "`dst.ValidCol` must be `1` or `-2`.", 1, 0),
        ("TFILL", "`dst` must be a vector tile.", 1, 0),
        ("TFILL", "Rules\n\n| Operand | Location |\n|---|---|\n| `dst` | `TileType::Left` |", 1, 0),
        ("TFILL", "Rules\n\n| Operand | Location |\n|---|---|\n| `dst` | `TileType::Mat` |", 1, 0),
        (
            "TFILL",
            "Rules\n\n| Operand | Location |\n|-|-|\n| `dst` | `TileType::Mat` |\n| | `TileType::Vec` |",
            0,
            2,
        ),
        ("TFILL", "Rules\n\n| Operand | Refused |\n|---|---|\n| `dst` | `TileType::Left` |", 0, 1),
        ("TFILL", "Rules\n\n| Constraint | Allowed |\n|---|---|\n| `dst` in `TileType::Left` | No |", 0, 1),
        ("TFILL", "`dst`: `TileType::Vec`, `TileType::Mat`, `TileType::Acc`.", 0, 0),
        ("TFILL", "`dst` must be one of: `TileType::Vec`, `TileType::Mat`, `TileType::Left`.", 1, 0),
        ("TFILL", "Notes\n\n| Who | When |\n|---|---|\n| We | Soon |", 0, 0),
        # The op's other step may admit less than this one, but not more.
        ("TMIX", "`dst` must be a vector tile.", 0, 1),
        ("TMIX", "`dst` must be `TileType::Vec` or `TileType::Mat`.", 0, 1),
        ("TMIX", "`dst.ValidCol` must be `2`.", 1, 0),
        ("TMIX", "`dst` and `src` must use the same element type.", 0, 1),  # deduction sees to that
        # Ops in branches that exclude each other are not steps.
        ("TPICK", "`dst` must be `TileType::Vec` or `TileType::Mat`.", 1, 0),
        ("TPICK", "`dst` must be `TileType::Vec`, `TileType::Mat` or `TileType::Acc`.", 0, 0),
    ],
)
def test_only_what_is_proven_is_reported(project, op, text, findings, unchecked):
    project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": HEADER})
    project.write({f"{op}.md": f"# {op}\n\n## Implementation checks\n\n- {text}\n"})
    found = project.report("--select", "backend/constraint-claim", "--unchecked")
    assert (len(found["findings"]), len(found["unchecked"])) == (findings, unchecked)


PROBED = """
#include <type_traits>
#define PTO_INST inline
namespace pto {
enum class TileType { Vec, Mat };
enum class BLayout { RowMajor, ColMajor };
struct Tile { static constexpr TileType Loc = TileType::Vec; static constexpr bool isRowMajor = true;
              static constexpr BLayout BFractal = BLayout::RowMajor; };
template <class D> using OnlyRows = std::enable_if_t<D::isRowMajor>;
template <class D> void Check(D&, long) { static_assert(D::Loc == TileType::Vec); }
template <class D> void TFILL_IMPL(D& dst) { BODY }
template <class TileDst> PTO_INST void TFILL(TileDst& dst) { TFILL_IMPL(dst); }
}
"""
PROBED_CONFIG = """
extends = "pto"
api.headers = ["ops.hpp"]
api.targets.npu = { label = "NPU" }
dtypes.recipes = [{ 'tile dst' = "std::conditional_t<true, pto::Tile, $dtype>" }]
"""
NOT_ASSERTED = "TFILL on NPU does not assert `dst.{}`, but this says that it is checked"
DISAGREES = "a constraint of TFILL: a probe disagrees with the assertions"
VENDORS = "a constraint of TFILL: it is not asserted, but the vendor's compiler may check it"


@pytest.mark.parametrize(
    ("body", "stand_ins", "text", "outcome"),
    [
        ("", True, "`dst` must be row-major.", NOT_ASSERTED.format("isRowMajor")),
        ("OnlyRows<D>* checked;", True, "`dst` must be row-major.", DISAGREES),
        ("", False, "`dst` must be a vector tile.", NOT_ASSERTED.format("Loc == Vec")),
        ("", True, "`dst` must be a vector tile.", VENDORS),
        ("", True, "`dst` must be a vector tile, enforced by `static_assert`.", NOT_ASSERTED.format("Loc == Vec")),
        ("static_assert(D::BFractal == BLayout::RowMajor);", True, "`dst` must be column-major.",
         "TFILL on NPU asserts `dst::BFractal == BLayout::RowMajor`, but this says `!dst.isRowMajor`"),
        ("Check(dst, 0);", True, "`dst` must be `TileType::Mat`.",
         "TFILL on NPU asserts `dst::Loc == TileType::Vec`, but this says `dst.Loc == Mat`"),
        ("struct { void operator()(D&, int) {} } Check; Check(dst, 0);", True, "`dst` must be `TileType::Mat`.",
         DISAGREES),
    ],
)  # fmt: skip
def test_a_finding_needs_the_compiler_to_agree(project, body, stand_ins, text, outcome):
    config = PROBED_CONFIG + 'examples.stand-in-targets = ["npu"]\n' * stand_ins
    project.write({"ptodoc.toml": config, "ops.hpp": PROBED.replace("BODY", body)})
    project.write({"TFILL.md": f"# TFILL\n\n## Implementation checks\n\n- {text}\n"})
    found = project.report("--select", "backend/constraint-claim", "--unchecked")
    assert [f["message"] for f in found["findings"]] + [u["reason"] for u in found["unchecked"]] == [outcome]


def test_an_assertion_behind_a_pointer_is_not_taken_for_absent(project):
    through_pointer = "{ auto fill = &TFILL_IMPL<T>; fill(dst); }"
    header = HEADER.replace("T& src) {}", f"T& src) {through_pointer}").replace(
        "{ TFILL_IMPL(dst); TJOIN", "{ TJOIN"
    )
    project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": header})
    project.write(
        {"TMIX.md": "# TMIX\n\n## Implementation checks\n\n- `dst.ValidCol` must be `1` or `-1`.\n"}
    )
    found = project.report("--select", "backend/constraint-claim", "--unchecked")
    assert (found["findings"], ["pointer" in each["reason"] for each in found["unchecked"]]) == ([], [True])


def test_no_probe_can_change_an_operand_whose_type_the_call_writes_out(project):
    header = PROBED.replace("BODY", "Check(dst, 0);").replace("<class TileDst>", "<class TileDst, int N>")
    recipe = """'template typename' = "pto::Tile", 'template int' = "0", 'tile dst'"""
    project.write({"ptodoc.toml": PROBED_CONFIG.replace("'tile dst'", recipe), "ops.hpp": header})
    project.write({"TFILL.md": "# TFILL\n\n## Constraints\n\n- `dst` must be `TileType::Mat`.\n"})
    assert [each["line"] for each in project.report("--select", "backend/constraint-claim")["findings"]] == [
        5
    ]


FORMS = """
#include <cassert>
#define PTO_INST inline
enum class TileType { Vec, Mat, Acc };
enum class SLayout { NoneBox, RowMajor };
template <class TileDst, class TileSrc> PTO_INST void TTAKE(TileDst& dst, TileSrc& src) {
    static_assert(TileDst::Loc == TileType::Vec && TileSrc::SFractal == SLayout::NoneBox);
    assert(src.GetValidCol() != 0);
    assert(dst.GetValidRow() == src.GetValidRow());
    assert(dst.GetValidCol() == src.GetValidCol());
}
template <class TileDst, class TileSrc, class TileVia>
PTO_INST void TTAKE(TileDst& dst, TileSrc& src, TileVia& via) { static_assert(TileDst::Loc == TileType::Mat); }
"""


def messages(project, text):
    project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": FORMS})
    project.write({"TTAKE.md": f"# TTAKE\n\n## Implementation checks\n\n{text}\n"})
    found = project.report("--select", "backend/constraint-claim")["findings"]
    return [each["message"].removeprefix("TTAKE on default ") for each in found]


def test_a_rule_is_not_held_to_an_overload_that_the_page_does_not_show(project):
    rule = "- `dst` must be a vector tile."
    assert messages(project, rule) == []
    assert messages(project, f"{rule}\n\n```cpp\nTTAKE(dst, src, via);\n```") == [
        "asserts `dst::Loc == TileType::Mat`, but this says `dst.Loc == Vec`"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- `src.ValidCol == 1`", "does not assert `src.ValidCol == 1`, but this says that it is checked"),
        ("- `dst.ValidRow == src.ValidRow`\n- `dst.ValidCol == src.ValidRow`",
         "asserts `dst.GetValidCol() == src.GetValidCol()`, but this says `dst.ValidCol == src.ValidRow`"),
        ("- `src` may use ND or DN non-fractal layout (`SLayout::RowMajor`).",
         "asserts `src::SFractal == SLayout::NoneBox`, but this says `src.SFractal == RowMajor`"),
    ],
)  # fmt: skip
def test_a_message_sets_a_rule_only_against_the_assertion_that_it_is_about(project, text, message):
    assert messages(project, text) == [message]
