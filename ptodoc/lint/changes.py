"""How the files of two revisions differ, and the rules that ask."""

import os
from collections.abc import Iterator, Mapping, Sequence

from ptodoc.lint.checks import illustrate, module_of
from ptodoc.lint.collect import Scope, report_of
from ptodoc.lint.suppressions import comments_of
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Report, Unchecked
from ptodoc.model.page import MARKDOWN_SUFFIXES
from ptodoc.store.project import ProjectStore
from ptodoc.store.store import Store
from ptodoc.workspace import git
from ptodoc.workspace.names import as_text
from ptodoc.workspace.renames import renames
from ptodoc.workspace.tree import DIGEST_LENGTH, file_digest

# No compiler reads these.
_DOCUMENTS = (*MARKDOWN_SUFFIXES, ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".jsonl", ".yml", ".yaml")
_REPORTS = (".json", ".sarif", ".xml", ".txt", ".log")  # nor these, which a CI job leaves in its checkout


class FileChanges:
    """Implements `Changes`."""

    def __init__(self, before: Store, after: Store) -> None:
        self.before, self.after = before, after
        self.moved = renames(before, after)
        self._origins = {target: source for source, target in self.moved.items()}

    def origin(self, path: str) -> str:
        return self._origins.get(path) or (path if self.before.tree.kind(path) == "file" else "")

    def edited(self, patterns: Sequence[str]) -> list[str]:
        kept = ((path, origin) for path in self.after.files(patterns) if (origin := self.origin(path)))
        return [path for path, origin in kept if _digest(self.after, path) != _digest(self.before, origin)]

    def removed(self, patterns: Sequence[str]) -> list[str]:
        earlier = self.before.files(patterns)
        return [path for path in earlier if path not in self.moved and self.after.kind(path) != "file"]


def _digest(store: Store, path: str) -> str:
    """A file's digest. Empty for one that cannot be read, such as a very large one."""
    try:
        return store.tree.digest(path)
    except Failure:
        return ""


def compare(changes: FileChanges, rules: tuple[str, ...]) -> Report:
    """Run the rules that need two revisions. Each has `check(before, after, changes)` in its module."""
    before, after = changes.before, changes.after
    outcomes = [outcome for rule in rules for outcome in module_of(rule).check(before, after, changes)]
    paths = sorted({o.place.path for o in outcomes if isinstance(o, Finding | Unchecked)})
    comments = (c for path in paths if after.kind(path) == "file" for c in comments_of(after, path))
    return report_of(after, Scope(rules, compiling=True), [*illustrate(after, outcomes), *comments])


def changed_documents(now: ProjectStore, commit: str) -> dict[str, bool] | None:
    """The pages and pictures that differ from the commit's, each with whether both revisions have it.

    None if any other file may differ.
    """
    earlier = {as_text(entry.path): entry for entry in git.entries(now.project.root, commit)}
    changed = {}
    for path in _differing(now, earlier):
        if not path.lower().endswith(_DOCUMENTS if path in earlier else _DOCUMENTS + _REPORTS):
            return None
        changed[path] = path in earlier and earlier[path].mode != git.LINK and now.kind(path) == "file"
    return changed


def _differing(now: ProjectStore, earlier: Mapping[str, git.TreeEntry]) -> Iterator[str]:
    root = now.project.root
    yield from (path for path in now.files(("*",)) if path not in earlier)
    for path, entry in earlier.items():
        on_disk = os.path.join(root, entry.path)
        if entry.mode == git.SUBMODULE:
            same = not now.listing(path)  # one that is checked out may hold edits
        elif entry.mode == git.LINK and os.path.islink(on_disk):
            same = file_digest(os.fsencode(os.readlink(on_disk))) == entry.object[:DIGEST_LENGTH]
        else:
            same = _digest(now, path) == entry.object[:DIGEST_LENGTH]
        if not same:
            yield path
