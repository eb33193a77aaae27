"""Errors in the project's own headers. What this machine lacks is not the project's fault."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Outcome, Place, Skipped, Unchecked
from ptodoc.model.symbol import API, HeaderProblem
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.outline import read_outline
from ptodoc.readers.cpp.headers.problems import body_problems, header_problems
from ptodoc.readers.cpp.parser.toolchain import compiler_problem

RULE = "api/header-error"
AHEAD = read_api

_Problems = dict[str, tuple[HeaderProblem, ...]]  # by target


def check_without_compiling(facts: Facts) -> Iterator[Outcome]:
    return _outcomes(facts, _in_declarations(facts))


def check_by_compiling(facts: Facts) -> Iterator[Outcome]:
    problems = _in_declarations(facts)
    targets = [] if compiler_problem(facts) else compiled_targets(facts.settings)
    for target, more in zip(targets, facts.many(body_problems, targets), strict=True):
        if all(each.kind != "error" for each in problems[target]):
            problems[target] += more
    return _outcomes(facts, problems)


def _in_declarations(facts: Facts) -> _Problems:
    targets = facts.settings.api.target_names
    facts.prepare(read_outline, [(API, target) for target in targets])
    return {target: header_problems(facts, target) for target in targets}


def _outcomes(facts: Facts, problems: _Problems) -> Iterator[Outcome]:
    targets: dict[HeaderProblem, list[str]] = defaultdict(list)
    for target, own in problems.items():
        for problem in dict.fromkeys(own):
            targets[problem].append(target)
    errors = [problem for problem in targets if problem.kind == "error"]
    for problem in errors:
        yield _finding(facts, problem, targets[problem])
    reported = {problem.place for problem in errors}
    for problem, having in targets.items():
        if problem.place not in reported:
            place = problem.place if problem.place.path else Place(facts.settings.api.headers[0])
            yield Unchecked(place, RULE, _why_unchecked(facts, problem, having))
    if reason := _why_skipped(facts, problems):
        yield Skipped(RULE, reason)


def _finding(facts: Facts, problem: HeaderProblem, targets: list[str]) -> Finding:
    if problem.header:
        message = f"this header includes `{problem.header}`, which does not exist"
        advice = f"Did you mean `{problem.intended}`?" if problem.intended else ""
    else:
        message = f"this header does not compile{_for(facts, targets)}: {problem.message}"
        advice = (
            "Mend the header. If it builds as it is, `api.standard` or the `defines` differ from the build's."
        )
    return Finding(RULE, problem.place, message, help=advice, subjects=(problem.header or problem.message,))


def _why_unchecked(facts: Facts, problem: HeaderProblem, targets: list[str]) -> str:
    if problem.kind == "missing":
        return f"{problem.message}, so what depends on it is unknown{_for(facts, targets)}"
    return (
        f"an error{_for(facts, targets)} may come from the set-up or from an earlier one: {problem.message}"
    )


def _why_skipped(facts: Facts, problems: _Problems) -> str:
    """Why the rule cannot run, if every target without stand-ins lacks a header. Otherwise ""."""
    real = [own for target, own in problems.items() if target not in facts.settings.examples.stand_in_targets]
    lacking = [next((each for each in own if each.kind == "missing"), None) for own in real]
    if not lacking or not all(lacking) or not (first := lacking[0]):
        return ""
    if compiler_problem(facts):
        return "no C++ standard library was found; install g++ or clang++, or set CXX"
    return (
        f"{first.place.path or 'a header'}: {first.message}; install or generate the header, "
        "and add its folder to `api.include` or CPLUS_INCLUDE_PATH"
    )


def _for(facts: Facts, targets: Iterable[str]) -> str:
    api = facts.settings.api
    labels = list(map(api.label, targets))
    return "" if len(labels) == len(api.target_names) else f" for {', '.join(labels)}"
