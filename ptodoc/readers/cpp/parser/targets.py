"""The API's headers, and how its users include them."""

import os

from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure


def api_headers(sources: Sources) -> list[str]:
    api = sources.settings.api
    for path in filter(None, (*api.headers, api.entry)):
        if sources.kind(path) != "file":
            raise Failure(
                f"{os.path.join(sources.root, path)} is missing",
                "Correct `api.headers` or `api.entry` in the configuration, or pass the right --root.",
            )
    return [*api.headers, *(path for path in api.optional_headers if sources.kind(path) == "file")]


def main_file(sources: Sources) -> str:
    """A translation unit that includes the API as its users do."""
    paths = [sources.settings.api.entry] if sources.settings.api.entry else api_headers(sources)
    return "".join(f'#include "{path}"\n' for path in paths)
