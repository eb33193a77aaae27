"""parity/cross-link."""

from collections.abc import Iterator

from ptodoc.analysis.links.anchors import anchors_of
from ptodoc.analysis.links.link_repairs import redirect
from ptodoc.analysis.links.link_targets import Link, links_on, place_of
from ptodoc.analysis.twins.pairs import LANGUAGE_NAMES, language_of, name_of, twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.settings.section import says


def check(facts: Facts, path: str) -> Iterator[Finding]:
    parity = facts.settings.parity
    language = language_of(parity, path)
    if not (language == "zh" or twin_of(facts, path) or name_of(parity, path).folders):
        return  # nothing says which language this page is in
    links = [link for link in links_on(facts, path) if link.to_page]
    targets = {(link.passage.line + step, link.target) for link in links for step in (-1, 0, 1)}
    for link in links:
        twin = twin_of(facts, link.target) if language_of(parity, link.target) != language else ""
        # A page's own twin, a link that names the language, and one next to its counterpart are all meant.
        if twin in ("", path) or (link.passage.line, twin) in targets or _names_language(facts, link):
            continue
        other = LANGUAGE_NAMES[language_of(parity, link.target)]
        message = f"this link leads to the {other} page, although {LANGUAGE_NAMES[language]} {twin} exists"
        related = (Note(Place(twin), "the twin is"),)
        edits = tuple(redirect(path, link, twin)) if _has_anchor(facts, link, twin) else ()
        yield Finding(
            "parity/cross-link",
            place_of(path, link),
            message,
            related=related,
            edits=edits,
            subjects=(link.target,),
        )


def _names_language(facts: Facts, link: Link) -> bool:
    """Whether a link names a language: in its label or the few words around it, but not in its address."""
    near = link.passage.text[max(0, link.span.start - 20) : link.span.end + 12]
    return bool(says(facts.settings.links.switch_labels, near.replace(link.span.value, "")))


def _has_anchor(facts: Facts, link: Link, twin: str) -> bool:
    """Headings are translated, so an anchor carries over only if the twin has the very same."""
    is_numbered = link.anchor[:1] == "_" and link.anchor[1:].isdigit()  # MkDocs' name for a Chinese heading
    return not link.anchor or (not is_numbered and link.anchor in anchors_of(facts, twin).names)
