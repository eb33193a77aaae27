import subprocess
import sys

import pytest

SPACE, STALE = "text/trailing-space", "parity/stale"
RULES = f"{SPACE},{STALE},link/broken"


@pytest.fixture
def repository(project):
    project.write({"a.md": "A.\n", "a_zh.md": "甲。\n", "b.md": "B.\n"}).git("init", "-qb", "main")
    project.commit()
    return project


def test_the_index_is_judged_and_not_the_work_tree(repository):
    repository.write({"b.md": b"See [c](c.md). \n"}).git("add", "b.md")
    repository.write({"b.md": "Mended.\n", "c.md": b"Not tracked \n"})
    assert repository.findings(RULES, "--staged") == [("link/broken", "b.md", 1), (SPACE, "b.md", 1)]


def test_head_is_compared_without_hiding_older_findings(repository):
    repository.write({"b.md": b"Old \n"}).git("commit", "-qam", "fault")
    repository.write({"a.md": "Another sentence.\n"}).git("add", ".")
    assert repository.findings(RULES, "--staged") == [(STALE, "a_zh.md", 1), (SPACE, "b.md", 1)]
    assert repository.findings(RULES, "--staged", "--since", "HEAD") == [(STALE, "a_zh.md", 1)]


def test_the_first_commit_is_judged(project):
    project.write({"a.md": b"A \n"}).git("init", "-q")
    project.git("add", ".")
    assert project.findings(RULES, "--staged") == [(SPACE, "a.md", 1)]


def test_fixes_go_to_the_work_tree_and_the_commit_waits_until_they_are_staged(repository):
    repository.write({"b.md": b"B \n"}).git("add", ".")
    repository.write({"draft.md": b"Not tracked \n"})
    result = repository.run("check", "--select", RULES, "--staged", "--fix")
    assert (result.exit_code, "Stage them" in result.stderr) == (1, True)
    assert (repository.read("b.md"), repository.read("draft.md")) == ("B\n", "Not tracked \n")


@pytest.mark.parametrize("arguments", ["[]", "[--since, HEAD]"])
def test_a_push_is_judged_by_its_commits(repository, scratch, tmp_path, monkeypatch, arguments):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    configuration = f"""
        repos:
          - repo: local
            hooks:
              - id: ptodoc
                name: ptodoc
                entry: {sys.executable} -m ptodoc check --staged --select {SPACE}
                args: {arguments}
                language: system
                pass_filenames: false
                always_run: true
    """
    repository.write({".pre-commit-config.yaml": configuration}).git("add", ".")
    repository.git("commit", "-qm", "hook")
    subprocess.run(
        [sys.executable, "-m", "pre_commit", "install", "-t", "pre-push"], cwd=repository.root, check=True
    )
    (remote := scratch("remote")).git("init", "-q", "--bare")
    repository.git("remote", "add", "origin", str(remote.root))
    repository.git("push", "-q", "origin", "main")

    repository.write({"b.md": b"Fault \n"}).git("commit", "-qam", "fault")
    repository.write({"b.md": "Mended, and only staged.\n"}).git("add", ".")
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        repository.git("push", "-q", "origin", "main")
    assert "b.md:1" in stopped.value.stdout
    repository.git("commit", "-qm", "mend")
    repository.git("push", "-q", "origin", "main")


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_satisfies_no_commit(repository, mark):
    repository.write({"b.md": b"B \n"}).git("add", ".")
    repository.git("update-index", mark, "b.md")
    assert repository.write({"b.md": "B\n"}).findings(SPACE, "--staged") == [(SPACE, "b.md", 1)]


@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_an_ignored_file_is_no_twin(repository, options):
    repository.write({".gitignore": "b_zh.md\n", "b_zh.md": "乙。\n"})
    repository.write({"ptodoc.toml": 'parity.translated = ["b.md"]\n'}).git("add", ".")
    assert repository.findings("parity/missing-page", *options) == [("parity/missing-page", "b.md", 1)]


@pytest.mark.parametrize("is_all_staged", [True, False])
def test_an_ignored_file_satisfies_no_link(repository, is_all_staged):
    files = {
        ".gitignore": "*.png\n/out/\n",
        "b.md": "![b](b.png)\n[c](out/c.txt)\n",
        "b.png": "",
        "out/c.txt": "",
    }
    repository.write(files).git("add", ".")
    repository.write({} if is_all_staged else {"draft.md": "Draft.\n"})
    report = repository.report("--select", "link/broken", "--staged", "--unchecked")
    assert [[each["line"] for each in report[key]] for key in ("findings", "unchecked")] == [[1], [2]]
