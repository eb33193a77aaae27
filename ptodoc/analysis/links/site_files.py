"""Which file the built site serves for a link or a nav entry.

A "uri" is a path from `docs_dir`, as in MkDocs. Its "shared" form lacks the language's folder or suffix.
A language is a locale of the i18n plugin, or "" in a site without it. A test compares all this with MkDocs.
"""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache
from typing import Literal, NamedTuple

from ptodoc.analysis.twins.pairs import english_path
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import MARKDOWN_SUFFIXES
from ptodoc.model.patterns import ignore_file
from ptodoc.model.site import Site
from ptodoc.model.strings import any_of
from ptodoc.readers.mkdocs.includes import includers
from ptodoc.readers.mkdocs.site import read_site

_FROM_THEME = re.compile(
    r"(?:404|search)\.html|sitemap\.xml.*|feed_\w+\.\w+|objects\.inv|search/.*|img/favicon\.ico"
    r"|assets/images/favicon\.png"
)


class Route(NamedTuple):
    """Where an address leads in the site.

    - warned: it works in a browser, and fails a strict build.
    - beyond: it leaves the site, for whatever else the server has.
    - unknown: the build may make the file.
    """

    state: Literal["found", "warned", "excluded", "missing", "beyond", "unknown"]
    target: str = ""  # from the root


class Build(NamedTuple):
    """A page as one language's build has it."""

    page: str
    language: str


def uri_of(facts: Facts, site: Site, path: str) -> str:
    """The site's name for a file in `docs_dir`, or in a folder that the build copies there. Otherwise ""."""
    for root in _roots(facts, site):
        if root == "." or path.startswith(f"{root}/"):
            return path.removeprefix(f"{root}/")
    return ""


def _roots(facts: Facts, site: Site) -> tuple[str, ...]:
    return (site.folder, *map(posixpath.normpath, facts.settings.links.site_roots))


@fact
def is_excluded(facts: Facts, uri: str) -> bool:
    site = read_site(facts)
    return bool(site and any(ignore_file(patterns).matches(uri) for patterns in site.excluded if patterns))


def displacing_index(facts: Facts, site: Site, path: str) -> str:
    """The index.md for which MkDocs leaves out the README.md beside it, or ""."""
    index = posixpath.join(posixpath.dirname(path), "index.md")
    is_there = posixpath.basename(path) == "README.md" and facts.kind(index) == "file"
    return index if is_there and not is_excluded(facts, uri_of(facts, site, index)) else ""


def builds_of(facts: Facts, site: Site, page: str) -> list[Build]:
    """Wherever the page's text is published, first as itself and in its own language."""
    builds = []
    for host in (page, *includers(facts).get(page, ())):
        uri = uri_of(facts, site, host)
        shared, own = split_language(site, uri)
        for language in sorted(site.locales, key=lambda it: it != own) if uri else ():
            if _chosen(facts, site, shared, language) == Route("found", host):
                builds.append(Build(host, language))
    return builds


def split_language(site: Site, uri: str) -> tuple[str, str]:
    """The shared uri, and the language that the name gives, if any."""
    if not site.languages:
        return uri, ""
    if site.languages.by_folder:
        language, _, shared = uri.partition("/")
    else:
        stem, extension = posixpath.splitext(uri)
        stem, suffix = posixpath.splitext(stem)
        shared, language = stem + extension, suffix[1:]
    return (shared, language) if language in site.locales else (uri, "")


def _in_language(site: Site, shared: str, language: str) -> str:
    stem, extension = posixpath.splitext(shared)
    return (
        f"{language}/{shared}"
        if site.languages and site.languages.by_folder
        else f"{stem}.{language}{extension}"
    )


def _chosen(facts: Facts, site: Site, shared: str, language: str, fallback: bool = True) -> Route:
    """The version of a file that one language's build takes."""
    uris = [shared]
    if languages := site.languages:
        default = site.locales[0]
        uris = [_in_language(site, shared, language)]
        if language == default or (languages.fallback and fallback):
            uris += [_in_language(site, shared, default), shared]
    for uri in uris:
        for root in _roots(facts, site):
            path = posixpath.normpath(f"{root}/{uri}")
            if (kind := facts.kind(path)) == "unknown":
                return Route("unknown", path)
            if kind == "file":
                is_left_out = is_excluded(facts, uri) or displacing_index(facts, site, path)
                return Route("excluded" if is_left_out else "found", path)
    paths = [posixpath.normpath(f"{site.folder}/{uri}") for uri in uris]
    names = {*paths, *(english_path(facts.settings.parity, path) for path in paths)}
    if not names.isdisjoint(site.made) or any(map(_wildcards(site.made).match, names)):
        return Route("excluded" if is_excluded(facts, shared) else "unknown", paths[-1])
    return Route("missing")


@cache
def _wildcards(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Most of the patterns are plain paths, which need no compiling."""
    return re.compile(any_of(translate(pattern) for pattern in patterns if re.search(r"[*?\[]", pattern)))


def source_file(facts: Facts, site: Site, uri: str, language: str) -> Route:
    """What MkDocs finds for a Markdown link or a nav entry."""
    uri = "index.md" if uri == "." and site.languages else uri
    if uri.partition("/")[0] in ("..", ".") or "\0" in uri:
        return Route("missing")
    shared, named = split_language(site, uri)
    route = _chosen(facts, site, shared, language)
    if (languages := site.languages) and named and uri_of(facts, site, route.target) != uri:
        # A suffix means just that file. A folder may stand for the other of the two that a build draws on.
        default = site.locales[0] if languages.fallback else ""
        if not languages.by_folder or named not in (language, default):
            return Route("missing")
    return Route("unknown") if route.state == "missing" and _is_from_theme(facts, site, uri) else route


def _is_from_theme(facts: Facts, site: Site, uri: str) -> bool:
    is_own = site.overrides and facts.kind(posixpath.normpath(f"{site.overrides}/{uri}")) == "file"
    return bool(is_own or _FROM_THEME.fullmatch(uri))


def follow(facts: Facts, site: Site, build: Build, address: str, is_html: bool) -> Route:
    """MkDocs rewrites a Markdown link that names a file. Any other is left to the browser."""
    page, language = build
    if not address:
        return Route("found", page)
    uri, is_absolute = uri_of(facts, site, page), address.startswith("/")
    if is_html:
        warning = ""
    elif is_absolute and not site.links_from_docs_dir:
        warning = "absolute_links"
    else:
        named = posixpath.normpath(posixpath.join(posixpath.dirname(uri), address).lstrip("/"))
        if (route := source_file(facts, site, named, language)).state != "missing":
            return route
        warning = "not_found" if is_absolute or posixpath.splitext(address)[1] else "unrecognized_links"
    prefix = f"{language}/" if language != site.locales[0] else ""
    here = posixpath.dirname(prefix + _output(site, split_language(site, uri)[0]))
    url = posixpath.normpath(
        address.removeprefix(site.base) if is_absolute else posixpath.join(here, address)
    )
    is_inside = not url.startswith(("/", "..")) and "\0" not in url
    route = _served(facts, site, url) if is_inside else Route("missing")
    if route.state == "found" and warning in site.warns:
        return Route("warned", route.target)
    names_file = warning == "not_found" or address.endswith(MARKDOWN_SUFFIXES)
    return (
        Route("beyond")
        if route.state == "missing" and (is_absolute or not is_inside) and not names_file
        else route
    )


def _output(site: Site, uri: str) -> str:
    """The file that the build writes for one of `docs_dir`."""
    if not uri.endswith(MARKDOWN_SUFFIXES):
        return uri
    folder, name = posixpath.split(posixpath.splitext(uri)[0])
    if name in ("index", "README"):
        return posixpath.join(folder, "index.html")
    return posixpath.join(folder, f"{name}/index.html" if site.directory_urls else f"{name}.html")


def _served(facts: Facts, site: Site, url: str) -> Route:
    """What a server answers for a path from the top of the site."""
    first, _, rest = url.partition("/")
    language, url = (first, rest or ".") if first in site.locales[1:] else (site.locales[0], url)
    routes = [
        # A picture that is not translated is written only once, for the default language.
        Route("unknown")
        if uri in site.redirected
        else _chosen(facts, site, uri, language, fallback=uri.endswith(MARKDOWN_SUFFIXES))
        for uri in _sources_of(site, url)
        if not split_language(site, uri)[1]
    ]
    if _is_from_theme(facts, site, url):
        routes.append(Route("unknown"))
    best = (route for state in ("found", "unknown", "excluded") for route in routes if route.state == state)
    return next(best, Route("missing"))


def _sources_of(site: Site, url: str) -> Iterator[str]:
    """The shared uris that would be served there."""
    index = posixpath.normpath(f"{url}/index.html")
    for output in (url,) if posixpath.splitext(url)[1] == ".html" else (url, index):
        folder = posixpath.dirname(output)
        stems = (output.removesuffix(".html"), posixpath.join(folder, "README"), folder)
        uris = (output, *(stem + suffix for stem in stems if stem for suffix in MARKDOWN_SUFFIXES))
        yield from (uri for uri in uris if uri != "." and _output(site, uri) == output)
