"""The values of a trial run of a type check, and what the project's own vocabulary does with them."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from ptodoc.model.api import last_name
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.settings import Settings

Aspects = frozenset[str]
TYPE, SHAPE, LAYOUT = (frozenset({name}) for name in ("type", "shape", "layout"))
EVERY = TYPE | SHAPE | LAYOUT


class Unknown(Struct, frozen=True):
    aspects: Aspects = frozenset()  # those of the operands that it may depend on


class Element(Struct, frozen=True):
    name: str  # a key of `dtypes.aliases`


class Enumerator(Struct, frozen=True):
    scope: str
    name: str
    aspects: Aspects = frozenset()


class Extent(Struct, frozen=True):
    """A dimension of an operand."""

    size: int


class CurrentTarget(Struct, frozen=True):
    pattern: str


class Operand(Struct, frozen=True):
    """An operand, and its type too. What a trial does not fix is unknown, and free to suit the check."""

    kind: str
    element: Element | Unknown = Unknown()
    shape: tuple[Extent, ...] | Unknown = Unknown()
    layout: Enumerator | Unknown = Unknown()


class Record(Struct, frozen=True):
    """An object, by what its members give."""

    members: tuple[tuple[str, Operand | Unknown | None], ...]


FREE, FAILURE = Unknown(), Enumerator("", "failure")

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
}


def aspects_of(*values: object) -> Aspects:
    found: Aspects = frozenset()
    for value in values:
        if isinstance(value, (Unknown, Enumerator)):
            found |= value.aspects
        elif isinstance(value, (Element, Extent)):
            found |= TYPE if isinstance(value, Element) else SHAPE
        elif isinstance(value, Operand):
            found |= aspects_of(value.element, value.shape, value.layout)
        elif isinstance(value, (tuple, Record)):
            found |= aspects_of(*(value.members if isinstance(value, Record) else value))
    return found


def unknown(*values: object) -> Unknown:
    return Unknown(aspects_of(*values))


def truth(value: object) -> bool | None:
    return None if isinstance(value, Unknown) else value not in (None, 0, FAILURE)


def equal(left: object, right: object) -> bool | Unknown:
    if isinstance(left, Enumerator) and isinstance(right, CurrentTarget):
        left, right = right, left
    if isinstance(left, CurrentTarget) and isinstance(right, Enumerator):
        return bool(re.search(left.pattern, right.name, re.IGNORECASE))
    if isinstance(left, Enumerator) and isinstance(right, Enumerator):
        is_one_enum = left.scope == right.scope or not left.scope or not right.scope
        return left.name == right.name if is_one_enum else unknown(left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        verdicts = [equal(*pair) for pair in zip(left, right, strict=False)]
        is_unlike = len(left) != len(right) or False in verdicts
        return not is_unlike and (all(verdict is True for verdict in verdicts) or unknown(left, right))
    one, other = (value.size if isinstance(value, Extent) else value for value in (left, right))
    if any(isinstance(one, kind) and isinstance(other, kind) for kind in (int, str, Element)):
        return one == other
    if None in (left, right) and not isinstance(left or right, Unknown):
        return left is right
    # A value that the trial leaves free can be chosen to suit the other one.
    return FREE if FREE in (left, right) else unknown(left, right)


def operate(sign: str, left: object, right: object) -> object:
    if sign in ("==", "!="):
        same = equal(left, right)
        return same if isinstance(same, Unknown) else same == (sign == "==")
    one, other = (value.size if isinstance(value, Extent) else value for value in (left, right))
    if sign in _OPERATORS and isinstance(one, int) and isinstance(other, int):
        return _OPERATORS[sign](one, other)
    return unknown(left, right)


class ContractWords:
    """`[compiler.contracts]`, applied."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.words = settings.compiler.contracts
        self._meanings: dict[str, str] = {}

    def meaning(self, name: str) -> str:
        if name not in self._meanings:
            found = (
                meaning for meaning, pattern in self.words.meanings.items() if re.fullmatch(pattern, name)
            )
            self._meanings[name] = next(found, "predicate" if self._types_of(name) is not None else "")
        return self._meanings[name]

    def constant(self, name: str) -> object:
        """What a name that is no variable stands for."""
        for pattern, number in self.words.constants.items():
            if re.search(rf"(?:^|::)(?:{pattern})$", name):
                return number
        *_, scope, last = ["", *name.split("::")]
        if not scope:
            return FREE
        named = [
            found for found in dtypes_in(last, self.settings.dtypes) if found.end - found.start == len(last)
        ]
        return Element(named[0].dtype) if named else Enumerator(scope, last)

    def class_of(self, text: str) -> str:
        return next((kind for kind, pattern in self.words.classes.items() if re.search(pattern, text)), "")

    def apply(self, name: str, classes: str, values: Sequence[Any], target: str) -> object:
        """What a function of the vocabulary gives. A receiver is the first value."""
        first, meaning = values[0] if values else FREE, self.meaning(name)
        match meaning:
            case "itself":
                return first
            case "cast":
                verdicts = [self._is_a(first, last_name(each)) for each in classes.split(",")]
                return first if True in verdicts else unknown(first) if None in verdicts else None
            case "element" | "shape" | "layout" if isinstance(first, Operand):
                return getattr(first, meaning)
            case "width" if isinstance(first, Element):
                return self.words.widths.get(first.name) or unknown(first)
            case "predicate" if isinstance(first, Element) and first.name in self.words.widths:
                is_wide = equal(self.words.widths[first.name], values[1]) if values[1:] else True
                return first.name in (self._types_of(name) or ()) and is_wide
            case "make" if self.class_of(classes) == "tile":
                element = next((value for value in values if isinstance(value, Element)), None)
                shape = first if isinstance(first, tuple) else Unknown(aspects_of(first))
                return Operand("tile", element or Unknown(aspects_of(*values) & TYPE), shape)
            case "equal" if len(values) >= 2:
                return equal(values[0], values[1])
            case "contains" if isinstance(first, tuple) and len(values) == 2:
                found = [equal(each, values[1]) for each in first]
                return True in found or (any(each is not False for each in found) and unknown(*values))
            case "failed" | "succeeded":
                return first if isinstance(first, Unknown) else (first == FAILURE) == (meaning == "failed")
            case "target" | "is-target" if target:
                return CurrentTarget(target) if meaning == "target" else bool(re.search(target, name, re.I))
            case "failure":
                return FAILURE
            case "never" | "success":
                return meaning == "success"
            case "tolerant":
                return FREE
        return unknown(*values)

    def _is_a(self, value: object, class_: str) -> bool | None:
        kind = self.class_of(class_)
        if isinstance(value, Operand):
            return kind == value.kind if kind else None
        if isinstance(value, Element) and value.name in self.words.widths:
            types = self._types_of(class_)
            return value.name in types if types is not None else False if kind else None
        return None

    def _types_of(self, name: str) -> set[str] | None:
        return next((types for pattern, types in self._predicates if pattern.fullmatch(name)), None)

    @cached_property
    def _predicates(self) -> list[tuple[re.Pattern[str], set[str]]]:
        return [
            (re.compile(name), {dtype for dtype in self.words.widths if re.fullmatch(types, dtype)})
            for name, types in self.words.predicates.items()
        ]
