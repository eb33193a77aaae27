"""Which property of which operands a condition is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ptodoc.model.constraint import Aspect
from ptodoc.model.settings.backends import BackendSettings
from ptodoc.readers.cpp.functions.conditions import (
    MIRRORED,
    Condition,
    Test,
    parts_of,
    rewritten,
    spelled,
    tests_in,
)

_MEMBER = re.compile(r"(?<![\w:.$])(\w+)(?:::|\.)(\w+)")
_PROPERTY = re.compile(r"(sizeof ?\()?(\w+)(?:::|\.)(\w+)(?:\(\))?(?(1)\))")
_VALUE = re.compile(r"[\w: ]+")
_COMBINED: dict[frozenset[str], Aspect] = {
    frozenset({"type"}): "type",
    frozenset({"size"}): "size",
    frozenset({"location"}): "location",
    frozenset({"layout"}): "layout",
    frozenset({"shape"}): "shape",
    frozenset({"shape", "size"}): "shape",
    frozenset({"valid region"}): "valid region",
    frozenset({"valid region", "shape"}): "valid region",
}


class Understood(NamedTuple):
    aspect: Aspect
    operands: tuple[str, ...]
    subject: str
    allowed: tuple[str, ...]


class Aspects:
    def __init__(self, settings: BackendSettings, operands: Sequence[str]) -> None:
        self.settings = settings
        self.operands = operands

    def oriented(self, condition: Condition) -> Condition:
        """The condition with the first operand on the left of each comparison, and constants right."""

        def turned(test: Test) -> Test:
            is_backwards = self._rank(test.right) < self._rank(test.left)
            return Test(test.right, MIRRORED[test.relation], test.left) if is_backwards else test

        return rewritten(condition, turned)

    def _rank(self, side: str) -> tuple[int, int]:
        """The valid region comes before the shape that bounds it."""
        found = _PROPERTY.fullmatch(side)
        named = self.named_in(side)
        is_bound = found is not None and self.settings.aspect_of(found[3]) == "shape"
        return (self.operands.index(named[0]), is_bound) if named else (len(self.operands), 0)

    def named_in(self, text: str) -> tuple[str, ...]:
        words = set(re.findall(r"(?<![\w:.$])\w+", text))
        return tuple(name for name in self.operands if name in words)

    def of_property(self, text: str) -> str:
        """The aspect of a text that is one property of one operand, such as `dst::Loc`; else empty."""
        found = _PROPERTY.fullmatch(text)
        aspect = self.settings.aspect_of(found[3]) if found and found[2] in self.operands else ""
        return ("size" if aspect == "type" else "") if found and found[1] else aspect

    def of_text(self, text: str) -> set[str]:
        """The aspects of all the operands' members in a text."""
        return {
            "size" if re.search(r"sizeof ?\($", text[: found.start()]) else self.settings.aspect_of(found[2])
            for found in _MEMBER.finditer(text)
            if found[1] in self.operands
        }

    def understood(self, condition: Condition) -> Understood:
        text, tests = spelled(condition), list(tests_in(condition))
        operands = self.named_in(text)
        aspect = _COMBINED.get(frozenset(self.of_text(text)), "")
        # A trait or a helper that was not seen through may ask for anything.
        if "$" in text or any(
            re.search(r"\w<|(?<!sizeof)\([^)]", test.left) and test.right in ("true", "false")
            for test in tests
        ):
            aspect = ""
        if not aspect or list(parts_of(condition, "||")) != tests or any(t.relation != "==" for t in tests):
            return Understood(aspect, operands, "", ())
        subject, values = tests[0].left, tuple(test.right for test in tests)
        if aspect == "type" and len(tests) == 1 and self.of_property(subject) == self.of_property(values[0]):
            return Understood("same type", operands, "", ())
        is_list = self.of_property(subject) and all(
            test.left == subject and _VALUE.fullmatch(test.right) and not self.named_in(test.right)
            for test in tests
        )
        return (
            Understood(aspect, operands, subject, values) if is_list else Understood(aspect, operands, "", ())
        )
