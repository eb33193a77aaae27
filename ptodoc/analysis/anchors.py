"""The anchors that a page offers."""

import html
import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Heading, Page, Paragraph, Passage, Verbatim, prose_of
from ptodoc.model.site import Slugs
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.site import read_site

_MARKUP = re.compile(
    r"(?P<ticks>`+)(?P<code>[^`]+)(?P=ticks)|\\(?P<escaped>\W|_)|(?<!\w)(?P<bars>__?)(?P<stressed>[^_]+)(?P=bars)(?!\w)"
    r"|!\[[^\]]*\]\([^()]*\)|\](?:\([^()]*\)|\[[^\[\]]*\])|<!--.*?-->|</?[a-zA-Z][^<>]*>|\{:? *[#.][^{}]*\}$"
)
# mkdocstrings and snippets add headings when the site is built.
_INCLUDES = re.compile(r"^(?::::|-+8<-+|\{%)", re.MULTILINE)
# Made by the browser, GitHub's source view or an extension.
_BUILT_IN = re.compile(r"(?:top|readme|L\d+(?:-L\d+)?|fn(?:ref\d*)?:.*|__.*|:~:.*)$")
_MAX_HEADING = 1000


class Anchors(Struct, frozen=True, array_like=True):
    headings: tuple[tuple[str, ...], ...]  # each heading's anchors, the site's first
    ids: tuple[str, ...]
    complete: bool

    @property
    def names(self) -> set[str]:
        return {*self.ids, *(name for names in self.headings for name in names)}


def is_built_in(anchor: str) -> bool:
    return bool(_BUILT_IN.match(anchor))


@fact
def anchors_of(facts: Facts, path: str) -> Anchors:
    page, site = read_page(facts, path), read_site(facts)
    style = site.slugs if site and site.holds(path) else "github"
    # A site that leaves the slugifier alone drops Chinese, so its pages use the anchors of GitHub's view.
    styles: tuple[Slugs, ...] = (style, "github") if style == "ascii" else (style,)
    headings = tuple(zip(*(_numbered(page, each) for each in styles), strict=True))
    passages = (p for b in page.blocks for p in ((b.body,) if isinstance(b, Verbatim) else prose_of(b)))
    ids = tuple(span.value for passage in passages for span in passage.of("id"))
    includes = any(isinstance(b, Paragraph) and _INCLUDES.search(b.body.text) for b in page.blocks)
    return Anchors(headings, ids, complete=style != "unknown" and not includes)


def _numbered(page: Page, style: Slugs) -> Iterator[str]:
    repeats: dict[str, int] = {}
    for heading in (block.body for block in page.blocks if isinstance(block, Heading)):
        own = [span.value for span in heading.of("id") if heading.text[span.start] == "{"]
        name = base = own[0] if own else _slug(_plain(heading), style)
        while name in repeats or not (name or style == "github"):
            repeats[base] = repeats.get(base, 0) + 1
            name = f"{base}{'-' if style == 'github' else '_'}{repeats[base]}"
        repeats[name] = 0
        yield name


def _plain(heading: Passage) -> str:
    def shown(found: re.Match[str]) -> str:
        return html.escape((found["code"] or "").strip()) or found["escaped"] or found["stressed"] or ""

    return html.unescape(_MARKUP.sub(shown, heading.text[:_MAX_HEADING])).strip()


def _slug(text: str, style: Slugs) -> str:
    if style == "ascii":
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    if style in ("ascii", "unicode"):
        return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())
    if style == "github":  # it keeps combining marks, and so the variation selector of an emoji
        kept = (c for c in text.lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
        return "".join(kept).replace(" ", "-")
    return re.sub(r"[^\w -]", "", text if style == "pymdownx" else text.lower()).replace(" ", "-")
