"""The element types that an op's assertions allow, found by evaluating their conditions.

This needs no call of the op, so it serves any operand of any op, and costs far less than instantiating it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.analysis.backends.type_tests import TypeTests
from ptodoc.model.api import Overload, spell
from ptodoc.model.constraint import Constraint, Contract
from ptodoc.model.dtype import OperandTypes, TypeVerdicts, Verdict, size_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Note
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.compiling.element_types import UNLISTED_TYPES, read_types, synonyms_in
from ptodoc.readers.cpp.compiling.probes import overloads_on
from ptodoc.readers.cpp.functions.conditions import (
    Condition,
    Test,
    join,
    negated,
    parse,
    rewritten,
    spelled,
    tests_in,
)
from ptodoc.readers.cpp.functions.constraints import contracts_of

_MOST_PATHS = 200  # through one overload
_MOST_VARIABLES = 4  # that are searched together
_ENUMERATOR = re.compile(r"[\w:]+")
_OTHER = ""  # a value that no guard names

Given = tuple[tuple[tuple[str, ...], str], ...]  # each: the names that an operand may have, and its type


class _Rule(NamedTuple):
    condition: Condition  # it also holds where a guard does not
    switches: frozenset[str]  # what it compares with enumerators; empty if it is not about types
    variables: frozenset[str]
    source: Constraint


@fact
def asserted_types(facts: Facts, target: str, op: str, given: Given) -> tuple[OperandTypes, ...]:
    """The allowed types for each overload, way through it and operand.

    Empty if any overload cannot be told.
    """
    overloads = {each.place.line: each for each in overloads_on(facts, op, target)}
    found: list[OperandTypes] = []
    for contract in contracts_of(facts, target, op):
        overload = overloads.get(contract.place.line)
        if overload is None:
            return ()
        found += _Overload(facts, target, contract, overload).answers(given)
    return tuple(found)


class _Overload:
    def __init__(self, facts: Facts, target: str, contract: Contract, overload: Overload) -> None:
        self.settings = facts.settings.dtypes
        self.line = contract.place.line
        self.tests = TypeTests(facts, target, contract, overload)
        self.constraints = [each for each in contract.constraints if each.static]
        self.defaults = {each.name: spell(each.default) for each in overload.template if each.default}
        self.absent = self.settings.absent.get(target, ())
        self.synonyms = synonyms_in(read_types(facts, target))

    def answers(self, given: Given) -> list[OperandTypes]:
        variable, chosen = self.tests.variable, dict[str, str]()
        for names, dtype in given:
            if not (named := [variable[name] for name in names if name in variable]):
                return []
            if dtype in self.tests.types:
                chosen[named[0]] = dtype
        every = self._rules()
        paths = list(islice(self._paths(every, {}), _MOST_PATHS + 1))
        if len(paths) > _MOST_PATHS:  # as one way, on which a rule of some ways is only a doubt
            merged = (r._replace(source=replace(r.source, certain=False)) if r.switches else r for r in every)
            paths = [({}, [rule for rule in merged if rule.variables])]
        answers, solved = list[OperandTypes](), dict[object, tuple[TypeVerdicts, TypeVerdicts]]()
        for switches, rules in paths:
            path = tuple(sorted(value for value in switches.values() if "::" in value))
            usual = all(self._is_usual(*each) for each in switches.items())
            for subject in dict.fromkeys(variable.values()):
                near = _connected(subject, rules)
                if (key := (subject, *near)) not in solved:
                    solved[key] = self._solve(subject, near, chosen)
                operands = tuple(name for name, own in variable.items() if own == subject)
                if (answer := OperandTypes(self.line, operands, path, usual, *solved[key])) not in answers:
                    answers.append(answer)
        return answers

    def _rules(self) -> list[_Rule]:
        """The assertions that a type can break, and those that rule out a way to one of them."""
        tests, rules, others = self.tests, [], []
        for each in self.constraints:
            own, guards = parse(each.condition), [parse(guard) for guard in each.guards]
            whole = join("||", [*map(negated, guards), own])
            if tests.mention.search(each.condition) and rewritten(own, self._unless_free) is not True:
                switches = (test.left for test in tests_in(whole) if self._switches(test))
                rules.append(_Rule(whole, frozenset(switches), self._variables(whole), each))
            elif each.certain:
                others.append(_Rule(whole, frozenset(), frozenset(), each))
        known = {name for rule in rules for name in rule.switches}
        return rules + [rule for rule in others if all(t.left in known for t in tests_in(rule.condition))]

    def _unless_free(self, test: Test) -> Condition:
        """What is neither about types nor a choice of an enumerator can always be made to hold."""
        return test if not self.tests.is_free(test) or ("::" in test.right and self._switches(test)) else True

    def _switches(self, test: Test) -> bool:
        is_choice = test.relation in ("==", "!=") and bool(_ENUMERATOR.fullmatch(test.right))
        return is_choice and not self.tests.mention.search(spelled(test)) and self.tests.meaning(test) is None

    def _variables(self, condition: Condition) -> frozenset[str]:
        meanings = filter(None, map(self.tests.meaning, tests_in(condition)))
        return frozenset(name for meaning in meanings for name in meaning.variables)

    def _paths(
        self, rules: list[_Rule], values: dict[str, str]
    ) -> Iterator[tuple[dict[str, str], list[_Rule]]]:
        """Each choice of values for the switches, with what is left of the rules."""
        open_ = (t.left for rule in rules for t in tests_in(rule.condition) if t.left in rule.switches)
        if (switch := next((name for name in open_ if name not in values), None)) is None:
            yield values, [rule for rule in rules if rule.variables]
            return
        named = {test.right for rule in rules for test in tests_in(rule.condition) if test.left == switch}
        for value in ("false", "true") if named <= {"true", "false"} else (*sorted(named), _OTHER):
            left = [rule._replace(condition=_with(rule.condition, switch, value)) for rule in rules]
            if not any(rule.condition is False and rule.source.certain for rule in left):
                left = [rule for rule in left if not isinstance(rule.condition, bool)]
                is_default = value == _OTHER and self.defaults.get(switch, _OTHER) not in named
                own = self.defaults.get(switch, _OTHER) if is_default else value
                yield from self._paths(left, values | {switch: own})

    def _is_usual(self, switch: str, value: str) -> bool:
        if switch in self.defaults:
            return value == self.defaults[switch]
        return not (value == "true" and says(self.settings.unusual, switch))

    def _solve(
        self, subject: str, rules: list[_Rule], chosen: dict[str, str]
    ) -> tuple[TypeVerdicts, TypeVerdicts]:
        """A type is rejected by the rules that are certain, and accepted only by all."""
        certain = [rule for rule in rules if rule.source.certain]
        possible = self._allowed(subject, certain, chosen, list(self.tests.types), lenient=True)
        # What no type at all can meet is not on this way.
        doubts = [
            r for r in rules if not r.source.certain and self._allowed(subject, [r], {}, possible, True)
        ]
        is_exact = not doubts and all(self.tests.is_evaluated(rule.condition) for rule in certain)
        sure = possible if is_exact else self._allowed(subject, certain + doubts, chosen, possible, False)
        verdicts: dict[str, Verdict] = {
            name: "accepted" if name in sure else "unknown" if name in possible else "rejected"
            for name in self.tests.types
        }
        notes = {
            name: Note(cause.source.place, "checked")
            for name in self.tests.types
            if name not in possible and (cause := self._cause(subject, name, certain))
        }
        real = {name: verdicts[name] for name in self.settings.aliases if name in verdicts}
        real |= dict.fromkeys(self.absent, "rejected")
        by_name = not any(name in possible for name in UNLISTED_TYPES)
        own_notes = {name: note for name, note in notes.items() if name in real or by_name}
        types = TypeVerdicts(real, assertions=own_notes, by_name=by_name, synonyms=self.synonyms)
        return types, self._by_size(verdicts, notes)

    def _by_size(self, verdicts: dict[str, Verdict], notes: dict[str, Note]) -> TypeVerdicts:
        """A size is as good as the best type that has it. The sizes are picked if the largest is refused."""
        sizes: dict[str, Verdict] = {}
        for size in sorted(set(UNLISTED_TYPES.values())):
            names = [name for name, each in self.tests.types.items() if each.size == size]
            own = {verdicts[name] for name in names if name not in self.absent}
            sizes[size_name(size)] = (
                "accepted" if "accepted" in own else "unknown" if "unknown" in own else "rejected"
            )
        causes = {size_name(size): notes[name] for name, size in UNLISTED_TYPES.items() if name in notes}
        return TypeVerdicts(sizes, assertions=causes, by_name=list(sizes.values())[-1] == "rejected")

    def _allowed(
        self, subject: str, rules: list[_Rule], chosen: dict[str, str], among: Sequence[str], lenient: bool
    ) -> list[str]:
        """The subject's types for which the other variables have types that break no rule."""
        others = list(dict.fromkeys(name for rule in rules for name in sorted(rule.variables)))
        others = [name for name in others if name != subject and name not in chosen][: _MOST_VARIABLES - 1]
        present = [name for name in self.tests.types if name not in self.absent]

        def holds(types: dict[str, str]) -> bool:
            return all(self.tests.may_hold(rule.condition, types, lenient) for rule in rules)

        domains = [[name for name in present if holds(chosen | {other: name})] for other in others]

        def completes(types: dict[str, str], depth: int) -> bool:
            if not holds(types):
                return False
            if depth == len(others):
                return True
            likely_first = sorted(domains[depth], key=lambda name: name != types[subject])
            return any(completes(types | {others[depth]: name}, depth + 1) for name in likely_first)

        return [n for n in among if chosen.get(subject, n) == n and completes(chosen | {subject: n}, 0)]

    def _cause(self, subject: str, dtype: str, rules: list[_Rule]) -> _Rule | None:
        """The rule that the type breaks alone, or else the first that is about the subject."""
        own = [rule for rule in rules if subject in rule.variables]
        broken = (rule for rule in own if not self.tests.may_hold(rule.condition, {subject: dtype}, True))
        return next(broken, own[0] if own else None)


def _with(condition: Condition, switch: str, value: str) -> Condition:
    def decided(test: Test) -> Condition:
        is_choice = test.left == switch and test.relation in ("==", "!=")
        return (test.right == value) == (test.relation == "==") if is_choice else test

    return rewritten(condition, decided)


def _connected(subject: str, rules: list[_Rule]) -> list[_Rule]:
    """The rules that bear on a variable, directly or through others."""
    reached, near = {subject}, list[_Rule]()
    while more := [rule for rule in rules if rule.variables & reached and rule not in near]:
        near += more
        reached.update(*(rule.variables for rule in more))
    return near
