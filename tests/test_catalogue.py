"""Every rule's examples are what the manual shows, so they are run."""

import pytest

from ptodoc.engine.catalogue import read_entries

ENTRIES = read_entries()


def lay_out(project, entry, variant):
    project.write({name: text.encode() for name, text in (entry.example.files | variant).items()})


@pytest.mark.parametrize("rule", ENTRIES)
def test_the_bad_example_breaks_the_rule(project, rule):
    entry = ENTRIES[rule]
    lay_out(project, entry, entry.example.bad)
    report = project.report("--select", rule)
    assert {finding["rule"] for finding in report["findings"]} == {rule}
    assert any(finding["fixable"] for finding in report["findings"]) == entry.fixable
    if entry.fixable:
        assert project.findings(rule, "--fix") == []


@pytest.mark.parametrize("rule", ENTRIES)
def test_the_good_example_keeps_the_rule(project, rule):
    lay_out(project, ENTRIES[rule], ENTRIES[rule].example.good)
    report = project.report("--select", rule)
    assert (report["findings"], report["skipped"]) == ([], [])
