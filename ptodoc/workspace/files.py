"""Which files belong to the project."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from ptodoc.model import patterns
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.page import FileText, is_markdown
from ptodoc.workspace.tree import decode, repository_top

MAX_FOLDER_DEPTH = 100

_ANCHORED = re.compile(r"/([\w-]+)/")
_configured = lru_cache(maxsize=1)(patterns.configured)


@fact
def all_files(sources: Sources) -> tuple[str, ...]:
    return _in_tops(sources, [name for name, kind in sources.listing("").items() if kind == "folder"])


def _in_tops(sources: Sources, tops: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(path for top in ("", *tops) for path in in_top(sources, top)))


@fact
def in_top(sources: Sources, top: str) -> tuple[str, ...]:
    """The files in a folder of the root, or with "" its own. Patterns for one folder then walk no other."""
    excluded = _configured(sources.settings.exclude).matches
    by_git = sources.ignored()
    ignored = frozenset(by_git or ())

    def walk(folder: str, ignore_files: list[str]) -> Iterator[str]:
        if folder.count("/") >= MAX_FOLDER_DEPTH:
            raise Failure(f"{folder} is more than {MAX_FOLDER_DEPTH} folders deep", "Add it to `exclude`.")
        listing = sources.listing(folder)
        is_built = "CMakeCache.txt" in listing and "CMakeLists.txt" not in listing
        if folder and (".git" in listing or "pyvenv.cfg" in listing or is_built):
            return  # another repository, a virtual environment or build output
        prefix = f"{folder}/" if folder else ""
        if by_git is None and listing.get(".gitignore") == "file":
            ignore_files = [prefix, *ignore_files]
        specs = [(len(at), patterns.ignore_file(sources.text(f"{at}.gitignore"))) for at in ignore_files]
        for name, kind in listing.items():
            if not folder and top != (name if kind == "folder" else ""):
                continue
            path = prefix + name + ("/" if kind == "folder" else "")
            # What a link points to is either checked under its own name or not the project's.
            if name == ".git" or kind == "link" or path in ignored or _matches(specs, path) or excluded(path):
                continue
            yield from walk(prefix + name, ignore_files) if kind == "folder" else (path,)

    return tuple(walk("", []))


def _matches(specs: list[tuple[int, patterns.PathPatterns]], path: str) -> bool:
    """A tree without a repository has only its ignore files to go by. The nearest that speaks decides."""
    verdicts = (spec.verdict(path[skip:]) for skip, spec in specs)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def git_ignores(facts: Facts, path: str) -> bool:
    """Whether a file or folder is there only on this machine, so that no commit can have it."""
    folder, _, name = path.rpartition("/")
    ignored = _ignored_in(facts, folder)
    return ignored is None or name in ignored


@fact
def _ignored_in(sources: Sources, folder: str) -> tuple[str, ...] | None:
    """The names that git ignores in a folder. None if it ignores the folder itself."""
    ignored = sources.ignored() or ()
    if any(f"{folder}/".startswith(path) for path in ignored if path.endswith("/")):
        return None
    entries = (path.rstrip("/").rpartition("/") for path in ignored)
    return tuple(name for above, _, name in entries if above == folder)


def top_of(root: Path) -> Path:
    """The top of the repository around the root, or else the root."""
    return Path(repository_top(str(root)) or root)


@fact
def files_matching(sources: Sources, lines: tuple[str, ...]) -> tuple[str, ...]:
    matches = patterns.configured(map(_plain, lines)).matches
    anchors = [_ANCHORED.match(line) for line in lines if not line.startswith("!")]
    tops = {anchor[1] for anchor in anchors if anchor}
    paths = _in_tops(sources, sorted(tops)) if all(anchors) else all_files(sources)
    return tuple(path for path in paths if matches(_plain(path)))


@fact
def linked_pages(sources: Sources) -> list[str]:
    """The symbolic links that stand among the pages and are named like them."""
    settings = sources.settings
    wanted, excluded = patterns.configured(settings.pages), _configured(settings.exclude)
    folders = sorted({posixpath.dirname(page) for page in sources.files(settings.pages)})
    links = (
        posixpath.join(folder, name)
        for folder in folders
        for name, kind in sources.listing(folder).items()
        if kind == "link"
    )
    return [path for path in links if wanted.matches(_plain(path)) and not excluded.matches(path)]


def _plain(path: str) -> str:
    """`.MD` counts as `.md`. pathspec's wildcards stop at a line break."""
    path = path.replace("\n", "?")
    return f"{path[:-3]}.md" if path.endswith((".MD", ".Md")) else path


@fact(kept=False)
def read_text(sources: Sources, path: str) -> FileText:
    return _as_text(sources.read(path), is_markdown(path))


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
