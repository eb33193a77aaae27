"""Cuts a sentence about constraints into the words that the settings know."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from ptodoc.analysis.backends.properties import ANY, in_properties, member_named
from ptodoc.analysis.claims.target_names import target_lists
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.conditions import OPPOSITE, Condition, join, parse
from ptodoc.readers.cpp.functions.expressions import simplified, split

Kind = Literal[
    "quote",  # a condition in code type
    "value",  # "row-major", `TileType::Vec`
    "owner",  # an operand or its type
    "members",  # "element type", `GetValidRow()`
    "number",
    "targets",
    "demand",
    "permission",
    "denial",
    "same",
    "or",
    "run time",
    "compile time",
    "unknown",
]

_MOST_KEPT = 8192
_CODE = re.compile(r"(`+)(.+?)\1", re.DOTALL)
_OPERATOR = re.compile(r"\s*(&&|\|\||[=!<>]=|[-+*/%<>])\s*")
_MEMBER = re.compile(r"(?:(\w+)(?:::|\.))?(\w+)(?:\(\))?")
_WORD_START = re.compile(r"[^\W_]|(?<![A-Za-z0-9)])-(?=\d)")  # a sign, and not a hyphen
_NAMES = re.compile(r"[A-Za-z_]\w*")


class Word(NamedTuple):
    kind: Kind
    text: str
    names: tuple[str, ...] = ()  # of members or targets
    condition: Condition = True  # of a quote or a value; members that stand alone belong to `ANY`


# Op pages repeat each other's sentences, and settings cannot be a key.
_latest: tuple[Settings | None, dict[str, list[Word]]] = None, {}


def words_in(settings: Settings, text: str) -> list[Word]:
    """Without the fillers."""
    global _latest
    if _latest[0] is not settings or len(_latest[1]) > _MOST_KEPT:
        _latest = settings, {}
    if text not in _latest[1]:
        parts = enumerate(_CODE.split(text))
        read = (
            _code(settings, part.strip()) if at % 3 else _prose(settings, part)
            for at, part in parts
            if at % 3 != 1
        )
        _latest[1][text] = list(chain.from_iterable(read))
    return _latest[1][text]


def _prose(settings: Settings, text: str) -> Iterator[Word]:
    start = 0
    for run in target_lists(settings, text):
        yield from _vocabulary(settings, text[start : run.start])
        yield Word("targets", text[run.start : run.end], run.targets)
        start = run.end
    yield from _vocabulary(settings, text[start:])


def _code(settings: Settings, code: str) -> Iterator[Word]:
    backends = settings.backends
    members = [_MEMBER.fullmatch(part.strip()) for part in code.split("/")]
    named = [
        (found[1], member) for found in members if found and (member := member_named(backends, found[2]))
    ]
    if len(named) == len(members) and not _is_flag(settings, named[0][1]):
        for owner, member in named:
            yield from [Word("owner", owner)] if owner else []
            yield Word("members", code, (member,))
    elif named or re.search(r"[=!<>]=|[\w)] ?[<>] ?\w+[^,>]*$|^!\w|is_same", code):
        yield Word("quote", code, condition=in_properties(backends, _quoted(code), ANY))
    elif all(word.kind != "unknown" for word in _vocabulary(settings, code)):
        yield from _vocabulary(settings, code)
    elif all(_NAMES.fullmatch(part.strip()) for part in code.split("/")):
        is_own = backends.is_implementation(code) or settings.api.looks_like_op(code)
        yield from () if is_own else (Word("owner", part.strip()) for part in code.split("/"))
    else:
        yield Word("unknown", code)


def _is_flag(settings: Settings, member: str) -> bool:
    """Whether a member is a condition by itself, as `isRowMajor` is."""
    constraints = settings.backends.constraints
    return f"@::{member}" in (*constraints.values.values(), *constraints.synonyms)


def _quoted(code: str) -> Condition:
    """A page spaces operators as it likes, and writes `a == b == c`."""
    text = simplified(" ".join(code.split()))
    if "is_same" not in text:
        text = re.sub(r"(^|[(=<>] )- ", r"\1-", " ".join(_OPERATOR.sub(r" \1 ", text).split()))
    terms = re.split(r" ([=!<>]=|[<>]) ", text)
    if (
        len(terms) > 3
        and split(text, "&&") == split(text, "||") == [text]
        and set(terms[1::2]) <= set(OPPOSITE)
    ):
        links = zip(pairwise(terms[::2]), terms[1::2], strict=True)
        return join("&&", (parse(f"{a} {relation} {b}") for (a, b), relation in links))
    return parse(text)


def _vocabulary(settings: Settings, text: str) -> Iterator[Word]:
    """At each position, the longest thing that the settings know."""
    words = settings.backends.constraints
    kinds: list[tuple[Kind | None, tuple[str, ...]]] = [
        ("denial", words.denials),
        ("demand", words.demands),
        ("permission", words.permissions),
        ("same", words.same),
        ("or", words.alternatives),
        ("run time", words.run_time),
        ("compile time", words.compile_time),
        ("number", (r"-?\d+",)),
        (None, words.fillers),
        ("value", tuple(words.values)),
        ("members", tuple(words.properties)),
        ("owner", tuple(words.operands)),
    ]
    at = 0
    while letter := _WORD_START.search(text, at):
        matches = (
            (found, kind, pattern)
            for kind, patterns in kinds
            for pattern in patterns
            if (found := _whole_word(pattern).match(text, letter.start()))
        )
        found, kind, pattern = max(matches, key=lambda match: match[0].end(), default=(None, None, ""))
        if found is None:
            at = letter.end() + len(re.split(r"\W", text[letter.end() :], maxsplit=1, flags=re.ASCII)[0])
            yield Word("unknown", text[letter.start() : at])
            continue
        at = found.end()
        if kind == "value":
            stated = parse(found.expand(words.values[pattern]).replace("@", ANY))
            yield Word(kind, found[0], condition=in_properties(settings.backends, stated))
        elif kind == "owner":
            yield Word(kind, found.expand(words.operands[pattern]))
        elif kind:
            yield Word(kind, found[0], words.properties[pattern] if kind == "members" else ())


@cache
def _whole_word(pattern: str) -> re.Pattern[str]:
    # Chinese puts no space after a word.
    return re.compile(rf"(?:{pattern})(?:(?<![a-z0-9])|(?![a-z0-9_]))(?<=.)", re.IGNORECASE)
