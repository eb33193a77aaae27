"""One store lives on while the files change."""

import random

import pytest

from ptodoc.config.load import load_settings
from ptodoc.lint import run
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.markdown.page import read_page
from ptodoc.store import summary
from ptodoc.store.project import Project

REQUEST = run.Request(("link", "parity", "text"), compile=False)
TEXTS = ["# A\n", "# B\n\n[a](a.md#a)\n", "# A\n\n[c](sub/c.md#b) \n", "# B\n\n## C\n\n\n"]
PATHS = ["a.md", "a_zh.md", "b.md", "sub/c.md"]


def opened(project, use_cache=True):
    return Project(str(project.root), load_settings(str(project.root)), use_cache, jobs=1).facts()


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_it_reports_what_a_new_store_does(project, scratch, monkeypatch, seed):
    chance, twin = random.Random(seed), scratch("saved").write({"ptodoc.toml": "", "a.md": "# A\n"})
    monkeypatch.setattr(summary, "_SPARE_TRACES", -(10**9) if seed % 2 else 1000)
    seen = set()
    with opened(project.write({"a.md": "# A\n"})) as facts:
        for _ in range(25):
            path, text = chance.choice(PATHS), chance.choice(TEXTS)
            twin.write({path: text})
            if chance.random() < 0.7:
                facts.edit(path, text.encode())
            else:
                project.write({path: text})
                facts.refresh({other: data for other, data in facts.unsaved().items() if other != path})
            with opened(twin, use_cache=False) as fresh:
                report = run.check_facts(facts, REQUEST)
                assert report == run.check_facts(fresh, REQUEST)
            seen.add(report.findings)
    assert len(seen) > 5


def test_an_edit_reads_only_that_page_again(project):
    with opened(project.write({"a.md": "# A\n", "b.md": "# B\n"})) as facts:
        before = read_page(facts, "a.md"), read_page(facts, "b.md")
        facts.edit("a.md", b"# C\n")
        assert (read_page(facts, "a.md").title, read_page(facts, "b.md") is before[1]) == ("C", True)
        facts.refresh()
        assert (read_page(facts, "a.md").title, read_page(facts, "b.md") is before[1]) == ("A", True)


@fact
def title_if_readable(sources: Sources, path: str) -> str:
    try:
        return read_page(sources, path).title
    except Failure:
        return "unreadable"


def test_a_fact_that_deals_with_a_failure_follows_its_cause(project):
    too_deep = ">" * 200 + " A\n"
    texts = ("# A\n", too_deep, too_deep, "# B\n")
    titles = [project.write({"a.md": text}).get(title_if_readable, "a.md") for text in texts]
    assert titles == ["A", "unreadable", "unreadable", "B"]


def test_it_does_not_grow_with_the_number_of_edits(project, monkeypatch):
    monkeypatch.setattr(summary, "_SPARE_TRACES", 50)
    sizes = []
    with opened(project.write({"a.md": "# A\n"})) as facts:
        for number in range(200):
            facts.edit("a.md", b"# A\n\n[link](%d.md)\n" % number)
            run.check_facts(facts, REQUEST)
            sizes.append(len(facts.graph.traces))
    assert max(sizes[100:]) <= 1.1 * max(sizes[:100])
