"""Loads mkdocs.yml as MkDocs does, but runs no `!!python` tag and keeps the place of every string."""

import posixpath
from typing import Any, NamedTuple

from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.strings import beside

_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_OTHERS = "test tests example examples samples templates third_party 3rdparty external vendor"


class Text(str):
    place: Place


class Tagged(NamedTuple):
    """A value whose tag is not followed."""

    tag: str  # without YAML's prefix: `python/name:pymdownx.emoji.twemoji`, `!relative`
    value: Any


@fact
def configuration_path(facts: Facts) -> str:
    """The one that the settings name, or the root's, or the only one further down. "" without any."""
    if named := facts.settings.links.site:
        return posixpath.normpath(named) if facts.kind(posixpath.normpath(named)) == "file" else ""
    if at_root := next((name for name in _NAMES if facts.kind(name) == "file"), ""):
        return at_root
    nested = facts.files([*_NAMES, *(f"!**/{folder}/**" for folder in _OTHERS.split())])
    return nested[0] if len(nested) == 1 else ""


def load(sources: Sources, path: str, heirs: tuple[str, ...] = ()) -> dict[str, Any]:
    from ptodoc.readers.mkdocs.values import construct  # YAML is slow to import

    own = mapping(construct(sources, path))
    parent = beside(path, text(own.get("INHERIT")))
    if parent in heirs or sources.kind(parent) != "file":
        return own
    return _merged(load(sources, parent, (*heirs, path)), own, set())


def _merged(parent: dict[str, Any], own: dict[str, Any], seen: set[int]) -> dict[str, Any]:
    """Mappings are merged at every depth, and a list replaces the parent's."""
    seen.add(id(own))  # an alias may repeat a mapping, or lead back to it
    merged = parent | own
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(parent.get(key), dict) and id(value) not in seen:
            merged[key] = _merged(parent[key], value, seen)
    return merged


def text(value: object) -> str:
    return str(value) if isinstance(value, str) else ""


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def named(value: object) -> list[tuple[str, dict[str, Any]]]:
    """Plugins or extensions with their options. MkDocs takes a mapping, or a list of names and mappings."""
    items = ({item: None} if isinstance(item, str) else mapping(item) for item in listed(value))
    return [(text(name), mapping(options)) for item in items for name, options in item.items()]
