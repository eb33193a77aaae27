"""`check --fix` and `check --diff`."""

from collections import defaultdict

from ptodoc.engine.edits import apply_edits
from ptodoc.engine.project import Project
from ptodoc.engine.run import Request, check_facts
from ptodoc.engine.write import Change, write
from ptodoc.model.finding import Edit

_MAX_PASSES = 10


def plan(project: Project, request: Request) -> tuple[list[Change], int]:
    """One pass of fixes that do not overlap, and how many findings they mend."""
    with project.facts() as store:
        groups: dict[str, list[tuple[Edit, ...]]] = defaultdict(list)
        for finding in check_facts(store, request).findings:
            if finding.edits:
                groups[finding.edits[0].place.path].append(finding.edits)
        changes, fixed = [], 0
        for path, edits in groups.items():
            old = store.read(path)
            new, applied = apply_edits(old, edits)
            changes.append(Change(path, old, new))
            fixed += applied
    return changes, fixed


def fix(project: Project, request: Request) -> int:
    """Fix until nothing is left to fix, and return how many findings went."""
    total = 0
    for _ in range(_MAX_PASSES):
        changes, fixed = plan(project, request)
        if not changes:
            break
        for change in changes:
            write(project.root, change)
        total += fixed
    return total
