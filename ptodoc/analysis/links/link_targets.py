"""Where a page's links lead."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ptodoc.analysis.links.built_files import api_generator, folders_above, other_generator, why_built
from ptodoc.analysis.links.site_files import Build, Route, follow, split_language, uri_of
from ptodoc.model.facts import Facts, PathKind
from ptodoc.model.finding import Place
from ptodoc.model.page import MARKDOWN_SUFFIXES, Passage, Span, is_markdown
from ptodoc.model.site import Site
from ptodoc.readers.built import script_naming
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.includes import includers
from ptodoc.readers.mkdocs.site import read_site, read_submodules

# Another site, or an address that a template fills in.
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|.*(?:\{[{%]|\$\{)")
_COPIED = re.compile(r"^\.|template|\.(?:in|src|source)\.md$", re.IGNORECASE)


class Link(NamedTuple):
    passage: Passage
    span: Span
    target: str  # from the root
    kind: PathKind
    anchor: str  # decoded, like the address
    address: str  # without the query and the anchor
    doubt: str = ""  # why the kind is unknown

    @property
    def source(self) -> str:
        return self.passage.text[self.span.start : self.span.end]

    @property
    def source_passage(self) -> Passage:
        return self.passage.part(self.span.start, self.span.end)

    @property
    def is_reference(self) -> bool:
        """`[text][name]`, whose address stands in a definition, which is a link of its own."""
        return self.source.endswith("]")

    @property
    def is_html(self) -> bool:
        """The span is then an attribute's value."""
        return self.span.start > 0 and not self.source.startswith(("[", "!["))

    @property
    def to_page(self) -> bool:
        return self.kind == "file" and is_markdown(self.target)


def is_local(address: str) -> bool:
    return not _ELSEWHERE.match(address)


def links_in(facts: Facts, path: str, passage: Passage) -> Iterator[Link]:
    """The links and images that stay in the project."""
    for span in passage.spans:
        if span.kind in ("link", "image") and is_local(span.value):
            address, _, anchor = span.value.strip().partition("#")
            address = unquote(address.partition("?")[0])
            link = Link(passage, span, path, "file", unquote(anchor), address)
            if address:
                target, kind, doubt = _resolve(facts, path, address, link.is_html)
                link = link._replace(target=target, kind=kind, doubt=doubt)
            yield link


def kind_of(facts: Facts, path: str) -> PathKind:
    """As `Facts.kind`, but an archive may lack even the folder of a submodule."""
    kind = "missing" if "\0" in path else facts.kind(path)
    if kind == "missing":
        for submodule in read_submodules(facts):
            if f"{path}/".startswith(f"{submodule}/") and facts.kind(submodule) == "missing":
                return "unknown"
    return kind


def missing_folder(facts: Facts, path: str) -> str:
    """Names the outermost folder of a path that is not there, for `Finding.cause`. "" if all are."""
    gone = next((folder for folder in folders_above(path) if kind_of(facts, folder) == "missing"), "")
    return gone and f"the folder {gone} does not exist"


def _resolve(facts: Facts, page: str, address: str, is_html: bool) -> tuple[str, PathKind, str]:
    """Where an address leads, in the repository or else in the site, with the reason for an unknown kind."""
    folder = "" if address.startswith("/") else posixpath.dirname(page)
    target = posixpath.normpath(posixpath.join(folder, address.lstrip("/")))
    kind, site = kind_of(facts, target), read_site(facts)
    if kind == "unknown":
        return target, kind, f"{target} lies outside the project, or in a submodule that is absent"
    # Where languages go by suffix, a link without one is meant for the page's own language.
    if site and (kind != "file" or (site.languages and not site.languages.by_folder)):
        for route in _routes(facts, site, page, address, is_html):
            if route.state in ("found", "warned", "excluded") and facts.kind(route.target) == "file":
                return route.target, "file", ""
            if kind == "missing" and route.state == "beyond":
                return target, "unknown", f"{address} depends on where the site is served"
            if kind == "missing" and route.state == "unknown":
                return target, "unknown", f"the site's build may make {target}"
    if kind != "missing" or "\0" in target:
        return target, kind, ""
    doubt = why_built(facts, target) or _in_other_site(facts, page, address, target)
    if not doubt and not facts.settings.claims.assume_own:
        doubt = _in_unknown_site(facts, page, address, target)
    return target, "unknown" if doubt else "missing", doubt


def _in_unknown_site(facts: Facts, page: str, address: str, target: str) -> str:
    """The signs of a script that builds a site, or that copies the page to another place."""
    if not {"$", "|"}.isdisjoint(address) or re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", address):
        return f"a script may replace {address}"
    if _COPIED.search(page) and kind_of(facts, posixpath.normpath(address)) != "missing":
        return f"{address} is there if the page is shown at the root"
    site = read_site(facts)
    is_in_site = site and site.holds(page)
    if not is_in_site and target.endswith(".html"):
        return f"a generator may make {target}"
    name = posixpath.basename(target)
    is_download = is_in_site and "." in name and not name.endswith(MARKDOWN_SUFFIXES)
    script = script_naming(facts, name) if is_download else ""
    return script and f"{script} may make {target}"


def _routes(facts: Facts, site: Site, page: str, address: str, is_html: bool) -> Iterator[Route]:
    """What the address may mean in the site, from the page or from one that includes it."""
    for host in filter(site.holds, (page, *includers(facts).get(page, ()))):
        build = Build(host, split_language(site, uri_of(facts, site, host))[1] or site.locales[0])
        yield follow(facts, site, build, address, is_html)
        if is_html:  # its address may be written as in Markdown
            yield follow(facts, site, build, address, is_html=False)


def _in_other_site(facts: Facts, page: str, address: str, target: str) -> str:
    """Most generators take addresses from the top of the site, and those of the built pages."""
    suffix = posixpath.splitext(target)[1]
    from_above = (posixpath.normpath(posixpath.join(folder, address)) for folder in folders_above(page))
    is_page_above = suffix in MARKDOWN_SUFFIXES and any(facts.kind(path) == "file" for path in from_above)
    if maker := api_generator(facts):
        if suffix == ".html":
            return f"{maker} may make {target}"
        is_image = suffix in (".png", ".jpg", ".svg", ".gif") and "/" not in address  # on its IMAGE_PATH
        if is_page_above or is_image or address.startswith(("@ref", "\\ref")) or "::" in address:
            return f"{maker} may resolve {address}"
    sources = (f"{target.removesuffix('.html')}{ending}" for ending in (".md", ".rst"))
    is_built_page = not suffix or any(facts.kind(source) == "file" for source in sources)
    from_folder = posixpath.normpath(f"{page}/{address}")  # a generator may serve `a/b.md` as `a/b/`
    is_from_folder = address.startswith("../") and facts.kind(from_folder) == "file"
    is_address = address.startswith("/") or is_built_page or is_page_above or is_from_folder
    generator = other_generator(facts, page) if is_address else ""
    return generator and f"ptodoc does not know the addresses of a {generator} site"


def links_on(facts: Facts, path: str) -> list[Link]:
    passages = (passage for _, passage in read_page(facts, path).prose if passage.spans)
    return [link for passage in passages for link in links_in(facts, path, passage) if not link.is_reference]


def place_of(path: str, link: Link) -> Place:
    return link.passage.place(path, link.span.start, link.span.end)


def relative_path(page: str, target: str) -> str:
    """The way from a page to a file, not yet escaped. Both are given from the root."""
    return posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page)}")
