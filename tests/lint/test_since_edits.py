"""If pages were only edited, `--since` runs most rules on those pages alone. That changes no result."""

import random

import pytest

from ptodoc.lint import reach

API = {"ptodoc.toml": '[api]\nheaders = ["ops.hpp"]\n', "ops.hpp": "void add(int a, int b);\n"}


def test_the_calls_of_other_pages_are_not_judged(project):
    project.write({**API, "a.md": "Call `add(x)`.\n", "b.md": "Call `add(x, y)`.\n"}).commit()
    project.replace("b.md", "x, y", "y")
    report = project.report("--select", "api/bad-call", "--since", "HEAD")
    assert [finding["path"] for finding in report["findings"]] == ["b.md"]
    assert report["summary"]["older_findings"] == 0


def test_the_links_of_other_pages_are_followed_only_if_an_outline_changes(project):
    project.write({"a.md": "See [c](c.md).\n", "b.md": "# B\n"}).commit()
    for text, older in (("# B\n\nMore.\n", 0), ("# B\n\n## More\n", 1)):
        report = project.write({"b.md": text}).report("--since", "HEAD")
        assert (report["findings"], report["summary"]["older_findings"]) == ([], older)


def test_a_renamed_heading_breaks_the_links_of_other_pages(project):
    project.write({"a.md": "See [it](b.md#limits) and [c](c.md).\n", "b.md": "# B\n\n## Limits\n"}).commit()
    project.replace("b.md", "Limits", "Bounds")
    (finding,) = project.report("--since", "HEAD")["findings"]
    assert (finding["path"], finding["subjects"]) == ("a.md", ["b.md#limits"])


def test_an_op_loses_its_page(project):
    project.write({**API, "a.md": "# Sums\n\n```cpp\nvoid add(int a, int b);\n```\n"}).commit()
    project.write({"a.md": "# Sums\n"})
    assert project.findings("api", "--since", "HEAD") == [("api/missing-page", "ops.hpp", 1)]


def test_a_new_text_file_is_checked(project):
    project.write({"ptodoc.toml": '[text]\nfiles = ["*.txt"]\n', "a.md": "A\n"}).commit()
    project.write({"notes.txt": b"Note \n"})
    assert project.findings("text", "--since", "HEAD") == [("text/trailing-space", "notes.txt", 1)]


def damage(sample, generator):
    """Takes out a few lines of one page, or puts those of another page in their place."""
    page, other = generator.sample(sorted(sample.root.glob("docs/**/*.md")), 2)
    lines, start = page.read_text("utf-8").splitlines(keepends=True), generator.randrange(12)
    end = start + generator.randint(1, 12)
    lines[start:end] = other.read_text("utf-8").splitlines(keepends=True)[start:end] * generator.randrange(2)
    page.write_text("".join(lines), "utf-8")


@pytest.mark.parametrize("seed", range(4))
def test_the_result_is_that_of_running_every_rule_on_every_page(sample, monkeypatch, seed):
    generator = random.Random(seed)
    for _ in range(6):
        damage(sample, generator)
    sample.commit()
    for _ in range(1 + seed):
        damage(sample, generator)
    arguments = ("--since", "HEAD", "--no-compile")
    quick = sample.report(*arguments)["findings"]
    monkeypatch.setattr(reach, "needed_today", lambda now, commit, scope: scope)
    assert quick == sample.report(*arguments)["findings"] != []
