"""Which pages of the site take in another page whole, as a snippet."""

import posixpath
import re
from collections import defaultdict

from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.page import Paragraph
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.configuration import beside
from ptodoc.readers.mkdocs.dialect import SNIPPETS, read_dialect
from ptodoc.readers.mkdocs.site import read_site

_WHOLE_PAGE = re.compile(r"""^[ \t]*-+8<-+[ \t]+["']([^"'\n]+\.(?:md|markdown))["']$""", re.MULTILINE)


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
def included_by(sources: Sources, page: str) -> tuple[str, ...]:
    if not _WHOLE_PAGE.search(sources.text(page)):
        return ()
    prose = (block.body.text for block in read_page(sources, page).blocks if isinstance(block, Paragraph))
    return tuple(find_snippet(sources, page, name) for text in prose for name in _WHOLE_PAGE.findall(text))


@fact
def includers(facts: Facts) -> dict[str, list[str]]:
    """By included page."""
    site, found = read_site(facts), defaultdict(list)
    if site and SNIPPETS in read_dialect(facts).extensions:
        for page in filter(site.holds, facts.files(facts.settings.pages)):
            for included in set(included_by(facts, page)) - {"", page}:
                found[included].append(page)
    return dict(sorted(found.items()))
