"""Which files belong to the project."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ptodoc.model import patterns
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.page import FileText
from ptodoc.workspace.tree import decode

MAX_FOLDER_DEPTH = 100

_ANCHORED = re.compile(r"/([\w-]+)/")
_configured = lru_cache(maxsize=1)(patterns.configured)


class _Ignores(NamedTuple):
    """An ignore file, and what turns a path from the root into one from that file's folder."""

    above: str
    skip: int
    spec: patterns.PathPatterns


@fact
def all_files(sources: Sources) -> tuple[str, ...]:
    return _in_tops(sources, [name for name, kind in sources.listing("").items() if kind == "folder"])


def _in_tops(sources: Sources, tops: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(path for top in ("", *tops) for path in in_top(sources, top)))


@fact
def in_top(sources: Sources, top: str) -> tuple[str, ...]:
    """The files in a folder of the root, or with "" its own. Patterns for one folder then walk no other.

    Reads .gitignore itself, so that a tree needs neither git nor its `.git`.
    """
    excluded = _configured(sources.settings.exclude).matches

    def walk(folder: str, ignores: list[_Ignores]) -> Iterator[str]:
        if folder.count("/") >= MAX_FOLDER_DEPTH:
            raise Failure(f"{folder} is more than {MAX_FOLDER_DEPTH} folders deep", "Add it to `exclude`.")
        listing = sources.listing(folder)
        is_built = "CMakeCache.txt" in listing and "CMakeLists.txt" not in listing
        if folder and (".git" in listing or "pyvenv.cfg" in listing or is_built):
            return  # another repository, a virtual environment or build output
        prefix = f"{folder}/" if folder else ""
        if listing.get(".gitignore") == "file":
            ignores = [_Ignores("", len(prefix), _spec(sources, prefix + ".gitignore")), *ignores]
        for name, kind in listing.items():
            if not folder and top != (name if kind == "folder" else ""):
                continue
            path = prefix + name + ("/" if kind == "folder" else "")
            # What a link points to is either checked under its own name or not the project's.
            if name == ".git" or kind == "link" or _is_ignored(path, ignores) or excluded(path):
                continue
            yield from walk(prefix + name, ignores) if kind == "folder" else (path,)

    return tuple(walk("", _outer_ignores(sources)))


def _outer_ignores(sources: Sources) -> list[_Ignores]:
    """Those of the repository around the root, nearest first. None count if they ignore the root."""
    root = Path(sources.root)
    top = top_of(root)
    files = [(folder, folder / ".gitignore") for folder in root.parents if folder.is_relative_to(top)]
    ignores = [
        _Ignores("" if folder == root else f"{root.relative_to(folder).as_posix()}/", 0, _spec(sources, name))
        for folder, file in [*files, (top, top / ".git/info/exclude")]
        # By its stamp, because listing `.git` would change the cache with every git command.
        if sources.stamp(name := os.path.relpath(file, root))
    ]
    return [] if top != root and _is_ignored("", ignores) else ignores


def top_of(root: Path) -> Path:
    """The top of the repository around the root, or else the root."""
    return next((above for above in (root, *root.parents) if (above / ".git").exists()), root)


def _spec(sources: Sources, path: str) -> patterns.PathPatterns:
    return patterns.ignore_file(sources.text(path))


def _is_ignored(path: str, ignores: list[_Ignores]) -> bool:
    verdicts = (spec.verdict(above + path[skip:]) for above, skip, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)


@fact
def files_matching(sources: Sources, lines: tuple[str, ...]) -> tuple[str, ...]:
    matches = patterns.configured(map(_plain, lines)).matches
    anchors = [_ANCHORED.match(line) for line in lines if not line.startswith("!")]
    tops = {anchor[1] for anchor in anchors if anchor}
    paths = _in_tops(sources, sorted(tops)) if all(anchors) else all_files(sources)
    return tuple(path for path in paths if matches(_plain(path)))


def _plain(path: str) -> str:
    """`.MD` counts as `.md`. pathspec's wildcards stop at a line break."""
    path = path.replace("\n", "?")
    return f"{path[:-3]}.md" if path.endswith((".MD", ".Md")) else path


@fact(kept=False)
def read_text(sources: Sources, path: str) -> FileText:
    return _as_text(sources.read(path), path.lower().endswith(".md"))


@lru_cache(maxsize=4)  # several rules ask for the same file in turn
def _as_text(data: bytes, is_page: bool) -> FileText:
    if not is_page and b"\0" in data:
        return FileText("", True, None)
    text = decode(data)
    try:
        if "\ufffd" in text:  # written so, or put in place of a bad byte
            data.decode()
    except UnicodeDecodeError as error:
        return FileText(text, False, len(decode(data[: error.start])))
    return FileText(text, False, None)
