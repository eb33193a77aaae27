"""How many entries a JSON or YAML file lists."""

from yaml import MappingNode, SequenceNode

from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.yaml_nodes import compose


@fact
def entries_in(sources: Sources, path: str) -> int | None:
    """How many entries a file has. None unless it is a list, or holds just one."""
    try:
        top = compose(sources, path)
    except Failure:
        return None
    nodes = [value for _, value in top.value] if isinstance(top, MappingNode) else [top]
    lists = [node for node in nodes if isinstance(node, SequenceNode)]
    return len(lists[0].value) if len(lists) == 1 else None
