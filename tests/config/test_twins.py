import json

import pytest

from ptodoc.config.twins import Twins, survey_twins

ENGLISH, CHINESE = "# Guide\n\nA tile has 16 rows. [中文](#guide)\n", "# 指南\n\n一个 tile 有 16 行。\n"


def configure(project, pages):
    lines = (
        f"{key} = {json.dumps(value)}\n"
        for _, key, value in survey_twins(list(pages), pages.get).settings()
        if value
    )
    project.write({"ptodoc.toml": "[parity]\n" + "".join(lines), **pages})


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("docs/en/{}.md", "docs/zh_CN/{}.md"),
        ("docs/en/{}.md", "docs/{}.md"),
        ("docs/{}.md", "docs/zh/{}.md"),
        ("{}.md", "zh-CN/{}.md"),
        ("en/{}.md", "{}.md"),
        ("docs/{}.md", "docs_zh/{}.md"),
        ("doc/english/{}.md", "doc/chinese/{}.md"),
        ("docs/{}.en.md", "docs/{}.md"),
        ("docs/{}_EN.md", "docs/{}.md"),
        ("docs/{}.en.md", "docs/{}.zh.md"),
        ("docs/{}.md", "docs/{}-cn.md"),
        ("docs/en/{}_en.md", "docs/cn/{}_cn.md"),
    ],
)
def test_twins_pair_up_as_the_project_keeps_them(project, english, chinese):
    names = ["a", "b", "more/c", "more/d"]
    pages = {english.format(name): ENGLISH for name in names} | {
        chinese.format(name): CHINESE for name in names
    }
    pages |= {english.format("more/e"): ENGLISH, chinese.format("more/f"): CHINESE}
    configure(project, pages | {chinese.format("b"): CHINESE.replace("16", "32")})
    found = {(f["rule"], f["path"], f["help"]) for f in project.report("--select", "parity")["findings"]}
    assert found == {
        ("parity/facts", chinese.format("b"), None),
        ("parity/missing-page", english.format("more/e"), f"translate it as {chinese.format('more/e')}"),
        ("parity/missing-page", chinese.format("more/f"), f"translate it as {english.format('more/f')}"),
    }


def test_a_chinese_readme_says_nothing_of_other_pages():
    pages = {"README.md": CHINESE, "README_en.md": ENGLISH, "CHANGES.md": ENGLISH, "docs/a.md": ENGLISH}
    assert survey_twins(list(pages), pages.get) == Twins([], [], ["_en"], ["/README.md"])


def test_pages_in_one_language_are_no_twins():
    pages = dict.fromkeys(["docs/a.md", "docs/en/a.md", "b.md", "b_en.md"], ENGLISH) | {"c_zh.md": CHINESE}
    assert survey_twins(list(pages), pages.get) == Twins([], [], [], [])
