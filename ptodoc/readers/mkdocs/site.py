"""Reads mkdocs.yml as a tree of nodes. No value is ever constructed, so no `!!python` tag runs."""

import posixpath
import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.model.site import Nav, Site, Slugs

_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml")
_GENERATORS = ("gen-files", "monorepo", "multirepo", "api-autonav", "mkdoxy")
_NAV_BUILDERS = ("literate-nav", "awesome-pages", "awesome-nav")


@fact
def read_site(sources: Sources) -> Site | None:
    if not (path := _configuration(sources)):
        return None
    keys = {key: node for key, (_, node) in _load(sources, path, ()).items()}
    folder = posixpath.join(posixpath.dirname(path), _text(keys.get("docs_dir")) or "docs")
    plugins = _named(keys.get("plugins"))
    slugify = _named(_named(keys.get("markdown_extensions")).get("toc")).get("slugify")
    generated = any(name in plugins for name in _GENERATORS)
    scripts = [*_named(_named(plugins.get("gen-files")).get("scripts")), *_named(keys.get("hooks"))]
    pages = _pages_named_in(sources, [posixpath.join(posixpath.dirname(path), script) for script in scripts])
    pages += tuple(_coverage_pages(keys.get("plugins")))
    # The build may make such a page once for each language.
    homes = [folder, *(entry[0] for entry in sources.settings.parity.folders if entry)]
    made = tuple(posixpath.normpath(posixpath.join(home, page)) for home in homes for page in pages)
    return Site(posixpath.normpath(folder), _slugs(slugify), generated, made, "i18n" in plugins)


def _coverage_pages(plugins: Node | None) -> Iterator[str]:
    """Those of ptodoc's own plugin, which may be listed more than once."""
    for entry in map(_named, plugins.value if isinstance(plugins, SequenceNode) else [plugins]):
        options = _named(entry.get("ptodoc"))
        page = _text(options["coverage"]) if "coverage" in options else "coverage.md"
        if "ptodoc" in entry and page:
            yield page


def _pages_named_in(sources: Sources, scripts: list[str]) -> tuple[str, ...]:
    present = (path for path in map(posixpath.normpath, scripts) if sources.kind(path) == "file")
    return tuple(
        page for path in present for page in re.findall(r"""["']([\w./-]+\.md)["']""", sources.text(path))
    )


@fact
def read_nav(sources: Sources) -> Nav | None:
    path = _configuration(sources)
    loaded = _load(sources, path, ()) if path else {}
    keys = {key: node for key, (_, node) in loaded.items()}
    path, nav = loaded.get("nav", ("", None))
    if not isinstance(nav, SequenceNode):
        return None  # MkDocs then lists every page itself
    entries = tuple((node.value, _place(path, node)) for node in _leaves(nav, set()))
    lists = (_text(keys.get(key)) for key in ("exclude_docs", "draft_docs", "not_in_nav"))
    unlisted = [".*", "/templates/", *(line.strip() for text in lists for line in text.split("\n"))]
    validation = _named(keys.get("validation"))
    omitted = _text((validation | _named(validation.get("nav"))).get("omitted_files"))
    if omitted == "ignore" or any(name in _named(keys.get("plugins")) for name in _NAV_BUILDERS):
        unlisted.append("*")
    return Nav(Place(path, nav.start_mark.line + 1), entries, tuple(unlisted))


@fact
def read_submodules(sources: Sources) -> tuple[str, ...]:
    text = sources.text(".gitmodules") if sources.kind(".gitmodules") == "file" else ""
    return tuple(path.strip('" \t/') for path in re.findall(r"(?m)^[ \t]*path[ \t]*=(.+)", text))


def _configuration(sources: Sources) -> str:
    named = sources.settings.links.site
    paths = (posixpath.normpath(named),) if named else _NAMES
    return next((path for path in paths if sources.kind(path) == "file"), "")


def _load(sources: Sources, path: str, heirs: tuple[str, ...]) -> dict[str, tuple[str, Node | None]]:
    """The top-level keys, each with the file that sets it."""
    try:
        root = yaml.compose(sources.text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else path
        raise Failure(f"{where}: {getattr(error, 'problem', error)}", "Make the file valid YAML.") from error
    keys = _named(root)
    own = {key: (path, node) for key, node in keys.items()}
    base = posixpath.normpath(posixpath.join(posixpath.dirname(path), _text(keys.get("INHERIT"))))
    if base in heirs or sources.kind(base) != "file":
        return own
    return _load(sources, base, (*heirs, path)) | own


def _named(node: Node | None) -> dict[str, Node | None]:
    """A mapping, or MkDocs' list of names with optional settings."""
    named: dict[str, Node | None] = {}
    for item in node.value if isinstance(node, SequenceNode) else [node]:
        if isinstance(item, MappingNode):
            named |= {_text(key): value for key, value in item.value}
        elif isinstance(item, ScalarNode):
            named[item.value] = None
    return named


def _text(node: Node | None) -> str:
    return node.value if isinstance(node, ScalarNode) and not node.tag.startswith("!") else ""


def _slugs(node: Node | None) -> Slugs:
    if node is None or node.tag.endswith("toc.slugify"):
        return "ascii"
    if node.tag.endswith("toc.slugify_unicode"):
        return "unicode"
    options = {key: _text(value) for key, value in _named(_named(node).get("kwds")).items()}
    if node.tag.endswith("pymdownx.slugs.slugify") and options in ({}, {"case": "lower"}):
        return "pymdownx-lower" if options else "pymdownx"
    return "unknown"


def _leaves(node: Node | None, seen: set[int]) -> Iterator[ScalarNode]:
    if id(node) in seen:  # an alias may repeat a node, or lead back to it
        return
    seen.add(id(node))
    if isinstance(node, MappingNode | SequenceNode):
        for item in node.value:
            yield from _leaves(item[1] if isinstance(node, MappingNode) else item, seen)
    elif isinstance(node, ScalarNode) and _text(node):
        yield node


def _place(path: str, node: Node) -> Place:
    start, end = node.start_mark, node.end_mark
    return Place(path, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
