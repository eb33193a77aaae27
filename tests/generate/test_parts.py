import re
import xml.etree.ElementTree as ElementTree

import pytest

from ptodoc.generate.parts import read_part

TILES = """
#pragma once
#include <cstdint>
#include <type_traits>
#define PTO_INST inline
#define PTO_ASSERT(condition, message) do { if (!(condition)) __builtin_trap(); } while (0)
namespace pto {
enum class TileType { Vec, Mat };
enum class BLayout { RowMajor, ColMajor };
enum class Mode { Fast, Exact };
template <TileType L, class T, int R, int C, BLayout B = BLayout::RowMajor> struct Tile {
    using DType = T;
    static constexpr TileType Loc = L;
    static constexpr int Rows = R, Cols = C, ValidRow = R, ValidCol = C;
    static constexpr bool isRowMajor = B == BLayout::RowMajor;
    int GetValidRow() const;
    int GetValidCol() const;
};
template <class D, class S> void TCOPY_IMPL(D& dst, S& src) {
    using T = typename D::DType;
    BODY
    dst.GetValidRow();
}
template <class TileDst, class TileSrc>
PTO_INST void TCOPY(TileDst& dst, TileSrc& src) { TCOPY_IMPL(dst, src); }
}
"""
RECIPES = """
[[generate.recipes]]
'tile \\w+' = "Tile<TileType::Vec, $dtype, 8, 16>"
[[generate.recipes]]
'tile dst' = "Tile<TileType::Vec, $dtype, 8, 1>"
"""


@pytest.fixture
def asserting(library):
    def with_body(body):
        config = library.read("ptodoc.toml") + RECIPES
        return library.write({"ops.hpp": TILES.replace("BODY", body), "ptodoc.toml": config})

    return with_body


def part(project, name, op="TCOPY", page="a.md"):
    return project.get(read_part, page, name, (op,), False, ()).text


@pytest.mark.parametrize(
    ("body", "english", "chinese"),
    [
        (
            "static_assert(D::isRowMajor && S::isRowMajor);",
            "`dst` and `src` must be row-major.",
            "`dst` 和 `src` 必须是行主序。",
        ),
        (
            "static_assert(std::is_same_v<T, int> || std::is_same_v<T, float> || std::is_same_v<T, int32_t>);",
            "The element type of `dst` must be `float` or `int32_t`.",
            "`dst` 的元素类型必须是 `float` 或 `int32_t`。",
        ),
        (
            "if constexpr (!std::is_same_v<T, int8_t>) { static_assert(std::is_same_v<T, float>); }",
            "The element type of `dst` must be `float` or `int8_t`.",
            "`dst` 的元素类型必须是 `float` 或 `int8_t`。",
        ),
        (
            "static_assert(sizeof(T) == 4 || sizeof(T) == 2);",
            "The element size of `dst` must be 2 or 4 bytes.",
            "`dst` 的元素大小必须是 2 或 4 字节。",
        ),
        (
            "static_assert(S::Cols == D::Cols && D::Rows == S::Rows);",
            "`dst` and `src` must have the same row count and column count.",
            "`dst` 和 `src` 的行数和列数必须相同。",
        ),
        (
            'PTO_ASSERT(src.GetValidRow() >= 1 && src.GetValidRow() <= 64, "rows");',
            "The valid row count of `src` must be at least 1 and at most 64 (asserted at run time).",
            "`src` 的有效行数必须大于或等于 1，且小于或等于 64（运行时断言）。",
        ),
        (
            "if constexpr (S::Loc == TileType::Mat) { static_assert(D::Cols % 16 == 0); }",
            "If the location of `src` is `TileType::Mat`, the column count of `dst` must be a multiple of 16.",
            "若 `src` 的位置是 `TileType::Mat`，则 `dst` 的列数必须是 16 的倍数。",
        ),
        (
            "static_assert(D::isRowMajor || D::Cols == 1);",
            "One of these must hold: `dst` is row-major; or the column count of `dst` is 1.",
            "必须满足以下条件之一：`dst` 是行主序；或者 `dst` 的列数是 1。",
        ),
        (
            "if constexpr (D::Loc != TileType::Vec) { static_assert(D::Loc == TileType::Mat); }",
            "The location of `dst` must be `TileType::Mat` or `TileType::Vec`.",
            "`dst` 的位置必须是 `TileType::Mat` 或 `TileType::Vec`。",
        ),
        (
            "static_assert(std::is_same_v<T, S>);",
            "The element type of `dst` must be the type of `src`.",
            "`dst` 的元素类型必须是 `src` 的类型。",
        ),
        (
            "using U = typename S::DType; static_assert("
            "(std::is_same_v<T, float> && std::is_same_v<U, int8_t>) || (std::is_same_v<T, int> && std::is_same_v<U, int>));",
            "The element types of `(dst, src)` must be one of `(float, int8_t)`, `(int32_t, int32_t)`.",
            "`(dst, src)` 的元素类型必须是以下组合之一：`(float, int8_t)`、`(int32_t, int32_t)`。",
        ),
        (
            "static_assert(D::Rows * S::Cols < 99);",
            "`TileDst::Rows * TileSrc::Cols < 99` must hold.",
            "`TileDst::Rows * TileSrc::Cols < 99` 必须成立。",
        ),
    ],
)
def test_constraints_in_words(asserting, body, english, chinese):
    project = asserting(body)
    assert part(project, "constraints") == f"- **CPU, NPU**:\n    - {english}"
    assert part(project, "constraints", page="a_zh.md") == f"- **CPU、NPU**：\n    - {chinese}"


def test_targets_that_differ_are_apart_and_their_sentences_are_true_claims(asserting):
    body = "\n#ifndef CPU\nstatic_assert(D::Loc == TileType::Vec);\n#endif\nstatic_assert(S::isRowMajor);"
    project = asserting(body)
    text = part(project, "constraints")
    assert text.split("\n") == [
        "- **CPU**:",
        "    - `src` must be row-major.",
        "- **NPU**:",
        "    - The location of `dst` must be `TileType::Vec`.",
        "    - `src` must be row-major.",
    ]
    project.write({"TCOPY.md": f"# TCOPY\n\n## Constraints\n\n{text}\n"})
    assert project.findings("backend") == []
    project.replace("TCOPY.md", "TileType::Vec", "TileType::Mat")
    assert project.findings("backend") == [("backend/constraint-claim", "TCOPY.md", 8)]


def test_a_list_names_no_type_that_another_assertion_rejects(asserting):
    wide = "static_assert(std::is_same_v<U, float> || std::is_same_v<U, int8_t>);"
    body = "using U = typename S::DType; static_assert(std::is_same_v<T, U> && std::is_same_v<T, float>);"
    project = asserting(f"{body} {wide} if constexpr (D::isRowMajor) {{ {wide} }}")
    assert part(project, "constraints").split("\n")[1:] == [
        "    - `dst` and `src` must have the same element type.",
        "    - The element type of `dst` must be `float`.",
    ]


def test_a_call_of_something_undeclared_costs_no_assertion(asserting):
    project = asserting("static_assert(S::isRowMajor); vendor_wait();")
    assert part(project, "constraints") == "- **CPU, NPU**:\n    - `src` must be row-major."


def test_what_cannot_be_said_is_pointed_to(asserting):
    body = 'static_assert(S::isRowMajor); for (int n = 0; n < 4; ++n) PTO_ASSERT(dst.GetValidRow() > n, "n");'
    assert part(asserting(body), "constraints").endswith("further checks for particular cases.")


def test_a_step_that_contradicts_its_op_gives_no_rule(asserting):
    project = asserting(
        'PTO_ASSERT(src.GetValidRow() > dst.GetValidRow(), ""); A_IMPL(dst, src); B_IMPL(dst);'
    )
    steps = """
        template <class D, class S> void A_IMPL(D& d, S& s) { PTO_ASSERT(d.GetValidRow() == s.GetValidRow(), ""); }
        template <class D> void B_IMPL(D& d) { static_assert(D::isRowMajor); }
    """
    project.replace("ops.hpp", "template <class D, class S> void TCOPY_IMPL", f"{steps}template <class D, class S> void TCOPY_IMPL")  # fmt: skip
    assert part(project, "constraints").split("\n")[1:] == [
        "    - `dst` must be row-major.",
        "    - The valid row count of `dst` must be less than the valid row count of `src` (asserted at run time).",
        "    - The source has further checks for particular cases.",
    ]


def test_an_example(asserting):
    assert part(asserting(""), "example").split("\n") == [
        "This call passes the compile-time checks for CPU and NPU:",
        "",
        "```cpp",
        "#include <ops.hpp>",
        "",
        "using namespace pto;",
        "",
        "using TileT = Tile<TileType::Vec, float, 8, 16>;",
        "",
        "void example() {",
        "  TileT dst, src;",
        "  TCOPY(dst, src);",
        "}",
        "```",
    ]


@pytest.mark.parametrize(
    ("body", "aliases"),
    [
        ("static_assert(sizeof(T) == 4);", ["TileT = Tile<TileType::Vec, int32_t, 8, 16>"]),
        ("static_assert(std::is_same_v<T, uint8_t>);", ["TileT = Tile<TileType::Vec, uint8_t, 8, 16>"]),
        (
            'PTO_ASSERT(dst.GetValidCol() == 1, "one column");',
            ["DstT = Tile<TileType::Vec, float, 8, 1>", "SrcT = Tile<TileType::Vec, float, 8, 16>"],
        ),
        ("static_assert(D::Loc == TileType::Mat);", []),
    ],
)
def test_an_example_keeps_to_the_assertions(asserting, body, aliases):
    assert re.findall(r"using (\w+ = .*);", part(asserting(body), "example")) == aliases


def test_an_example_names_only_the_targets_that_take_it(asserting):
    project = asserting("\n#ifdef CPU\nstatic_assert(D::Loc == TileType::Mat);\n#endif\n")
    assert part(project, "example").startswith("This call passes the compile-time checks for NPU:")


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        ("//------ sizes ------", ""),
        ("// ==========\n// Unary ops\n// ==========", ""),
        ("// Unary ops\n// ---------", ""),
        ("/// @name Unary ops\n/// They take one tile.\n/// @{", ""),
        ("/// @}", ""),
        ("// NOLINTNEXTLINE(readability)\n// TODO: rename", ""),
        ("//------ sizes ------\n// Negates a tile.", "Negates a tile."),
        ("// ======\n// TNEG: negates a tile\n// ======", "TNEG: negates a tile"),
        (
            "/** @ingroup unary\n * @brief Negates @p tile\n * in <place>.\n */",
            "Negates `tile` in &lt;place&gt;.",
        ),
        (
            "//! \\brief Negates.\n//!\n//! Twice undoes it.\n//! \\tparam Tile Any.",
            "Negates.\n\nTwice undoes it.",
        ),
        (
            "/// Negates.\n/// @code\n/// TNEG(a);\n/// @endcode\n/// @note Slow.",
            "Negates.\n\n**Note:** Slow.",
        ),
        ("// Computes `-a`.", "Computes `-a`."),
        ("// Ask me@example.org.", "Ask me@example.org."),
    ],
)
def test_a_comment_as_a_summary(library, comment, summary):
    library.replace("ops.hpp", "// Negates a tile.", comment)
    assert part(library, "summary", "TNEG") == summary


def test_described_operands(library):
    library.replace(
        "ops.hpp", "// Negates a tile.", "/// @param[in,out] tile Either a | b.\n/// @param gone No."
    )
    assert part(library, "operands", "TNEG").endswith("| `tile` | `Tile&` | Either a &#124; b. |")


def test_the_comment_of_a_later_overload_is_no_summary(library):
    library.replace("ops.hpp", "// Negates", "PTO_INST void TNEG(int& a) {}\n// Negates")
    assert part(library, "summary", "TNEG") == ""
    assert part(library, "comments", "TNEG") == "From the header:\n\n> Overload 2: Negates a tile."


def test_assembly_without_a_declared_format(sample):
    assert part(sample, "assembly", "TCVT").split("\n") == [
        "- Mnemonic: `pto.tcvt`",
        "- Operands: `src`, `dst`",
        "- Attributes: `mode`",
    ]


def test_a_drawing_follows_the_op_until_it_is_edited(asserting):
    project, figure = asserting(""), "docs/figures/TCOPY.svg"

    def generate():
        assert project.run("generate", "--jobs", "1").exit_code == 0
        return [text.text for text in ElementTree.fromstring(project.read(figure)).findall("{*}text")]

    assert generate() == ["src", "8×16 float", "dst", "8×16 float", "TCOPY"]
    project.replace("ops.hpp", "using T = typename D::DType;", "static_assert(D::Cols == 1);")
    assert generate() == ["src", "8×16 float", "dst", "8×1 float", "TCOPY"]
    project.replace(figure, ">src<", ">source<")
    project.replace("ops.hpp", "static_assert(D::Cols == 1);", "")
    assert generate() == ["source", "8×16 float", "dst", "8×1 float", "TCOPY"]
    (project.root / figure).unlink()
    assert project.findings("generate/stale") == [("generate/stale", "docs/TCOPY.md", 5)]
    assert generate()[0] == "src"


def test_the_projects_own_figure_is_used(library):
    library.replace("ptodoc.toml", "[generate]", '[generate]\nfigure = "art/{op}.png"')
    assert part(library, "diagram", "TNEG") == ""
    library.write({"art/TNeg.png": b"picture"})
    assert part(library, "diagram", "TNEG", "docs/a.md") == "![Diagram of TNEG](../art/TNeg.png)"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("include/pto/ops.hpp", "npu/backend.hpp", "npu/backnd.hpp"),
        ("include/pto/ops.hpp", "TSUM(TileDst& dst", "TSUM((TileDst& dst"),
        ("include/pto/npu/backend.hpp", 'isRowMajor, "TSUM', 'isRowMajor(, "TSUM'),
        ("include/pto/npu/backend.hpp", 'isRowMajor, "TSUM', 'isRowMajor + oops, "TSUM'),
    ],
)
def test_no_region_is_rewritten_from_a_broken_header(sample, path, old, new):
    before = sample.read("docs/en/ops/TSUM.md"), sample.read("docs/figures/TSUM.svg")
    sample.replace(path, old, new)
    sample.run("generate", "--jobs", "1", "TSUM")
    assert (sample.read("docs/en/ops/TSUM.md"), sample.read("docs/figures/TSUM.svg")) == before
