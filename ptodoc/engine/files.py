"""Which files belong to the project."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ptodoc.engine.tree import decode
from ptodoc.model import patterns
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.failure import Failure
from ptodoc.model.page import FileText

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from ptodoc.engine.store import Store

ALL_FILES: Fact[tuple[str, ...]] = Fact("engine.files:all_files", tuple[str, ...])
MAX_FOLDER_DEPTH = 100

_PRIVATE_IGNORES = ".git/info/exclude"


def all_files(store: "Store") -> tuple[str, ...]:
    """Reads .gitignore itself, so that a tree needs neither git nor its `.git`."""
    excluded = patterns.configured(store.settings.exclude).match_file

    def ignored_by(path: str) -> "GitIgnoreSpec":
        return patterns.ignore_file(store.text(path).split("\n"))

    def walk(folder: str, ignores: list[tuple[int, "GitIgnoreSpec"]]) -> Iterator[str]:
        if folder.count("/") >= MAX_FOLDER_DEPTH:
            raise Failure(f"{folder} is more than {MAX_FOLDER_DEPTH} folders deep", "Add it to `exclude`.")
        listing = store.listing(folder)
        is_built = "CMakeCache.txt" in listing and "CMakeLists.txt" not in listing
        if folder and (".git" in listing or "pyvenv.cfg" in listing or is_built):
            return  # another repository, a virtual environment or build output
        prefix = f"{folder}/" if folder else ""
        if listing.get(".gitignore") == "file":
            ignores = [(len(prefix), ignored_by(prefix + ".gitignore")), *ignores]
        for name, kind in listing.items():
            path = prefix + name + ("/" if kind == "folder" else "")
            verdicts = (spec.check_file(path[skip:]).include for skip, spec in ignores)
            ignored = next((verdict for verdict in verdicts if verdict is not None), False)
            # What a link points to is either checked under its own name or not the project's.
            if name == ".git" or kind == "link" or ignored or excluded(path):
                continue
            yield from walk(prefix + name, ignores) if kind == "folder" else (path,)

    # By its stamp, because listing `.git` would change the cache with every git command.
    private = [(0, ignored_by(_PRIVATE_IGNORES))] if store.stamp(_PRIVATE_IGNORES) else []
    return tuple(sorted(walk("", private)))


def matching(sources: Sources, lines: str) -> tuple[str, ...]:
    matches = patterns.configured(map(_plain, lines.split("\n"))).match_file
    return tuple(path for path in sources.get(ALL_FILES) if matches(_plain(path)))


def _plain(path: str) -> str:
    """`.MD` counts as `.md`. pathspec's wildcards stop at a line break."""
    path = path.replace("\n", "?")
    return f"{path[:-3]}.md" if path.endswith((".MD", ".Md")) else path


def read_text(sources: Sources, path: str) -> FileText:
    data = sources.read(path)
    if b"\0" in data and not path.lower().endswith(".md"):
        return FileText("", True, None)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return FileText(decode(data), False, len(decode(data[: error.start])))
    return FileText(decode(data), False, None)
