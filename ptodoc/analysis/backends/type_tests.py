"""What the comparisons in one overload's assertions say about its operands' element types."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ptodoc.model.api import Overload
from ptodoc.model.constraint import Contract
from ptodoc.model.facts import Facts
from ptodoc.model.strings import any_of
from ptodoc.readers.cpp.compiling.element_types import UNLISTED_TYPES, ElementType, read_types, types_where
from ptodoc.readers.cpp.functions.conditions import (
    Condition,
    Junction,
    Test,
    holds,
    number,
    parse,
    spelled,
    tests_in,
)

_TYPE, _SIZE = "$dtype", "sizeof($dtype)"


class TruthTable(NamedTuple):
    variables: tuple[str, ...]  # none for a constant, one, or two that are compared
    truths: frozenset[tuple[str, ...]] | None  # their types where it is true; None if that is not known


class TypeTests:
    """Operands that must have one element type are one variable, named after the first."""

    def __init__(self, facts: Facts, target: str, contract: Contract, overload: Overload) -> None:
        self._facts, self._target = facts, target
        unlisted = {name: ElementType(name, size) for name, size in UNLISTED_TYPES.items()}
        self.types = read_types(facts, target) | unlisted
        members = any_of(facts.settings.backends.aspects.get("type", ()))
        self.mention = re.compile(rf"(?<![\w:.$])({any_of(contract.operands)})::{members}\b")
        names = [*contract.operands, *(each.name for each in overload.template if each.name)]
        self._of_the_call = re.compile(rf"\$|(?<![\w:.]){any_of(names)}\b")
        self.variable = {name: name for name in contract.types}
        for parameter in set(contract.types.values()):
            self._unite(name for name, own in contract.types.items() if own == parameter)
        for each in contract.constraints:
            test = parse(each.condition) if each.aspect == "same type" and each.always else None
            if isinstance(test, Test) and each.static:
                self._unite(self.mention.findall(each.condition))
        self._meanings: dict[Test, TruthTable | None] = {}

    def is_free(self, test: Test) -> bool:
        """Whether it is about something else of the call than element types."""
        return bool(self._of_the_call.search(self.mention.sub("", spelled(test))))

    def meaning(self, test: Test) -> TruthTable | None:
        if test not in self._meanings:
            self._meanings[test] = None if self.is_free(test) else self._read(test)
        return self._meanings[test]

    def is_evaluated(self, condition: Condition) -> bool:
        """Whether all that it says about types is known."""
        return all(each.truths is not None for each in map(self.meaning, tests_in(condition)) if each)

    def may_hold(self, condition: Condition, chosen: dict[str, str], lenient: bool) -> bool:
        """What is not yet chosen may be as needed. What cannot be evaluated holds only if `lenient`."""
        if isinstance(condition, Junction):
            parts = (self.may_hold(part, chosen, lenient) for part in condition.parts)
            return all(parts) if condition.word == "&&" else any(parts)
        if isinstance(condition, bool):
            return condition
        if (meaning := self.meaning(condition)) is None:
            return True
        if meaning.truths is None:
            return lenient
        types = tuple(map(chosen.get, meaning.variables))
        return None in types or types in meaning.truths

    def _unite(self, operands: Iterable[str]) -> None:
        united = {self.variable[name] for name in operands if name in self.variable}
        names = [name for name, variable in self.variable.items() if variable in united]
        self.variable |= dict.fromkeys(names, "".join(names[:1]))

    def _read(self, test: Test) -> TruthTable | None:
        operands = self.mention.findall(spelled(test))
        variables = tuple(dict.fromkeys(self.variable.get(name, name) for name in operands))
        left, right = (self.mention.sub(lambda _: _TYPE, side) for side in (test.left, test.right))
        if len(variables) > 1:
            is_plain = left == right and left in (_TYPE, _SIZE)
            return TruthTable(variables, self._pairs(left, test.relation) if is_plain else None)
        where = self._where(Test(left, test.relation, right))
        if not variables:  # a constant, or else a name that only the backend knows
            return None if where is None else TruthTable((), frozenset([()] if where else []))
        return TruthTable(variables, None if where is None else frozenset((name,) for name in where))

    def _pairs(self, compared: str, relation: str) -> frozenset[tuple[str, ...]]:
        pairs = ((a, b) for a in self.types for b in self.types)
        return frozenset(pair for pair in pairs if self._are(*pair, compared, relation))

    def _are(self, first: str, second: str, compared: str, relation: str) -> bool:
        a, b = self.types[first], self.types[second]
        if compared == _SIZE:
            return holds(a.size, relation, b.size)
        return (a.canonical == b.canonical) == (relation == "==")

    def _where(self, test: Test) -> Sequence[str] | None:
        """The commonest forms need no clang."""
        left, relation, right = test
        if left == right:
            return list(self.types) if holds(0, relation, 0) else []
        if left == _TYPE and right in self.types:
            return [name for name in self.types if self._are(name, right, _TYPE, relation)]
        if left == _SIZE and (size := number(right)) is not None:
            return [name for name, each in self.types.items() if holds(each.size, relation, size)]
        if relation == "!=":  # asked once, for both
            equal = self._where(Test(left, "==", right))
            return None if equal is None else [name for name in self.types if name not in equal]
        code = f"__is_same({left}, {right})" if _TYPE in (left, right) else spelled(test)
        return types_where(self._facts, self._target, code)
