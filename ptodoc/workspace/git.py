"""Asks git what a repository holds. No command here writes to `.git`."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptodoc.model.failure import Failure, OutOfReach
from ptodoc.workspace.names import as_text

# Git sets these for a hook. They would make a subfolder pass for the top, or name another repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_DEEPEN = (
    "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0` "
    "(GitHub Actions) or `GIT_DEPTH: 0` (GitLab CI)."
)
_REFETCH = "Clone without --filter, or run `git fetch --refetch --no-filter`."
_TRUST = "ptodoc asks git which files are tracked and ignored. Mend what git says."
_CHECKOUT = "Revisions are compared in a git checkout: run there, or pass --root."
# A partial clone must not fetch what it lacks. Older gits know only the second.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_AT_ONCE = 50  # object names; they must fit in a pipe, or both sides would wait

LINK, SUBMODULE = "120000", "160000"


class TreeEntry(NamedTuple):
    mode: str
    object: str
    path: str


def _start(folder: str, *arguments: str, index: str = "") -> "subprocess.Popen[bytes]":
    env = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments],
            cwd=folder,
            env=env | _OFFLINE | ({"GIT_INDEX_FILE": index} if index else {}),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )
    except FileNotFoundError as error:
        raise Failure(
            f"git is needed to read the repository at {folder}, and is not on the PATH", "Install git."
        ) from error


def run(
    folder: str, *arguments: str, statuses: tuple[int, ...] = (0, 1), remedy: str = _CHECKOUT, index: str = ""
) -> str:
    """Git's output. From most commands, status 1 is a "no" or "they differ", and no failure."""
    process = _start(folder, *arguments, index=index)
    output, complaint = process.communicate()
    if process.returncode not in statuses:
        raise _cannot_read(folder, complaint, remedy)
    return os.fsdecode(output).removesuffix("\n")


def _cannot_read(folder: str, complaint: bytes, remedy: str) -> Failure:
    return Failure(f"git cannot read {folder}: {complaint.decode(errors='replace').strip()}", remedy)


def find_commit(folder: str, revision: str) -> str:
    """The commit's full name, or ""."""
    # In two steps: a suffix would become part of the text that `:/text` searches for.
    # Even with --quiet, `@{upstream}` without one and `HEAD@{99}` past the reflog are fatal.
    name = run(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", revision, statuses=(0, 1, 128))
    return run(folder, "rev-parse", "--quiet", "--verify", f"{name}^{{commit}}") if name.isalnum() else ""


def commit(folder: str, revision: str) -> str:
    if found := find_commit(folder, revision):
        return found
    remedy = "Check the name, or bring it here with `git fetch`."
    if _is_shallow(folder):
        remedy = f"{_DEEPEN} A branch that was not cloned also needs `git fetch origin NAME:NAME`."
    elif not find_commit(folder, "HEAD"):
        remedy = "Nothing is committed yet, so there is nothing to compare with."
    raise Failure(f"this repository has no revision `{revision}`", remedy)


def merge_base(folder: str, revision: str) -> str:
    """Where the work tree's history left `revision`. A merge under way counts as made."""
    heads = filter(None, (commit(folder, "HEAD"), find_commit(folder, "MERGE_HEAD")))
    if base := run(folder, "merge-base", commit(folder, revision), *heads):
        return base
    remedy = _DEEPEN if _is_shallow(folder) else "Name a branch or commit that this one grew from."
    raise Failure(f"`{revision}` and HEAD have no commit in common here", remedy)


def _is_shallow(folder: str) -> bool:
    return run(folder, "rev-parse", "--is-shallow-repository") == "true"


def entries(folder: str, commit: str) -> list[TreeEntry]:
    """What a commit holds below `folder`, with paths from there."""
    found = []
    # Status 1 comes with a listing that stops at a missing folder.
    listing = run(folder, "ls-tree", "-r", "-z", commit, statuses=(0,), remedy=_REFETCH)
    for row in filter(None, listing.split("\0")):
        about, _, path = row.partition("\t")
        mode, _, name = about.split()
        found.append(TreeEntry(mode, name, path))
    return found


def start_ignored(folder: str) -> "subprocess.Popen[bytes]":
    return _start(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored(folder: str, started: "subprocess.Popen[bytes]") -> tuple[str, ...] | None:
    """What git ignores below a folder. None if it ignores the folder itself, or knows no repository there."""
    output, complaint = started.communicate()
    if started.returncode:
        # Below an ignored folder, git stops with an internal error.
        if b"not a git repository" in complaint or run(folder, "check-ignore", ".", remedy=_TRUST):
            return None
        raise _cannot_read(folder, complaint, _TRUST)
    paths = tuple(filter(None, as_text(os.fsdecode(output)).split("\0")))
    return None if "./" in paths else paths


def tracks_any(folder: str) -> bool:
    return bool(run(folder, "ls-files", statuses=(0, 128)))


def _index(folder: str) -> str:
    """`git commit -a` and `git commit FILE` give their hook an index of their own. "" for the usual one."""
    if named := os.environ.get("GIT_INDEX_FILE"):
        # A hook starts in the top folder, which a relative name counts from.
        named = os.path.realpath(os.path.join(run(folder, "rev-parse", "--show-toplevel"), named))
        if os.path.dirname(named) == os.path.realpath(run(folder, "rev-parse", "--absolute-git-dir")):
            return named
    return ""


def all_is_staged(folder: str) -> bool:
    """Whether the index holds just what the work tree does, ignored files aside."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")
    index = _index(folder)
    rows = run(folder, "status", *options, ".", statuses=(0,), index=index).split("\0")
    if any(row[1] != " " for row in rows if row):
        return False
    # `git status` does not look at a file that is marked assume-unchanged or skip-worktree.
    return all(row[0] == "H" for row in run(folder, "ls-files", "-z", "-v", index=index).split("\0") if row)


def staged_entries(folder: str) -> list[TreeEntry]:
    """What a commit of the index would hold below `folder`, with paths from there."""
    index = _index(folder)
    # `git add -N` only announces a file.
    announced = run(folder, "diff-files", "-z", "--name-only", "--relative", "--diff-filter=A", index=index)
    left_out, found = set(announced.split("\0")), []
    for row in filter(None, run(folder, "ls-files", "-z", "--stage", statuses=(0,), index=index).split("\0")):
        about, _, path = row.partition("\t")
        mode, name, stage = about.split()
        if stage != "0":
            raise Failure(
                f"{path} has a merge conflict, so nothing can be committed", "Resolve it, and add it."
            )
        if path not in left_out:
            found.append(TreeEntry(mode, name, path))
    return found


def contents(folder: str, files: Sequence[TreeEntry]) -> Iterator[tuple[TreeEntry, bytes]]:
    """As committed: no filter, and so no program that the repository configures, is run."""
    with _start(folder, "cat-file", "--batch") as process:
        assert process.stdin and process.stdout
        for index, file in enumerate(files):
            if index % _AT_ONCE == 0:
                process.stdin.write(
                    "".join(f"{f.object}\n" for f in files[index : index + _AT_ONCE]).encode()
                )
                process.stdin.flush()
            header = process.stdout.readline().split()
            if len(header) != 3:
                raise OutOfReach(f"this clone lacks an earlier version of {file.path}", _REFETCH)
            yield file, process.stdout.read(int(header[2]) + 1)[:-1]
