"""What a parse depends on: the files that clang read, and the places where it looked for them in vain."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator

import msgspec

from ptodoc.model.facts import Sources, fact
from ptodoc.workspace.tree import digest

# Also in comments and in branches that are not taken: watching a place too many does no harm.
_INCLUDED = re.compile(r'(?:include(?:_next)?|import)(?:[\s(\\]|/\*[^\n*]*\*/)*+[<"]([^>"\n]{1,300})[>"]')
_COMPUTED = re.compile(r"#[ \t]*include(?:_next)?[ \t]+\w|__has_include\s*\(\s*\w")
_DEFINED_NAME = re.compile(r'define[ \t]+\w+[ \t]+[<"]([^>"\n]{1,300})[>"]')


def search_folders(sources: Sources, more: Iterable[str] = ()) -> tuple[str, ...]:
    """The include folders, relative to the root where they are in it."""
    folders = (*(sources.settings.api.include or (".",)), *more)
    return tuple(dict.fromkeys(relative(sources.root, os.path.join(sources.root, each)) for each in folders))


def header_patterns(sources: Sources) -> list[str]:
    """Patterns for the headers in the include folders."""
    tops = ["" if folder == "." else f"/{folder}/**/" for folder in search_folders(sources)]
    return [f"{top}*.{ending}" for top in tops for ending in ("h", "hh", "hpp", "hxx", "inc", "inl", "cuh")]


def relative(root: str, path: str) -> str:
    """Relative for a file of the project, absolute for any other."""
    path = os.path.normpath(path)
    return "." if path == root else path.removeprefix(root + os.sep).replace(os.sep, "/")


def record_reading(
    sources: Sources, folders: tuple[str, ...], code: str, files: Iterable[str], missing: Iterable[str]
) -> str:
    """Depend on all that a parse of `code` did. The digest changes when another parse may differ.

    `files` were read, and the includes in `missing` were not found.
    """
    files = sorted(files)
    headers = [_header_state(sources, folders, path) for path in files]
    names = {*_INCLUDED.findall(code), *missing}
    computing = [
        posixpath.dirname(path) for path, (_, computes) in zip(files, headers, strict=True) if computes
    ]
    if computing or _COMPUTED.search(code):
        # A macro gives the name, so it may be any file's, or whatever a macro spells.
        names.update(path.removeprefix(f"{folder}/") for path in files for folder in folders)
        names.update(name for path in files for name in _DEFINED_NAME.findall(sources.text(path)))
    looked = _places(sources, sorted({".", *folders, *computing}), names)
    return digest_of(files, headers, list(looked))


@fact
def _header_state(sources: Sources, folders: tuple[str, ...], path: str) -> tuple[str, bool]:
    """A digest of a header and of what its includes find, and whether a macro names one of them."""
    # The store asks again for the headers of the last run, and one of them may be gone.
    kind = sources.kind(path)
    if kind != "file" and not (kind == "unknown" and sources.stamp(os.path.join(sources.root, path))):
        return "", False
    text = sources.text(path)
    looked = _places(sources, [posixpath.dirname(path), *folders], _INCLUDED.findall(text))
    return digest_of(sources.read(path), list(looked)), bool(_COMPUTED.search(text))


def _places(sources: Sources, folders: list[str], names: Iterable[str]) -> Iterator[str]:
    """What is at each place where one of the names may be looked for."""
    for name in sorted({name for name in names if "\0" not in name}):
        for folder in folders:
            path = relative(sources.root, os.path.join(sources.root, folder, name))
            kind = sources.kind(path)
            if kind == "unknown":  # outside, or behind a link that leaves the project
                yield sources.stamp(os.path.join(sources.root, path))
            elif kind == "file" and sources.is_linked(path):
                yield digest(sources.read(path))  # clang may have known it under another name
            else:
                yield kind


def digest_of(*parts: object) -> str:
    return digest(msgspec.msgpack.encode(parts))
