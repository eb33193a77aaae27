"""Puts the conditions that a target asserts into words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ptodoc.analysis.backends.asserted import dtype_named
from ptodoc.analysis.twins.pairs import Language
from ptodoc.generate.markup import code
from ptodoc.model.api import last_name
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.conditions import Condition, Junction, Test, parts_of, spelled

_PROPERTY = re.compile(r"(sizeof ?\()?(\w+)(?:::|\.)(\w+)(?:\(\))?(?(1)\))")
_REMAINDER = re.compile(r"(.+) % (\d+)")
_TRAIT = re.compile(r"([\w:]+)<([^<>,]+)>(?:::value)?")
_RELATIONS = {
    "==": ("{}", "是 {}"),
    "!=": ("different from {}", "不等于 {}"),
    "<": ("less than {}", "小于 {}"),
    "<=": ("at most {}", "小于或等于 {}"),
    ">": ("greater than {}", "大于 {}"),
    ">=": ("at least {}", "大于或等于 {}"),
}

Key = TypeVar("Key")


class _Property(NamedTuple):
    noun: str  # empty for the operand itself
    operand: str


class Wording:
    def __init__(self, settings: Settings, language: Language, types: Mapping[str, str]) -> None:
        """`types` has every operand, with the template parameter that is its type or else its own name."""
        self.settings = settings
        self.language = language
        self.types = types
        self._size = self.say("element size", "元素大小")

    def say(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english

    def series(self, items: Iterable[str], last: tuple[str, str] = (" and ", " 和 ")) -> str:
        *others, final = items
        return self.say(", ", "、").join(others) + self.say(*last) + final if others else final

    def is_plain(self, condition: Condition) -> bool:
        """Whether it reads as one short clause, without code."""
        return bool(self._statement(condition) or self._equality(condition))

    def clauses(self, conditions: Iterable[Condition], must: bool) -> list[str]:
        """What holds of several operands is said once."""
        groups: dict[str, list[set[str]]] = defaultdict(list)  # by noun: operands that have it in common
        stated: dict[_Property, dict[str, None]] = defaultdict(dict)
        others = []
        for condition in conditions:
            if equality := self._equality(condition):
                noun, pair = equality
                apart = [group for group in groups[noun] if group.isdisjoint(pair)]
                groups[noun] = [*apart, pair.union(*(g for g in groups[noun] if g not in apart))]
            elif statement := self._statement(condition):
                stated[statement[0]][statement[1]] = None
            else:
                others.append((must and self.combinations(condition)) or self._other(condition, must))
        sharing = _gathered((frozenset(group), noun) for noun, found in groups.items() for group in found)
        joined = ((key, self.say(" and ", "，且").join(predicates)) for key, predicates in stated.items())
        alike = _gathered(((key.noun, predicate), key.operand) for key, predicate in joined)
        nouns = _gathered(((frozenset(names), what, not noun), noun) for (noun, what), names in alike.items())
        return [
            *(self._same(operands, shared, must) for operands, shared in sharing.items()),
            *(self._is(each, operands, predicate, must) for (operands, predicate, _), each in nouns.items()),
            *others,
        ]

    def _property(self, text: str) -> _Property | None:
        if text.isidentifier():
            return _Property("", text)
        found = _PROPERTY.fullmatch(text)
        if not found or found[2] not in self.types:
            return None
        if found[1]:
            is_type = self.settings.backends.aspect_of(found[3]) == "type"
            return _Property(self._size, found[2]) if is_type else None
        phrase = self.settings.generate.properties.get(found[3])
        return _Property(phrase.of(self.language), found[2]) if phrase else None

    def _equality(self, condition: Condition) -> tuple[str, set[str]] | None:
        if not isinstance(condition, Test) or condition.relation != "==":
            return None
        left, right = self._property(condition.left), self._property(condition.right)
        is_shared = left and right and left.noun == right.noun != ""
        return (left.noun, {left.operand, right.operand}) if left and right and is_shared else None

    def _statement(self, condition: Condition) -> tuple[_Property, str] | None:
        """A subject, and what follows "is"."""
        text, parts = spelled(condition), parts_of(condition, "||")
        for operand in self.types:
            if state := self.settings.generate.states.get(re.sub(rf"\b{operand}\b", "@", text)):
                return _Property("", operand), self.say("", "是") + state.of(self.language)
        if (trait := _TRAIT.fullmatch(text)) and (phrase := self.settings.generate.traits.get(trait[1])):
            subject, predicate = (
                self._property(trait[2]),
                re.sub(r"^\{\} (?:is )?", "", phrase.of(self.language)),
            )
            return (subject, predicate) if subject and predicate and "{}" not in predicate else None
        tests = [part for part in parts if isinstance(part, Test) and part.right not in ("true", "false")]
        if len(tests) < len(parts) or (len(tests) > 1 and any(t[:2] != (tests[0].left, "==") for t in tests)):
            return None
        left, relation, right = tests[0]
        divided = _REMAINDER.fullmatch(left) if tests == [(left, "==", "0")] else None
        if not (subject := self._property(divided[1] if divided else left)):
            return None
        if divided:
            return subject, self.say("a multiple of {}", "是 {} 的倍数").format(divided[2])
        values = list(dict.fromkeys(self._value(test.right) for test in tests))
        if right in self.types and self.settings.backends.aspect_of(last_name(left)) == "type":
            values[0] = self._subject([self.say("type", "类型")], {right})
        if len(values) > 2 and not right.isdecimal():
            return subject, self.say("one of ", "是以下之一：") + self.say(", ", "、").join(values)
        wanted = self.series(values, (" or ", " 或 "))
        if subject.noun == self._size and right.isdecimal():
            wanted += self.say(" byte" if wanted == "1" else " bytes", " 字节")
        if relation == "==" and (other := self._property(right)) and other.noun:
            return subject, self.say("equal to ", "等于 ") + wanted
        return subject, self.say(*_RELATIONS[relation]).replace("{}", wanted)

    def _value(self, text: str) -> str:
        if (other := self._property(text)) and other.noun:
            return self._subject([other.noun], {other.operand})
        return text if text.isdecimal() else self._code(dtype_named(text, self.settings) or text)

    def _code(self, text: str) -> str:
        """As C++ has it: a static member belongs to the operand's type."""
        of_a_type = r"(?<![\w:.])\w+(?=::)|(?<=<)\w+(?=[,>])|(?<=, )\w+(?=>)"
        return code(re.sub(of_a_type, lambda found: self.types.get(found[0], found[0]), text))

    def _names(self, operands: Iterable[str]) -> str:
        order = {name: at for at, name in enumerate(self.types)}
        return self.series(map(code, sorted(operands, key=lambda name: (order.get(name, len(order)), name))))

    def _subject(self, nouns: Sequence[str], operands: Iterable[str]) -> str:
        names, noun = self._names(operands), self.series(nouns, (" and ", "和"))
        return (
            self.say(f"the {noun} of {names}", f" {names} 的{noun}")
            if noun
            else self.say(names, f" {names} ")
        )

    def _is(self, nouns: Sequence[str], operands: frozenset[str], predicate: str, must: bool) -> str:
        is_plural = len(nouns if nouns[0] else operands) > 1
        verb = self.say(" must be ", "必须") if must else self.say(" are " if is_plural else " is ", "")
        text = self._subject(nouns, operands) + verb + predicate
        return text.replace("must be different from", "must not be").replace("必须不等于", "不得等于")

    def _same(self, operands: Iterable[str], nouns: Sequence[str], must: bool) -> str:
        names, shared = self._names(operands), self.series(nouns, (" and ", "和"))
        return self.say(
            f"{names}{' must' * must} have the same {shared}", f" {names} 的{shared}{'必须' * must}相同"
        )

    def combinations(self, condition: Condition) -> str:
        """Words alternatives that each give one property of the same operands. "" for any other condition."""
        rows = []
        for alternative in parts_of(condition, "||"):
            parts = parts_of(alternative, "&&")
            tests = [t for t in parts if isinstance(t, Test) and t.relation == "==" and not self._equality(t)]
            row = {self._property(t.left): dtype_named(t.right, self.settings) or t.right for t in tests}
            if len(row) < len(parts):
                return ""
            rows.append(row)
        columns = [key for name in self.types for key in rows[0] if key and key.noun and key.operand == name]
        if len({key.noun for key in columns}) != 1 or any(row.keys() != set(columns) for row in rows):
            return ""
        names, noun = code(f"({', '.join(key.operand for key in columns)})"), columns[0].noun
        listed = self.say(", ", "、").join(
            sorted({self._code(f"({', '.join(row[key] for key in columns)})") for row in rows})
        )
        return self.say(
            f"the {noun}s of {names} must be one of {listed}",
            f" {names} 的{noun}必须是以下组合之一：{listed}",
        )

    def _other(self, condition: Condition, must: bool) -> str:
        if not isinstance(condition, Junction):
            return self._code(spelled(condition)) + self.say(" must hold", " 必须成立") * must
        alternatives = (
            self.say(", and ", "，且").join(self.clauses(parts_of(part, "&&"), must=False))
            for part in condition.parts
        )
        listed = self.say("; or ", "；或者 ").join(alternatives)
        return (
            self.say("one of these must hold: ", "必须满足以下条件之一：") + listed if must else f"({listed})"
        )


def _gathered(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    values: dict[Key, list[str]] = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return values
