"""PyMdown's snippets, made to read only the project's files, and those through the store."""

import posixpath
from typing import Any

from markdown import Markdown
from pymdownx.snippets import SnippetExtension, SnippetPreprocessor

from ptodoc.model.facts import Sources
from ptodoc.model.site import Extension, Site
from ptodoc.readers.mkdocs.configuration import beside

UNREAD = "ptodoc-unread-snippet"  # an id in place of a snippet. Inside a listing it stays text
_MAX_READS = 1000  # for one page: snippets that each include several others multiply


class Snippets(SnippetPreprocessor):  # type: ignore[misc]
    def __init__(self, sources: Sources, site: Site, page: str, own: Extension, renderer: Markdown) -> None:
        kept = {key: own.options[key] for key in own.options.keys() & {"auto_append", "dedent_subsections"}}
        super().__init__(SnippetExtension(**kept).getConfigs(), renderer)
        self._sources = sources
        self._reads = 0
        places = {
            "$config_dir": beside(site.configuration, "."),
            "$docs_dir": site.folder,
            "$page_dir": posixpath.dirname(page) or ".",
        }
        self._folders: list[str] = []
        for base in own.options.get("base_path", ["."]):
            start, _, rest = base.partition("/")
            # A plain path starts where the build is run: beside the configuration, or at the root.
            plain = [beside(site.configuration, base), base]
            self._folders += [f"{places[start]}/{rest}"] if start in places else plain

    def get_snippet_path(self, path: str) -> str:
        self._reads += 1
        paths = (posixpath.normpath(posixpath.join(folder, path)) for folder in self._folders)
        found = (it for it in paths if self._reads <= _MAX_READS and self._sources.kind(it) == "file")
        return next(found, UNREAD)

    def get_file_id(self, path: str) -> str:
        return path

    def read_lines(self, path: str) -> list[str]:
        return [] if path == UNREAD else self._sources.text(path).split("\n")

    def process_snippet_lines(self, lines: list[str], target: dict[str, Any]) -> list[str]:
        return [f'<a id="{UNREAD}"></a>'] if target["snippet"] == UNREAD else lines
