"""Whether a verdict against a page is proven, or only follows from the assertions that could be read."""

import re

from ptodoc.analysis.backends.constraint_match import Verdict
from ptodoc.analysis.backends.properties import PROPERTY, example_of, in_properties
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.readers.cpp.compiling.probes import try_members
from ptodoc.readers.cpp.functions.conditions import negated, parse, spelled
from ptodoc.readers.cpp.functions.printed import read_program, unread_members

_NOT_CALLED = re.compile(r"(?:[=(,] ?&?)(\w+)(?:<[^;()]*>)?[;,)]")
_PROBED = ("location", "layout")  # an operand may have another of these, and stay as it is otherwise


def doubt_about_verdict(facts: Facts, target: str, op: Op, verdict: Verdict, called_a_check: bool) -> str:
    """Why it is not proven; empty if it is."""
    backends = facts.settings.backends
    if verdict.outcome == "unasserted":
        stated = {backends.aspect_of(member) for _, member in PROPERTY.findall(spelled(verdict.stated))}
        if stated & set(map(backends.aspect_of, unread_members(facts, target, op.name))) - {""}:
            return "a class that it uses may assert this"
        if name := _called_by_pointer(facts, target, op):
            return f"`{name}` may assert this, and is called through a pointer"
        # A location is an address space to the vendor's compiler, and nothing to its stand-ins.
        if "location" in stated and target in facts.settings.examples.stand_in_targets and not called_a_check:
            return "it is not asserted, but the vendor's compiler may check it"
    return "a probe disagrees with the assertions" if _probe_disagrees(facts, target, op, verdict) else ""


def _called_by_pointer(facts: Facts, target: str, op: Op) -> str:
    """A function that leads to an assertion, and that the op's code names without calling it."""
    functions, reached = read_program(facts, target).functions, [op.name]
    for name in reached:
        for each in functions.get(name, ()):
            for used in _NOT_CALLED.findall(each.text):
                if used in each.uses and not any(other.is_variable for other in functions.get(used, ())):
                    return str(used)
            reached += (used for used in each.uses if used not in reached)
    return ""


def _probe_disagrees(facts: Facts, target: str, op: Op, verdict: Verdict) -> bool:
    """Compiles a call about which the page and the assertions differ."""
    backends, constraint, contract = facts.settings.backends, verdict.constraint, verdict.contract
    if contract is None or verdict.links or (constraint and not (constraint.always and constraint.static)):
        return False
    asserted = in_properties(backends, parse(constraint.condition)) if constraint else True
    stated, should_fail = verdict.stated, verdict.outcome == "contradicted"
    case = example_of([stated, negated(asserted)] if should_fail else [negated(stated), asserted])
    changes = []
    for name, value in case.items():
        owner, _, member = name.partition(".")
        if owner not in contract.types or backends.aspect_of(member) not in _PROBED:
            return False
        if constraint and f"::{member}" not in constraint.condition:  # a synonym would keep its value
            return False
        alike = (each for each, type_ in contract.types.items() if type_ == contract.types[owner])
        changes += [(operand, member, str(value)) for operand in alike]
    if not changes:
        return False
    return try_members(facts, target, op.qualified, contract.place.line, tuple(changes)) is should_fail
