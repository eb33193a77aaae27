"""python/signature-mismatch."""

from collections.abc import Iterator
from typing import NamedTuple

from ptodoc.analysis.python.objects import Callee, Thing
from ptodoc.analysis.python.readings import Meaning, PythonReading, in_docstrings, in_page
from ptodoc.checks.python._differences import Comparison
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.python import ShownSignature

_RULE = "python/signature-mismatch"


class _Candidate(NamedTuple):
    shared: int  # how many of the shown parameters it has
    meaning: Meaning
    callee: Callee


@fact
def check(facts: Facts, path: str) -> tuple[Finding | Unchecked, ...]:
    return in_page(facts, path, _faults)


def check_project(facts: Facts) -> Iterator[Finding | Unchecked]:
    return in_docstrings(facts, _faults)


def _faults(reading: PythonReading) -> Iterator[Finding | Unchecked]:
    for shown in reading.code.shown:
        candidates = list(_candidates(reading, shown))
        if not candidates:
            continue
        shared, meaning, callee = max(candidates, key=lambda candidate: candidate.shared)
        if not _is_about(shown, meaning, shared):
            yield Unchecked(shown.place, _RULE, f"it may not be about `{meaning.written}`")
            continue
        compared = (Comparison(reading, shown, meaning, callee, signature) for signature in callee.signatures)
        tried = [list(comparison.findings()) for comparison in compared]
        yield from min(tried, key=len)


def _is_about(shown: ShownSignature, meaning: Meaning, shared: int) -> bool:
    """A table only stands near its function, and a bare name may be an example's own. Both need more."""
    if not shown.names or not (shown.form == "list" or meaning.assumed or shown.may_be_call):
        return True
    is_bare = shown.form == "list" or "." not in meaning.written
    return 2 * shared >= len(shown.parameters) and shared >= min(1 + is_bare, len(shown.parameters) or 1)


def _candidates(reading: PythonReading, shown: ShownSignature) -> Iterator[_Candidate]:
    package = reading.package
    meanings = [reading.named(name) for name in shown.names]
    if not shown.names and reading.owner and (own := package.thing(reading.owner)):
        meanings = [Meaning(own, reading.owner.name)]
    for meaning in filter(None, meanings):
        if callee := package.callee(_as_called(reading, meaning.thing)):
            names = {parameter.name for signature in callee.signatures for parameter in signature.parameters}
            yield _Candidate(sum(item.parameter.name in names for item in shown.parameters), meaning, callee)


def _as_called(reading: PythonReading, thing: Thing) -> Thing:
    """Signatures are compared without `self`."""
    is_method = thing.kind == "function" and "." in thing.target.name
    return (
        thing._replace(bound=reading.package.binding(thing.target).receives != "nothing")
        if is_method
        else thing
    )
