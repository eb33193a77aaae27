import pytest

LINK = "[a](gone.md)"
IGNORE = "<!-- ptodoc: ignore link/broken: made by the build -->"


@pytest.mark.parametrize(
    ("text", "broken", "unused"),
    [
        (f"{IGNORE}\n<!-- other -->\n\n{LINK}\n{LINK}\n\n{LINK}", [7], []),
        (f"{LINK} {IGNORE}\n\n{LINK}", [3], []),
        (f"| a |\n|-|\n| {LINK} {IGNORE} |\n| {LINK} |", [4], []),
        (f"{IGNORE}\n- a\n- {LINK}\n    - {LINK}\n\n{LINK}", [6], []),
        (f"{IGNORE}\n!!! note\n    a\n\n    {LINK}\n\n{LINK}", [7], []),
        (f"{LINK}\n\n<!--PTODOC：ignore-page link，claim 由构建生成-->", [], [3]),
        (f"{LINK}\n\n{IGNORE}", [1], [3]),
        (f"<!-- ptodoc: ignore link/broken -- -->\n{LINK}", [2], [1]),
        (f"<!-- ptodoc: ignore link/brokn: made later -->\n{LINK}", [2], [1]),
        ("<!-- ptodoc: ignore -->\na", [], [1]),
        (f"`{IGNORE}`\n\n```\n{IGNORE}\n```\n<!-- ptodoc: planned -->\n{LINK}", [7], []),
        ("<!-- ptodoc: ignore text/eof: not selected -->\na", [], []),
    ],
)
def test_comments(project, text, broken, unused):
    found = project.write({"a.md": text}).findings("link,claim,text/unused-suppression")
    assert [line for rule, _, line in found if rule == "link/broken"] == broken
    assert [line for rule, _, line in found if rule != "link/broken"] == unused


def test_a_comment_covers_a_finding_of_the_whole_project(project):
    project.write({"a_zh.md": "<!-- ptodoc: ignore-page parity: Chinese only -->\n", "b_zh.md": ""})
    assert project.findings("parity/missing-page") == [("parity/missing-page", "b_zh.md", 1)]


def test_paths(project):
    project.write({"ptodoc.toml": '[per-path-ignores]\n"old/" = ["link"]\n"new/" = ["link/broken"]\n'})
    project.write({"old/a.md": LINK, "b.md": LINK})
    assert project.findings("link,text/unused-suppression") == [
        ("link/broken", "b.md", 1),
        ("text/unused-suppression", "ptodoc.toml", 3),
    ]


def test_an_unknown_rule_in_the_configuration_is_a_failure(project):
    result = project.write({"ptodoc.toml": 'per-path-ignores."a/" = ["link/brokn"]'}).run("check")
    assert (result.exit_code, "link/broken" in result.output) == (2, True)


def test_what_is_suppressed_is_not_fixed(project):
    text = "<!-- ptodoc: ignore text/trailing-space: shown on purpose -->\n```\na \n```\n"
    assert project.write({"a.md": text}).findings("text", "--fix") == []
    assert project.read("a.md") == text
