"""Whose a header is that was not found: the project's, its build's, or someone else's."""

import glob
import posixpath
import re

from ptodoc.model.facts import Sources, fact
from ptodoc.model.symbol import Headers
from ptodoc.model.wording import suggestion
from ptodoc.readers.built import BUILD_FILES, is_generated, is_ignored
from ptodoc.readers.cpp.headers.entries import Error
from ptodoc.readers.cpp.headers.outline import outlines
from ptodoc.readers.cpp.parser.includes import search_folders
from ptodoc.readers.mkdocs.site import read_submodules

_SAYS_GENERATED = re.compile(r"(?:^|[\W_])(?:generated|gen|pb|autogen)[\W_]", re.IGNORECASE)


@fact
def headers_lacking(sources: Sources, headers: Headers) -> tuple[bool, bool]:
    """Whether some target misses a header that the project should have, and whether one misses any other."""
    errors = [error for each in outlines(sources, headers).values() for error in each.errors]
    own = [is_own(sources, headers, error) for error in errors if error.kind == "include"]
    return any(own), not all(own)


def is_own(sources: Sources, headers: Headers, include: Error) -> bool:
    """Whether the project should have the header: its name is a slip, or leads into the project's folders."""
    places = _places(sources, headers, include)
    if any(is_ignored(sources, posixpath.join(folder, include.header)) for folder in places):
        return False
    if intended_header(sources, headers, include):
        return True
    top, _, rest = include.header.partition("/")
    tops = (posixpath.normpath(posixpath.join(folder, top)) for folder in places if rest)
    if not any(sources.kind(each) == "folder" for each in tops):
        return False
    if not sources.settings.claims.assume_own and _is_shared(sources, headers, top):
        return False
    return not _may_be_generated(sources, include.header) and not _is_elsewhere(sources, include.header)


@fact
def _is_shared(sources: Sources, headers: Headers, top: str) -> bool:
    """Whether a folder lacks several headers, as it does if an author's libraries all install into it."""
    errors = (error for each in outlines(sources, headers).values() for error in each.errors)
    return len({error.header for error in errors if error.header.startswith(f"{top}/")}) > 1


def intended_header(sources: Sources, headers: Headers, include: Error) -> str:
    """The name of the header that the include is a slip of the pen for, or ""."""
    places = _places(sources, headers, include)
    return next(filter(None, (_mended(sources, folder, include.header) for folder in places)), "")


def _places(sources: Sources, headers: Headers, include: Error) -> list[str]:
    """The folders of the project in which the header is known to be missing. A submodule may be absent."""
    if not include.header or posixpath.isabs(include.header):
        return []
    folders = (posixpath.dirname(include.place.path), *search_folders(sources, headers.include))
    paths = {folder: posixpath.normpath(posixpath.join(folder, include.header)) for folder in folders}
    return [folder for folder, path in paths.items() if _is_missing(sources, path)]


def _is_missing(sources: Sources, path: str) -> bool:
    """Deleting a folder's last header leaves it empty, as a submodule is that was not checked out."""
    folder = posixpath.dirname(path)
    is_emptied = sources.kind(folder) == "folder" and not sources.listing(folder)
    return sources.kind(path) == "missing" or (is_emptied and folder not in read_submodules(sources))


def _mended(sources: Sources, folder: str, name: str) -> str:
    parts = name.split("/")
    for depth, part in enumerate(parts):
        above = posixpath.normpath(posixpath.join(folder, *parts[:depth]))
        if sources.kind(above) != "folder":
            return ""
        listing = sources.listing("" if above == "." else above)
        if part not in listing and part not in (".", ".."):
            # `<vector>` is no slip for a folder `vectors`, nor a vendor's `cuda.h` for `cuda.hh`.
            alike = (each for each in listing if posixpath.splitext(each)[1] == posixpath.splitext(part)[1])
            parts[depth] = suggestion(part, alike)
            path = posixpath.normpath(posixpath.join(folder, *parts))
            return "/".join(parts) if parts[depth] and sources.kind(path) == "file" else ""
    return ""


@fact
def _may_be_generated(sources: Sources, header: str) -> bool:
    """Whether its name, a template of it or a build file says that the build writes the header."""
    name = posixpath.basename(header)
    if _SAYS_GENERATED.search(header) or is_generated(sources, name):
        return True
    return any(name.encode() in sources.read(path) for path in sources.files(BUILD_FILES))


def _is_elsewhere(sources: Sources, header: str) -> bool:
    """Whether another include folder would find it. Then the configuration lacks that folder."""
    return not header.startswith(".") and bool(sources.files([f"**/{glob.escape(header)}"]))
