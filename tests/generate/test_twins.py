import shutil

import pytest

UNWRITTEN = "generate/unwritten"
GUIDE = """
# Guide

Read [the notes](notes.md#limits) and [the licence](../../LICENSE). [中文](../zh/guide.md)

![Plan](img/plan.png)

## Sizes
| Name | Bytes |
| --- | --- |
| `a` | 4 |

## `API`

```cpp
int a;
```
"""


@pytest.fixture
def site(project):
    return project.write(
        {
            "LICENSE": "",
            "docs/en/img/plan.png": b"",
            "docs/en/guide.md": GUIDE,
            "docs/en/notes.md": "# Notes\n\n## Limits\n",
            "docs/zh/notes.md": "# 说明\n\n## 限制\n",
        }
    )


def test_a_scaffold_keeps_all_but_the_prose(site):
    assert site.run("generate", "--twins").stdout == "wrote docs/zh/guide.md\n"
    assert site.read("docs/zh/guide.md").split("\n")[:13] == [
        "# Guide",
        "",
        "**待翻译：** 本节。",
        "",
        "Read [the notes](notes.md#限制) and [the licence](../../LICENSE). [中文](../en/guide.md)",
        "",
        "![Plan](../en/img/plan.png)",
        "",
        "## Sizes",
        "",
        "**待翻译：** 本节。",
        "",
        "| Name | Bytes |",
    ]
    assert site.findings("link,parity,text,generate") == [(UNWRITTEN, "docs/zh/guide.md", n) for n in (3, 11)]
    assert site.run("generate", "--twins").stdout == ""


def test_line_ends_and_front_matter_stay(site):
    site.write({"docs/en/guide.md": b"\xef\xbb\xbf---\r\ntitle: A\r\n---\r\nWords.\r\n"}).run(
        "generate", "--twins"
    )
    assert (
        site.read("docs/zh/guide.md")
        == "\ufeff---\r\ntitle: A\r\n---\r\n**待翻译：** 本节。\r\n\r\nWords.\r\n"
    )


def test_the_twin_of_a_generated_page_is_what_would_have_been_generated(library):
    library.replace("ops.hpp", "// Negates a tile.\n", "")
    library.write({"README.md": "# Library\n", "README_zh.md": "# 库\n"}).generate()
    expected = library.read("docs/TNEG_zh.md")
    (library.root / "docs/TNEG_zh.md").unlink()
    assert library.generate().stdout == "wrote docs/TNEG_zh.md\n"
    assert library.read("docs/TNEG_zh.md") == expected


def assert_resumes_alike(project, scratch, *arguments):
    """After any number of the files that a run writes, a second run ends with the same project."""
    before = project.contents()
    arguments = ("--jobs", "1", "--no-compile", *arguments)
    written = [line.split()[1] for line in project.run("generate", *arguments).stdout.splitlines()]
    after = project.contents()
    assert len(written) > 1
    for count in range(1, len(written) + 1):
        resumed = scratch("resumed").write(before | {path: after[path] for path in written[:count]})
        resumed.run("generate", *arguments)
        assert resumed.contents() == after, written[:count]
        shutil.rmtree(resumed.root)


@pytest.mark.parametrize("arguments", [(), ("--twins",)])
def test_a_resumed_run_writes_the_same_new_pages(library, scratch, arguments):
    library.write({"README.md": "# Library\n", "README_zh.md": "# 库\n"})
    library.replace("ptodoc.toml", "[generate]", '[generate]\nindex = "all.md"\nbackend-matrix = "matrix.md"')
    assert_resumes_alike(library, scratch, *arguments)


def test_a_resumed_run_enters_the_op_in_the_lists(sample, scratch):
    op = "// Does nothing.\ntemplate <typename Tile> PTO_INST void TNEW(Tile& dst) { TNEW_IMPL(dst); }\n"
    sample.replace("include/pto/ops.hpp", "namespace pto {\n", f"namespace pto {{\n{op}")
    assert_resumes_alike(sample, scratch)


@pytest.mark.parametrize("arguments", [(), ("--twins",)])
def test_a_resumed_run_writes_the_same_status_matrix(sample, scratch, arguments):
    for path in sample.root.glob("docs/*/status.md"):
        path.unlink()
    assert_resumes_alike(sample, scratch, *arguments)


def test_a_resumed_run_writes_the_same_scaffolds(library, scratch):
    index = "<!-- ptodoc:index -->\n<!-- ptodoc:end -->\n"
    pages = {
        "docs/en/a.md": "# A\n\n## Examples\n\nWords.\n",
        "docs/en/b.md": f"# B\n\nSee [a](a.md#examples) and [c](c.md#examples).\n\n{index}",
        "docs/en/c.md": "# C\n\n## Examples\n\nWords.\n",
        "docs/en/d.md": "# D\n",
        "docs/zh/d.md": "# 丁\n",
    }
    library.write(pages).replace("ptodoc.toml", "docs/{namespace}", "docs/en")
    assert_resumes_alike(library, scratch, "--twins")
    assert library.findings("link,generate/stale", "--no-compile") == []


def test_a_page_about_many_ops_gets_a_twin_only_on_request(library):
    library.replace("ops.hpp", "// Neg", "PTO_INST void TNOP() {}\n// Neg")
    listing = (
        "```cpp\nPTO_INST void TNOP();\ntemplate <typename Tile>\nPTO_INST void TNEG(Tile& tile);\n```\n"
    )
    library.write({"README.md": "# Library\n", "README_zh.md": "# 库\n", "all_zh.md": f"# 全部\n\n{listing}"})
    assert library.generate().stdout == ""
    assert library.generate("--twins").stdout == "wrote all.md\n"
    assert library.read("all.md") == f"# 全部\n\n**To translate:** this section.\n\n{listing}"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# A\n\n**To write:** this.\n\n## B\n\n- **待补充**：内容\n", [3, 7]),
        ("A page says **To write:** where text is missing.\n", []),
        ("```markdown\n**To write:** this.\n```\n\n`**To write:**`\n", []),
    ],
)
def test_what_is_left_to_write(project, text, lines):
    assert project.write({"a.md": text}).findings(UNWRITTEN) == [(UNWRITTEN, "a.md", line) for line in lines]
