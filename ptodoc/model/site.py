"""The project's MkDocs site, and its submodules."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place

# How headings become anchors: GitHub's way, one of Python-Markdown's two, or pymdownx's with or without case.
Slugs = Literal["github", "ascii", "unicode", "pymdownx", "pymdownx-lower", "unknown"]


class Site(Struct, frozen=True):
    folder: str  # `docs_dir`, from the root
    slugs: Slugs
    generated: bool  # a plugin adds pages that are not on the disk
    made: tuple[str, ...]  # pages that its scripts name or its plugins make, from the root
    translated: bool  # the i18n plugin builds each language from one nav

    def holds(self, path: str) -> bool:
        return self.folder == "." or path.startswith(f"{self.folder}/")


class Nav(Struct, frozen=True):
    place: Place
    entries: tuple[tuple[str, Place], ...]
    unlisted: tuple[str, ...]  # patterns, from `docs_dir`, of pages that need no entry
