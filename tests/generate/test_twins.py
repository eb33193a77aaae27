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
