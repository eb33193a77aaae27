"""The comment is read as GitHub reads it: by cmark-gfm, with raw HTML let through."""

import random
import re
from html.parser import HTMLParser

import cmarkgfm
import pytest

from ptodoc.model.finding import Finding, Note, Place, Report, Skipped, Unchecked
from ptodoc.report import markdown
from ptodoc.report.repository import Repository

WORDS = """@someone #12 GH-12 deadbeef1 :smile: $x$ www.example.com https://example.com a@example.com [a](b)
![a](b) [^1] <img/src=x> <!-- &commat;x **b** _i_ ~~s~~ ` `` ``` \\ | ( ) ] f( word , ."""
PIECES = [*WORDS.split(), "`" * 90, "\n", "\n\n# ", "\r", *" " * 6]


class Rendered(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.prose, self.patches, self._open = set(), [], "", [], []
        unsafe = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
        self.feed(cmarkgfm.github_flavored_markdown_to_html(text, unsafe))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._open.append(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_endtag(self, tag):
        self._open.pop()
        self.prose += " "

    def handle_data(self, data):
        if "pre" in self._open:
            self.patches.append(data)
        elif "code" not in self._open:
            self.prose += data


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "CI_PROJECT_URL"):
        monkeypatch.delenv(name, raising=False)


def comment(project, *arguments):
    return project.run("check", "--format", "markdown", *arguments).stdout


def test_no_text_becomes_a_mention_markup_or_a_link(tmp_path):
    chance, repository = random.Random(0), Repository(str(tmp_path))
    for _ in range(500):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 8)))
        at = Place(f"docs/{text}")
        finding = Finding("text/eof", at, text, text, text, (Note(at, text),), text, severity="error")
        caused = Finding("link/broken", at, text, cause=text, severity="error")
        skipped, unchecked = (Skipped("text/eof", text),), (Unchecked(at, "text/eof", text),)
        report = Report((finding, finding, caused), skipped, {"pages": 1, "ops": 0}, (), unchecked)
        page = Rendered(markdown.render(report, repository, unchecked=True))
        assert page.tags <= {"h2", "h3", "p", "ul", "li", "a", "code"}, text
        assert (len(page.links), all(link.startswith("docs/") for link in page.links)) == (4, True), text
        assert not re.search(r"[@#$<\[*]|GH-\d|deadbeef1|:smile:|example\.com", page.prose), text


def test_a_fix_is_a_patch_that_applies_and_stays_inside_its_fence(project):
    project.write({"a.md": b"````\n```\n````\n@someone \n"}).git("init", "-q", "..")
    page = Rendered(comment(project, "--select", "text/trailing-space"))
    (patch,) = page.patches
    (project.root.parent / "fix.patch").write_text(patch)
    project.git("-C", "..", "apply", "fix.patch")
    assert (project.read("a.md"), "@" in page.prose) == ("````\n```\n````\n@someone\n", False)


@pytest.mark.parametrize(
    "remote", ["https://user:secret@example.com/team/lib.git", "git@example.com:team/lib.git", ""]
)
def test_links_lead_to_the_lines_of_the_page_and_the_source(project, monkeypatch, remote):
    files = {"ops.hpp": "#pragma once\nvoid add(int a, int b);\n", "my guide.md": "Call `add(x)`.\n"}
    project.write({"ptodoc.toml": '[api]\nheaders = ["ops.hpp"]\n', **files}).git("init", "-q")
    project.git("commit", "-q", "--allow-empty", "-m", "first")
    if remote:
        project.git("remote", "add", "origin", remote)
    else:
        monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.com")
        monkeypatch.setenv("GITHUB_REPOSITORY", "team/lib")
    base = f"https://example.com/team/lib/blob/{project.git('rev-parse', 'HEAD').strip()}"
    links = Rendered(comment(project, "--select", "api/bad-call")).links
    assert links == [f"{base}/my%20guide.md?plain=1#L1", f"{base}/ops.hpp#L2"]


@pytest.mark.parametrize("words", [1, 2000])
def test_a_comment_fits_and_says_what_it_leaves_out(tmp_path, words):
    findings = [
        Finding("link/broken", Place(f"{n}.md"), f"{n} {'很长。 ' * words}", severity="error")
        for n in range(2000)
    ]
    skipped = tuple(Skipped("text/eof", f"{n} {'很长。 ' * words}") for n in range(50))
    report = Report(tuple(findings), skipped, {"pages": 1, "ops": 0}, ())
    text = markdown.render(report, Repository(str(tmp_path)))
    shown, (left,) = re.findall(r"(?m)^### \d+\.", text), re.findall(r"Not shown: (\d+)", text)
    assert (len(text.encode()) < 65536, len(shown) > 3, len(shown) + int(left)) == (True, True, 2000)


def test_a_clean_project_gets_one_line_and_the_summary(project):
    assert comment(project.write({"a.md": "A\n"})).startswith("## ptodoc: the docs pass\n\nChecked 1 page")
