import pytest

HEADER = """
#define GEO_VERSION 3
#define GEO_CHECK(x) ((void)(x))
#ifndef GEO_DEPTH
#define GEO_DEPTH 8
#endif
namespace geo {
enum class Join : unsigned char { Miter, Round, Bevel };
enum class Cap { Butt, Arrow, NONE };
enum Flag { Closed = 1, Filled = 1 << 1,
#ifdef GEO_WITH_IO
  Saved = 8,
#endif
};
constexpr int kRows = 4 * 4;
using Length = double;
using Distance = Length;
struct Base {};
template <typename Real, int Dim = 2> struct Point : Base { Real x; Real y; bool valid = true; void clear(); };
}
"""


def fence(code):
    return f"```cpp\n{code}\n```\n"


@pytest.fixture
def library(project):
    return project.write({"ptodoc.toml": 'api.headers = ["geo.hpp"]\n', "geo.hpp": HEADER})


def review(library, texts, *options):
    """The messages about each text."""
    pages = {f"{at:02}.md": text.encode() for at, text in enumerate(texts)}
    findings = library.write(pages).report("--select", "api/definition-mismatch", *options)["findings"]
    said = [(f["path"], f["message"].replace(" is not defined like this", "")) for f in findings]
    return [[message for path, message in said if path == name] for name in pages]


def test_true_partial_and_unrelated_listings_pass(library):
    listings = [
        "enum class Join { Miter, Round, Bevel };",
        "enum class Join : unsigned char { Miter = 0, Round = 1, Bevel = 0x2 };",
        "enum class Join { Miter, ... };",
        "enum class Join {\n  Miter,\n  // others omitted\n};",
        "enum Flag { Closed = 1, Filled = 2, Saved = 8 };",
        "enum class Join { Inner, Outer };",
        "const bool kRows = height == geo::kRows;",
        "const auto kRows = grid.count();",
        "constexpr int kRows = 16;",
        "constexpr int kRows = 2;\nvoid draw() { plot(kRows); }",
        "using Distance = double;\ntypedef double Length;\nusing Point = geo::Point<float>;",
        "template <class T, int N = 2> struct Point : Base { T x, y; bool valid = true; };",
        "template <typename Real, int Dim> struct Point { Real x; ... };",
        "template <typename Real, int Dim> struct Point { void clear(); };",
        "struct Point { int row; int column; };",
        "#define GEO_VERSION 3\n#define GEO_CHECK(condition) /* unspecified */\n#define GEO_DEPTH 2",
        "// Wrong: there is no such join\nenum class Join { Miter, Round, Bevel, Square };",
    ]
    texts = [*map(fence, listings), f"The main joins are:\n\n{fence('enum class Join { Miter };')}"]
    assert review(library, texts) == [[]] * len(texts)


def test_each_kind_of_definition_is_compared(library):
    point = "template <typename Real, int Dim = 2> struct Point {}{{ Real x; Real y; {} }};"
    cases = {
        "enum class Join { Miter, Round };": "Join: `Bevel` is missing",
        "enum class Join { Miter, Round, Bevel, Square };": "Join: it has no `Square`",
        "enum class Join { Round, Miter, Bevel };": "Join: `Round` stands where the header has `Miter`",
        "enum Join { Miter, Round, Bevel };": "Join: it is an `enum class`",
        "enum class Join : int { Miter, ... };": "Join: its type is `unsigned char`, not `int`",
        "enum Flag { Closed = 1, Filled = 4 };": "Flag: `Filled` is 2, not 4",
        "constexpr int kRows = 8;": "kRows: its value is `16`, not `8`",
        "using Length = float;": "Length: its type is `double`, not `float`",
        "#define GEO_VERSION 2": "GEO_VERSION: its value is `3`, not `2`",
        "#define GEO_CHECK(x, why) /* unspecified */": "GEO_CHECK: it takes (x)",
        point.format("", ""): "Point: `valid` is missing",
        point.format("", "bool valid = false;"): "Point::valid: its value is `true`, not `false`",
        point.format("", "bool valid; Real z;"): "Point: it has no `z`",
        point.format(": Shape ", "bool valid;"): "Point: it has no base `Shape`",
        point.format("", "bool valid;").replace("2", "3"): (
            "Point: the template parameter `int Dim = 3` is `int Dim = 2`"
        ),
    }
    assert review(library, map(fence, cases)) == [[message] for message in cases.values()]


def test_fixes_keep_the_layout_and_the_comments(library):
    cases = {
        "enum class Join { Round };": "enum class Join { Miter, Round, Bevel };",
        "enum class Join { Miter, Round, Bevel, Square };": "enum class Join { Miter, Round, Bevel };",
        "enum class Join { Miter, ROUND, Bevel };": "enum class Join { Miter, Round, Bevel };",
        "enum class Join {\n  Miter,  // sharp\n  Square,  // flat\n  Round  // soft\n};": (
            "enum class Join {\n  Miter,  // sharp\n  Round,  // soft\n  Bevel\n};"
        ),
        "enum Flag { Closed = 0, Filled = 2 };": "enum Flag { Closed = 1, Filled = 2 };",
        "using Length = float;  // metres": "using Length = double;  // metres",
        "#define GEO_VERSION 2": "#define GEO_VERSION 3",
    }
    assert review(library, map(fence, cases), "--fix", "--unsafe-fixes") == [[]] * len(cases)
    assert [library.read(f"{at:02}.md") for at in range(len(cases))] == list(map(fence, cases.values()))


def test_no_fix_takes_away_what_the_prose_says(library):
    texts = [
        fence("enum class Join { Miter, Round, Bevel, Square };") + "\nUse `Square` for walls.\n",
        fence("constexpr int kRows = 8;") + "\n`kRows` is 8.\n",
    ]
    assert [len(found) for found in review(library, texts, "--fix", "--unsafe-fixes")] == [1, 1]
    assert [library.read("00.md"), library.read("01.md")] == texts


def test_tables_and_lists_of_an_enum(library):
    table = "| Name | Value |\n|-|-|\n| `Miter` | 0 |\n| `Round` | {} |\n"
    items = "- `Join::Miter`: sharp\n- `Join::Round`: soft\n"
    cases = {
        f"## `Join`\n\n{table.format(1)}| `Bevel` | 2 |\n": [],
        f"## `Join`\n\n{table.format(1)}": ["Join: `Bevel` is missing"],
        f"## Stroking\n\nThe supported `Join` values:\n\n{table.format(5)}": ["Join: `Round` is 1, not 5"],
        f"## Stroking\n\n{items}": [],
        f"## Stroking\n\n{items}- `Join::Square`: flat\n": ["Join: it has no `Square`"],
        f"`Join` 的枚举值：\n\n{items}": ["Join: `Bevel` is missing"],
        f"## Stroking\n\n{table.format(5)}": [],
        "The arguments:\n\n- `Join::Miter`: the corner\n- `float`: the type of the width\n": [],
        "## `Cap`\n\n- `Butt`: cut off\n- `Arrow`: pointed\n": [],
    }
    assert review(library, cases) == list(cases.values())


def test_a_definition_that_the_reader_is_to_write_is_left_alone(library):
    macro, enum = fence("#define GEO_VERSION 2"), fence("enum class Join { Miter, Round, Bevel, Square };")
    texts = [
        macro,
        f"For the old API, define it so:\n\n{macro}",
        f"To add a join, extend the enum:\n\n{enum}",
    ]
    assert [len(found) for found in review(library, texts, "--fix")] == [1, 0, 0]
