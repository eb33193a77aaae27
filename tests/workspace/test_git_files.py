"""What is checked is what git holds."""

import os
import sys

import pytest

from ptodoc.config.load import load_settings
from ptodoc.store.project import Project


def pages(project):
    return [path for _, path, _ in project.findings("text/eof")]


def staged(project):
    with Project(str(project.root), load_settings(str(project.root))).facts() as work, work.staged() as facts:
        return {path: facts.text(path) for path in facts.files(facts.settings.pages)}


@pytest.fixture
def repository(project):
    project.write({"a.md": "A", "out/kept.md": "B"}).commit()
    return project


def test_a_tracked_page_counts_though_a_pattern_matches_it(repository):
    repository.write({".gitignore": "out/\n*.md\n", "out/made.md": "C", "new/b.md": "D"})
    assert pages(repository) == ["a.md", "out/kept.md"]
    repository.git("add", "--force", "out/made.md")
    assert pages(repository) == ["a.md", "out/kept.md", "out/made.md"]


def test_a_linked_worktree_has_the_repositorys_excludes(repository, scratch):
    linked = scratch("linked")
    repository.git("worktree", "add", "-q", linked.root)
    repository.write({".git/info/exclude": "*.md\n"})
    assert pages(linked.write({"notes.md": "C"})) == ["a.md", "out/kept.md"]


def test_without_git_a_repository_is_refused(repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = repository.run("check")
    assert (result.exit_code, "git is needed" in result.stderr) == (2, True)


def test_staged_files_are_those_of_the_index(repository):
    assert staged(repository) == {"a.md": "A", "out/kept.md": "B"}
    repository.write({"a.md": "staged", "b.md": "untracked", "c.md": "announced"}).git("add", "a.md")
    repository.git("add", "--intent-to-add", "c.md")
    repository.write({"a.md": "later"}).git("rm", "-q", "--cached", "out/kept.md")
    assert staged(repository) == {"a.md": "staged"}


def test_staged_files_are_read_under_the_staged_configuration(repository):
    repository.write({"ptodoc.toml": 'pages = ["/a.md"]'})
    assert list(staged(repository)) == ["a.md", "out/kept.md"]
    repository.git("add", ".")
    assert list(staged(repository)) == ["a.md"]


@pytest.mark.parametrize(("arguments", "expected"), [([], "A B2"), (["-a"], "A2 B2"), (["a.md"], "A2 B")])
def test_a_hook_sees_the_index_of_its_own_commit(repository, arguments, expected):
    hook = f"""#!{sys.executable}
import os
from ptodoc.config.load import load_settings
from ptodoc.store.project import Project
with Project(os.getcwd(), load_settings(os.getcwd())).facts() as work, work.staged() as facts:
    print(facts.text("a.md"), facts.text("out/kept.md"), file=open(".git/seen", "w"), flush=True)
"""
    repository.write({".git/hooks/pre-commit": hook, "a.md": "A2", "out/kept.md": "B2"}).git("add", "out")
    os.chmod(repository.root / ".git/hooks/pre-commit", 0o755)
    repository.git("commit", "-qm", "second", *arguments)
    assert repository.read(".git/seen").strip() == expected


def test_a_template_that_links_into_the_repository_is_not_read(sample):
    sample.write({"ptodoc.toml": sample.read("ptodoc.toml") + 'templates = "own"\n', "own/README": ""})
    sample.git("init", "-q")
    sample.git("config", "test.marker", "MARKER")
    (sample.root / "own/backends.md.jinja").symlink_to("../.git/config")
    result = sample.run("generate", "--no-compile", "--diff")
    assert (result.exit_code, "MARKER" in result.output) == (0, False)
