"""The folders `release_0_1*` have configurations, baselines and regions of release 0.1.0. Never update them.

In `release_0_1/`, `init` wrote the configuration. `release_0_1_tiles/` is for the sample's source. It has
every setting and every kind of region of that release, and a recorded fault for most of its rules.
"""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from ptodoc.lint.baseline import FILE

RULES = "api/bad-call,api/signature-mismatch,link/broken,link/source-path,parity/facts,parity/missing-page"


@pytest.fixture(params=["as written", "upgraded", "pruned"])
def old(scratch, request):
    project = scratch("old")
    shutil.copytree(Path(__file__).parent / "release_0_1", project.root, dirs_exist_ok=True)
    if request.param != "as written":
        prune = ["--prune"] if request.param == "pruned" else []
        assert "10 findings: 0 added, 0 dropped" in project.run("baseline", "--select", RULES, *prune).stdout
        assert project.read(FILE).startswith('{"ptodoc-baseline": 2}\n')
    return project


def test_what_was_recorded_is_not_reported_again(old):
    report = old.report("--select", RULES)
    summary = report["summary"]
    assert (report["findings"], summary["in_baseline"], summary["fixed_since_baseline"]) == ([], 10, 0)


def test_another_fault_on_a_recorded_line_is_reported(old):
    old.write({"docs/en/map.md": "# Map\n", "docs/zh/map.md": "# 地图\n"})
    for language in ("en", "zh"):
        old.replace(f"docs/{language}/guide.md", "map.md", "map.md#north")
    assert old.findings(RULES) == [("link/broken", f"docs/{name}/guide.md", 3) for name in ("en", "zh")]


def test_a_renamed_page_brings_nothing_new(old):
    for language in ("en", "zh"):
        (old.root / f"docs/{language}/start").mkdir()
        (old.root / f"docs/{language}/guide.md").rename(old.root / f"docs/{language}/start/first.md")
    assert old.findings(RULES) == []


def test_a_region_is_at_most_stale_and_never_taken_for_edited(old):
    assert all(finding["fixable"] for finding in old.report("--select", "generate/stale")["findings"])


@pytest.fixture
def tiles(sample):
    shutil.rmtree(sample.root / "docs")
    shutil.copytree(Path(__file__).parent / "release_0_1_tiles", sample.root, dirs_exist_ok=True)
    return sample


def test_the_upgrade_steps_leave_only_the_placeholders(tiles):
    report = tiles.report("--ignore", "generate/unwritten")
    assert [(f["path"], f["message"], f["fix"]) for f in report["findings"]] == [
        (f"docs/{language}/ops/{page}.md", f"the region `{region}` is out of date", "safe")
        for language in ("en", "zh-cn")
        for page, region in (("TSUM", "summary TSUM"), ("index", "index"))
    ]
    assert (report["summary"]["in_baseline"], report["skipped"]) == (35, [])
    assert tiles.run("generate", "--jobs", "1").exit_code == 0
    assert "35 findings: 0 added, 0 dropped" in tiles.run("baseline", "--prune", "--jobs", "1").stdout
    assert {finding["rule"] for finding in tiles.report()["findings"]} == {"generate/unwritten"}


def test_a_later_rule_reports_only_what_was_not_recorded_of_a_line(tiles):
    rules = ("name/unknown,python/unknown-name", "--no-compile")
    assert tiles.findings(*rules) == []
    tiles.replace(FILE, "has no `Polish`", "has no `Rub`")
    tiles.replace("docs/en/guide.md", "tl.fold(a)", "tl.fold(b)")
    assert tiles.findings(*rules) == [
        ("python/unknown-name", "docs/en/guide.md", 5),
        ("name/unknown", "docs/en/ops/TADD.md", 38),
    ]


def record(project, path, rule, message, line):
    entry = [path, rule, message, zlib.crc32("".join(line.split()).encode())]
    return project.write({FILE: f'{{"ptodoc-baseline": 1}}\n{json.dumps(entry)}\n'})


@pytest.mark.parametrize(("path", "line"), [("a.md", "```c"), ("a.md", "## One"), ("a_zh.md", "文字。")])
def test_one_entry_for_a_whole_layout_excuses_its_differences_and_no_other_pages(project, path, line):
    english, chinese = (
        "# A\n\n## One\n\n```c\nf();\n```\n\nText.\n\n| a |\n|---|\n| b |\n",
        "# 甲\n\n## 一\n\n文字。\n",
    )
    pages = {f"{name}{end}.md": text for name in "ab" for end, text in (("", english), ("_zh", chinese))}
    project.write({"ptodoc.toml": 'parity.suffixes = ["_zh"]\n', **pages})
    found = project.findings("parity/structure")
    assert [path for _, path, _ in found] == ["a.md", "a.md", "b.md", "b.md"]
    record(project, path, "parity/structure", "the twins are laid out differently from here on", line)
    assert project.findings("parity/structure") == found[2:]


@pytest.mark.parametrize(("rest", "count"), [("; the operand `int mask` is missing", 0), ("", 1)])
def test_a_declaration_may_be_compared_with_another_overload_than_it_was(project, rest, count):
    line = "void pick(int from, char* index);"
    header = "int pick(int from);\nint pick(long, long, long, long);\n"
    files = {"ptodoc.toml": 'api.headers = ["a.hpp"]\n', "a.hpp": header, "pick.md": f"```cpp\n{line}\n```\n"}
    [finding] = project.write(files).report("--select", "api/signature-mismatch")["findings"]
    record(project, "pick.md", finding["rule"], finding["message"].partition("; ")[0] + rest, line)
    assert len(project.findings("api/signature-mismatch")) == count
