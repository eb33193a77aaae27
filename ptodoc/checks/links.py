"""link/broken and parity/cross-link."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from ptodoc.checks.anchors import ANCHORS, is_built_in
from ptodoc.derived.link_targets import Link, links_in
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.finding import Edit, Finding, Note, Place
from ptodoc.model.page import PAGE
from ptodoc.model.settings.section import says
from ptodoc.model.twins import LANGUAGE_NAMES, language_of, twin_folders, twin_of

_BY_LOWER_CASE: Fact[dict[str, str]] = Fact("checks.links:by_lower_case", dict[str, str])


def _links(facts: Facts, path: str) -> list[Link]:
    passages = (passage for _, passage in facts.get(PAGE, path).prose if passage.spans)
    return [link for passage in passages for link in links_in(facts, path, passage) if not link.is_reference]


def _place(path: str, link: Link) -> Place:
    return link.passage.place(path, link.span.start, link.span.end)


def broken(facts: Facts, path: str) -> Iterator[Finding]:
    @cache
    def anchors(page: str) -> dict[str, str] | None:
        """By lower-case name, too."""
        found = facts.get(ANCHORS, page)
        names = sorted(found.names)
        return (
            {name.lower(): name for name in names} | {name: name for name in names}
            if found.complete
            else None
        )

    for link in _links(facts, path):
        if link.kind == "missing":
            message = f"this {link.span.kind} leads to {link.target}, which does not exist"
            yield Finding("link/broken", _place(path, link), message, help=_other_case(facts, link.target))
        elif link.to_page and link.anchor and not is_built_in(link.anchor):
            known = anchors(link.target)
            if known is not None and known.get(link.anchor) != link.anchor:
                owner = "this page" if link.target == path else link.target
                close = known.get(link.anchor.lower())
                remedy = f"letter case counts: it is `#{close}`" if close else ""
                yield Finding(
                    "link/broken", _place(path, link), f"{owner} has no anchor `#{link.anchor}`", help=remedy
                )


def _other_case(facts: Facts, target: str) -> str:
    actual = facts.get(_BY_LOWER_CASE).get(target.lower())
    return f"letter case counts: the file is {actual}" if actual else ""


def by_lower_case(facts: Facts) -> dict[str, str]:
    return {path.lower(): path for path in facts.files(["*"])}


def cross_links(facts: Facts, path: str) -> Iterator[Finding]:
    parity = facts.settings.parity
    language = language_of(parity, path)
    if not (language == "zh" or twin_of(facts, path) or twin_folders(parity, path)):
        return  # nothing says which language this page is in
    links = [link for link in _links(facts, path) if link.to_page]
    targets = {(link.passage.line + step, link.target) for link in links for step in (-1, 0, 1)}
    for link in links:
        twin = twin_of(facts, link.target) if language_of(parity, link.target) != language else ""
        # A page's own twin, a link that names the language, and one next to its counterpart are all meant.
        if twin in ("", path) or (link.passage.line, twin) in targets or _names_language(facts, link):
            continue
        other = LANGUAGE_NAMES[language_of(parity, link.target)]
        message = f"this link leads to the {other} page, although {LANGUAGE_NAMES[language]} {twin} exists"
        related = (Note(Place(twin), "the twin is"),)
        edits = tuple(_redirect(facts, path, link, twin))
        yield Finding("parity/cross-link", _place(path, link), message, related=related, edits=edits)


def _names_language(facts: Facts, link: Link) -> bool:
    """In its label or in the few words around it, but not in its address."""
    near = link.passage.text[max(0, link.span.start - 20) : link.span.end + 12]
    return bool(says(facts.settings.links.switch_labels, near.replace(link.span.value, "")))


def _redirect(facts: Facts, path: str, link: Link, twin: str) -> Iterator[Edit]:
    written = link.span.value
    at = link.source.find(written, link.source.rfind("](") + 1 or link.source.find("]:") + 1)
    anchor = _twin_anchor(facts, link, twin) if link.anchor else ""
    if at < 0 or anchor is None or "?" in written:
        return
    address = posixpath.relpath(f"/{twin}", f"/{posixpath.dirname(path)}")
    address = "".join(quote(letter) if letter in " ()<>%#?\"'" else letter for letter in address)
    prefix = "./" if written.startswith("./") and not address.startswith("../") else ""
    start = link.span.start + at
    yield Edit(link.passage.place(path, start, start + len(written)), prefix + address + anchor)
    # A label that spells out the file's name would be wrong from now on.
    old, new = posixpath.basename(link.target), posixpath.basename(twin)
    if label := re.match(rf"\[`?(?:[\w./-]*/)?({re.escape(old)})`?\]\(", link.source):
        start, end = (link.span.start + offset for offset in label.span(1))
        yield Edit(link.passage.place(path, start, end), new)


def _twin_anchor(facts: Facts, link: Link, twin: str) -> str | None:
    """Headings are translated, so an anchor carries over only if the twin has the very same."""
    return f"#{link.span.value.partition('#')[2]}" if link.anchor in facts.get(ANCHORS, twin).names else None
