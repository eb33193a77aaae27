"""Which files belong to the project."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ptodoc.engine.tree import decode
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.page import FileText

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from ptodoc.engine.store import Store

ALL_FILES: Fact[tuple[str, ...]] = Fact("engine.files:all_files", tuple[str, ...])


def _spec(patterns: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    return _spec(patterns).match_file


def all_files(store: "Store") -> tuple[str, ...]:
    """Reads .gitignore itself, so that a tree gives the same findings with or without its `.git`."""
    excluded = matcher(store.settings.exclude)

    def walk(folder: str, ignores: list[tuple[int, "GitIgnoreSpec"]]) -> Iterator[str]:
        listing = store.listing(folder)
        if folder and (".git" in listing or "pyvenv.cfg" in listing):
            return  # another repository, or a virtual environment
        prefix = f"{folder}/" if folder else ""
        if listing.get(".gitignore") == "file":
            ignores = [(len(prefix), _spec(store.text(prefix + ".gitignore").split("\n"))), *ignores]
        for name, kind in listing.items():
            path = prefix + name + ("/" if kind == "folder" else "")
            verdicts = (spec.check_file(path[skip:]).include for skip, spec in ignores)
            ignored = next((verdict for verdict in verdicts if verdict is not None), False)
            # What a link points to is either checked under its own name or not the project's.
            if name == ".git" or kind == "link" or ignored or excluded(path):
                continue
            yield from walk(prefix + name, ignores) if kind == "folder" else (path,)

    return tuple(sorted(walk("", [])))


def matching(sources: Sources, patterns: str) -> tuple[str, ...]:
    return tuple(filter(matcher(patterns.split("\n")), sources.get(ALL_FILES)))


def read_text(sources: Sources, path: str) -> FileText:
    data = sources.read(path)
    if b"\0" in data and not path.lower().endswith(".md"):
        return FileText("", True, None)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return FileText(decode(data), False, len(decode(data[: error.start])))
    return FileText(decode(data), False, None)
