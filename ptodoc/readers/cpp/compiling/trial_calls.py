"""Whether any call of an op compiles, which confirms that a target implements it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from ptodoc.model.api import Overload
from ptodoc.model.example import Complaint, compiled_targets
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.readers.cpp.compiling.batch import Batch
from ptodoc.readers.cpp.compiling.probes import FIRST_LINE, Prober, overloads_on
from ptodoc.readers.cpp.compiling.recipes import calls
from ptodoc.readers.cpp.parser.toolchain import compiler_problem

# "failed": no call that the recipes make compiles, but one with other operands may.
Compiles = Literal["yes", "no", "failed", "unknown"]

_BATCH = 256  # ops


def can_refute(facts: Facts, target: str) -> bool:
    """Whether a call that fails counts against an op. Among stand-ins it may lack only the toolchain."""
    settings = facts.settings
    return target in compiled_targets(settings) and target not in settings.examples.stand_in_targets


def prepare_calls(facts: Facts, keys: Iterable[tuple[str, str]]) -> None:
    """Derives `call_compiles` for many targets and ops, in batches."""
    facts.prepare_together(call_compiles, list(keys), calls_compile, _BATCH)


@fact
def call_compiles(sources: Sources, target: str, op: str) -> Compiles:
    """Whether some call that a recipe makes of a qualified op compiles.

    It is "no" only if every overload calls something that no operands could make right.
    """
    if not _can_be_tried(sources, target, op):
        return "unknown"
    overloads = overloads_on(sources, op, target)
    prober, hopeless = Prober(sources, target), 0
    for overload in overloads:
        attempts = []
        for errors in map(prober.errors_of, prober.attempts(overload)):
            if not errors:
                return "yes"
            attempts.append(any(_is_hopeless(error, overload) for error in errors))
        hopeless += bool(attempts) and all(attempts)
    if not prober.sound:
        return "unknown"
    return "no" if hopeless == len(overloads) else "failed"


@fact(slow=True)
def calls_compile(sources: Sources, keys: tuple[tuple[str, str], ...]) -> list[Compiles | None]:
    """`call_compiles` for many ops of one target, in a few units. It leaves a failure to that fact."""
    target = keys[0][0]
    ops = [op for _, op in keys if _can_be_tried(sources, target, op)]
    answers: dict[str, Compiles] = {}
    if ops:
        prober = Prober(sources, target)
        attempts = {
            op: [attempt for each in overloads_on(sources, op, target) for attempt in prober.attempts(each)]
            for op in ops
        }
        if (passing := _passing(prober, attempts)) is not None:
            answers = {} if prober.sound else dict.fromkeys(ops, "unknown")
            answers.update(dict.fromkeys(passing, "yes"))
    return [answers.get(op) for _, op in keys]


def _can_be_tried(facts: Facts, target: str, op: str) -> bool:
    overloads, recipes = overloads_on(facts, op, target), facts.settings.dtypes.recipes
    return any(any(calls(overload, recipes)) for overload in overloads) and not compiler_problem(facts)


def _is_hopeless(error: Complaint, overload: Overload) -> bool:
    is_in_wrapper = error.origin is not None and error.origin.path == overload.place.path
    return is_in_wrapper and bool(error.undeclared)


def _passing(prober: Prober, attempts: Mapping[str, list[str]]) -> list[str] | None:
    """The ops for which some attempt compiles. None if the errors cannot be told apart."""
    while left := {op: codes for op, codes in attempts.items() if codes}:
        if (failed := _failing(prober, [codes[0] for codes in left.values()])) is None:
            return None
        if not failed:
            break
        # All their other attempts at once, so that the next round is likely to be the last.
        others = [code for codes in left.values() if codes[0] in failed for code in codes[1:]]
        failed |= _failing(prober, others) or set()
        attempts = {op: [code for code in codes if code not in failed] for op, codes in left.items()}
    return list(left)


def _failing(prober: Prober, codes: Sequence[str]) -> set[str] | None:
    batch = Batch("\n" * FIRST_LINE, codes)  # an error above that line is traced to none
    numbers = batch.failing(prober.errors_of(batch.code) if codes else ())
    return None if numbers is None else {codes[number] for number in numbers}
