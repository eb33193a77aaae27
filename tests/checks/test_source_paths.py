import pytest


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


def test_a_path_may_climb_to_the_root(project):
    project.write({"src/add.cpp": "", "docs/a.md": "`../src/add.cpp`\n`../src/gone.cpp`\n`../../src/x.cpp`"})
    assert project.findings("link/source-path") == [("link/source-path", "docs/a.md", 2)]
