"""example/compile-error."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.analysis.claims.examples import RULE, Example, Unit, page_examples
from ptodoc.checks.example.wording import describe
from ptodoc.model.example import Compiled, Complaint, compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Outcome, Place, Skipped, Tally
from ptodoc.readers.cpp.examples import compile_example
from ptodoc.readers.cpp.precompiled import why_unusable
from ptodoc.readers.cpp.toolchain import compiler_problem


class _Listed(Struct, frozen=True, array_like=True):
    units: tuple[Unit, ...]
    left_out: int
    bad_marks: tuple[Finding, ...]


def check(facts: Facts) -> Iterator[Outcome]:
    """Of the whole project, so that twins share a compilation and the workers a precompiled header."""
    paths = facts.files(facts.settings.pages)
    pages = facts.many(list_page, paths)
    yield from (finding for page in pages for finding in page.bad_marks)
    yield Tally("examples_not_compiled", sum(page.left_out for page in pages))
    units = list(dict.fromkeys(unit for page in pages for unit in page.units))
    if units and (reason := compiler_problem(facts)):
        yield Skipped(RULE, reason)
        return
    for target in dict.fromkeys(target for result in _compile(facts, units) for target in result):
        if reason := why_unusable(facts, target):
            yield Skipped(RULE, reason)  # it can still confirm what a sound target finds
    having = [path for path, page in zip(paths, pages, strict=True) if page.units]
    yield from (outcome for page in facts.many(judge_page, having) for outcome in page)


@fact
def list_page(facts: Facts, path: str) -> _Listed:
    """What a page needs compiled. It holds no places, so moving a sound example spares the whole check."""
    page = page_examples(facts, path)
    return _Listed(tuple(example.unit for example in page.examples), page.left_out, page.bad_marks)


@fact
def judge_page(facts: Facts, path: str) -> tuple[Outcome, ...]:
    examples = page_examples(facts, path).examples
    results = zip(examples, _compile(facts, [example.unit for example in examples]), strict=True)
    return tuple(outcome for example, result in results for outcome in _judge(facts, example, result))


def _compile(facts: Facts, units: Sequence[Unit]) -> list[dict[str, Compiled]]:
    """Each for one target after another, until one settles it."""
    results: list[dict[str, Compiled]] = [{} for _ in units]
    for target in dict.fromkeys([*compiled_targets(facts.settings), *facts.settings.api.target_names]):
        waiting = [
            (unit.code, result)
            for unit, result in zip(units, results, strict=True)
            if target in unit.targets and not _is_settled(result)
        ]
        facts.prepare_each(compile_example, [(target, code) for code, _ in waiting])
        for code, result in waiting:
            result[target] = compile_example(facts, target, code)
    return results


def _is_settled(result: dict[str, Compiled]) -> bool:
    return any(compiled.outcome in ("valid", "foreign", "stopped") for compiled in result.values())


def _is_uncertain(example: Example, result: dict[str, Compiled]) -> bool:
    outcomes = {compiled.outcome for compiled in result.values()}
    if "doubtful" in outcomes:
        return True
    firsts = [compiled.complaints[0] for compiled in result.values()]
    if any(first.undeclared in example.inherited for first in firsts):
        return True
    if all(first.undeclared and not first.own for first in firsts):
        return True  # only a target that was not tried implements the op
    said = ({(complaint.line, complaint.message) for complaint in c.complaints} for c in result.values())
    return "suspect" in outcomes and not ("invalid" in outcomes and set.intersection(*said))


def _judge(facts: Facts, example: Example, result: dict[str, Compiled]) -> Iterator[Outcome]:
    outcomes = {compiled.outcome for compiled in result.values()}
    if "foreign" in outcomes or (not _is_settled(result) and _is_uncertain(example, result)):
        yield Tally("examples_not_compiled")
        return
    yield Tally("examples_compiled")
    if "stopped" in outcomes:
        yield Finding(
            RULE,
            Place(example.path, example.code.line - 1),
            "clang gave up on this example: it crashed, or ran out of time or memory",
            example.op,
            help="simplify it, raise `examples.seconds`, or put `<!-- compile: skip -->` above it",
        )
    elif "valid" in outcomes and example.must_fail:
        label = facts.settings.api.label(list(result)[-1])
        yield Finding(
            RULE, example.must_fail, f"this example should fail, but compiles for {label}", example.op
        )
    elif "valid" not in outcomes and not example.must_fail:
        by_target = {facts.settings.api.label(name): c.complaints for name, c in result.items()}
        complaint = _shared_cause(list(by_target.values()))
        place = _place(example, complaint)
        if place.line not in example.wrong:
            yield describe(Finding(RULE, place, "", example.op), complaint, by_target)


def _shared_cause(by_target: Sequence[Sequence[Complaint]]) -> Complaint:
    """The first error on a line that every target objects to, or else just the first."""
    lines = set.intersection(*({complaint.line for complaint in complaints} for complaints in by_target))
    return next((complaint for complaint in by_target[0] if complaint.line in lines), by_target[0][0])


def _place(example: Example, complaint: Complaint) -> Place:
    lines = example.code.text.split("\n")
    row = min(max(complaint.line, 1), len(lines)) - 1
    column = len(lines[row].encode()[: max(complaint.column - 1, 0)].decode(errors="ignore"))
    start = sum(len(line) + 1 for line in lines[:row]) + column
    word = re.match(r"\w*", lines[row][column:])
    return example.code.place(example.path, start, start + (word.end() if word else 0))
