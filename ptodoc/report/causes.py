"""Findings that have one cause, and which causes matter most."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache

from ptodoc.model.finding import Finding

# From what misleads a reader about the code to what only looks untidy. A rule's own entry comes first.
_GRAVEST_FIRST = (
    *("api/header-error", "api", "name/removed", "example", "backend", "python", "registry", "name"),
    *("generate", "api/missing-page", "link", "text/unclosed-fence", "parity", "claim", "text"),
)
# When an op's declaration changes, all of these report it.
_ABOUT_SIGNATURE = (
    "api/signature-mismatch",
    "api/missing-overload",
    "api/operand-table",
    "api/bad-call",
    "api/ir-form",
)

Cause = list[Finding]  # the gravest first


def gravity(finding: Finding) -> tuple[bool, int]:
    """Lower is graver."""
    return finding.severity != "error", _rank(finding.rule)


@cache
def _rank(rule: str) -> int:
    names = (name for name in (rule, rule.partition("/")[0]) if name in _GRAVEST_FIRST)
    return _GRAVEST_FIRST.index(next(names, "text"))


def by_cause(findings: Iterable[Finding]) -> list[Cause]:
    """The gravest cause first and, of equally grave ones, that with the most findings."""
    causes: list[Cause] = []
    known: dict[Hashable, Cause] = {}
    for finding in sorted(findings, key=gravity):
        keys = _keys(finding)
        cause = next((known[key] for key in keys if key in known), None)
        if cause is None:
            causes.append(cause := [])
        cause.append(finding)
        for key in keys:
            known.setdefault(key, cause)
    return sorted(causes, key=lambda cause: (gravity(cause[0]), -len(cause)))


def _keys(finding: Finding) -> list[Hashable]:
    """Findings that share any of these have one cause."""
    rule, op = finding.rule, finding.op
    if finding.cause:
        return [finding.cause]
    if op and rule in _ABOUT_SIGNATURE:
        return [("signature", op)]
    if op and rule.startswith("backend/"):
        return [(rule, op)]
    # Without an op, a subject such as a heading may mean something else on every page.
    return [(rule, "", finding.message), *([(rule, op, finding.subjects)] if op and finding.subjects else [])]


def by_message(cause: Cause) -> list[list[Finding]]:
    said: dict[tuple[str, str], list[Finding]] = {}
    for finding in cause:
        said.setdefault((finding.rule, finding.message), []).append(finding)
    return list(said.values())


def fitting(
    causes: Sequence[Cause], size: Callable[[Cause], int], room: int
) -> tuple[list[Cause], list[Cause]]:
    """The causes that fit into the room and the rest, both in order.

    The rules take turns, errors before warnings, so that one noisy rule does not crowd out the others.
    """
    seen: Counter[str] = Counter()
    turns = []
    for index, (first, *_) in enumerate(causes):
        seen[first.rule] += 1
        turns.append((first.severity != "error", seen[first.rule], index))
    chosen = set()
    for *_, index in sorted(turns):
        if (room := room - size(causes[index])) < 0:
            break
        chosen.add(index)
    return [c for i, c in enumerate(causes) if i in chosen], [
        c for i, c in enumerate(causes) if i not in chosen
    ]
