"""Makes the values of one YAML file of a site's configuration."""

from typing import Any

import yaml

from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.readers.mkdocs.configuration import Tagged, Text, text
from ptodoc.readers.yaml_nodes import compose


def construct(sources: Sources, path: str) -> object:
    root = compose(sources, path)
    try:
        return root and _Constructor(sources, path).construct_document(root)
    except (yaml.YAMLError, ValueError) as error:  # such as a list as a key, or an impossible date
        raise Failure(f"{path}: {getattr(error, 'problem', error)}", "Make the file valid YAML.") from error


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
        tag = self.resolve(yaml.ScalarNode, value, (True, False))
        return self.construct_object(yaml.ScalarNode(tag, value, node.start_mark, node.end_mark))


_Constructor.add_constructor("tag:yaml.org,2002:str", _Constructor.placed)
_Constructor.add_constructor("!ENV", _Constructor.from_environment)
_Constructor.add_constructor(None, _Constructor.tagged)
