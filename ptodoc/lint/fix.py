"""`check --fix` and `check --diff`. Fixes are worked out in memory, pass by pass, before any is written."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from ptodoc.lint.run import Request, check_facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Finding
from ptodoc.model.wording import counted
from ptodoc.store.project import Project, ProjectStore
from ptodoc.workspace.edits import FileEditor, by_file
from ptodoc.workspace.tree import file_digest
from ptodoc.workspace.write import Change, write

Tell = Callable[[str], None]

# Fixes that overlap take a pass each, and one fix may uncover another.
_MAX_PASSES = 50
_CHANGED = "it changed while ptodoc was running. Run the command again."


def fix(project: Project, request: Request, unsafe: bool, tell: Tell) -> int:
    """Fix until nothing is left to fix, and return how many findings went."""
    draft = _draft(project, request, unsafe, tell)
    written = (files for files in draft.linked() if _write_all(project.root, draft.changes(files), tell))
    return sum(draft.mended[path] for files in written for path in files)


def plan(project: Project, request: Request, unsafe: bool, tell: Tell) -> list[Change]:
    """What `fix` would change. Nothing is written."""
    draft = _draft(project, request, unsafe, tell)
    if draft.held_back:
        tell(f"--unsafe-fixes would mend {counted(draft.held_back, 'more finding')}.")
    return draft.changes(draft.texts)


def _draft(project: Project, request: Request, unsafe: bool, tell: Tell) -> "_Draft":
    draft = _Draft(tell)
    with project.facts() as store:
        staged_files = None
        if request.staged:  # fixes go to the work tree, in the files that are at fault in the index
            staged_files = {e.place.path for f in check_facts(store, request).findings for e in f.edits}
            request = replace(request, staged=False, push=None)
        for _ in range(_MAX_PASSES):
            fixable = [
                finding
                for finding in check_facts(store, request).findings
                if finding.edits and (staged_files is None or by_file(finding.edits).keys() <= staged_files)
            ]
            draft.held_back = 0 if unsafe else sum(finding.unsafe for finding in fixable)
            if not (edited := draft.apply(store, [f for f in fixable if unsafe or not f.unsafe])):
                return draft
            store.refresh(dict(draft.texts))
        draft.give_up(edited)
    return draft


class _Draft:
    """The files as the fixes so far would leave them."""

    def __init__(self, tell: Tell) -> None:
        self.texts: dict[str, bytes] = {}
        self.mended: Counter[str] = Counter()  # findings, by the first file of their fix
        self.held_back = 0  # unsafe fixes
        self._tell = tell
        self._originals: dict[str, bytes | None] = {}
        self._partners: dict[str, frozenset[str]] = {}  # files that fixes change together
        self._closed: set[str] = set()  # files that no fix may touch

    def apply(self, store: ProjectStore, findings: Sequence[Finding]) -> list[str]:
        """One pass of fixes that do not overlap. Returns the files that it changed."""
        paths = sorted({edit.place.path for finding in findings for edit in finding.edits})
        before = {path: data for path in paths if (data := self._read(store, path)) is not None}
        editors = {path: FileEditor(data) for path, data in before.items()}
        taken: set[frozenset[Edit]] = set()  # the findings of two twins may carry the same fix
        chosen = []
        for finding in findings:
            files = by_file(finding.edits)
            if frozenset(finding.edits) not in taken:
                if not all(path in editors and editors[path].fits(files[path]) for path in files):
                    continue
                for path, edits in files.items():
                    editors[path].add(edits)
                taken.add(frozenset(finding.edits))
                self._link(files)
            chosen.append(min(files))
        after = {path: new for path in editors if (new := editors[path].result()) != before[path]}
        self.texts |= after
        self.mended.update(path for path in chosen if self._partners[path] & after.keys())
        return list(after)

    def give_up(self, paths: Iterable[str]) -> None:
        """Drop the fixes of files in which they do not come to an end."""
        restless = {other for path in paths for other in self._partners[path]}
        for path in sorted(restless & self.texts.keys()):
            del self.texts[path]
            self._leave(path, "its fixes do not come to an end. Please report this.")

    def linked(self) -> list[list[str]]:
        """The changed files, in groups that must be written together or not at all."""
        return sorted(map(sorted, {self._partners[path] for path in self.texts}))

    def changes(self, paths: Iterable[str]) -> list[Change]:
        drafted = (Change(p, self._originals[p], self.texts[p]) for p in sorted(paths) if p in self.texts)
        return [change for change in drafted if change.new != change.old]

    def _link(self, paths: Iterable[str]) -> None:
        group = frozenset(other for path in paths for other in self._partners.get(path, (path,)))
        self._partners |= dict.fromkeys(group, group)

    def _read(self, store: ProjectStore, path: str) -> bytes | None:
        """The bytes that the findings are about, or None if the file has to be left alone."""
        if path in self._closed:
            return None
        if path in self.texts:
            return self.texts[path]
        checked = store.tree.digest(path)
        data = self._originals[path] = None if store.kind(path) == "missing" else store.read(path)
        if data is not None and file_digest(data) != checked:
            self._leave(path, _CHANGED)
        elif data is not None and data.decode(errors="ignore").encode() != data:
            self._leave(path, "it is not UTF-8. Convert it first.")
        return None if path in self._closed else data or b""

    def _leave(self, path: str, reason: str) -> None:
        self._closed.add(path)
        self._tell(f"{path} was left alone: {reason}")


def _write_all(root: str, changes: Sequence[Change], tell: Tell) -> bool:
    """Write files that belong together. If one cannot be written, those before it are put back."""
    done: list[Change] = []
    # New files come last, so that as a rule none has to be taken back.
    for change in sorted(changes, key=lambda change: change.old is None):
        if not _write(root, change, tell):
            for earlier in done:
                if earlier.old is not None:
                    _write(root, Change(earlier.path, earlier.new, earlier.old), tell)
            for other in changes:
                if other is not change:
                    tell(f"{other.path} was left alone: its fixes go together with those of {change.path}.")
            return False
        done.append(change)
    return True


def _write(root: str, change: Change, tell: Tell) -> bool:
    try:
        if write(root, change):
            return True
        tell(f"{change.path} was left alone: {_CHANGED}")
    except Failure as failure:
        tell(f"{failure.problem}. {failure.remedy}")
    return False
