import pytest

from ptodoc.readers.built import is_ignored


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("In `src/gone.cpp:12` and `./src/old/`.", 2),
        ("见src/gone.cpp。See src/Add.cpp.", 2),
        ("| a |\n|-|\n| `lib/gone.hpp` |", 1),
        ("`src/add.cpp::run`, `src/add`, `src/add.cpp/.h`, `lib/add.hpp`, `src/local.cpp`", 0),
        ("`src/*.cpp`, `src/<op>.cpp`, `src/my_op.cpp`, `other/gone.cpp`, `src/made.log`", 0),
        ("https://example.invalid/src/gone.cpp and [`src/gone.cpp`](https://example.invalid)", 0),
        ("Create `src/new.cpp`. `src/old.cpp` was removed. But `src/gone.cpp` adds.", 1),
        ("The tool writes results to:\n\n- `src/out.txt`\n\nSee `src/gone.cpp`.", 1),
        ("- 输出文件：`src/out.h`\n- Output file: `src/out.h`", 0),
        ("`src/gone.cpp` no longer rounds. It removed `x`, which src/gone.h writes to disk.", 2),
        ("`src/old.cpp` was renamed to `src/gone.cpp`.", 1),
        ("`src/gone.cpp` 会删除填充。`src/old.cpp` 已删除。", 1),
        ("See `src/other.cpp` in the upstream repository.", 0),
        ("```\nsrc/gone.cpp\n```", 0),
    ],
)
def test_paths(project, text, count):
    project.write(dict.fromkeys(["src/add.cpp", "include/lib/add.hpp", "demo/src/local.cpp"], ""))
    project.write({"ptodoc.toml": 'api.include = ["include"]', ".gitignore": "*.log", "a.md": text})
    assert len(project.findings("link/source-path")) == count


def test_the_preset_knows_the_sibling_repositories(project):
    text = "见 PTOAS 的 `src/spec.md`。\n\nSee `src/gone.md`.\n"
    project.write({"ptodoc.toml": 'extends = "pto-isa"', "src/add.cpp": "", "docs/a.md": text})
    assert project.findings("link/source-path") == [("link/source-path", "docs/a.md", 3)]


def test_a_path_may_climb_to_the_root(project):
    project.write({"src/add.cpp": "", "docs/a.md": "`../src/add.cpp`\n`../src/gone.cpp`\n`../../src/x.cpp`"})
    assert project.findings("link/source-path") == [("link/source-path", "docs/a.md", 2)]


def missing(project, text, path="a.md"):
    project.write(dict.fromkeys(["tools/run.py", "tools/ci/lint.sh", "src/add.cpp", "src/ops/mul.cpp"], ""))
    project.write({path: text.encode()})
    return [finding["subjects"][0] for finding in project.report("--select", "link/source-path")["findings"]]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("python3 tools/gone.py \\\n --in src/gone.cpp # tools/x.py", ["tools/gone.py", "src/gone.cpp"]),
        ("./tools/ci/gone.sh && cd src/old", ["tools/ci/gone.sh", "src/old"]),
        ("pytest tools/test_a.py::test_b tools/gone/*.py", ["tools/test_a.py", "tools/gone/"]),
        ("python tools/run.py -o src/out.cpp src/data > src/log.py\ncat src/out.cpp", []),
        ("mkdir src/new\ncd src/new\ncp src/add.cpp src/copy.cpp\npython tools/$NAME.py", []),
        ("cd /opt/kit\npython tools/theirs.py", []),
        ("cd tools\npython tools/run.py\npython tools/gone.py", ["tools/gone.py"]),
    ],
)
def test_paths_in_commands(project, commands, expected):
    assert missing(project, f"```bash\n{commands}\n```\n") == expected


@pytest.mark.parametrize("root", ["src/", "."])
def test_a_drawn_tree_is_held_to_the_folder_that_it_fits(project, root):
    lines = [
        "├── add.cpp  # adds",
        "├── a.md",
        "├── ops/",
        "│   ├── mul.cpp",
        "│   ├── <op>.cpp",
        "│   └── div.cpp",
        "├── ops/mul.cpp",
        "├── ...",
        "└── table.cpp  # generated",
    ]
    assert missing(project, "\n".join(["```", root, *lines, "```"]), "src/a.md") == ["src/ops/div.cpp"]


def test_only_the_outermost_missing_folder_of_a_tree_is_reported(project):
    tree = "src\n|-- add.cpp\n|-- ops\n|   `-- mul.cpp\n`-- old\n    `-- sub.cpp"
    assert missing(project, f"```\n{tree}\n```") == ["src/old"]


def test_a_tree_of_something_else_is_left_alone(project):
    assert missing(project, "```\nout/\n├── a.md\n├── b.log\n└── c.log\n\nExpr\n└── Call\n```") == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("`LogLevel` is in [levels.py:2](src/levels.py#L2).", [2]),
        ("`LogLevel` is in `src/levels.py:11-12`, or levels.py:11.", []),
        ("`LogLevel` rejects zero (`src/levels.py:21`).", []),
        ("`LogLevel` is not at `levels.py:99`.", [99]),
        ("It lives in `src/levels.py:2`:\n\n```python\nclass LogLevel: ...\n```", [2]),
        ("`Other` and `pass` are at `src/levels.py:2`. `LogLevel` is not.", []),
    ],
)
def test_a_line_has_to_hold_what_the_sentence_names(project, text, lines):
    project.write({"src/levels.py": b"import os\n" * 10 + b"class LogLevel:\n" + b"    pass\n" * 10})
    assert missing(project, text) == [f"src/levels.py:{line}" for line in lines]


@pytest.mark.parametrize(
    ("name", "line", "is_stale"),
    [
        ("CheckShape", 1, True),
        ("kMostRows", 1, True),
        ("CheckShape", 10, False),  # the comment leads up to it
        ("RoundUp", 1, False),
        ("TileKind", 1, False),
    ],
)
def test_only_a_definition_shows_that_a_line_has_moved(project, name, line, is_stale):
    code = (
        "bool CheckShape(int n) {\n  // Of a TileKind.\n  return RoundUp(n);\n}\nconst int kMostRows = 4;\n"
    )
    project.write({"src/shape.cpp": (";\n" * 9 + "// Why.\n" * 6 + code).encode()})
    assert missing(project, f"See `{name}` (`src/shape.cpp:{line}`).") == [f"src/shape.cpp:{line}"] * is_stale


def test_what_the_build_writes_is_unchecked(project):
    build = 'configure_file(cmake/v.in "${OUT}/src/version.hpp")\nadd_library(a other/gone.cpp)'
    project.write({"CMakeLists.txt": build, "cmake/config.h.in": "", "src/.gitignore": "/made/\n"})
    assert missing(project, "`src/version.hpp`\n`src/config.h`\n`src/made/a.h`\n`src/gone.cpp`") == [
        "src/gone.cpp"
    ]
    unchecked = project.report("--select", "link/source-path", "--unchecked")["unchecked"]
    assert [each["line"] for each in unchecked] == [1, 2, 3]


def test_what_is_ignored_agrees_with_git(project):
    project.write({".gitignore": "*.log\n/out\nbuild/\n", "src/.gitignore": "!keep.log\n/gen*\n"}).git(
        "init", "-q"
    )
    paths = ["a.log", "src/a.log", "src/keep.log", "out/a", "src/out/a", "src/build/a", "src/gen.h", "gen.h"]
    assert [path for path in paths if project.get(is_ignored, path)] == project.git(
        "check-ignore", *paths
    ).split()


def test_a_folder_is_suggested_only_if_more_than_its_name_agrees(project):
    project.write(dict.fromkeys(["src/ops/add.cpp", "demos/cpu/main.cpp"], ""))
    project.write({"a.md": "`src/cpu/demos/`, `src/old/ops/`, `src/main.cpp`"})
    advice = [finding["help"] for finding in project.report("--select", "link/source-path")["findings"]]
    assert advice == [None, "did you mean src/ops?", "did you mean demos/cpu/main.cpp?"]
