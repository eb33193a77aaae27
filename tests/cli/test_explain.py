import os
import subprocess
import sys

import pytest

from ptodoc.config.catalogue import read_entries

ENTRIES = read_entries()


def listed(result):
    return {line.split()[0]: line.split()[1] for line in result.stdout.splitlines()[:-2]}


def test_the_list_has_every_rule_with_the_projects_severity(project):
    project.write({"ptodoc.toml": '[rules]\ntext = "warning"\n"text/eof" = "off"\n'})
    levels = listed(project.run("explain"))
    assert list(levels) == sorted(ENTRIES)
    assert (levels["text/eof"], levels["text/trailing-space"]) == ("off", "warning")
    assert list(listed(project.run("explain", "text"))) == sorted(r for r in ENTRIES if r.startswith("text/"))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_rule_is_explained_with_its_example(project, language):
    output = project.run("explain", "TEXT/EOF", "--lang", language).stdout
    assert getattr(ENTRIES["text/eof"], language).why in output
    assert "  guide.md\n  | #␣Guide¶\n  | ¶\n" in output


def test_a_slip_gets_a_suggestion(project):
    result = project.run("explain", "text/efo")
    assert (result.exit_code, "Did you mean `text/eof`?" in result.stderr) == (2, True)


def test_a_broken_configuration_does_not_hide_the_rules(project):
    result = project.write({"ptodoc.toml": '[rules]\n"no/such" = "off"\n'}).run("explain")
    assert listed(result)["text/eof"] == "error"


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("ptodoc explain text/eo", "text/eof"),
        ("ptodoc check --select parity,text/eo", "parity,text/eof"),
        ("ptodoc check --format sa", "sarif"),
    ],
)
def test_the_shell_completes(words, offered):
    asking = {"_PTODOC_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    result = subprocess.run([sys.executable, "-m", "ptodoc"], env=os.environ | asking, capture_output=True)
    assert result.stdout.decode().split() == [f"plain,{offered}"]
