"""A review comment: each cause once, the gravest first, with links to the lines and the fixes as patches."""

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
# The most that one point shows of each:
_MESSAGES, _PLACES, _NOTES, _PATCH_BYTES = 5, 8, 3, 2500
_MOST_LISTED = 10  # skipped rules and unchecked claims


def render(report: Report, repository: Repository, unchecked: bool = False) -> str:
    """The report's paths start at the top of the repository."""
    opening = [
        f"## ptodoc: the docs {_verdict(report)}",
        text.summary(report),
        *_not_checked(report, unchecked),
    ]
    points: dict[int, str] = {}

    def size(cause: Cause) -> int:
        points[id(cause)] = _point(cause, repository)
        return len(points[id(cause)].encode()) + len("### 1000. \n\n")

    room = _LIMIT - len("\n\n".join([*opening, *_rest(report)]).encode())
    shown, rest = fitting(by_cause(report.findings), size, room)
    body = (f"### {number}. {points[id(cause)]}" for number, cause in enumerate(shown, 1))
    left = replace(report, findings=tuple(finding for cause in rest for finding in cause))
    return "\n\n".join([*opening, *body, *_rest(left)])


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


def _point(cause: Cause, repository: Repository) -> str:
    first, groups = cause[0], by_message(cause)
    ops = {finding.op for finding in cause}
    about = prose(first.cause) if first.cause else code(first.op) if ops == {first.op} and first.op else ""
    rules = ", ".join(map(code, dict.fromkeys(finding.rule for finding in cause)))
    title = f"{first.severity.capitalize()}: {f'{about} ({rules})' if about else rules}"
    items = [line for findings in groups[:_MESSAGES] for line in _item(findings, repository)]
    if others := sum(map(len, groups[_MESSAGES:])):
        items.append(f"- And {counted(others, 'more finding')} with this cause.")
    return "\n\n".join([title, "\n".join(items), *_fixes(cause, repository)])


def _item(findings: Sequence[Finding], repository: Repository) -> Iterator[str]:
    """Findings with one message. The notes and the help are the first one's."""
    first, *others = findings

    def link(place: Place) -> str:
        address = repository.address(place)
        return f"[{code(str(place))}]({address})" if address else code(str(place))

    yield f"- At {link(first.place)}: {prose(first.message)}"
    for note in first.related[:_NOTES]:
        yield f"    - Note: {prose(note.message)} at {link(note.place)}"
    if first.help:
        yield f"    - Help: {prose(first.help)}"
    if others:
        more = f", and {counted(len(others) - _PLACES, 'more place')}" if len(others) > _PLACES else ""
        yield f"    - Also at {', '.join(link(finding.place) for finding in others[:_PLACES])}{more}"


def _fixes(cause: Cause, repository: Repository) -> Iterator[str]:
    """The advice, and a patch of as many of the fixes as are quickly read."""
    fixable = [finding for finding in cause if finding.edits]
    if not fixable:
        return
    advice = text.FIX_ADVICE["unsafe" if any(finding.unsafe for finding in fixable) else "safe"]
    shown, count = "", 0
    for number in range(1, min(len(fixable), _PLACES) + 1):
        longer = _patch(fixable[:number], repository)
        if not longer or len(longer.encode()) > _PATCH_BYTES:
            break
        shown, count = longer, number
    part = f" The patch has {count} of the {len(fixable)} fixes." if 0 < count < len(fixable) else ""
    partly = f" ({len(fixable)} of {len(cause)} findings)" if len(fixable) < len(cause) else ""
    yield f"Fix: {advice}{partly}.{part}"
    if shown:
        yield fenced(shown, "diff")


def _patch(findings: Sequence[Finding], repository: Repository) -> str:
    """Empty if a file is no longer as it was checked."""
    groups: dict[str, list[list[Edit]]] = defaultdict(list)
    for finding in findings:
        if not repository.has_line(finding.place, finding.excerpt):
            return ""
        for path, edits in by_file(finding.edits).items():
            groups[path].append(edits)
    olds = {path: repository.read(path) for path in groups}
    changes = (Change(path, old, apply_edits(old or b"", groups[path])[0]) for path, old in olds.items())
    return b"".join(patch.render(c) for c in changes if c.new != c.old).decode(errors="replace")
