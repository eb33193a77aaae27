"""PyMdown's snippets, made to read only the project's files, and those through the store."""

from typing import Any

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetPreprocessor

from ptodoc.model.facts import Sources
from ptodoc.model.site import Extension
from ptodoc.readers.mkdocs.includes import find_snippet

UNREAD = "ptodoc-unread-snippet"  # an id in place of a snippet. Inside a listing it stays text
_MAX_READS = 1000  # for one page: snippets that each include several others multiply


class SnippetFiles(SnippetPreprocessor):  # type: ignore[misc]
    def __init__(self, sources: Sources, page: str, own: Extension, renderer: Markdown) -> None:
        kept = {key: own.options[key] for key in own.options.keys() & {"auto_append", "dedent_subsections"}}
        super().__init__(SnippetExtension(**kept).getConfigs(), renderer)
        self._sources, self._page, self._reads = sources, page, 0

    def get_snippet_path(self, path: str) -> str:
        self._reads += 1
        return (self._reads <= _MAX_READS and find_snippet(self._sources, self._page, path)) or UNREAD

    def get_file_id(self, path: str) -> str:
        return path

    def read_lines(self, path: str) -> list[str]:
        return [] if path == UNREAD else self._sources.text(path).split("\n")

    def process_snippet_lines(self, lines: list[str], target: dict[str, Any]) -> list[str]:
        return [f'<a id="{UNREAD}"></a>'] if target["snippet"] == UNREAD else lines
