"""Loads mkdocs.yml as MkDocs does, but runs no `!!python` tag and keeps the place of every string."""

import posixpath
from typing import Any, NamedTuple

import yaml

from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.readers.yaml_nodes import compose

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
    root = compose(sources, path)
    try:
        own = mapping(root and _Constructor(sources, path).construct_document(root))
    except (yaml.YAMLError, ValueError) as error:  # such as a list as a key, or an impossible date
        raise Failure(f"{path}: {getattr(error, 'problem', error)}", "Make the file valid YAML.") from error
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


class _Constructor(yaml.SafeLoader):
    def __init__(self, sources: Sources, path: str) -> None:
        super().__init__("")  # the nodes are there already
        self.sources, self.path = sources, path

    def placed(self, node: yaml.ScalarNode) -> Text:
        string, start, end = Text(self.construct_scalar(node)), node.start_mark, node.end_mark
        string.place = Place(self.path, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
        return string

    def tagged(self, node: yaml.Node) -> Tagged:
        value = self.construct_mapping(node) if isinstance(node, yaml.MappingNode) else node.value
        return Tagged(node.tag.removeprefix("tag:yaml.org,2002:"), value)

    def from_environment(self, node: yaml.Node) -> Any:
        """`!ENV NAME`, or `!ENV [NAME, OTHER, default]`."""
        items = self.construct_sequence(node) if isinstance(node, yaml.SequenceNode) else [node.value]
        names, default = (items[:-1], items[-1]) if len(items) > 1 else (items, None)
        if not (value := next(filter(None, (self.sources.environment(text(name)) for name in names)), "")):
            return default
        tag = self.resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
        return self.construct_object(yaml.ScalarNode(tag, value, node.start_mark, node.end_mark))


_Constructor.add_constructor("tag:yaml.org,2002:str", _Constructor.placed)
_Constructor.add_constructor("!ENV", _Constructor.from_environment)
_Constructor.add_constructor(None, _Constructor.tagged)


def beside(configuration: str, path: str) -> str:
    """A path that the configuration names, from the root."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(configuration), path))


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
