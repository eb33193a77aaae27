"""A review comment: each cause once, the gravest first, with links to the lines and the fixes as patches."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.model.finding import Edit, Finding, Place, Report
from ptodoc.model.wording import counted
from ptodoc.report import patch, statistics, text
from ptodoc.report.causes import Cause, by_cause, by_message, fitting
from ptodoc.report.markup import code, fenced, prose
from ptodoc.report.repository import Repository
from ptodoc.workspace.edits import apply_edits, by_file
from ptodoc.workspace.write import Change

_LIMIT = 64_000  # bytes. GitHub takes a comment of 65,536 characters.
_READABLE = 18_000  # bytes; to stay below this, the later points are told briefly
_IN_FULL = 3  # the first points are told in full in any case
_LARGEST_POINT = 7000  # bytes
# The most that one point shows of each:
_MESSAGES, _PLACES, _NOTES, _FIXES, _PATCH_BYTES = 5, 5, 2, 3, 2500
_MOST_LISTED = 10  # skipped rules and unchecked claims


def render(report: Report, repository: Repository, unchecked: bool = False) -> str:
    """The report's paths start at the top of the repository."""
    opening = [
        f"## ptodoc: the docs {_verdict(report)}",
        text.summary(report),
        *_not_checked(report, unchecked),
    ]
    room = _LIMIT - _size([*opening, *_rest(report)]) - _IN_FULL * _LARGEST_POINT
    shown, rest = fitting(by_cause(report.findings), lambda cause: _size([_brief(cause, repository)]), room)
    points = [_brief(cause, repository) for cause in shown]
    for index, cause in enumerate(shown):
        longer = [*points[:index], _in_full(cause, repository), *points[index + 1 :]]
        if index >= _IN_FULL and _size([*opening, *longer]) > _READABLE:
            break
        if _size([longer[index]]) <= _LARGEST_POINT:
            points = longer
    body = (f"### {number}. {point}" for number, point in enumerate(points, 1))
    left = replace(report, findings=tuple(finding for cause in rest for finding in cause))
    return "\n\n".join([*opening, *body, *_rest(left)])


def _size(parts: Sequence[str]) -> int:
    return sum(len(part.encode()) + len("### 1000. \n\n") for part in parts)


def _verdict(report: Report) -> str:
    if report.fails(strict=False):
        return "need changes"
    return "have warnings" if report.findings else "pass the rules that ran" if report.skipped else "pass"


def _not_checked(report: Report, unchecked: bool) -> Iterator[str]:
    skips = [
        f"- Rule {code(skip.rule)} {'was stopped by this change' if skip.ran_on_base else 'was skipped'}: "
        + prose(skip.reason)
        for skip in sorted(report.skipped, key=lambda skip: not skip.ran_on_base)
    ]
    claims = [
        f"- Unchecked by {code(item.rule)} at {code(str(item.place))}: {prose(item.reason)}"
        for item in (report.unchecked if unchecked else ())
    ]
    for items in filter(None, (skips, claims)):
        more = [f"- And {len(items) - _MOST_LISTED} more."] if len(items) > _MOST_LISTED else []
        yield "\n".join([*items[:_MOST_LISTED], *more])


def _rest(left: Report) -> Iterator[str]:
    if left.findings:
        yield f"### Not shown: {counted(len(left.findings), 'finding')}"
        yield "\n".join(f"- {code(row.rule)}: {row.count}" for row in statistics.by_rule(left))
        yield "Run the check with `--format concise` to list every finding."


def _brief(cause: Cause, repository: Repository) -> str:
    first = cause[0]
    more = f" (and {counted(len(cause) - 1, 'more finding')})" if len(cause) > 1 else ""
    item = f"- At {_link(first.place, repository)}: {prose(first.message)}{more}"
    return "\n\n".join([_title(cause), item, *_advice(cause)])


def _in_full(cause: Cause, repository: Repository) -> str:
    groups = by_message(cause)
    items = [line for findings in groups[:_MESSAGES] for line in _item(findings, repository)]
    if others := sum(map(len, groups[_MESSAGES:])):
        items.append(f"- And {counted(others, 'more finding')} with this cause.")
    return "\n\n".join([_title(cause), "\n".join(items), *_advice(cause), *_fixes(cause, repository)])


def _title(cause: Cause) -> str:
    first, ops = cause[0], {finding.op for finding in cause}
    about = prose(first.cause) if first.cause else code(first.op) if first.op and len(ops) == 1 else ""
    rules = ", ".join(map(code, dict.fromkeys(finding.rule for finding in cause)))
    return f"{first.severity.capitalize()}: {f'{about} ({rules})' if about else rules}"


def _link(place: Place, repository: Repository, whole_path: bool = True) -> str:
    if not (address := repository.address(place)):
        return code(str(place))
    return f"[{code(str(place) if whole_path else posixpath.basename(str(place)))}]({address})"


def _item(findings: Sequence[Finding], repository: Repository) -> Iterator[str]:
    """Findings with one message. The notes and the help are the first one's."""
    first, *others = findings
    yield f"- At {_link(first.place, repository)}: {prose(first.message)}"
    for note in first.related[:_NOTES]:
        yield f"    - Note: {prose(note.message)} at {_link(note.place, repository, whole_path=False)}"
    if first.help:
        yield f"    - Help: {prose(first.help)}"
    if others:
        links = (_link(finding.place, repository, whole_path=False) for finding in others[:_PLACES])
        more = f", and {counted(len(others) - _PLACES, 'more place')}" if len(others) > _PLACES else ""
        yield f"    - Also at {', '.join(links)}{more}"


def _advice(cause: Cause) -> Iterator[str]:
    if fixes := [finding.fix for finding in cause if finding.fix]:
        partly = f" ({len(fixes)} of {len(cause)} findings)" if len(fixes) < len(cause) else ""
        yield f"Fix: {text.FIX_ADVICE['unsafe' if 'unsafe' in fixes else 'safe']}{partly}."


def _fixes(cause: Cause, repository: Repository) -> Iterator[str]:
    """A patch of as many of the fixes as are quickly read."""
    fixable = [finding for finding in cause if finding.edits]
    for count in range(min(len(fixable), _FIXES), 0, -1):
        diff = _patch(fixable[:count], repository)
        if 0 < len(diff.encode()) <= _PATCH_BYTES and (block := fenced(diff, "diff")):
            if count < len(fixable):
                yield f"This patch has {count} of the {len(fixable)} fixes:"
            yield block
            return


def _patch(findings: Sequence[Finding], repository: Repository) -> str:
    """The fixes as a patch. Empty if a file is no longer as it was checked."""
    groups: dict[str, list[list[Edit]]] = defaultdict(list)
    for finding in findings:
        if not repository.has_line(finding.place, finding.excerpt):
            return ""
        for path, edits in by_file(finding.edits).items():
            groups[path].append(edits)
    olds = {path: repository.read(path) for path in groups}
    changes = (Change(path, old, apply_edits(old or b"", groups[path])[0]) for path, old in olds.items())
    return b"".join(patch.render(c) for c in changes if c.new != c.old).decode(errors="replace")
