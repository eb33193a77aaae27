"""The name/ rules that need only the words of the source."""

import pytest

FILES = {
    "include/tile.hpp": """
        #include "TGather32.hpp"
        // Once this was OldShape.
        struct TileShape { int row_count_; };
        enum class Layout { MX_A_DN, MX_B_DN };
        void TSORT32(); void WaitAllEvents(); void compute_strides(); int row_max; void Check();
        auto CreateRowPlan();
    """,
    "CMakeLists.txt": 'option(TILES_TESTS "" OFF)\nset(LEVEL $ENV{TILES_LOG})\n',
    "tools/run.py": 'parser.add_argument("--run-mode")\nparser.add_argument("--verbose")\n',
    "tools/build.sh": 'case "$1" in\n  --clean) ;;\nesac\n',
    "tools/wrap.sh": 'case "$1" in\n  --dry) ;;\nesac\npython tools/run.py "$@"\n',
}


@pytest.fixture
def source(project):
    return project.write(FILES)


def found(source, text, *arguments):
    source.write({"guide.md": text.encode() + b"\n"})
    findings = source.report("--select", "name", *arguments)["findings"]
    return [f"{finding['rule'][5:]} {finding['subjects'][0]}" for finding in findings]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`TileShape`, `Layout::MX_A_DN`, `OldShape`, `compute_strides()`, `TILES_LOG=1`", []),
        ("Some names are marked with `DRAFT_`.", []),
        ("```cpp\ntemplate <> struct TileShpae<int> {};\n```", ["unknown TileShpae"]),
        ("`TileExtent`，`Layout::MX_C_DN`", ["absent TileExtent", "unknown MX_C_DN"]),
        ("`TileShape::col_count_` and `make_strides(x)`", ["unknown col_count_", "absent make_strides"]),
        (
            "The `fold_loops` pass runs before `compute_strieds`.",
            ["absent fold_loops", "absent compute_strieds"],
        ),
        ("`src_i`, `valid_rows`, `dst = round_up(x)`, `MTE2`, `MyKernel`, `TILE_*`, `TGather32.hpp`", []),
        ("Let `ROW_BYTES` be 32, so `TILE_BYTES = 2 * ROW_BYTES`.", []),
        ("- `WideWindow`: a loop over all rows\n- `TileShpae`: a shape", ["absent TileShpae"]),
        ("`BlockSize` is $BlockSize = 4$.", []),
        ("Use `AddKernel`:\n\n```cpp\nvoid AddKernel() { RunHelper(); }\n```", []),
        ("`TileExtent` was removed, and `TileRange` does not saturate.", ["absent TileRange"]),
        ("It is like Eigen's `MatrixBase`. Use `TaskPool` from [pools](https://pools.example).", []),
        ("`MX_C_DN` is a layout, and `ZQ_LOAD` what the hardware calls it.", ["absent MX_C_DN"]),
        ("`MX_LOAD`, `MX_STORE` and `MX_MODE[7:0]` are of the hardware.", []),
        (
            "| Time | Constant |\n|-|-|\n| 4 | `ZQ_LOAD` |\n\nSee `ZQ_STORE`.",
            ["absent ZQ_LOAD", "absent ZQ_STORE"],
        ),
        ("| Name | Meaning |\n|-|-|\n| `MX_SLOTS` | How many |\n\n- `MX_WIDE`: two slots", []),
        ('`%x = cvt %y "MX_MODE" : SrcType` turns a `SrcType` by `MX_MODE`.', []),
        ("`RowBytes` is `32 / sizeof(T)`, and `d = RowSum(c)` is `sum_rows(c[i])`.", []),
        ("It is like the CUDA call `MemcpyAsync`. This pass used to call `SplitRows`.", []),
        (
            "Call `t.GetRowCount()`, or `make_view(x)`:\n\n```cpp\nv = make_view(x);\n```",
            ["absent GetRowCount", *["absent make_view"] * 2],
        ),
        (
            "```cpp\n/* v.Ceck() */ v.Chekc(); T::row_maxx; v.Checks();\n```",
            ["absent Chekc", "absent row_maxx", "absent Checks"],
        ),
        ("| `MX_ADN` | `MX_A_DN` |\n|-|-|\n\nWrite `TSORT32` for `TSort32`.", []),
        ("A `RowPlan` orders rows, and a `ColumnPlan` columns.", ["absent ColumnPlan"]),
        ("It would need to be extended with:\n\n- `VisitRow`, a class", []),
        ("It has been extended with:\n\n- `VisitRow`, a class", ["absent VisitRow"]),
        ("Call `RowPlan()`.", ["absent RowPlan"]),
        ("`TileReport` 生成器已被删除。", []),
        ("It uses `Check` rather than `VisitRow`. In `VisitRow` it would be slow.", []),
        ("`VisitRow` was removed.\n\nOverride `VisitRow`.", ["absent VisitRow"]),
        ("Their names begin with `row_`.", []),
        ("`fetch_all` also matches `fetch_`.", []),
        ("It sets `fetch_`.", ["absent fetch_"]),
        (
            "`TSort32`, `MX_A_DN/MX_BDN`, `waitAllEvents(e)`",
            ["unknown TSort32", "unknown MX_BDN", "unknown waitAllEvents"],
        ),
        ("```cpp\nauto x = Layout::MX_ADN;  // MX_BDN\ny.waitAllEvents();\n```", ["unknown MX_ADN"]),
        ("`RowMax` and `Oldshape`", ["absent RowMax", "absent Oldshape"]),
        ("```sh\ncmake -DTILES_TESTS=ON -DTILES_MODE=1 -DCMAKE_BUILD_TYPE=Debug\n```", ["absent TILES_MODE"]),
        ("```sh\nexport TILES_LOG=1 \nexport TILES_TRACE=1\nOUT=a\nls $OUT\n```", ["absent TILES_TRACE"]),
        (
            "```sh\npython3 tools/run.py --run-mode=a \\\n  --verb --fast | tee --append\n```",
            ["absent run.py --fast"],
        ),
        ("```sh\ncd tools && ./build.sh --clean --all  # --fast\n```", ["absent build.sh --all"]),
        ("Run `tools/build.sh clean --help`.", ["absent build.sh clean"]),
        ("```sh\ntools/wrap.sh --verbose --quick\nother.sh --any\n```", ["absent wrap.sh --quick"]),
    ],
)
def test_names_on_a_page(source, text, expected):
    assert found(source, text) == expected


def test_pages_without_any_code_beside_them_are_left_alone(project):
    assert found(project, "`TileShape`") == []


def test_a_changelog_may_name_what_is_gone(source):
    source.write({"CHANGELOG.md": "`TileExtent`\n", "docs/release-notes/v2.md": "`TileExtent`\n"})
    source.write({"docs/rfcs/extents.md": "`TileExtent`\n"})
    assert found(source, "`std::bad_alloc`, `Tile::bad_alloc`") == ["absent bad_alloc"]


def test_a_respelling_is_fixed(source):
    assert found(source, "布局 `MX_ADN`", "--fix") == []
    assert source.read("guide.md") == "布局 `MX_A_DN`\n"


def test_a_shown_declaration_does_not_make_a_misspelling_the_pages_own(source):
    text = "```cpp\nvoid TSort32(Tile &dst, Tile &src);\nTile tile(16, rows);\nTSort32(a, b);\n```"
    assert found(source, text, "--fix") == ["unknown TSort32", "unknown TSort32"]
    assert found(source, text, "--fix", "--unsafe-fixes") == []


def test_a_sibling_has_names_too_and_one_that_is_not_at_hand_may(source, scratch):
    source.write({"ptodoc.toml": '[names]\nsiblings = ["runtime"]\n'})
    sibling = scratch("runtime").write({"queue.hpp": "class TaskQueue;\n"})
    text = "The runtime has a `TaskQueue` and a `TaskStack`."
    assert found(source, text) == []
    assert found(source, text, "--source", f"runtime={sibling.root}") == ["absent TaskStack"]


def test_a_new_word_in_the_source_is_noticed(source):
    assert found(source, "`TileExtent`") == ["absent TileExtent"]
    assert found(source.write({"new/extent.rs": "struct TileExtent;\n"}), "`TileExtent`") == []


@pytest.fixture
def committed(source):
    page = "A `TileShape` holds `row_max` rows, see `compute_strides`.\n\n```cpp\nTileShape s;\nint row_max = 0;\n```\n"
    source.write({"guide.md": page}).commit()
    return source


@pytest.mark.parametrize("option", [("--since", "HEAD"), ("--staged",)])
def test_a_renaming_is_reported_though_a_comment_keeps_the_name(committed, option):
    committed.replace("include/tile.hpp", "struct TileShape", "/* was TileShape */ struct TileExtent")
    committed.replace("include/tile.hpp", "int row_max;", "")
    committed.git("add", ".")
    assert committed.findings("name", *option) == [("name/removed", "guide.md", line) for line in (1, 4)]


def test_a_removed_file_takes_its_names_along_and_each_is_said_once(committed):
    (committed.root / "include/tile.hpp").unlink()
    lines = [
        line for rule, _, line in committed.findings("name", "--since", "HEAD") if rule == "name/removed"
    ]
    assert (lines, len(committed.findings("name", "--since", "HEAD"))) == ([1, 1, 4], 3)


def test_a_name_that_moves_is_not_removed(committed):
    committed.replace("include/tile.hpp", "TileShape", "Other")
    assert committed.write({"shape.hpp": "struct TileShape;\n"}).findings("name", "--since", "HEAD") == []


def test_a_class_is_removed_though_a_test_still_imports_it(project):
    files = {
        "ptodoc.toml": '[python]\nroots = ["src"]\n',
        "src/tiles/__init__.py": "class RunConfig: ...\n",
        "test_run.py": "from tiles import RunConfig\n",
        "guide.md": "Pass a `RunConfig`, from `tiles.RunConfig`.\n",
    }
    project.write(files).commit()
    project.replace("src/tiles/__init__.py", "RunConfig", "RunOptions")
    rules = [rule for rule, _, _ in project.findings("name,python", "--since", "HEAD")]
    assert rules == ["name/removed", "python/unknown-name"]


def test_a_thing_named_after_its_maker_is_no_slip_for_a_similar_name(source):
    source.write({"include/pool.hpp": "struct ReservedSlot {};"})
    assert found(source, "It visits `ReserveSlot` nodes.") == ["absent ReserveSlot"]
    source.write({"include/nodes.hpp": "Node CreateReserveSlot();"})
    assert found(source, "It visits `ReserveSlot` nodes.") == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("start = ReadTicks();", []),
        ("start = clock.ReadTicks();", ["absent ReadTicks"]),
        ("int Clock::Now() { return ReadTicks(); }", ["absent ReadTicks"]),
        ("start = WaitAllEvnets();", ["absent WaitAllEvnets"]),
    ],
)
def test_a_call_without_an_object_is_no_slip_for_a_member(source, code, expected):
    source.write({"include/clock.hpp": "struct Clock { int ReadTick(); int Now(); };"})
    assert found(source, f"```cpp\n{code}\n```") == expected


def test_a_doubled_underscore_is_no_slip_to_fix(source):
    source.write({"guide.md": "```python\nself.compute__strides(x)\n```\n"})
    assert source.findings("name/unknown") == []


@pytest.mark.parametrize(
    ("flag", "expected"), [("--out-folder", []), ("--out-place", ["absent pack.py --out-place"])]
)
def test_a_flag_may_be_made_from_a_parameters_name(source, flag, expected):
    source.write({"tools/pack.py": "import typer\ndef main(out_folder: str = '.'): ...\ntyper.run(main)\n"})
    assert found(source, f"```sh\npython tools/pack.py {flag} x\n```") == expected
