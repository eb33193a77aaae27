"""Conditions on the properties of operands, as pages and assertions both state them, and what they admit.

A property is written `operand.Member`, however the text spells it, and an enumerator goes without its enum.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from ptodoc.model.settings.backends import BackendSettings
from ptodoc.model.settings.section import remembered
from ptodoc.readers.cpp.functions.conditions import (
    Condition,
    Junction,
    Test,
    compare,
    holds,
    negated,
    number,
    parse,
    rewritten,
    spelled,
    tests_in,
)

ANY = "_"  # the owner of a property that a page gives to no operand in particular
PROPERTY = re.compile(r"(?<![\w.$])(\w+)\.(\w+)")

_MEMBER = re.compile(r"(?<![\w:.$])(?:(\w+)(?:::|\.))?(\w+)(?:\(\))?(?![\w:.(])")
_ENUMERATOR = re.compile(r"(?:\w+::)+(\w+)")
_MOST_CASES = 4096

Case = dict[str, int | str]


def member_named(settings: BackendSettings, name: str) -> str:
    """The member that a name is compared as; empty if it is none of an operand's."""
    name = settings.constraints.synonyms.get(name, name)
    return name if settings.aspect_of(name) else ""


def in_properties(settings: BackendSettings, condition: Condition, unowned: str = "") -> Condition:
    """The condition in terms of properties, with `unowned` as the owner of each member that stands alone."""
    return _in_properties(settings, condition, unowned)


@remembered  # ops share most of their assertions
def _in_properties(settings: BackendSettings, condition: Condition, unowned: str) -> Condition:
    def written(found: re.Match[str]) -> str:
        owner, member = found[1] or unowned, member_named(settings, found[2])
        return f"{owner}.{member}" if owner and member else found[0]

    def side(text: str) -> str:
        text = _MEMBER.sub(written, text)
        return found[1] if (found := _ENUMERATOR.fullmatch(text)) else text

    def normal(test: Test) -> Condition:
        plain = compare(side(test.left), test.relation, side(test.right))
        if not isinstance(plain, Test) or not (found := PROPERTY.fullmatch(plain.left)):
            return plain
        for variant, turned in ((plain, False), (negated(plain), True)):
            key = spelled(variant).replace(f"{found[1]}.", "@::")
            if synonym := settings.constraints.synonyms.get(key):
                meant = parse(synonym.replace("@::", f"{found[1]}."))
                return negated(meant) if turned else meant
        return plain

    return rewritten(condition, normal)


def with_sides(condition: Condition, change: Callable[[str], str]) -> Condition:
    return rewritten(condition, lambda test: compare(change(test.left), test.relation, change(test.right)))


def with_owners(condition: Condition, owners: Mapping[str, str]) -> Condition:
    def renamed(found: re.Match[str]) -> str:
        return f"{owners.get(found[1], found[1])}.{found[2]}"

    return with_sides(condition, lambda side: PROPERTY.sub(renamed, side))


def _is_constant(side: str) -> bool:
    return number(side) is not None or side.isidentifier()


@lru_cache(maxsize=16384)
def unknowns(condition: Condition) -> frozenset[str]:
    """What varies in a condition. A sum or any other expression is one unknown."""
    return frozenset(
        side
        for test in tests_in(condition)
        for side in (test.left, test.right)
        if not _is_constant(side) or (side == test.left and _is_constant(test.right))
    )


def is_possible(conditions: Sequence[Condition]) -> bool | None:
    """Whether all can hold at once. None if there are too many cases to try."""
    return _is_possible(tuple(conditions))


@lru_cache(maxsize=16384)  # twins, overloads and targets ask the same
def _is_possible(conditions: tuple[Condition, ...]) -> bool | None:
    cases = _cases(conditions)
    return None if cases is None else next(cases, None) is not None


def example_of(conditions: Sequence[Condition]) -> Case:
    """A value for each unknown, with which all hold. Empty if none is found."""
    return next(_cases(conditions) or iter(()), {})


def _cases(conditions: Sequence[Condition]) -> Iterator[Case] | None:
    tests = [test for condition in conditions for test in tests_in(condition)]
    names = sorted(frozenset[str]().union(*map(unknowns, conditions)))
    domains = [_domain(name, tests, names) for name in names]
    if prod(map(len, domains)) > _MOST_CASES:
        return None
    cases: Iterator[Case] = (dict(zip(names, values, strict=True)) for values in product(*domains))
    return (case for case in cases if all(_holds(condition, case) for condition in conditions))


def implies(conditions: Iterable[Condition], conclusion: Condition) -> bool | None:
    possible = is_possible([*conditions, negated(conclusion)])
    return None if possible is None else not possible


def _domain(name: str, tests: Sequence[Test], names: Sequence[str]) -> list[int | str]:
    """Enough values to make each comparison of an unknown go either way."""
    group = {name}
    for _ in names:
        group |= {s for t in tests if group & {t.left, t.right} for s in (t.left, t.right) if s in names}
    constants = {s for t in tests if group & {t.left, t.right} for s in (t.left, t.right) if s not in names}
    if constants and constants <= {"true", "false"}:
        return ["true", "false"]
    numbers = {value for each in constants if (value := number(each)) is not None}
    near = {value + step for value in numbers for step in (-1, 0, 1) if step == 0 or value + step >= 0}
    others = range(max(near, default=0) + 1, max(near, default=0) + 1 + min(len(group), 3))
    return [*sorted(each for each in constants if number(each) is None), *sorted(near), *others]


def _holds(condition: Condition, case: Case) -> bool:
    if isinstance(condition, bool):
        return condition
    if isinstance(condition, Junction):
        return (all if condition.word == "&&" else any)(_holds(part, case) for part in condition.parts)
    a, b = (case.get(side, side if (value := number(side)) is None else value) for side in condition[::2])
    if isinstance(a, int) and isinstance(b, int):
        return holds(a, condition.relation, b)
    return (a == b) == (condition.relation in ("==", "<=", ">="))


def has_numbers(condition: Condition) -> bool | None:
    """Whether its constants are numbers, and not names. None if it has none."""
    constants = {test.right for test in tests_in(condition)} - unknowns(condition)
    return all(number(each) is not None for each in constants) if constants else None


def is_equivalent(a: Condition, b: Condition) -> bool:
    return a == b or bool(implies([a], b) and implies([b], a))


def is_list(condition: Condition, fewest: int) -> bool:
    tests = list(tests_in(condition))
    return len(tests) >= fewest and len(unknowns(condition)) == 1 and all(t.relation == "==" for t in tests)


def is_near(other: Test, stated: Condition) -> bool:
    """Whether two comparisons of properties are of the same operands, and have a side in common."""
    if not isinstance(stated, Test) or not all(map(PROPERTY.fullmatch, unknowns(other))):
        return False
    owners = [sorted(owner for owner, _ in PROPERTY.findall(spelled(each))) for each in (other, stated)]
    return owners[0] == owners[1] and bool({*other[::2]} & {*stated[::2]} - {"true", "false"})
