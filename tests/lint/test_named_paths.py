"""Paths in a configuration that lead outside the repository, or nowhere."""

import pytest

from ptodoc.config.load import load_settings

API = '[api]\nheaders = ["ops.h"]\n'


@pytest.mark.parametrize("name", ["../x.toml", ".git/x.toml"])
@pytest.mark.parametrize("text", ["private = 1", "[private]\n[private]", 'extends = "private.toml"'])
def test_a_file_that_is_not_the_repositorys_is_extended_and_never_quoted(project, name, text):
    project.git("init", "-q")
    result = project.write({"ptodoc.toml": f'extends = "{name}"', name: text}).run("check")
    assert (result.exit_code, "x.toml" in result.output, "private" in result.output) == (2, True, False)
    assert load_settings(str(project.write({name: 'pages = ["a.md"]'}).root)).pages == ("a.md",)


def test_a_file_above_the_root_is_quoted_if_it_is_the_repositorys(project):
    project.git("init", "-q", "..")
    result = project.write({"ptodoc.toml": 'extends = "../x.toml"', "../x.toml": "pagse = []"}).run("check")
    assert "unknown key `pagse`" in result.stderr


@pytest.mark.parametrize(
    ("folder", "status"),
    [("inclde", 2), ("a.md", 2), ("./include/", 0), ("out/include", 0), ("lib/x/include", 0)],
)
def test_an_include_folder_exists_or_may_come_to(project, folder, status):
    project.write(
        {".gitignore": "/out/\n", ".gitmodules": "path = lib/x\n", "include/a.h": "", "a.md": "# A\n"}
    )
    project.write({"ptodoc.toml": f'{API}include = ["{folder}"]', "ops.h": "void add();"})
    result = project.run("check", "--select", "api/bad-call")
    assert (result.exit_code, "`api.include`" in result.stderr) == (status, bool(status))


def test_an_older_revision_may_lack_an_include_folder(project):
    project.write(
        {"ptodoc.toml": f'{API}include = ["include"]', "ops.h": "void add();", "a.md": "`add(x)`"}
    ).git("init", "-q")
    project.commit()
    assert project.write({"include/a.h": ""}).findings("api/bad-call", "--since", "HEAD") == []


def test_the_index_extends_a_file_outside_the_root_too(project):
    project.write(
        {"ptodoc.toml": 'extends = "../x.toml"\n', "../x.toml": 'rules.text = "off"', "a.md": b"A \n"}
    )
    project.git("init", "-q")
    project.git("add", "-A")
    assert project.write({"untracked.md": ""}).report("--staged")["findings"] == []
