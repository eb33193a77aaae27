"""link/nav."""

import posixpath
from collections.abc import Iterator

from ptodoc.analysis.links.built_files import why_built
from ptodoc.analysis.links.link_targets import is_local
from ptodoc.analysis.links.site_files import (
    displacing_index,
    is_excluded,
    source_file,
    split_language,
    uri_of,
)
from ptodoc.analysis.twins.pairs import language_of, twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Skipped, Unchecked
from ptodoc.model.patterns import ignore_file
from ptodoc.model.site import Nav, Site
from ptodoc.readers.mkdocs.site import read_nav, read_site

RULE = "link/nav"


def check(facts: Facts) -> Iterator[Finding | Skipped | Unchecked]:
    site, nav = read_site(facts), read_nav(facts)
    if not site and (named := facts.settings.links.site):
        yield Skipped(RULE, f"there is no {named}: name the MkDocs configuration in `links.site`")
    if not site:
        return
    pages = [page for page in facts.files(facts.settings.pages) if site.holds(page)]
    pages = [page for page in pages if not is_excluded(facts, uri_of(facts, site, page))]
    displaced = {page: index for page in pages if (index := displacing_index(facts, site, page))}
    for page, index in displaced.items():
        message = f"MkDocs leaves this page out, because {index} has the same address"
        yield Finding(
            RULE, Place(page), message, help="list it under `exclude_docs`", subjects=("displaced",)
        )
    if nav:
        yield from _dead_entries(facts, site, nav)
        yield from _unlisted(facts, site, nav, [page for page in pages if page not in displaced])


def _dead_entries(facts: Facts, site: Site, nav: Nav) -> Iterator[Finding | Unchecked]:
    judged: set[Place] = set()
    for language in site.locales:
        for entry, place in nav.by_language.get(language) or nav.entries:
            if place in judged or not is_local(entry) or entry.startswith(("/", "!")):
                continue
            route = source_file(facts, site, posixpath.normpath(entry), language)
            if route.state == "found":
                continue
            judged.add(place)
            if route.state == "excluded":
                message = f"the nav lists {entry}, but the configuration excludes it from the site"
                advice = "remove the entry, or stop excluding the page"
                cause = "the nav lists pages that the configuration excludes"
                yield Finding(RULE, place, message, help=advice, subjects=(entry,), cause=cause)
            elif route.state == "unknown" or why_built(facts, posixpath.normpath(f"{site.folder}/{entry}")):
                yield Unchecked(place, RULE, f"the site's build may make {entry}")
            else:
                where = "" if language == site.locales[0] else f" in the build for `{language}`"
                message = f"the nav lists {entry}, but there is no such page{where}"
                advice = "MkDocs takes only a file's path here, without an anchor" if "#" in entry else ""
                yield Finding(RULE, place, message, help=advice, subjects=(entry.partition("#")[0],))


def _unlisted(facts: Facts, site: Site, nav: Nav, pages: list[str]) -> Iterator[Finding]:
    """The pages that the nav lacks. With the i18n plugin, an entry stands for its page in every language."""
    entries = (entry for each in (nav.entries, *nav.by_language.values()) for entry, _ in each)
    listed = {split_language(site, posixpath.normpath(entry.partition("#")[0]))[0] for entry in entries}
    excused = ignore_file("\n".join(nav.unlisted))
    parity = facts.settings.parity
    # A nav without any translation leaves them to a language switch.
    is_switched = site.languages or all(language_of(parity, f"{site.folder}/{uri}") == "en" for uri in listed)
    for page in pages:
        uri = uri_of(facts, site, page)
        if split_language(site, uri)[0] in listed or excused.matches(uri):
            continue
        is_translation = language_of(parity, page) == "zh" and twin_of(facts, page)
        if not (is_switched and is_translation):  # its twin has the finding
            related = (Note(nav.place, "the nav is"),)
            message = "this page is missing from the nav"
            yield Finding(RULE, Place(page), message, related=related, subjects=("unlisted",))
