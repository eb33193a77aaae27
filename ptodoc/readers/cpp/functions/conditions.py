"""Boolean conditions in one normal form, so that two ways to write a condition compare as equal."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ptodoc.model.cpp_syntax import STRING
from ptodoc.readers.cpp.functions.expressions import bare, bracketed, enclosed, operators, split

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

_SAME = re.compile(r"(?:std::)?(?:is_same(?:_v)?|same_as)<")
_NUMBER = re.compile(r"(-?\d+|0[xX][0-9a-fA-F]+)[uUlL]*")
_SIZE = re.compile(r"sizeof ?\([^()]*\)")


class Test(NamedTuple):
    """A comparison of values or of types. A lone `x` is `x == true`, and `!x` is `x == false`."""

    left: str
    relation: str
    right: str


class Junction(NamedTuple):
    word: str  # "&&" or "||"
    parts: tuple["Condition", ...]


Condition: TypeAlias = bool | Test | Junction


@lru_cache(maxsize=16384)
def parse(text: str) -> Condition:
    """Negations move inwards, and what is constant is folded."""
    text = bare(text.strip())
    found = operators(text)
    words = {word for _, word in found}
    if "?" in words and ":" in words:
        return _choice(text, found)
    for word in ("||", "&&"):
        if word in words:
            parts = split(text, word)
            return Test(text, "==", "true") if "..." in parts else join(word, map(parse, parts))
    if words in ({"&"}, {"|"}):  # between comparisons, these are logical too
        word = words.pop()
        terms = list(map(parse, split(text, word)))
        if any(isinstance(term, Test) and term.right != "true" for term in terms):
            return join(word * 2, terms)
        return Test(text, "==", "true")
    comparisons = [(at, word) for at, word in found if word in OPPOSITE]
    if len(comparisons) == 1 and not words & {"&", "|", "^", ",", "="}:
        at, relation = comparisons[0]
        return compare(text[:at], relation, text[at + len(relation) :])
    return Test(text, "==", "true") if words else _term(text)


def _choice(text: str, found: tuple[tuple[int, str], ...]) -> Condition:
    question, colon = (next(at for at, word in found if word == mark) for mark in "?:")
    if any(question < at < colon for at, word in found if word == "?"):
        return Test(text, "==", "true")
    test, yes, no = parse(text[:question]), parse(text[question + 1 : colon]), parse(text[colon + 1 :])
    return join("||", [join("&&", [test, yes]), join("&&", [negated(test), no])])


def _term(text: str) -> Condition:
    if text.startswith("!"):
        return negated(parse(text[1:]))
    if text == "false" or number(text) == 0:
        return False
    if text == "true" or number(text) or re.fullmatch(STRING, text) or _SIZE.fullmatch(text):
        return True
    if same := _SAME.match(text):
        inside, end = bracketed(text, same.end() - 1)
        if len(types := split(inside)) == 2 and text[end:] in ("", "::value", "()", "{}"):
            return compare(types[0], "==", types[1])
    return Test(text, "==", "true")


def number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text)
    return int(found[1], 16 if "x" in text.lower() else 10) if found else None


def compare(left: str, relation: str, right: str) -> Condition:
    left, right = bare(left.strip()), bare(right.strip())
    a, b = number(left), number(right)
    if left == right or (a is not None and b is not None):
        return holds(a or 0, relation, b or 0)
    if a is not None or left in ("true", "false"):
        return (
            compare(right, MIRRORED[relation], left) if right not in ("true", "false") else relation == "!="
        )
    if right in ("true", "false") and relation in ("==", "!="):
        return parse(left) if (right == "true") == (relation == "==") else negated(parse(left))
    if b is not None and b <= 0 and _SIZE.fullmatch(left):  # how a template says "never"
        return holds(1, relation, b)
    return Test(left, relation, right if b is None else str(b))


def holds(a: int, relation: str, b: int) -> bool:
    return {"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[relation]


@lru_cache(maxsize=16384)
def negated(condition: Condition) -> Condition:
    if isinstance(condition, bool):
        return not condition
    if isinstance(condition, Junction):
        return Junction("&&" if condition.word == "||" else "||", tuple(map(negated, condition.parts)))
    left, relation, right = condition
    if right in ("true", "false"):
        return Test(left, relation, "false" if right == "true" else "true")
    return Test(left, OPPOSITE[relation], right)


def join(word: str, conditions: Iterable[Condition]) -> Condition:
    neutral = word == "&&"
    parts = dict.fromkeys(part for condition in conditions for part in parts_of(condition, word))
    parts.pop(neutral, None)
    if (not neutral) in parts or any(isinstance(part, Test) and negated(part) in parts for part in parts):
        return not neutral
    return Junction(word, tuple(parts)) if len(parts) > 1 else next(iter(parts), neutral)


def parts_of(condition: Condition, word: str) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Junction) and condition.word == word else (condition,)


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    elif isinstance(condition, Junction):
        for part in condition.parts:
            yield from tests_in(part)


def rewritten(condition: Condition, change: Callable[[Test], Condition]) -> Condition:
    if isinstance(condition, Junction):
        return join(condition.word, (rewritten(part, change) for part in condition.parts))
    return change(condition) if isinstance(condition, Test) else condition


@lru_cache(maxsize=16384)
def spelled(condition: Condition) -> str:
    """Text that `parse` reads back as the same condition."""
    if isinstance(condition, bool):
        return str(condition).lower()
    if isinstance(condition, Junction):
        parts = (f"({spelled(p)})" if isinstance(p, Junction) else spelled(p) for p in condition.parts)
        return f" {condition.word} ".join(parts)
    left, relation, right = condition
    if right in ("true", "false"):
        return "!" * (right == "false") + enclosed(left)
    return f"{_side(left)} {relation} {_side(right)}"


def _side(text: str) -> str:
    binds_tighter = all(word in ("+", "-", "*", "/", "%", "<<", ">>") for _, word in operators(text))
    return text if binds_tighter else f"({text})"
