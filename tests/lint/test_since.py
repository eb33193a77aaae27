import os
import random
import subprocess
import sys
from functools import wraps

import pytest

from ptodoc.lint import reach
from ptodoc.lint import since as since_module
from ptodoc.readers.markdown import page

RULES = "text/trailing-space,parity/stale"
SPACE, STALE = RULES.split(",")
OLD = b"# Guide\n\nAn old fault \n\nSome text.\n\n## Limits\n\nAt most 16 rows.\n"
TWINS = {
    "ops.md": "# Ops\n\nOne two.\n\n## Limits\n\n| Rows |\n|---|\n| 16 |\n\n```cpp\nf(a);\n```\n",
    "ops_zh.md": "# 算子\n\n一二。\n再说一句。\n\n## 限制\n\n| 行数 |\n|---|\n| 16 |\n\n"
    "```cpp\nf(a, b);\n```\n",
}


def since(project, revision="main", *arguments):
    return project.findings(RULES, "--since", revision, *arguments)


@pytest.fixture(params=[".", ".."], ids=["top", "subfolder"])
def topic(project, request):
    """On a branch from main, with one old fault."""
    project.write({"guide.md": OLD, **TWINS}).git("init", "-qb", "main", request.param)
    project.commit()
    project.git("switch", "-qc", "topic")
    return project


def test_only_new_faults_are_reported_committed_or_not(topic):
    topic.write({"guide.md": b"New \n\n" + OLD}).commit()
    topic.write({"untracked.md": b"Fault \n"})
    assert since(topic) == [(SPACE, "guide.md", 1), (SPACE, "untracked.md", 1)]
    assert since(topic, "HEAD") == since(topic, "HEAD", "--no-cache") == [(SPACE, "untracked.md", 1)]


def test_of_two_identical_faults_the_added_one_is_new_with_a_baseline_too(topic):
    topic.run("baseline", "--jobs", "1")
    topic.write({"guide.md": b"An old fault \n\n" + OLD})
    assert since(topic) == since(topic, "main", "--no-baseline") == [(SPACE, "guide.md", 1)]
    topic.run("baseline", "--jobs", "1")
    assert since(topic) == []


def test_the_merge_base_counts_and_not_what_main_did_since(topic):
    topic.git("switch", "-q", "main")
    topic.write({"guide.md": b"# Mended\n"}).commit()
    topic.git("switch", "-q", "topic")
    assert since(topic) == []


def test_faults_that_a_merge_brings_in_are_not_new(topic):
    topic.git("switch", "-q", "main")
    topic.write({"theirs.md": b"Fault \n"}).commit()
    topic.git("switch", "-q", "topic")
    topic.git("merge", "--no-ff", "--no-commit", "main")
    assert since(topic) == []


def test_a_move_is_followed_without_being_staged(topic):
    (topic.root / "guide.md").unlink()
    topic.write({"docs/指南.md": OLD + b"\nNew \n"})
    assert since(topic) == [(SPACE, "docs/指南.md", 11)]


def test_a_deletion_breaks_a_page_that_nobody_touched(topic):
    (topic.root / "ops.md").unlink()
    assert topic.findings("parity/missing-page", "--since", "main") == [
        ("parity/missing-page", "ops_zh.md", 1)
    ]


def test_fix_mends_only_new_faults(topic):
    assert since(topic.write({"guide.md": OLD + b"\nNew \n"}), "main", "--fix") == []
    assert topic.read("guide.md").encode() == OLD + b"\nNew\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "stale"),
    [
        ("ops.md", "| 16 |", "| 32 |", [("ops_zh.md", 6)]),
        ("ops.md", "One two.\n", "", [("ops_zh.md", 1)]),
        ("ops.md", "f(a);", "f(c);", [("ops_zh.md", 6)]),
        ("ops_zh.md", "一二", "三四", [("ops.md", 1)]),
        ("ops.md", "One two.", "One\ntwo. <!-- why -->\n\n<!-- note -->", []),
        ("ops.md", "| Rows |\n|---|", "|  Rows  |\n|--------|", []),
        ("ops.md", "f(a);", "f(a, b);", []),
    ],
)
def test_a_twin_that_was_left_behind(topic, name, old, new, stale):
    topic.replace(name, old, new)
    assert since(topic) == [(STALE, *place) for place in stale]


def test_a_twin_must_change_in_more_than_its_spacing(topic):
    topic.replace("ops.md", "One two", "Three")
    topic.write({"ops_zh.md": ("\ufeff" + TWINS["ops_zh.md"].replace("\n", "\r\n")).encode()})
    assert since(topic) == [(STALE, "ops_zh.md", 1)]
    topic.replace("ops_zh.md", "一二", "三")
    assert since(topic) == []


def test_stale_without_since_is_skipped_only_when_asked_for_by_name(project):
    assert [skipped["rule"] for skipped in project.report("--select", STALE)["skipped"]] == [STALE]
    assert project.report("--select", "parity")["skipped"] == []


def test_pages_that_did_not_change_are_not_parsed_again(topic, monkeypatch):
    parsed, real = [], page.read_page.derive
    topic.replace("ops.md", "One", "Three")
    for path in ("guide.md", *TWINS):
        topic.get(page.read_page, path)
    spy = wraps(real)(lambda facts, path: parsed.append(path) or real(facts, path))
    monkeypatch.setattr(page.read_page, "derive", spy)
    for _ in range(2):
        topic.findings("parity,text", "--since", "main")
    assert parsed == ["ops.md"]


def test_the_repository_is_left_alone_and_nothing_stays_behind(topic, tmp_path):
    def stamps():
        paths = (path for top in (topic.root, tmp_path / ".git") for path in top.rglob("*"))
        return {path: path.stat().st_mtime_ns for path in paths}

    (topic.root / "guide.md").rename(topic.root / "moved.md")
    os.utime(topic.root / "ops.md", (1, 1))  # git would like to refresh the index
    (temporary := tmp_path / "tmp").mkdir()
    before = stamps()
    result = topic.spawn(
        "check", "--select", RULES, "--since", "main", env=os.environ | {"TMPDIR": temporary}
    )
    assert (result.returncode, stamps(), list(temporary.iterdir())) == (0, before, [])


def test_inside_a_hook_of_a_linked_work_tree(topic, scratch, tmp_path):
    """There git exports GIT_DIR and GIT_INDEX_FILE."""
    below = topic.git("rev-parse", "--show-prefix").strip()
    topic.git("worktree", "add", "-qb", "linked", str(tmp_path / "linked"))
    hook = tmp_path / "hooks" / "pre-commit"
    hook.parent.mkdir()
    hook.write_text(
        f'#!/bin/sh\n"{sys.executable}" -m ptodoc check --root ./{below} --select text --since HEAD\n'
    )
    hook.chmod(0o755)
    topic.git("config", "core.hooksPath", str(hook.parent))
    linked = scratch(f"linked/{below}")
    linked.write({"guide.md": OLD + b"\nClean.\n"}).commit()
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        linked.write({"guide.md": OLD + b"\nFault \n"}).commit()
    assert "guide.md:11" in stopped.value.stderr


@pytest.mark.parametrize("revision", ["HEAD~1", "origin/main"])
def test_a_shallow_clone_gets_the_remedy(topic, scratch, revision):
    topic.write({"more.md": "More.\n"}).commit()
    top = topic.git("rev-parse", "--show-toplevel").strip()
    clone = scratch("clone")
    clone.git("clone", "-q", "--depth=1", "--no-single-branch", f"file://{top}", ".")
    clone = scratch(f"clone/{topic.root.relative_to(top)}")
    result = clone.run("check", "--since", revision)
    assert (result.exit_code, "git fetch --unshallow" in result.stderr) == (2, True)


@pytest.mark.parametrize("kept_out", ["blob:none", "tree:0"])
def test_a_partial_clone_gets_a_remedy_that_works(topic, scratch, kept_out):
    topic.write({"guide.md": OLD + b"\nMore.\n"}).commit()
    topic.git("config", "uploadpack.allowFilter", "true")
    top = topic.git("rev-parse", "--show-toplevel").strip()
    clone = scratch("clone")
    clone.git("clone", "-q", "-c", "maintenance.auto=false", f"--filter={kept_out}", f"file://{top}", ".")
    clone = scratch(f"clone/{topic.root.relative_to(top)}")
    result = clone.run("check", "--since", "HEAD~")
    assert (result.exit_code, "git fetch --refetch --no-filter" in result.stderr) == (2, True)
    clone.git("fetch", "-q", "--refetch", "--no-filter")
    assert clone.findings(SPACE, "--since", "HEAD~") == []


def test_a_revision_that_lacks_a_folder_is_not_taken_for_a_smaller_one(topic):
    topic.write({"more/page.md": "More.\n"}).commit()
    name = topic.git("rev-parse", "HEAD:./more").strip()
    (topic.root / topic.git("rev-parse", "--git-path", f"objects/{name[:2]}/{name[2:]}").strip()).unlink()
    result = topic.run("check", "--since", "HEAD")
    assert (result.exit_code, "git cannot read" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("revision", "complaint"),
    [
        ("nowhere", "no revision `nowhere`"),
        ("@{upstream}", "no revision"),
        ("HEAD@{99}", "no revision"),
        ("--all", "no revision"),
        ("", "is empty"),
    ],
)
def test_a_bad_revision_is_no_pass(topic, revision, complaint):
    result = topic.run("check", f"--since={revision}")
    assert (result.exit_code, complaint in result.stderr) == (2, True)


def test_a_tree_without_git_is_no_pass(project):
    result = project.run("check", "--since", "main")
    assert (result.exit_code, "git checkout" in result.stderr) == (2, True)


def test_a_suppression_covers_a_stale_twin(topic):
    topic.replace("ops.md", "One", "Three")
    assert since(topic.write({"ptodoc.toml": '[per-path-ignores]\n"*_zh.md" = ["parity/stale"]\n'})) == []


def test_a_header_edit_is_reported_in_the_pages_that_it_breaks(project):
    files = {"ops.hpp": "void add(int a, int b);\n", "guide.md": "Old: `add(x)`.\n\nRight: `add(x, y)`.\n"}
    project.write({"ptodoc.toml": '[api]\nheaders = ["ops.hpp"]\n', **files}).commit()
    project.replace("ops.hpp", "int b", "int b, int c")
    assert project.findings("api/bad-call", "--since", "HEAD") == [("api/bad-call", "guide.md", 3)]


def test_examples_are_compiled_against_each_revisions_own_headers(sample):
    sample.commit()
    sample.replace("include/pto/ops.hpp", " TADD(", " TPLUS(")
    broken = sample.findings("example/compile-error")
    if not broken and sample.report("--select", "example")["skipped"]:
        pytest.skip("there is no C++ standard library")
    assert sample.findings("example/compile-error", "--since", "HEAD") == broken != []
    sample.commit()
    sample.replace("include/pto/tile.hpp", "#pragma once", "#pragma once\n// Compiled anew.")
    assert sample.findings("example/compile-error", "--since", "HEAD") == []


@pytest.fixture
def library(project):
    """Committed, with one old fault."""
    files = {
        "ops.hpp": "void add(int a, int b);\n",
        "guide.md": "Call `add(x)`, see [a](a.md) and [b](b.md).\n",
    }
    project.write({"ptodoc.toml": '[api]\nheaders = ["ops.hpp"]\n', "b.md": "B\n", **files}).commit()
    return project


def test_a_different_fault_on_the_same_line_is_new(library):
    (library.root / "b.md").unlink()
    library.write({"a.md": "Now it is here.\n"})
    (finding,) = library.report("--select", "link", "--since", "HEAD")["findings"]
    assert (finding["rule"], finding["subjects"]) == ("link/broken", ["b.md"])


def test_a_moved_page_keeps_its_old_dead_link_and_gains_the_one_that_the_move_broke(library):
    (library.root / "docs").mkdir()
    (library.root / "guide.md").rename(library.root / "docs/guide.md")
    (finding,) = library.report("--select", "link", "--since", "HEAD")["findings"]
    assert finding["subjects"] == ["docs/b.md"]


def test_the_faults_that_a_configuration_brings_are_new(project):
    project.write({"ptodoc.toml": 'exclude = ["old.md"]\n', "old.md": b"Old \n", "a.md": b"A \n"}).git(
        "init", "-q"
    )
    project.commit()
    assert since(project.write({"ptodoc.toml": ""}), "HEAD") == [(SPACE, "old.md", 1)]


def test_a_first_configuration_makes_no_old_fault_new(library):
    configuration = library.read("ptodoc.toml")
    (library.root / "ptodoc.toml").unlink()
    library.commit()
    assert library.write({"ptodoc.toml": configuration}).findings("api/bad-call", "--since", "HEAD") == []


def test_a_rule_that_loses_its_setting_fails_unless_it_is_turned_off(library):
    arguments = ("check", "--select", "api/bad-call,text", "--since", "HEAD")
    result = library.write({"ptodoc.toml": "# Nothing is left.\n"}).run(*arguments)
    assert (result.exit_code, "error[api/bad-call]: this ran before the change" in result.stdout) == (1, True)
    assert library.write({"ptodoc.toml": '[rules]\napi = "off"\n'}).run(*arguments).exit_code == 0


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github", "sarif", "gitlab"])
def test_a_rule_that_the_change_stops_fails_and_one_that_never_ran_does_not(project, form):
    site = {"ptodoc.toml": '[links]\nsite = "site.yml"\n', "site.yml": "site_name: A\n", "docs/a.md": "A\n"}
    project.write(site).commit()
    (project.root / "site.yml").unlink()
    arguments = ("check", "--select", "link/nav", "--since", "HEAD", "--format", form)
    assert project.run(*arguments).exit_code == 1
    project.commit()
    assert project.run(*arguments).exit_code == 0


def test_only_edited_pages_and_those_with_findings_are_read_on_the_base(topic, monkeypatch):
    parsed, real = [], page.read_page.derive
    topic.write({"guide.md": OLD + b"\n[New](gone.md)\n", "ops.md": "# Ops\n\nRewritten.\n"})
    spy = wraps(real)(lambda facts, path: parsed.append(path) or real(facts, path))
    monkeypatch.setattr(page.read_page, "derive", spy)
    assert topic.findings("link/broken", "--since", "main") == [("link/broken", "guide.md", 11)]
    assert sorted(parsed) == ["guide.md", "guide.md", "ops.md", "ops.md", "ops_zh.md"]


def test_an_edit_of_one_page_compiles_its_examples_and_finds_the_same(sample):
    sample.commit()
    sample.replace("docs/en/ops/TADD.md", "TADD(out, a, b);", "TADD(out, a, nope);")
    broken = sample.findings("example/compile-error", "--since", "HEAD")
    assert broken == sample.findings("example/compile-error")
    assert [path for _, path, _ in broken] == ["docs/en/ops/TADD.md"] or sample.report()["skipped"]


SPOILS = [
    ("TADD(out, a, b);", "TADD(out, a, nope);"),
    ("`int16_t`", "`int8_t`"),
    ("16, 16>", "32, 16>"),
    ("\n## ", "\nSee [it](gone.md) and `TEXP(a)`. \n\n## "),
    ("\n## ", "\n<!-- ptodoc: ignore example: not needed -->\nText.\n\n## "),
]


@pytest.mark.parametrize("seed", range(2))
def test_judging_fewer_pages_gives_what_judging_all_would(sample, monkeypatch, seed):
    chance = random.Random(seed)
    pages = sorted(sample.root.glob("docs/*/ops/TA*.md"))

    def spoil(count):
        for path in chance.choices(pages, k=count):
            path.write_text(path.read_text("utf-8").replace(*chance.choice(SPOILS), 1), "utf-8")

    spoil(6)
    sample.commit()
    spoil(3)
    if seed == 0:
        sample.replace("include/pto/ops.hpp", "TEXP(TileDst& dst,", "TEXP(TileDst& dst, TileDst& tmp,")
    quick = sample.report("--since", "HEAD")["findings"]
    monkeypatch.setattr(reach, "needed_today", lambda now, commit, scope: scope)
    monkeypatch.setattr(since_module, "_needed_on_base", lambda changes, scope, findings: scope)
    assert quick == sample.report("--since", "HEAD")["findings"] != []
