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
template <class TileDst, class TileSrc> PTO_INST void TMIX(TileDst& dst, TileSrc& src) { TMIX_IMPL(dst, src); }
"""


@pytest.mark.parametrize(
    ("op", "text", "findings", "unchecked"),
    [
        ("TFILL", "`dst.ValidCol` must be `1` or `-1`.", 0, 0),
        ("TFILL", "`dst.ValidCol` 必须为 1 或-1。", 0, 0),
        ("TFILL", "`dst.ValidCol` must be `1` or `-2`.", 1, 0),
        ("TFILL", "`dst` must be a vector tile.", 1, 0),
        ("TFILL", "Rules\n\n| Operand | Location |\n|---|---|\n| `dst` | `TileType::Left` |", 0, 1),
        ("TFILL", "Notes\n\n| Who | When |\n|---|---|\n| We | Soon |", 0, 0),
        # The op's other step may admit less than this one, but not more.
        ("TMIX", "`dst` must be a vector tile.", 0, 1),
        ("TMIX", "`dst` must be `TileType::Vec` or `TileType::Mat`.", 0, 1),
        ("TMIX", "`dst.ValidCol` must be `2`.", 1, 0),
        ("TMIX", "`dst` and `src` must use the same element type.", 0, 1),  # deduction sees to that
    ],
)
def test_only_what_is_proven_is_reported(project, op, text, findings, unchecked):
    project.write({"ptodoc.toml": 'extends = "pto"\napi.headers = ["ops.hpp"]\n', "ops.hpp": HEADER})
    project.write({f"{op}.md": f"# {op}\n\n## Implementation checks\n\n- {text}\n"})
    found = project.report("--select", "backend/constraint-claim", "--unchecked")
    assert (len(found["findings"]), len(found["unchecked"])) == (findings, unchecked)
