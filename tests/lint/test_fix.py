import os
import random
import re
import stat

import pytest

from ptodoc.lint import checks, fix
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.workspace.write import Change, write


def spoil(text, chance):
    """Faults that have a fix, in a file with a byte-order mark and line ends of its own."""
    text = re.sub(r"(?m)^PTO_INST.*\(", lambda m: m[0] + chance.choice(["", "int extra, "]), text)
    lines = [line + chance.choice(["", "", "", "", " ", "\t"]) for line in text.split("\n")]
    ends = chance.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = "".join(line + chance.choice(ends) for line in lines)
    return chance.choice(["", "\ufeff"]) + chance.choice([text, text.rstrip()])


@pytest.mark.parametrize("seed", range(4))
def test_fixing_converges_adds_no_finding_and_matches_the_patch(sample, seed):
    chance = random.Random(seed)
    for page in sorted(sample.root.glob("docs/*/ops/*.md")):
        text = page.read_text()
        text += "\n[TADD](../../en/ops/TADD.md)\n" if page.stem == "TMUL" else ""
        page.write_bytes(spoil(text, chance).encode())
    rules = ["--select", "api,text,parity,link", "--unsafe-fixes"]

    def faults(*options):
        return {(f["rule"], f["path"]) for f in sample.report(*rules, *options)["findings"]}

    spoilt, before = sample.contents(), faults()
    patch = sample.run("check", *rules, "--diff").stdout_bytes
    assert (sample.contents(), faults()) == (spoilt, before)
    assert faults("--fix") < before
    fixed = sample.contents()
    assert sample.report(*rules, "--fix")["summary"].get("fixed", 0) == 0
    assert sample.contents() == fixed
    for path, old in spoilt.items():
        assert re.sub(rb"[\x00-\x7f]", b"", fixed[path]) == re.sub(rb"[\x00-\x7f]", b"", old)
        assert b"\r\n" not in fixed[path] or b"\r\n" in old
    (sample.root.parent / "fixes.patch").write_bytes(patch)
    sample.git("apply", "--reverse", "../fixes.patch")
    assert sample.contents() == spoilt


def test_the_mode_stays(project):
    project.write({"a.md": "a \n"})
    os.chmod(project.root / "a.md", 0o750)
    assert project.findings("text", "--fix") == []
    assert stat.S_IMODE((project.root / "a.md").stat().st_mode) == 0o750
    assert sorted(os.listdir(project.root)) == ["a.md", "ptodoc.toml"]


def test_files_that_cannot_be_fixed_are_named_and_the_rest_is_fixed(project):
    project.write({"a.md": "a \n", "b.md": b"\xe5\x8a \n", "c.md": "c \n"})
    os.chmod(project.root / "a.md", 0o444)
    result = project.run("check", "--fix", "--select", "text/trailing-space")
    assert sorted(re.findall(r"warning: (\S+)", result.stderr)) == ["a.md", "b.md"]
    assert result.exit_code == 1
    assert [(project.root / f"{name}.md").read_bytes() for name in "abc"] == [b"a \n", b"\xe5\x8a \n", b"c\n"]


@pytest.mark.parametrize("step", ["check_facts", "by_file"])
def test_a_file_that_is_saved_meanwhile_is_left_alone(project, monkeypatch, step):
    project.write({"a.md": "a \n"})
    real = getattr(fix, step)

    def then_save(*arguments):
        result = real(*arguments)
        project.write({"a.md": "new \n"})
        return result

    monkeypatch.setattr(fix, step, then_save)
    result = project.run("check", "--fix", "--select", "text")
    assert result.stderr.count("a.md was left alone") == 1
    assert project.read("a.md") == "new \n"


def test_nothing_is_written_outside_the_project(project, scratch):
    outside = scratch("outside").write({"a.md": "a"})
    (project.root / "docs").symlink_to(outside.root)
    with pytest.raises(Failure):
        write(str(project.root), Change("docs/a.md", b"a", b"b"))
    assert outside.read("a.md") == "a"


def test_nothing_is_written_into_git_through_a_link(project):
    project.git("init", "-q")
    (project.root / "ptodoc-baseline.jsonl").symlink_to(".git/planted")
    assert project.run("baseline", "--select", "text").exit_code == 2
    assert not (project.root / ".git/planted").exists()


def test_a_new_file_replaces_nothing(project):
    assert write(str(project.root), Change("docs/a.md", None, b"a"))
    assert not write(str(project.root), Change("docs/a.md", None, b"b"))
    assert project.read("docs/a.md") == "a"


def rule_with(monkeypatch, edits, unsafe=False):
    """Makes text/eof report each page that starts with "old", and mend it by `edits(path)`."""

    def check(facts, path):
        if facts.read(path).startswith(b"old"):
            yield Finding("text/eof", Place(path), "old", edits=edits(path), unsafe=unsafe)

    monkeypatch.setattr(checks, "_checks", lambda *task: {check: ["text/eof"]})


def renew(*paths):
    return tuple(Edit(Place(path, 1, 1, 1, 4), "new") for path in paths)


def test_an_unsafe_fix_waits_until_it_is_asked_for(project, monkeypatch):
    rule_with(monkeypatch, renew, unsafe=True)
    project.write({"a.md": "old\n"})
    result = project.run("check", "--select", "text/eof", "--fix")
    assert (project.read("a.md"), "fixable with --unsafe-fixes: 1" in result.stdout) == ("old\n", True)
    result = project.run("check", "--select", "text/eof", "--diff")
    assert (result.exit_code, result.stdout, "would mend 1 more finding" in result.stderr) == (0, "", True)
    assert "+new" in project.run("check", "--select", "text/eof", "--diff", "--unsafe-fixes").stdout
    assert (project.findings("text/eof", "--fix", "--unsafe-fixes"), project.read("a.md")) == ([], "new\n")


@pytest.mark.parametrize(
    ("twin", "mode", "fixed"), [(b"old\n", 0o644, 2), (b"old\n", 0o444, 0), (b"old\xff\n", 0o644, 0)]
)
def test_the_edits_of_two_twins_go_in_together_or_not_at_all(project, monkeypatch, twin, mode, fixed):
    rule_with(monkeypatch, lambda path: renew("a.md", "a_zh.md"))
    project.write({"a.md": "old\n", "a_zh.md": twin})
    os.chmod(project.root / "a_zh.md", mode)
    assert project.report("--select", "text/eof", "--fix")["summary"]["fixed"] == fixed
    after = [(project.root / name).read_bytes() for name in ("a.md", "a_zh.md")]
    assert after == ([b"new\n"] * 2 if fixed else [b"old\n", twin])


def test_a_fix_that_never_ends_is_not_written(project, monkeypatch):
    rule_with(monkeypatch, lambda path: renew(path) if path == "b.md" else (Edit(Place(path, 1, 4), "er"),))
    result = project.write({"a.md": "old\n", "b.md": "old\n"}).run("check", "--select", "text/eof", "--fix")
    assert (project.read("a.md"), project.read("b.md")) == ("old\n", "new\n")
    assert "a.md was left alone: its fixes do not come to an end" in result.stderr
