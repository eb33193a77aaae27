"""The headers that a build has put into the work tree, and that no revision holds."""

import os
import posixpath
import re

from ptodoc.model.facts import Sources, fact
from ptodoc.workspace.files import git_ignores
from ptodoc.workspace.names import as_text, on_disk

# A macro may hold the name for a later include.
_INCLUDE = re.compile(rb'(?:include(?:_next)?|define[ \t]+\w+)[ \t(]*[<"]([^>"\n\0]{1,300})[>"]')
_DIRECTIVE = re.compile(rb"^[ \t]*#(?:define|pragma|ifndef|include) ", re.MULTILINE)
_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".cuh", ".def")


@fact
def ignored_headers(sources: Sources) -> tuple[str, ...]:
    """The headers that git ignores and that the API's headers include, in any `#if` branch."""
    api = sources.settings.api
    if not sources.ignored():
        return ()
    own = (path for target in api.targets.values() for path in target.headers)
    pending = [*api.headers, *api.optional_headers, api.entry, *own]
    seen, found = set[str](), []
    for path in map(posixpath.normpath, pending):
        if path in seen:
            continue
        seen.add(path)
        if sources.kind(path) != "file":
            continue
        if git_ignores(sources, path):
            if not (path.endswith(_ENDINGS) or _DIRECTIVE.search(sources.read(path))):
                continue
            found.append(path)
        if (real := _behind_links(sources, path)) != path:
            pending.append(real)
        folders = (posixpath.dirname(path), *(api.include or (".",)))
        for name in _INCLUDE.findall(sources.read(path)):
            pending += (posixpath.join(folder, name.decode(errors="replace")) for folder in folders)
    return tuple(sorted(found))


def is_private(sources: Sources, path: str) -> bool:
    """Whether git ignores a file that is no generated header. It may hold secrets, as `.env` does."""
    real = _behind_links(sources, path)
    return git_ignores(sources, real) and real not in ignored_headers(sources)


def _behind_links(sources: Sources, path: str) -> str:
    if not sources.is_linked(path):
        return path
    real = os.path.realpath(os.path.join(sources.root, on_disk(path)))
    return as_text(os.path.relpath(real, sources.root)).replace(os.sep, "/")
