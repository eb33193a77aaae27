"""Holds what a page states of an op to what one overload asserts on one target."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from ptodoc.analysis.backends.operand_names import operands_called
from ptodoc.analysis.backends.properties import (
    PROPERTY,
    has_numbers,
    implies,
    in_properties,
    is_equivalent,
    is_list,
    is_near,
    is_possible,
    unknowns,
    with_owners,
    with_sides,
)
from ptodoc.analysis.claims.constraints import Denial, Requirement
from ptodoc.model.constraint import Constraint, Contract
from ptodoc.model.settings import Settings
from ptodoc.model.settings.backends import BackendSettings
from ptodoc.model.settings.section import remembered
from ptodoc.readers.cpp.functions.conditions import Condition, Test, negated, parse, spelled, tests_in

Outcome = Literal[
    "asserted",
    "partly",  # it is asserted on some path
    "contradicted",  # the page admits something that an assertion rejects
    "wider",  # an assertion on the same property admits more than the page does
    "otherwise",  # it is not asserted, and something much like it is
    "unasserted",
    "unknown",
]


class Verdict(NamedTuple):
    outcome: Outcome
    stated: Condition = True  # in terms of the overload's operands
    constraint: Constraint | None = None
    contract: Contract | None = None
    links: tuple[Constraint, ...] = ()  # those that tie the constraint to what is stated


class _Asserted(NamedTuple):
    constraint: Constraint
    condition: Condition
    unknowns: frozenset[str]


@remembered  # an op has several pages
def _asserted(settings: BackendSettings, constraint: Constraint) -> _Asserted:
    condition = in_properties(settings, parse(constraint.condition))
    return _Asserted(constraint, condition, unknowns(condition))


class ConstraintMatcher:
    def __init__(self, settings: Settings, contract: Contract, rules: Sequence[Requirement]) -> None:
        """`rules` are all that the page states."""
        self.settings = settings
        self.contract = contract
        self.rules = rules

    @cached_property
    def asserted(self) -> list[_Asserted]:
        backends = self.settings.backends
        return [_asserted(backends, each) for each in self.contract.constraints]

    def operands_of(self, owner: str) -> list[str]:
        return operands_called(self.settings, self.contract, owner)

    def has_names(self, rule: Requirement) -> bool:
        """Whether a rule's sentence names this overload's operands or their types just as it does."""
        own = {*self.contract.operands, *self.contract.types.values()}
        sentence = " ".join(spelled(each.condition) for each in self.rules if each.place == rule.place)
        return own.issuperset(owner for owner, _ in PROPERTY.findall(sentence))

    def readings(self, rule: Requirement) -> list[Condition]:
        """The rule for each choice of operands that its names may mean."""
        owners = list(dict.fromkeys(found[0] for found in PROPERTY.findall(spelled(rule.condition))))
        choices = product(*map(self.operands_of, owners[:4])) if 0 < len(owners) <= 4 else ()
        readings = (with_owners(rule.condition, dict(zip(owners, each, strict=True))) for each in choices)
        return [reading for reading in readings if not isinstance(reading, bool)]

    def judge(self, rule: Requirement) -> Verdict | None:
        """The verdict on one requirement. None if the overload lacks an operand that it names."""
        verdicts = [self._judge(reading, rule) for reading in self.readings(rule)]
        order = ("contradicted", "otherwise", "asserted", "partly", "unknown", "wider", "unasserted")
        # A rule for all tiles yields to what the page says of some of them elsewhere.
        kept = [v for v in verdicts if v.outcome != "contradicted" or not self.is_stated(v.constraint, rule)]
        verdict = min(kept or verdicts, key=lambda each: order.index(each.outcome), default=None)
        return verdict and verdict._replace(contract=self.contract)

    def _judge(self, stated: Condition, rule: Requirement) -> Verdict:
        names = unknowns(stated)
        alike = [each for each in self.asserted if each.unknowns == names]
        if any({has_numbers(stated), has_numbers(each.condition)} == {True, False} for each in alike):
            return Verdict("unknown")  # a constant's name may stand for that very number
        related = [
            each
            for each in self.asserted
            if each.unknowns >= names or (each.unknowns and each.unknowns < names)
        ]
        for each in related:
            if each.constraint.always and self._rejects(each, stated, rule):
                return Verdict("contradicted", stated, each.constraint)
        is_same = any(each.constraint.always and is_equivalent(each.condition, stated) for each in alike)
        if is_same or self._follows(stated, always=True):
            return Verdict("asserted")
        # The first list that a call meets is the op's own. Later ones belong to one of its branches.
        first = next((each for each in alike if is_list(each.condition, 2)), None)
        is_part = first is not None and implies([stated], first.condition)
        # A location that is demanded outright leaves out the others, as a list does.
        is_only = is_part and not rule.context.conditional and self._aspects(stated) == {"location"}
        if (
            first
            and _is_own(first)
            and (is_only or is_list(stated, 2))
            and not is_equivalent(first.condition, stated)
        ):
            if is_part and first.constraint.of_step:  # another step may admit less
                return Verdict("unknown")
            if is_part or not rule.context.conditional:
                return Verdict("wider" if is_part else "contradicted", stated, first.constraint)
        if self._follows(stated, always=False):
            return Verdict("partly")
        if refusing := self._refusing_in_every_branch(alike, stated, rule):
            return Verdict("contradicted", stated, refusing)
        if chain := self._chain_against(stated):
            return Verdict("contradicted", stated, chain[-1], links=chain[:-1])
        return self._unenforced(stated, rule) if all(map(PROPERTY.fullmatch, names)) else Verdict("unknown")

    def _refusing_in_every_branch(
        self, alike: Sequence[_Asserted], stated: Condition, rule: Requirement
    ) -> Constraint | None:
        """Which branch a page speaks of is not known, so it is wrong only if it is so in all of them."""
        ways = [[each for each in alike if self._rejects(each, stated, rule)]]
        if any(name in self._guards for name in unknowns(stated)) and is_list(stated, 1):
            # A value that a guard asks about may have a branch of its own, which asserts nothing of it.
            plain = (test for test in tests_in(stated) if {test, negated(test)}.isdisjoint(self._guard_tests))
            ways = [[each for each in alike if is_possible([each.condition, t]) is False] for t in plain]
        for refusing in filter(None, ways):
            if all(each in refusing or _is_behind(each, refusing) for each in alike):
                return refusing[0].constraint
        return None

    def _chain_against(self, stated: Condition) -> tuple[Constraint, ...]:
        """Two assertions that rule it out together, as `a == b` and `b == c` do `a != c`."""
        names = unknowns(stated)
        near = [each for each in self.asserted if each.constraint.always and isinstance(each.condition, Test)]
        for link in (each for each in near if each.unknowns & names and len(each.unknowns - names) == 1):
            for last in (
                each for each in near if link.unknowns - names <= each.unknowns <= link.unknowns | names
            ):
                pair = [link.condition, last.condition]
                is_comparable = {has_numbers(stated), has_numbers(last.condition)} != {True, False}
                if is_comparable and is_possible([*pair, stated]) is False and is_possible(pair):
                    return link.constraint, last.constraint
        return ()

    def _unenforced(self, stated: Condition, rule: Requirement) -> Verdict:
        names = unknowns(stated)
        related = [
            each
            for each in self.asserted
            if any(unknowns(test) <= names for test in tests_in(each.condition)) and each.unknowns >= names
        ]
        near = [
            (self._says(test, None), each.constraint)
            for each in (() if related else self.asserted)
            for test in tests_in(each.condition)
            if is_near(test, stated) and self._aspects(test) & self._aspects(stated)
        ]
        # The one that the page has nowhere else is the likeliest to be meant.
        for is_said, constraint in sorted(near, key=lambda each: each[0]):
            if not is_said or _quotes_a_check(rule):
                return Verdict("otherwise", stated, constraint)
        if rule.context.conditional:
            return Verdict("unknown")
        own = (each.constraint for each in related if not each.constraint.of_step)
        if wider := next((each for each in own if each.always and each.aspect), None):
            return Verdict("wider", stated, wider)
        # Deduction and pointer conversions hold element types equal without any assertion.
        is_of_types = self._aspects(stated) == {"type"}
        if related or is_of_types or not self.contract.complete or self._may_hide(stated):
            return Verdict("unknown")
        is_inherent = PROPERTY.sub(r"@::\2", spelled(stated)) in self.settings.backends.constraints.inherent
        return Verdict("asserted") if is_inherent else Verdict("unasserted", stated)

    def _rejects(self, asserted: _Asserted, stated: Condition, rule: Requirement) -> bool:
        """Whether the page means to admit what it does not rule out. A bound need not be the only one."""
        if is_possible([asserted.condition, stated]) is False:
            return True
        if asserted.unknowns != unknowns(stated) or implies([stated], asserted.condition) is not False:
            return False
        is_bound = len(asserted.unknowns) == 1 and not is_list(stated, 1)
        _, relation, limit = next(tests_in(asserted.condition))
        is_alike = isinstance(stated, Test) and (stated.relation == relation or stated.right == limit)
        if is_bound and not is_alike:
            return False
        # A page may quote one assertion and leave out a stricter one.
        is_quoted = any(
            each.constraint.always
            and each.unknowns == asserted.unknowns
            and is_equivalent(each.condition, stated)
            for each in self.asserted
        )
        # A bound of one operand may be narrowed elsewhere on the page, but not how two operands compare.
        is_misquoted = rule.quoted and len({owner for owner, _ in PROPERTY.findall(spelled(stated))}) == 2
        return not is_quoted and (is_misquoted or not self.is_stated(asserted.constraint, rule))

    def _follows(self, stated: Condition, always: bool) -> bool:
        """Whether the assertions demand it, always or on some path. What they hold equal is one unknown."""
        equal = self._equal
        stated = with_sides(stated, lambda side: equal.get(side, side))
        if stated is True:
            return True
        names = unknowns(stated)
        related = [(each, merged) for each, merged in self._merged if unknowns(merged) & names]
        within = [merged for each, merged in related if each.constraint.always and unknowns(merged) <= names]
        return any(
            implies([*within, merged], stated)
            for each, merged in related
            if each.constraint.always or not always
        )

    @cached_property
    def _merged(self) -> list[tuple[_Asserted, Condition]]:
        distinct = {
            each.condition: each for each in sorted(self.asserted, key=lambda each: each.constraint.always)
        }
        return [
            (each, with_sides(each.condition, lambda s: self._equal.get(s, s))) for each in distinct.values()
        ]

    @cached_property
    def _equal(self) -> dict[str, str]:
        """For each property, one of those that it is held equal to."""
        tests = (each.condition for each in self.asserted if isinstance(each.condition, Test))
        pairs = [(t.left, t.right) for t in tests if t.relation == "==" and len(unknowns(t)) == 2]
        types = self.contract.types
        members = [member for aspect in self.settings.backends.aspects.values() for member in aspect]
        pairs += [
            (f"{a}.{m}", f"{b}.{m}")
            for a in types
            for b in types
            if a < b and types[a] == types[b]
            for m in members
        ]
        groups: dict[str, set[str]] = {}
        for a, b in pairs:
            group = groups.get(a, {a}) | groups.get(b, {b})
            groups |= dict.fromkeys(group, group)
        return {name: min(group) for name, group in groups.items()}

    def _aspects(self, stated: Condition) -> set[str]:
        return {self.settings.backends.aspect_of(member) for _, member in PROPERTY.findall(spelled(stated))}

    def _may_hide(self, stated: Condition) -> bool:
        """Whether an assertion that is not understood, or a guard, may be about the same property."""
        names = unknowns(stated)
        passed = re.compile(rf"[<,(] ?(?:{'|'.join(name.partition('.')[0] for name in names)})[,>)]")
        texts = [spelled(each.condition) for each in self.asserted]
        return any(all(name in text for name in names) for text in (*texts, self._guards)) or any(
            map(passed.search, texts)
        )

    @cached_property
    def _guard_tests(self) -> set[Test]:
        guards = {guard for each in self.contract.constraints for guard in each.guards}
        return {
            test for each in guards for test in tests_in(in_properties(self.settings.backends, parse(each)))
        }

    @cached_property
    def _guards(self) -> str:
        return " ".join(map(spelled, self._guard_tests))

    def is_stated(self, constraint: Constraint | None, besides: Requirement | None) -> bool:
        """Whether a sentence of the page, other than a rule's own, says just what an assertion does."""
        return any(
            self._says(each.condition, besides) for each in self.asserted if each.constraint == constraint
        )

    def _says(self, condition: Condition, besides: Requirement | None) -> bool:
        return any(
            unknowns(reading) == unknowns(condition) and is_equivalent(reading, condition)
            for rule, reading in self._all_readings
            if not besides or rule.place != besides.place
        )

    @cached_property
    def _all_readings(self) -> list[tuple[Requirement, Condition]]:
        return [(rule, reading) for rule in self.rules for reading in self.readings(rule)]

    def denied(self, denial: Denial) -> Iterator[Constraint] | None:
        """The assertions that a page says are not there. None if it names an operand of another overload."""
        groups = [self.operands_of(owner) for owner in denial.owners]
        if not all(groups):
            return None
        operands = {operand for group in groups for operand in group}
        return (
            each.constraint
            for each in self.asserted
            if each.constraint.always and denial.static in (None, each.constraint.static)
            if _concerns(each, operands, denial.members)
        )


def _concerns(asserted: _Asserted, operands: set[str], members: Sequence[str]) -> bool:
    named = PROPERTY.findall(spelled(asserted.condition))
    return not (operands or members) or any(
        (not operands or owner in operands) and (not members or member in members) for owner, member in named
    )


def _quotes_a_check(rule: Requirement) -> bool:
    """Whether it gives a comparison of two properties as the source's. No other sentence makes that true."""
    return rule.quoted and rule.context.checked and len(unknowns(rule.condition)) == 2


def _is_own(asserted: _Asserted) -> bool:
    """Whether a list is the op's own, and not that of a branch which the same member chose."""
    guards = asserted.constraint.guards
    members = [f"::{name.partition('.')[2]}" for name in asserted.unknowns]
    is_chosen = any(member in guard for member in members for guard in guards)
    return not is_chosen and (asserted.constraint.certain or not guards)


def _is_behind(asserted: _Asserted, others: Sequence[_Asserted]) -> bool:
    """Whether a call that meets it also meets one of the others."""
    guards = set(asserted.constraint.guards)
    return any(each.constraint.certain and guards.issuperset(each.constraint.guards) for each in others)
