import pytest
from click.testing import CliRunner

from ptodoc.cli.main import ptodoc

SPACE = "text/trailing-space"
CODE = "# A\n\n```cpp\nint rows = {};\n```\n"


@pytest.mark.parametrize("named", ["a.md", "a_zh.md"])
def test_a_page_is_checked_with_what_it_does_to_its_twin(project, named):
    project.write({"a.md": CODE.format(16), "a_zh.md": CODE.format(32), "b.md": b"Other \n"})
    drift = project.findings("parity/facts")
    assert project.findings("parity/facts,text", named) == drift != []


def test_a_twins_own_faults_are_not_the_named_pages(project):
    project.write({"a.md": "A\n", "a_zh.md": "甲 \n".encode(), "docs/b.md": b"B \n"})
    assert project.findings(SPACE, "a.md") == []
    assert project.findings(SPACE, "docs") == [(SPACE, "docs/b.md", 1)]
    assert project.findings(SPACE, ".") == project.findings(SPACE, "ptodoc.toml") == project.findings(SPACE)


def test_a_header_is_checked_with_the_pages_that_it_contradicts(project):
    files = {"ops.hpp": "void add(int a, int b);\n", "guide.md": b"Call `add(x)`. \n"}
    project.write({"ptodoc.toml": '[api]\nheaders = ["ops.hpp"]\n', **files})
    assert project.findings(f"api/bad-call,{SPACE}", "ops.hpp") == [("api/bad-call", "guide.md", 1)]


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        ("vendor/a.md", "`exclude` matches it"),
        ("vendor", "`exclude` matches it"),
        ("build/a.md", "git ignores it"),
        ("data/table.bin", "is not a file that any rule checks"),
        ("data", "holds no file that is checked"),
        ("inner/a.md", "belongs to the project at"),
        ("absent.md", "is not a file or folder"),
    ],
)
def test_a_path_that_would_not_be_checked_is_refused(project, path, complaint):
    project.write(
        {"ptodoc.toml": 'exclude = ["vendor/"]\n', ".gitignore": "build/\n", "inner/ptodoc.toml": ""}
    )
    project.write(dict.fromkeys(["vendor/a.md", "build/a.md", "data/table.bin", "inner/a.md"], b"Fault \n"))
    project.git("init", "-q")
    result = project.run("check", path)
    assert (result.exit_code, complaint in result.stderr) == (2, True)


def test_without_a_root_a_path_chooses_its_own_project(project, monkeypatch):
    project.write({"inner/ptodoc.toml": '[rules]\ntext = "warning"\n', "inner/a.md": b"A \n", "b.md": "B\n"})
    monkeypatch.chdir(project.root)
    result = CliRunner().invoke(ptodoc, ["check", "--jobs", "1", "--format", "concise", "inner/a.md"])
    assert result.stdout.startswith(f"a.md:1:2: warning[{SPACE}]")
    assert CliRunner().invoke(ptodoc, ["check", "inner/a.md", "b.md"]).exit_code == 2


def test_a_run_from_above_a_project_is_refused_unless_that_folder_is_configured(scratch):
    outer = scratch("outer").write({"inner/ptodoc.toml": "", "inner/a.md": "A\n", "b.md": "B\n"})
    result = outer.run("check")
    assert (result.exit_code, "--root inner" in result.stderr) == (2, True)
    assert outer.run("check", "b.md").exit_code == 0
    assert outer.write({"ptodoc.toml": ""}).run("check").exit_code == 0


def test_a_page_that_is_a_symbolic_link_is_unchecked(project):
    project.write({"ptodoc.toml": 'pages = ["/docs/*.md"]\n', "docs/a.md": "A\n", "README.md": "[b](b)\n"})
    (project.root / "docs/index.md").symlink_to("../README.md")
    report = project.report("--unchecked")
    assert (report["findings"], [each["path"] for each in report["unchecked"]]) == ([], ["docs/index.md"])
