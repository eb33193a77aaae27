"""A YAML or JSON file as a tree of nodes. No value is ever constructed, so no `!!python` tag runs."""

import yaml

from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure


def compose(sources: Sources, path: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(
            sources.text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        )
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else path
        raise Failure(f"{where}: {getattr(error, 'problem', error)}", "Make the file valid YAML.") from error
    return root
