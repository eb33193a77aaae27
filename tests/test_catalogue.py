"""Every rule's examples are what the manual shows, so they are run."""

import pytest

from ptodoc.config.catalogue import read_entries

ENTRIES = read_entries()


def lay_out(project, entry, variant):
    """Returns the arguments that the example is checked with."""
    project.write({name: text.encode() for name, text in entry.example.files.items()})
    if entry.example.since:
        project.commit()
    project.write({name: text.encode() for name, text in variant.items()})
    return ["--since", "HEAD"] if entry.example.since else []


@pytest.mark.parametrize("rule", ENTRIES)
def test_the_bad_example_breaks_the_rule(project, rule):
    entry = ENTRIES[rule]
    arguments = lay_out(project, entry, entry.example.bad)
    report = project.report("--select", rule, *arguments)
    assert {finding["rule"] for finding in report["findings"]} == {rule}
    assert any(finding["fixable"] for finding in report["findings"]) == entry.fixable
    if entry.fixable:
        assert project.findings(rule, "--fix", "--unsafe-fixes", *arguments) == []


@pytest.mark.parametrize("rule", ENTRIES)
def test_the_good_example_keeps_the_rule(project, rule):
    arguments = lay_out(project, ENTRIES[rule], ENTRIES[rule].example.good)
    report = project.report("--select", rule, *arguments)
    assert (report["findings"], report["skipped"]) == ([], [])
