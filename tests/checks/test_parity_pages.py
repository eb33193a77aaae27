import pytest


def alone(project, *pages):
    project.write(dict.fromkeys(pages, "# Title\n"))
    return [path for _, path, _ in project.findings("parity/missing-page")]


def test_folders_are_compared_in_both_directions(project):
    pages = ["docs/en/a.md", "docs/zh/a.md", "docs/en/b.md", "docs/zh/c.md", "docs/notes.md"]
    assert alone(project, *pages) == ["docs/en/b.md", "docs/zh/c.md"]


def test_suffixes_are_asked_for_only_where_the_project_translates(project):
    pages = ["ops/a.md", "ops/a_zh.md", "ops/more/b.md", "c_zh.md", "CHANGES.md", "tests/README.md"]
    assert alone(project, *pages) == ["c_zh.md", "ops/more/b.md"]


def test_a_few_translations_do_not_demand_all(project):
    english = [f"docs/design/{number}.md" for number in range(5)]
    assert alone(project, *english, "docs/notes_zh.md") == ["docs/notes_zh.md"]
    assert alone(project, "docs/notes.md") == []
    guide = ["docs/guide/a.md", "docs/guide/a_zh.md", "docs/guide/b.md", "docs/guide/a.ja.md"]
    assert alone(project, *guide) == ["docs/guide/b.md"]


def test_several_neighbours_in_one_language_are_meant_so(project):
    pairs = [f"docs/{folder}/{name}.md" for folder in "abcd" for name in ("x", "x_zh", "y", "y_zh")]
    menus = [f"docs/menu/{number}_zh.md" for number in range(4)]
    indexes = [f"docs/{folder}/README_zh.md" for folder in "abcd"]
    notes = [f"docs/{number}.md" for number in range(4)]
    strays = ["docs/a/z.md", "docs/b/z_zh.md"]
    assert alone(project, *pairs, *menus, *indexes, *notes, *strays) == strays
    unchecked = project.report("--select", "parity/missing-page", "--unchecked")["unchecked"]
    assert [each["path"] for each in unchecked] == [*indexes, *menus]
    project.write({"ptodoc.toml": 'parity.translated = ["/docs/0.md"]'})
    assert alone(project) == ["docs/0.md", "docs/b/z_zh.md"]


def test_a_translation_that_has_barely_begun_is_unchecked(project):
    assert alone(project, *(f"docs/en/{number}.md" for number in range(10)), "docs/zh/0.md") == []
    assert len(project.report("--select", "parity/missing-page", "--unchecked")["unchecked"]) == 9
    project.write({"ptodoc.toml": 'parity.translated = ["/docs/en/1.md"]'})
    assert alone(project) == ["docs/en/1.md"]


def test_both_twins_may_have_a_suffix(project):
    alone(project, "docs/a.en.md", "docs/a.zh.md", "docs/b.en.md", "docs/c.zh.md")
    findings = project.report("--select", "parity/missing-page")["findings"]
    assert [f["help"] for f in findings] == ["translate it as docs/b.zh.md", "translate it as docs/c.en.md"]


def test_the_configuration_names_the_translated_pages(project):
    project.write({"ptodoc.toml": 'parity.translated = ["/README.md"]'})
    assert alone(project, "README.md", "ops/a.md", "ops/a_zh.md", "ops/b.md") == ["README.md"]


def test_the_letter_case_of_a_name_counts(project):
    assert alone(project, "docs/en/Add.md", "docs/zh/add.md") == ["docs/en/Add.md", "docs/zh/add.md"]


def test_a_twin_that_is_not_checked_still_exists(project):
    project.write({"ptodoc.toml": 'pages = ["/docs/en/"]'})
    assert alone(project, "docs/en/a.md", "docs/zh-cn/a.md") == []


def test_a_chinese_page_under_an_english_name_is_not_to_be_translated_into_chinese(project):
    project.write({"docs/en/a.md": "# 标题\n", "docs/en/b.md": "# B\n", "docs/zh/b.md": "# 乙\n"})
    findings = project.report("--select", "parity/missing-page")["findings"]
    assert [finding["help"] for finding in findings] == ["move it to docs/zh/a.md, and put the English here"]


def test_english_only(project):
    project.write({"ptodoc.toml": 'parity.english-only = ["*.md", "*.py"]', "a_zh.md": "加法"})
    project.write({"a.md": "[中文](a_zh.md) α → café\na，b\n", "b.py": "x\n# Привет\n# 加法 加法\n"})
    assert [place for _, *place in project.findings("parity/english-only")] == [
        ["a.md", 2],
        ["b.py", 2],
        ["b.py", 3],
    ]


@pytest.mark.parametrize(
    ("preset", "lone"), [("pto-isa", ["README.md", "docs/start.md"]), ("pypto", ["README.md"])]
)
def test_a_preset_misses_the_twin_of_a_top_page_however_few_have_one(project, preset, lone):
    project.write({"ptodoc.toml": f'extends = "{preset}"'})
    assert alone(project, *lone, "AGENTS.md") == lone


def test_a_page_whose_namesake_has_a_twin_may_be_a_misplaced_copy(project):
    alone(
        project, "a/add.md", "a/add_zh.md", "a/README.md", "a/README_zh.md", "b/add_zh.md", "b/README_zh.md"
    )
    findings = project.report("--select", "parity/missing-page")["findings"]
    assert {finding["path"]: finding["help"] for finding in findings} == {
        "b/README_zh.md": "translate it as b/README.md",
        "b/add_zh.md": "it may be a misplaced copy of a/add_zh.md, which has a twin; if so, merge the two",
    }


@pytest.mark.parametrize(
    ("text", "is_stub"),
    [
        ("# Old\n\nThis page has moved to [the guide](a.md).\n", True),
        ('<meta http-equiv="refresh" content="0; url=../a/">\n', True),
        ("# Old\n\nSee [the guide](a.md).\n", False),
        ("# Moves\n\nThe tile has moved.\n" + "\nMore text.\n" * 8, False),
    ],
)
def test_a_redirect_stub_needs_no_twin(project, text, is_stub):
    project.write({"docs/en/old.md": text})
    assert alone(project, "docs/en/a.md", "docs/zh/a.md") == ([] if is_stub else ["docs/en/old.md"])
