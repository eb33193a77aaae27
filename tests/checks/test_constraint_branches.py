"""backend/constraint-claim on an op with several branches, and in the backend's own words."""

import pytest

RULE = "backend/constraint-claim"
CONFIG = """
extends = "pto"
api.headers = ["ops.hpp"]
api.targets.npu = { label = "NPU", names = ["NPU"] }
api.targets.sim = { label = "Sim", names = ["Sim"], defines = ["SIM"] }
backends.secondary = ["sim"]
"""
HEADER = """
#include <cassert>
#include <type_traits>
#define PTO_INST inline
enum class TileType { Vec, Mat, Acc, Left };
enum class SLayout { NoneBox, RowMajor, ColMajor };
struct Sizes { static constexpr int block = 512; };
template <class Flag> void Check(Flag&) { static_assert(Flag::Rows == 2); }
template <class Picks> void Store(Picks&) { static_assert(Picks::Loc == TileType::Vec || Picks::Loc == TileType::Acc); }
template <class Out, class In, class Picks> void TPUT_IMPL(Out& dst, In& src, Picks& indexes) {
    if constexpr (Out::Loc == TileType::Mat) {
        static_assert(!In::isRowMajor && In::SFractal == SLayout::RowMajor);
    } else {
        static_assert(Out::Loc == TileType::Vec);
        static_assert(In::isRowMajor && In::SFractal == SLayout::NoneBox);
    }
    if constexpr (Picks::used) {
        static_assert(Picks::Loc == TileType::Vec || Picks::Loc == TileType::Left);
        if constexpr (Picks::kept) Store(indexes);
    }
    static_assert(Out::SFractalSize == Sizes::block && Picks::Cols == 1);
    static_assert(std::is_same_v<typename Out::DType, typename In::DType>);
    static_assert(std::is_same_v<typename Out::DType, typename Picks::DType>);
    assert(src.GetValidRow() >= 1 && src.GetValidRow() <= 255);
    Check(dst);
    Check(indexes);
#ifdef SIM
    static_assert(Out::Cols == In::Cols && Picks::isRowMajor && In::Rows <= 8);
#endif
}
template <class TileDst, class TileSrc, class TileInd>
PTO_INST void TPUT(TileDst& dst, TileSrc& src, TileInd& indexes) { TPUT_IMPL(dst, src, indexes); }
"""
UNCHECKED = ["unchecked"]
CASES = {
    # A lead-in picks a branch.
    "- `src` must be row-major.": [],
    "- For `TileType::Mat` destination tiles:\n    - `src` must be row-major.": ["npu src.isRowMajor"],
    "- For `TileType::Mat` destination tiles:\n    - `src` must be column-major.": [],
    "- 对于 `dst.Loc == TileType::Vec`：\n    - `src` 必须是列主序。": ["npu !src.isRowMajor"],
    "- **Copy** (`TileType::Acc -> TileType::Mat`):\n    - `src` must be row-major.": ["npu src.isRowMajor"],
    "- **Copy** (`TileType::Mat -> TileType::Vec`):\n    - `src` must be row-major.": [],
    "- For a destination other than `TileType::Mat`:\n    - `src` must be row-major.": [],
    "- 目标 Tile 不是 `TileType::Mat` 时：\n    - `src` 必须是行主序。": [],
    "- For `TileType::Mat` tiles:\n    - `src` must be row-major.": [],
    # A value needs some branch that admits it.
    "- `dst` must be `TileType::Mat`.": UNCHECKED,
    "- `dst` must be `TileType::Left`.": ["npu dst.Loc == Left"],
    "- **Slow form**: `indexes` must be `TileType::Acc`.": ["npu indexes.Loc == Acc"],
    # The backend's name for a type, unless it has that name for two operands.
    "- `Picks::Cols == 2`": ["npu indexes.Cols == 2"],
    "- `Flag::Rows == 1`": UNCHECKED,
    "- `dst::SFractalSize == 512`": UNCHECKED,
    "- Source layout must be `(BFractal: RowMajor, SFractal: ColMajor)`.": ["npu src.SFractal == ColMajor"],
    "- Source layout must be `(!isRowMajor, SFractal: RowMajor)`.": [],
    "- `m` (taken from `src.GetValidRow()`) must be in `[1, 255]`.": [],
    "- `m` (taken from `src.GetValidRow()`) must be in `[1, 256]`.": ["npu src.ValidRow <= 256"],
    "- `src.GetValidRow()` 必须在 `[0, 255]` 范围内。": ["npu src.ValidRow >= 0"],
    "- `src.GetValidRow()` must not be in `[256, 300]`.": UNCHECKED,
    "- `m` must be in `[1, 256]`.": UNCHECKED,
    "- `src::DType != indexes::DType`": ["npu src.DType != indexes.DType"],
    # A secondary target counts only against a rule that it cannot meet, and that is not another's.
    "- `dst.Cols != src.Cols`": ["sim dst.Cols != src.Cols"],
    "- `src.Rows <= 16`": [],
    "- **NPU**: `indexes` must be column-major.": [],
}


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": CONFIG, "ops.hpp": HEADER})


def test_a_rule_is_held_to_the_branches_that_it_may_be_about(library):
    paths = {text: f"{at}/TPUT.md" for at, text in enumerate(CASES)}
    library.write({path: f"# TPUT\n\n## Constraints\n\n{text}\n".encode() for text, path in paths.items()})
    report = library.report("--select", RULE, "--unchecked")
    said = [*report["findings"], *report["unchecked"]]
    assert {
        text: [
            subject for each in said if each["path"] == path for subject in each.get("subjects", UNCHECKED)
        ]
        for text, path in paths.items()
    } == CASES


def test_a_finding_quotes_both_assertions_that_it_rests_on(library):
    library.write({"TPUT.md": "# TPUT\n\n## Constraints\n\n- `src::DType != indexes::DType`\n"})
    (finding,) = library.report("--select", RULE)["findings"]
    assert "asserts `dst::DType == src::DType` and `dst::DType == indexes::DType`, but" in finding["message"]
    assert len(finding["related"]) == 2
