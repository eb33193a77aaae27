"""The anchors that a page offers, in GitHub's view of it and in the built site."""

import html
import re
import unicodedata
from collections.abc import Iterator

from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Heading, Page, Paragraph, Passage, Verbatim, prose_of
from ptodoc.model.site import Anchors
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.anchors import built_anchors
from ptodoc.readers.mkdocs.dialect import read_dialect
from ptodoc.readers.mkdocs.site import read_site

_MARKUP = re.compile(
    r"(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)|\\(?P<escaped>\W|_)|(?<!\w)(?P<bars>__?)(?P<stressed>[^_]+)(?P=bars)(?!\w)"
    r"|!\[[^\]]*\]\([^()]*\)|\](?:\([^()]*\)|\[[^\[\]]*\])|<!--.*?-->"
    r"""|</?[a-zA-Z][a-zA-Z\d-]*(?:\s+[a-zA-Z_:][\w.:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>`]+))?)*\s*/?>"""
)
# mkdocstrings, macros and the like add headings before the Markdown is read.
_FILLED_IN = re.compile(r"^(?:::: +[\w.]+ *$|\{[%{!])", re.MULTILINE)
_FROM_BROWSER = re.compile(r"(?i:top)|:~:.*")
_FROM_GITHUB = re.compile(
    r"readme|start-of-content|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?[:-].*"
)
_MAX_HEADING = 1000


@fact
def github_anchors(facts: Facts, path: str) -> Anchors:
    """Outside a MkDocs site `{#id}` counts too, because the page may be for another renderer."""
    page, site = read_page(facts, path), read_site(facts)
    passages = (p for b in page.blocks for p in ((b.body,) if isinstance(b, Verbatim) else prose_of(b)))
    in_site = bool(site and site.holds(path))
    ids = (
        s.value
        for p in passages
        for s in p.of("id")
        if not (in_site and p.text[s.start : s.start + 1] == "{")
    )
    return Anchors((*_heading_anchors(page), *ids), _why_incomplete(page))


@fact
def site_anchors(facts: Facts, path: str) -> Anchors:
    built = built_anchors(facts, path)
    return Anchors(built.names, built.doubt or _why_incomplete(read_page(facts, path)))


def anchors_of(facts: Facts, path: str) -> Anchors:
    """A page's anchors that work on GitHub or in the site."""
    site, on_github = read_site(facts), github_anchors(facts, path)
    built = site_anchors(facts, path) if site and site.holds(path) else Anchors()
    return Anchors(on_github.names + built.names, on_github.doubt or built.doubt)


def anchor_in_twin(facts: Facts, page: str, twin: str, fragment: str) -> str:
    """The anchor of the twin's heading in the same place as `fragment`, if their headings line up."""
    return twin_anchors(facts, page, twin).get(fragment.lower(), "")


@fact
def twin_anchors(facts: Facts, page: str, twin: str) -> dict[str, str]:
    own, other = read_page(facts, page), read_page(facts, twin)
    if [it.level for it in _headings(own)] != [it.level for it in _headings(other)]:
        return {}
    return dict(zip(_heading_anchors(own), _heading_anchors(other), strict=True))


class Fragments:
    """Tells whether fragments lead anywhere. A page may have thousands of them."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._on_github: dict[str, set[str]] = {}
        self._in_site: dict[str, set[str]] = {}

    def works_on_github(self, page: str, fragment: str) -> bool:
        """GitHub follows one in any letter case."""
        if page not in self._on_github:
            names = github_anchors(self._facts, page).names
            self._on_github[page] = {name.lower().removeprefix("user-content-") for name in names}
        is_given = _FROM_BROWSER.fullmatch(fragment) or _FROM_GITHUB.fullmatch(fragment)
        return bool(is_given) or fragment.lower().removeprefix("user-content-") in self._on_github[page]

    def works_in_site(self, page: str, fragment: str) -> bool:
        if page not in self._in_site:
            self._in_site[page] = set(site_anchors(self._facts, page).names)
        if fragment in self._in_site[page] or _FROM_BROWSER.fullmatch(fragment):
            return True
        prefix = re.sub(r"-\d+-\d+$", "", fragment)  # the numbers of a listing and of a line
        return prefix != fragment and prefix in read_dialect(self._facts).line_prefixes


def has_own_slugs(facts: Facts) -> bool:
    """Whether the site replaces Python-Markdown's slugifier, which drops Chinese."""
    return bool(read_dialect(facts).extensions["markdown.extensions.toc"].slugify)


def _why_incomplete(page: Page) -> str:
    is_filled = any(
        isinstance(b, Paragraph | Heading) and _FILLED_IN.search(b.body.text) for b in page.blocks
    )
    return f"a build step fills in part of {page.path}" if is_filled else ""


def _headings(page: Page) -> list[Heading]:
    return [block for block in page.blocks if isinstance(block, Heading) and not block.tight]


def _heading_anchors(page: Page) -> Iterator[str]:
    """As GitHub spells them."""
    repeats: dict[str, int] = {}
    for heading in _headings(page):
        # It keeps combining marks, and so the variation selector of an emoji.
        kept = (c for c in _plain(heading.body).lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
        name = base = "".join(kept).replace(" ", "-")
        while name in repeats:
            repeats[base] += 1
            name = f"{base}-{repeats[base]}"
        repeats[name] = 0
        yield name


def _plain(heading: Passage) -> str:
    def shown(found: re.Match[str]) -> str:
        return html.escape((found["code"] or "").strip()) or found["escaped"] or found["stressed"] or ""

    return html.unescape(_MARKUP.sub(shown, heading.text[:_MAX_HEADING])).strip()
