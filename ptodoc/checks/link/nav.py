"""link/nav."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from ptodoc.analysis.link_targets import in_site, is_local
from ptodoc.analysis.twins.pairs import english_path, twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Skipped
from ptodoc.model.patterns import ignore_file
from ptodoc.model.site import Site
from ptodoc.readers.mkdocs.site import read_nav, read_site


def check(facts: Facts) -> Iterator[Finding | Skipped]:
    site, listing = read_site(facts), read_nav(facts)
    if not site and (named := facts.settings.links.site):
        yield Skipped("link/nav", f"there is no {named}: name the MkDocs configuration in `links.site`")
    if not site or not listing:
        return
    listed = set()
    for entry, place in listing.entries:
        address = unquote(entry.partition("#")[0])
        if not is_local(entry) or address.startswith(("/", "...", "!")):
            continue
        found = [in_site(facts, site, path) for path in _readings(facts, site, address)]
        listed |= {target for target, _ in found}
        if all(kind == "missing" for _, kind in found):
            message = f"the nav lists {entry}, but there is no such page"
            yield Finding("link/nav", place, message, subjects=(address,))
    unlisted = ignore_file("\n".join(listing.unlisted))
    for page in filter(site.holds, facts.files(facts.settings.pages)):
        # The i18n plugin lists a translation wherever the nav lists its twin.
        english = english_path(facts.settings.parity, page) if site.translated else page
        is_covered = page in listed or (english != page and twin_of(facts, page))
        if not is_covered and not unlisted.matches(posixpath.relpath(f"/{page}", f"/{site.folder}")):
            related = (Note(listing.place, "the nav is"),)
            yield Finding(
                "link/nav",
                Place(page),
                "this page is missing from the nav",
                related=related,
                subjects=("unlisted",),
            )


def _readings(facts: Facts, site: Site, address: str) -> Iterator[str]:
    """With the i18n plugin, an entry may leave out the language's folder."""
    yield address
    for english, *_ in filter(None, facts.settings.parity.folders) if site.translated else ():
        if posixpath.dirname(english) == site.folder:
            yield posixpath.join(posixpath.basename(english), address)
