"""The assertions that the walk from an op's wrapper meets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ptodoc.model.constraint import Constraint, Contract
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Place
from ptodoc.model.strings import any_of
from ptodoc.readers.cpp.functions.aspects import Aspects
from ptodoc.readers.cpp.functions.backends import doubt_about, support_on
from ptodoc.readers.cpp.functions.bodies import Path, PrintedCall
from ptodoc.readers.cpp.functions.conditions import Condition, join, negated, parts_of, spelled
from ptodoc.readers.cpp.functions.dispatch import Dispatch, Frame
from ptodoc.readers.cpp.functions.printed import Printed

_MOST_FRAMES = 2000  # of one overload
_MOST_ASSERTIONS = 1000  # of one frame
_NAMING_DEPTH = 3  # calls; further down, a name is a general helper's
_MOST_WAYS = 4  # to one condition; of more, only the guards that they share are kept


class _Met(NamedTuple):
    condition: Condition
    guards: tuple[Condition, ...]
    static: bool
    certain: bool
    place: Place
    of_step: bool = False


@fact
def contracts_of(facts: Facts, target: str, op: str) -> tuple[Contract, ...]:
    """One for each overload of a qualified op that the target has."""
    doubt = doubt_about(facts, target)
    if (doubt and doubt.whole) or support_on(facts, target, op).status == "missing":
        return ()
    wrappers = Dispatch(facts, target, by_arguments=True).wrappers(op)
    return tuple(_Walk(wrapper).contract() for wrapper in wrappers if _leads_on(wrapper))


def _leads_on(wrapper: Frame) -> bool:
    """Whether the target has this overload of the op."""
    is_implementation = wrapper.dispatch.settings.backends.is_implementation
    calls = [call for call in wrapper.calls if is_implementation(call.name)]
    return not calls or any(map(wrapper.callees, calls))


def _costly_error(function: Printed) -> str:
    """clang keeps a statement that only calls something undeclared."""
    kept = [f"'{name}'" for name in function.undeclared if f"<recovery-expr>({name}" in function.text]
    return next((error for error in function.errors if not any(name in error for name in kept)), "")


class _Walk:
    def __init__(self, wrapper: Frame) -> None:
        self.wrapper = wrapper
        self.operands = tuple(each.name for each in wrapper.function.operands if each.name and not each.pack)
        self.types = wrapper.function.deduced
        names = (each.name for each in (*wrapper.function.template, *wrapper.function.operands) if each.name)
        self._of_the_call = cache(re.compile(rf"(?<![\w:.$]){any_of(names)}\b").search)
        numbers = "".join(rf"|(?<![\w:]){name}\b(?!::)" for name in self.operands if name not in self.types)
        self._of_run_time = cache(re.compile(rf"\$|\w(?:\.|->)\w+\({numbers}").search)
        self.complete = True
        self.error = ""
        self._named: dict[str, list[tuple[int, str]]] = defaultdict(list)  # a type: depths and operands
        self._done: dict[object, list[_Met]] = {}

    def contract(self) -> Contract:
        aspects = Aspects(self.wrapper.dispatch.settings.backends, self.operands)
        oriented, understood = cache(aspects.oriented), cache(aspects.understood)  # many ways lead to each
        clauses = (
            met._replace(condition=oriented(met.condition))
            for found in self._from(self.wrapper)
            for met in self._about_the_call(found)
        )
        constraints = tuple(
            Constraint(
                spelled(met.condition),
                tuple(map(spelled, met.guards)),
                met.static,
                met.certain,
                met.place,
                *understood(met.condition),
                of_step=met.of_step,
            )
            for met in _merged(clauses)
        )
        place, aliases = self.wrapper.printed.place, dict(self._aliases())
        return Contract(place, self.operands, self.types, constraints, self.complete, self.error, aliases)

    def _aliases(self) -> Iterator[tuple[str, str]]:
        """Pages quote the backend's names for types. The function nearest to the wrapper settles each."""
        for name, uses in self._named.items():
            if len(nearest := {operand for depth, operand in uses if depth == min(uses)[0]}) == 1:
                yield name, nearest.pop()

    def _from(self, frame: Frame) -> list[_Met]:
        key = frame.function, tuple(frame.values.items())
        if key not in self._done:
            self._done[key] = []
            for each in frame.function.template if len(frame.callers) <= _NAMING_DEPTH else ():
                if (operand := frame.values.get(each.name, "")) in self.types:
                    self._named[each.name].append((len(frame.callers), operand))
            is_within_limits = len(self._done) <= _MOST_FRAMES and not frame.is_too_deep
            met = _merged(self._in(frame)) if is_within_limits else []
            self.complete &= is_within_limits and len(met) <= _MOST_ASSERTIONS and not frame.printed.errors
            self.error = self.error or _costly_error(frame.printed)
            self._done[key] = met[:_MOST_ASSERTIONS]
        return self._done[key]

    def _in(self, frame: Frame) -> Iterator[_Met]:
        for each in frame.assertions:
            place = Place(frame.printed.place.path, each.line)
            met = _Met(frame.condition(each.condition), (), each.static, True, place)
            for guarded in self._along(frame, each.path, [met]):
                yield from self._about_the_call(guarded)
        is_implementation = frame.dispatch.settings.backends.is_implementation
        steps = [call for call in frame.calls if is_implementation(call.name) and frame is not self.wrapper]
        for call in frame.calls:
            found = list(self._through(frame, call))
            if call in steps and any(_go_together(frame, call, other) for other in steps):
                found = [each._replace(of_step=True) for each in found]
            yield from self._along(frame, call.path, found)

    def _about_the_call(self, met: _Met) -> Iterator[_Met]:
        """The assertions, without the clauses that name only the backend's own variables."""
        for part in parts_of(met.condition, "&&"):
            if part is False or self._of_the_call(spelled(part)):
                yield met._replace(condition=part)

    def _through(self, frame: Frame, call: PrintedCall) -> Iterator[_Met]:
        """The assertions behind a call. Of several overloads, only what all of them assert is certain."""
        # An operand's own accessors check the operand, whatever the op.
        if call.qualifier == "." and not any(frame.resolved(each) in self.types for each in call.arguments):
            return
        callees = frame.callees(call)
        self.complete &= bool(callees) or not frame.dispatch.settings.backends.is_implementation(call.name)
        results = [self._from(callee) for callee in callees]
        if len(callees) == 1:
            yield from results[0]
            return
        in_all = set.intersection(*({met[:3] for met in result} for result in results)) if results else set()
        is_switched = all(callee.enabled is not True for callee in callees)
        for callee, result in zip(callees, results, strict=True):
            for met in result:
                if met[:3] in in_all:
                    yield met
                else:
                    yield _guarded(met, [callee.enabled]) if is_switched else met._replace(certain=False)

    def _along(self, frame: Frame, path: Path, met: list[_Met]) -> Iterator[_Met]:
        """A `static_assert` fires once its code is instantiated, whatever happens at run time."""
        if not met:
            return
        guards = frame.guards(path)
        of_compile_time = [guard for guard in guards if not self._of_run_time(spelled(guard))]
        of_run_time = [join("&&", frame.stays(path)), *guards]
        for each in met:
            way = of_compile_time if each.static else of_run_time
            if each.condition is not True and False not in way:
                yield _guarded(each if each.static or path.sure else each._replace(certain=False), way)


def _go_together(frame: Frame, a: PrintedCall, b: PrintedCall) -> bool:
    """Whether two ops may both be called. In branches that exclude each other, each is the whole op."""
    return a.name != b.name and join("&&", [*frame.guards(a.path), *frame.guards(b.path)]) is not False


def _guarded(met: _Met, guards: Sequence[Condition]) -> _Met:
    """A branch that only refuses asserts that it is not taken."""
    outer = [guard for guard in guards if guard is not True]
    if not outer:
        return met
    condition = negated(outer.pop()) if met.condition is False else met.condition
    own = [part for guard in outer for part in parts_of(guard, "&&")]
    if any(negated(guard) in met.guards for guard in own):
        condition = True
    return _Met(condition, tuple(dict.fromkeys((*own, *met.guards))), *met[2:])


def _merged(found: Iterable[_Met]) -> list[_Met]:
    """Each condition once for each way to it. What both sides of an `if` assert needs no guard."""
    ways: dict[object, dict[frozenset[Condition], _Met]] = defaultdict(dict)
    for met in found:
        for part in parts_of(met.condition, "&&"):
            if part is not True and part not in met.guards:
                clause = met if part is met.condition else met._replace(condition=part)
                ways[part, met.static, met.certain].setdefault(frozenset(met.guards), clause)
    return [met for group in ways.values() for met in _fewest(group)]


def _fewest(ways: dict[frozenset[Condition], _Met]) -> Iterable[_Met]:
    while 1 < len(ways) <= 3 * _MOST_WAYS:
        for (a, first), (b, second) in combinations(ways.items(), 2):
            if b < a or a < b or _are_opposite(a - b, b - a):
                kept = second if b < a else first
                del ways[a], ways[b]
                ways[a & b] = kept._replace(guards=tuple(guard for guard in kept.guards if guard in a & b))
                break
        else:
            break
    if len(ways) <= _MOST_WAYS:
        return ways.values()
    first, shared = next(iter(ways.values())), frozenset.intersection(*ways)
    return [first._replace(guards=tuple(guard for guard in first.guards if guard in shared), certain=False)]


def _are_opposite(first: frozenset[Condition], second: frozenset[Condition]) -> bool:
    own, other = (second, first) if len(first) > len(second) else (first, second)
    return len(own) == 1 and set(parts_of(negated(*own), "&&")) == other
