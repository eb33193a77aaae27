"""Where a page's links lead."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from ptodoc.analysis.twins.pairs import english_path
from ptodoc.model.facts import Facts, PathKind
from ptodoc.model.finding import Place
from ptodoc.model.page import MARKDOWN_SUFFIXES, Passage, Span
from ptodoc.model.site import Site
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.site import read_site, read_submodules

# Another site, or an address that a template fills in.
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|.*(?:\{[{%]|\$\{)")


class Link(NamedTuple):
    passage: Passage
    span: Span
    target: str  # from the root
    kind: PathKind
    anchor: str  # decoded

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
    def to_page(self) -> bool:
        return self.kind == "file" and self.target.lower().endswith(MARKDOWN_SUFFIXES)


def is_local(address: str) -> bool:
    return not _ELSEWHERE.match(address)


def links_in(facts: Facts, path: str, passage: Passage) -> Iterator[Link]:
    """The links and images that stay in the project."""
    for span in passage.spans:
        if span.kind in ("link", "image") and is_local(span.value):
            address, _, anchor = span.value.strip().partition("#")
            address = unquote(address.partition("?")[0])
            target, kind = _resolve(facts, path, address) if address else (path, "file")
            yield Link(passage, span, target, kind, unquote(anchor))


def kind_of(facts: Facts, path: str) -> PathKind:
    """As `Facts.kind`, but an archive may lack even the folder of a submodule."""
    kind = "missing" if "\0" in path else facts.kind(path)
    if kind == "missing":
        for submodule in read_submodules(facts):
            if f"{path}/".startswith(f"{submodule}/") and facts.kind(submodule) == "missing":
                return "unknown"
    return kind


def missing_folder(facts: Facts, path: str) -> str:
    """For `Finding.cause`: names the outermost folder of a path that is not there. "" if all are."""
    folders = accumulate(path.rstrip("/").split("/")[:-1], posixpath.join)
    gone = next((folder for folder in folders if kind_of(facts, folder) == "missing"), "")
    return gone and f"the folder {gone} does not exist"


def in_site(facts: Facts, site: Site, path: str) -> tuple[str, PathKind]:
    """The file that the site serves at a path from its `docs_dir`."""
    roots = facts.settings.links.site_roots
    targets = [posixpath.normpath(posixpath.join(root, path)) for root in (site.folder, *roots)]
    for target in targets:
        if (kind := kind_of(facts, target)) != "missing":
            return target, kind
    is_made = targets[0] in site.made or english_path(facts.settings.parity, targets[0]) in site.made
    return targets[0], "unknown" if is_made or (site.generated and not roots) else "missing"


def _resolve(facts: Facts, page: str, address: str) -> tuple[str, PathKind]:
    from_root = address.startswith("/")
    target = posixpath.normpath(
        posixpath.join("" if from_root else posixpath.dirname(page), address.lstrip("/"))
    )
    kind = kind_of(facts, target)
    site = read_site(facts) if kind == "missing" else None
    if not site or not site.holds(page):
        return target, kind
    if from_root:
        return target, "unknown"  # it depends on where the site is served
    if site.holds(target) and (served := in_site(facts, site, _below(site, target)))[1] != "missing":
        return served
    return target, "unknown" if _is_built_address(facts, page, address) else "missing"


def _below(site: Site, path: str) -> str:
    return path if site.folder == "." else path[len(site.folder) + 1 :]


def _is_built_address(facts: Facts, page: str, address: str) -> bool:
    """MkDocs serves `a.md` as `a/`, and leaves an address that names no file as it is."""
    if posixpath.splitext(address)[1] not in ("", ".html"):
        return False
    served = re.sub(r"(?:/index|/README)?\.md$", "", page)
    stems = (
        posixpath.join(base, address.removesuffix(".html")) for base in (served, posixpath.dirname(page))
    )
    return any(
        kind_of(facts, posixpath.normpath(s) + end) == "file" for s in stems for end in (".md", "/index.md")
    )


def links_on(facts: Facts, path: str) -> list[Link]:
    passages = (passage for _, passage in read_page(facts, path).prose if passage.spans)
    return [link for passage in passages for link in links_in(facts, path, passage) if not link.is_reference]


def place_of(path: str, link: Link) -> Place:
    return link.passage.place(path, link.span.start, link.span.end)
