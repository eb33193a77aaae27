"""`check --fix` and `check --diff`."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ptodoc.lint.run import Request, check_facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit
from ptodoc.store.project import Project, WorkTree
from ptodoc.workspace.edits import apply_edits
from ptodoc.workspace.tree import file_digest
from ptodoc.workspace.write import Change, write

Tell = Callable[[str], None]

# Fixes that overlap take a pass each, and one fix may uncover another.
_MAX_PASSES = 10
_CHANGED = "it changed while ptodoc was running. Run the command again."


def fix(project: Project, request: Request, tell: Tell) -> int:
    """Fix until nothing is left to fix, and return how many findings went."""
    fixer = _Fixer(request, tell)
    total = 0
    for _ in range(_MAX_PASSES):
        with project.facts() as store:
            changes = list(fixer.changes(store))
        if not changes:
            break
        total += sum(count for change, count in changes if fixer.write(project.root, change))
    return total


def plan(project: Project, request: Request, tell: Tell) -> tuple[list[Change], int]:
    """What `fix` would change, and how many findings that mends. Nothing is written."""
    fixer = _Fixer(request, tell)
    planned: dict[str, Change] = {}
    drafts: dict[str, bytes] = {}
    total = 0
    for _ in range(_MAX_PASSES):
        with project.facts(drafts) as store:
            changes = list(fixer.changes(store))
        for change, count in changes:
            path = change.path
            planned[path] = Change(path, planned.get(path, change).old, change.new)
            total += count
            if change.old is not None and path.lower().endswith(".md"):
                drafts[path] = change.new
            else:
                fixer.closed.add(path)  # libclang reads sources from the disk, and would not see a draft
        if not any(change.path in drafts for change, _ in changes):
            break
    return [planned[path] for path in sorted(planned)], total


class _Fixer:
    def __init__(self, request: Request, tell: Tell) -> None:
        self.request = request
        self.tell = tell
        self.closed: set[str] = set()  # files that no later pass may touch

    def changes(self, store: WorkTree) -> Iterator[tuple[Change, int]]:
        """One pass of fixes that do not overlap, with the number of findings that each change mends."""
        groups: dict[str, list[tuple[Edit, ...]]] = defaultdict(list)
        for finding in check_facts(store, self.request).findings:
            if finding.edits and finding.edits[0].place.path not in self.closed:
                groups[finding.edits[0].place.path].append(finding.edits)
        for path, edits in groups.items():
            checked = store.tree.digest(path)
            old = None if store.kind(path) == "missing" else store.read(path)
            if old is not None and file_digest(old) != checked:
                self.leave(path, _CHANGED)
            elif old is not None and old.decode(errors="ignore").encode() != old:
                self.leave(path, "it is not UTF-8. Convert it first.")
            else:
                new, applied = apply_edits(old or b"", edits)
                if applied and new != old:
                    yield Change(path, old, new), applied

    def write(self, root: str, change: Change) -> bool:
        """One file that cannot be written does not keep the others from being fixed."""
        try:
            if write(root, change):
                return True
            self.leave(change.path, _CHANGED)
        except Failure as failure:
            self.closed.add(change.path)
            self.tell(f"{failure.problem}. {failure.remedy}")
        return False

    def leave(self, path: str, reason: str) -> None:
        self.closed.add(path)
        self.tell(f"{path} was left alone: {reason}")
