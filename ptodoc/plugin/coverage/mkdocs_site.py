"""Where the coverage pages go in a MkDocs site, and where their links lead."""

import os
import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.utils import get_relative_url

from ptodoc.analysis.twins.pairs import Language, language_of
from ptodoc.model.finding import Place
from ptodoc.report.repository import path_from_top
from ptodoc.store.project import Project


def page_paths(name: str, project: Project, config: MkDocsConfig, files: Files) -> dict[str, Language]:
    """One page for each language of the site, by its path from `docs_dir`."""
    stem, extension = posixpath.splitext(name)
    i18n: Any = config.plugins.get("i18n")
    if i18n:
        in_folders = i18n.config.docs_structure == "folder"
        return {
            f"{locale}/{name}" if in_folders else f"{stem}.{locale}{extension}": _language(locale)
            for locale in i18n.build_languages
        }
    parity, docs = project.settings.parity, _from_root(project, config.docs_dir)
    pages = [file.src_uri for file in files.documentation_pages()]
    folders = [posixpath.relpath(folder, docs) for entry in parity.folders for folder in entry]
    paths = [f"{folder}/{name}" for folder in folders if any(page.startswith(f"{folder}/") for page in pages)]
    if not paths:
        used = (s for s in parity.suffixes if any(page.endswith(s + extension) for page in pages))
        paths = [name, *(stem + suffix + extension for suffix in used)]
    return {path: language_of(parity, posixpath.normpath(f"{docs}/{path}")) for path in paths}


def _language(locale: str) -> Language:
    return "zh" if locale.lower().startswith("zh") else "en"


def _from_root(project: Project, path: str) -> str:
    return Path(os.path.relpath(os.path.realpath(path), project.root)).as_posix()


def list_in_nav(page: File, config: MkDocsConfig, files: Files) -> None:
    """Adds a page to the nav, unless that has a place for it.

    Without a nav, MkDocs lists every page itself.
    """
    if config.nav and all(files.get_file_from_path(entry) is not page for entry in _entries(config.nav)):
        # The i18n plugin builds every language from one nav, whose entries name none.
        config.nav = [*config.nav, getattr(page, "norm_src_uri", page.src_uri)]


def _entries(nav: object) -> Iterator[str]:
    if isinstance(nav, str):
        yield nav
    elif isinstance(nav, list | dict):
        for item in nav.values() if isinstance(nav, dict) else nav:
            yield from _entries(item)


def other_language(page: File, pages: dict[str, Language], files: Files) -> str:
    """The address of the coverage page in the other language, as seen from this one; or ""."""
    versions = {file.src_uri: file for file in (*files, *getattr(page, "alternates", {}).values())}
    others = (path for path, language in pages.items() if language != pages[page.src_uri])
    return next((get_relative_url(versions[path].url, page.url) for path in others if path in versions), "")


def source_template(project: Project, config: MkDocsConfig) -> str:
    """The address of a line of a file that is not in the site, with {path} and {line}; or ""."""
    if not config.repo_url:
        return ""
    path = posixpath.normpath(posixpath.join(quote(path_from_top(project.root)), "{path}"))
    return f"{config.repo_url.rstrip('/').removesuffix('.git')}/blob/HEAD/{path}#L{{line}}"


def addresses(page: File, project: Project, files: Files, template: str) -> Callable[[Place], str]:
    """A place is a page of the site where it can be, and else a line in the repository."""
    own = list(files.documentation_pages())
    translations = [other for file in own for other in getattr(file, "alternates", {}).values()]
    real = cache(os.path.realpath)
    urls: dict[str, str] = {}
    for file in (*own, *translations):
        if file.abs_src_path:
            folder, name = os.path.split(file.abs_src_path)
            urls.setdefault(os.path.join(real(folder), name), file.url)
        for folder in project.settings.links.site_roots:  # the build copies these into the site
            urls.setdefault(os.path.normpath(os.path.join(project.root, folder, file.src_uri)), file.url)

    def address(place: Place) -> str:
        if os.path.isabs(place.path):
            return ""  # in a sibling checkout
        if url := urls.get(os.path.normpath(os.path.join(project.root, place.path))):
            return get_relative_url(url, page.url)
        return template.replace("{line}", str(place.line)).replace("{path}", quote(place.path))

    return address
