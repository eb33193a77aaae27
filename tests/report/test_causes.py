import json
import random
import re

import pytest

from ptodoc.model.finding import Edit, Finding, Note, Place, Report
from ptodoc.report import concise, grouped, sarif, text
from ptodoc.report.causes import by_cause

RULES = ("text/eof", "link/broken", "api/bad-call", "parity/facts", "backend/dtype-claim")


def found(rule, path, message, op="", severity="error", **more):
    return Finding(rule, Place(path), message, op, severity=severity, excerpt="text", **more)


def report_of(findings):
    return Report(tuple(findings), (), {"pages": 1, "ops": 0}, ())


def test_findings_are_grouped_and_the_gravest_cause_comes_first():
    spaces = [found("text/eof", f"{name}.md", "blank line") for name in "abc"]
    warning = [found("api/missing-overload", "mul.md", "lacks one", "mul", "warning")]
    signature = [
        found("api/signature-mismatch", "add.md", "differs", "add"),
        found("api/bad-call", "a.md", "2", "add"),
    ]
    twins = [
        found("name/unknown", path, f"not in {path}", "add", subjects=("x",)) for path in ("a.md", "a_zh.md")
    ]
    other = [found("api/bad-call", "a.md", "3", "sub")]
    assert by_cause([*spaces, *warning, *twins, *other, *signature]) == [
        signature,
        other,
        twins,
        spaces,
        warning,
    ]


def test_a_deleted_folder_is_one_cause(project):
    project.write({f"p{n}.md": f"See [it](gone/deep{n % 2}/{n}.md).\n" for n in range(30)})
    output = project.run("check").stdout
    assert (output.count("-->"), "cause: the folder gone does not exist" in output) == (1, True)
    assert sorted(re.findall(r"p(\d+)\.md:1\b", output)) == sorted(map(str, range(30)))
    assert project.run("check", "--format", "full").stdout.count("-->") == 30
    assert len(project.run("check", "--format", "concise").stdout.splitlines()) == 31
    assert len(project.report()["findings"]) == 30


def test_a_short_report_lists_each_finding():
    report = report_of(found("text/eof", f"{n}.md", "blank line") for n in range(grouped.SHORT))
    assert grouped.render(report) == text.render(report)


@pytest.mark.parametrize("seed", range(8))
def test_a_long_report_fits_and_accounts_for_every_finding(seed):
    chance = random.Random(seed)
    count, variety = chance.choice([21, 300, 3000]), chance.choice([1, 10, 1000])
    findings = [
        found(chance.choice(RULES), f"page{n}.md", f"fault {chance.randrange(variety)}", f"op{n % variety}")
        for n in range(count)
    ]
    output = grouped.render(report_of(findings))
    unlisted = re.findall(r"and (\d+) more place", output) + re.findall(r"Not shown: (\d+)", output)
    assert len(re.findall(r"page\d+\.md:1", output)) + sum(map(int, unlisted)) == count
    assert (output.count("\n") < 300, "--format concise" in output) == (True, True)


def test_one_huge_cause_is_shown():
    notes = (Note(Place("ops.hpp"), "declared"),) * 5
    more = {"related": notes, "help": "help", "cause": "one", "edits": (Edit(Place("a.md"), ""),)}
    output = grouped.render(report_of(found("link/broken", f"{n}.md", "dead", **more) for n in range(9000)))
    assert (output.count("-->"), output.count("\n") < 300) == (1, True)


def test_a_concise_line_cannot_be_a_runner_command():
    line = concise.render(report_of([found("text/eof", "::error::a.md", "one\ntwo")])).split("\n")[0]
    assert line == "./::error::a.md:1:1: error[text/eof]: one two"


def test_sarif_drops_the_least_grave_and_says_so():
    warnings = [found("text/eof", f"{n}.md", "blank line", severity="warning") for n in range(5001)]
    said = []
    (run,) = json.loads(
        sarif.render(report_of([*warnings, found("link/broken", "z.md", "dead")]), said.append)
    )["runs"]
    (notification,) = run["invocations"][0]["toolExecutionNotifications"]
    assert (len(run["results"]), run["results"][-1]["ruleId"]) == (5000, "link/broken")
    assert [notification["message"]["text"]] == said
    assert said[0].startswith("2 of 5002 findings were dropped to stay within GitHub's limits: 2 of text/eof")
