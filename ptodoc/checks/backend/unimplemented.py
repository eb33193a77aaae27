"""backend/unimplemented."""

from collections.abc import Iterator

from ptodoc.analysis.claims.target_names import labelled
from ptodoc.model.api import Op
from ptodoc.model.backend import Backend
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Outcome, Skipped, Unchecked
from ptodoc.model.reason import Why
from ptodoc.readers.cpp.functions.backends import read_backend
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.text.library import applied_in

RULE = "backend/unimplemented"
_SOME = 0.25


def check(facts: Facts) -> Iterator[Outcome]:
    api = facts.settings.api
    lacking = list(read_api(facts).ops)
    if not (api.targets or api.macro or _dispatches_by_habit(facts)):
        return
    backends: dict[str, Backend] = {}
    for target in api.target_names:  # the later targets are parsed only while some op is still in question
        if lacking:
            backends[target] = backend = read_backend(facts, target)
            lacking = [op for op in lacking if backend.support[op.qualified].status != "implemented"]
    if not any(backend.dispatches for backend in backends.values()):
        return
    if all(backend.doubt and backend.doubt.whole for backend in backends.values()):
        if api.targets:
            reason = (
                "no target's includes reach an implementation: check `backends.suffixes` and the `defines`"
            )
            yield Skipped(RULE, reason)
        return
    for op in lacking:
        yield from _judge(facts, op, backends)


def _dispatches_by_habit(facts: Facts) -> bool:
    """Any library has a few helpers such as `parse_impl`. That is no reason to parse all its bodies."""
    ops = read_api(facts).ops
    paths = {op.place.path for op in ops}
    words = {word for path in paths for word in applied_in(facts, path)}
    suffixes = facts.settings.backends.suffixes
    return sum(any(op.name + suffix in words for suffix in suffixes) for op in ops) >= _SOME * len(ops)


def _judge(facts: Facts, op: Op, backends: dict[str, Backend]) -> Iterator[Outcome]:
    api = facts.settings.api
    support = {
        t: each.support[op.qualified] for t, each in backends.items() if op.qualified not in each.nowhere
    }
    unknown = [target for target, found in support.items() if found.status == "unknown"]
    if unknown:
        if api.targets:  # without any, a function that calls no implementation is simply a function
            reason = f"{op.name} on {api.label(unknown[0])}: {support[unknown[0]].evidence}"
            yield Unchecked(op.place, RULE, reason)
        doubts = {target: doubt for target in unknown if (doubt := backends[target].doubt)}
        if len(doubts) == len(unknown):
            yield from (
                Skipped(RULE, doubt.message(t, api.label(t))) for t, doubt in list(doubts.items())[:1]
            )
        return
    is_library = not (api.targets or facts.settings.claims.assume_own)
    if is_library and any(found.reason.why == Why.REFUSES.name for found in support.values()):
        yield Unchecked(op.place, RULE, f"{op.name} may refuse only until its user specializes it")
        return
    causes: dict[tuple[str, object], list[str]] = {}
    for target, found in support.items():
        causes.setdefault((found.evidence, found.place), []).append(target)
    yield Finding(
        RULE,
        op.place,
        f"{op.name} is declared, but no backend implements it",
        op=op.name,
        related=tuple(support[targets[0]].note(labelled(facts, targets)) for targets in causes.values()),
        help="Implement it and include the file in a backend's header, or remove the declaration.",
        subjects=(op.qualified,),
    )
