"""Which pages of the site take in another page, or a part of one, as a snippet."""

import posixpath
import re
from collections import defaultdict

from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.page import Paragraph
from ptodoc.model.strings import beside
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.dialect import SNIPPETS, read_dialect
from ptodoc.readers.mkdocs.site import read_site

_PAGE = re.compile(r"""^[ \t]*-+8<-+[ \t]+["']([^"'\n]+\.(?:md|markdown))(:[^"'\n]*)?["']$""", re.MULTILINE)


def find_snippet(facts: Facts, page: str, name: str) -> str:
    """The project's file that a snippet on the page names, or ""."""
    site, snippets = read_site(facts), read_dialect(facts).extensions.get(SNIPPETS)
    if not site or not snippets:
        return ""
    places = {
        "$config_dir": beside(site.configuration, "."),
        "$docs_dir": site.folder,
        "$page_dir": posixpath.dirname(page) or ".",
    }
    for base in snippets.options.get("base_path", ["."]):
        start, _, rest = base.partition("/")
        # A plain path starts where the build is run: beside the configuration, or at the root.
        for folder in (
            [f"{places[start]}/{rest}"] if start in places else [beside(site.configuration, base), base]
        ):
            if facts.kind(path := posixpath.normpath(posixpath.join(folder, name))) == "file":
                return str(path)
    return ""


@fact
def included_by(sources: Sources, page: str) -> tuple[tuple[str, bool], ...]:
    """Each page, and whether it is taken whole."""
    if not _PAGE.search(sources.text(page)):
        return ()
    prose = (block.body.text for block in read_page(sources, page).blocks if isinstance(block, Paragraph))
    named = (each for text in prose for each in _PAGE.findall(text))
    return tuple((find_snippet(sources, page, name), not part) for name, part in named)


def includers(facts: Facts, whole: bool = True) -> dict[str, list[str]]:
    """By included page: those that take it `whole`, or else those that take a part of it."""
    return _includers(facts, whole)


@fact
def _includers(facts: Facts, whole: bool) -> dict[str, list[str]]:
    site, found = read_site(facts), defaultdict(list)
    if site and SNIPPETS in read_dialect(facts).extensions:
        for page in filter(site.holds, facts.files(facts.settings.pages)):
            for included in {path for path, is_whole in included_by(facts, page) if is_whole == whole} - {
                "",
                page,
            }:
                found[included].append(page)
    return dict(sorted(found.items()))
