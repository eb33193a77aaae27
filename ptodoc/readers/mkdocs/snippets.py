"""PyMdown's snippets, made to read only the project's files, and those through the store.

PyMdown has hooks for reading a file only in the releases that need Python 3.11.5, which Debian 12 lacks.
"""

import os
import tempfile
from pathlib import Path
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
        self._copies: dict[str, str] = {}
        self._is_unread = False  # the snippet that was asked for last

    def run(self, lines: list[str]) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="ptodoc-") as self._folder:
            return list(super().run(lines))

    def get_snippet_path(self, path: str) -> str:
        """PyMdown opens the file itself, so it gets a copy of what the store has."""
        self._reads += 1
        found = self._reads <= _MAX_READS and find_snippet(self._sources, self._page, path)
        self._is_unread = not found
        if not found:
            return os.devnull
        if found not in self._copies:
            copy = Path(self._folder, str(len(self._copies)))
            copy.write_text(self._sources.text(found), "utf-8", errors="replace", newline="")
            self._copies[found] = str(copy)
        return self._copies[found]

    def parse_snippets(self, lines: list[str], *arguments: Any, **options: Any) -> list[str]:
        if self._is_unread:
            return [f'<a id="{UNREAD}"></a>']
        return list(super().parse_snippets(lines, *arguments, **options))
