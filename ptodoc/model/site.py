"""The project's MkDocs site."""

from typing import Any

from msgspec import Struct

from ptodoc.model.finding import Place


class Languages(Struct, frozen=True):
    """The settings of the i18n plugin, which builds the site once for each language."""

    locales: tuple[str, ...]  # the default first
    by_folder: bool  # `zh/a.md`, and else `a.zh.md`
    fallback: bool  # the default language's file stands in for one that is not translated


class Site(Struct, frozen=True):
    configuration: str  # from the root, like the next three
    folder: str  # `docs_dir`
    overrides: str  # the theme's `custom_dir`, or ""
    made: tuple[str, ...]  # glob patterns of the files that scripts and plugins add
    redirected: tuple[str, ...]  # from `docs_dir`: pages that are gone, and whose addresses still answer
    excluded: tuple[str, ...]  # `exclude_docs` and `draft_docs`, each the text of an ignore file
    directory_urls: bool
    base: str  # the path of `site_url`, with a last `/`
    links_from_docs_dir: bool  # `absolute_links: relative_to_docs`
    warns: tuple[str, ...]  # the settings under `validation.links` that fail a strict build
    rewrites: bool  # a hook may change the addresses on a page
    languages: Languages | None

    @property
    def locales(self) -> tuple[str, ...]:
        """One for each build, the default first. Without the i18n plugin there is one, with no name."""
        return self.languages.locales if self.languages else ("",)

    def holds(self, path: str) -> bool:
        return self.folder == "." or path.startswith(f"{self.folder}/")


class Nav(Struct, frozen=True):
    place: Place
    entries: tuple[tuple[str, Place], ...]  # each address as written, in order
    unlisted: tuple[str, ...]  # patterns, from `docs_dir`, of pages that need no entry
    by_language: dict[str, tuple[tuple[str, Place], ...]]  # of the languages that have a nav of their own


class Extension(Struct, frozen=True):
    options: dict[str, Any]
    slugify: str = ""  # the full name of a function, whose arguments are the option of this name


class Dialect(Struct, frozen=True):
    """The site's Markdown."""

    extensions: dict[str, Extension]  # by module, in order
    line_prefixes: tuple[str, ...]  # of the anchors that a highlighter gives to the lines of a listing
    doubt: str  # why a page may have more anchors than these extensions give it


class Anchors(Struct, frozen=True, array_like=True):
    """What a page offers where it is shown."""

    names: tuple[str, ...] = ()
    doubt: str = ""  # why it may have others
