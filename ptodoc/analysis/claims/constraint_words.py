"""Cuts a sentence about constraints into the words that the settings know."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from ptodoc.analysis.backends.properties import ANY, in_properties, member_named
from ptodoc.analysis.claims.target_names import target_lists
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import remembered
from ptodoc.readers.cpp.functions.conditions import OPPOSITE, Condition, join, parse
from ptodoc.readers.cpp.functions.expressions import bare, simplified, split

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

_CODE = re.compile(r"(`+)(.+?)\1", re.DOTALL)
_OPERATOR = re.compile(r"\s*(&&|\|\||[=!<>]=|[-+*/%<>])\s*")
_MEMBER = re.compile(r"(?:(\w+)(?:::|\.))?(\w+)(?:\(\))?")
_WORD = re.compile(r"(?:[^\W_]|(?<![A-Za-z0-9)])-(?=\d))[A-Za-z0-9_]*")  # a sign, and not a hyphen
_ASSERTION = re.compile(r'\w*assert\((.+?)(?:, ?".*")?\);?', re.IGNORECASE)
_FIELD = re.compile(r"^(\w+): (\w+)$")
_NAMES = re.compile(r"[A-Za-z_]\w*")


class Word(NamedTuple):
    kind: Kind
    text: str
    names: tuple[str, ...] = ()  # of members or targets
    condition: Condition = True  # of a quote or a value; members that stand alone belong to `ANY`


@remembered  # op pages repeat each other's sentences
def words_in(settings: Settings, text: str) -> list[Word]:
    """The words of a text, without the fillers."""
    parts = _CODE.split(text)
    read = (
        _code(settings, part.strip()) if at % 3 else _prose(settings, part)
        for at, part in enumerate(parts)
        if at % 3 != 1
    )
    return list(chain.from_iterable(read))


@remembered
def _prose(settings: Settings, text: str) -> list[Word]:
    start, words = 0, list[Word]()
    for run in target_lists(settings, text):
        words += _vocabulary(settings, text[start : run.start])
        words.append(Word("targets", text[run.start : run.end], run.targets))
        start = run.end
    return [*words, *_vocabulary(settings, text[start:])]


@remembered
def _code(settings: Settings, code: str) -> list[Word]:
    return list(_in_code(settings, code))


def _in_code(settings: Settings, code: str) -> Iterator[Word]:
    backends = settings.backends
    code = whole[1] if (whole := _ASSERTION.fullmatch(code)) else code
    parts = split(bare(" ".join(code.split())))
    if len(parts) > 1 or _FIELD.fullmatch(code):  # `(!isPacked, Order: Rows)`
        fields = [list(_in_code(settings, _FIELD.sub(r"\1 == \2", part))) for part in parts]
        if all([word.kind for word in words] in (["quote"], ["value"]) for words in fields):
            yield Word("quote", code, condition=join("&&", (words[0].condition for words in fields)))
            return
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
    words, (anything, known) = settings.backends.constraints, _patterns(settings)
    at = 0
    while letter := _WORD.search(text, at):
        start = letter.start()
        if not anything.match(text, start):
            at = letter.end()
            yield Word("unknown", letter[0])
            continue
        matches = ((found, kind, own) for regex, kind, own in known if (found := regex.match(text, start)))
        found, kind, pattern = max(matches, key=lambda match: match[0].end())
        at = found.end()
        if kind == "value":
            stated = parse(found.expand(words.values[pattern]).replace("@", ANY))
            yield Word(kind, found[0], condition=in_properties(settings.backends, stated))
        elif kind == "owner":
            yield Word(kind, found.expand(words.operands[pattern]))
        elif kind:
            yield Word(kind, found[0], words.properties[pattern] if kind == "members" else ())


@remembered
def _patterns(settings: Settings) -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], Kind | None, str]]]:
    """A pattern for any known word, and one for each word with its kind. The first wins a tie."""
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
    known = [(_whole_word(pattern), kind, pattern) for kind, patterns in kinds for pattern in patterns]
    return _whole_word("|".join(pattern for _, _, pattern in known)), known


def _whole_word(pattern: str) -> re.Pattern[str]:
    # Chinese puts no space after a word.
    return re.compile(rf"(?:{pattern})(?:(?<![a-z0-9])|(?![a-z0-9_]))(?<=.)", re.IGNORECASE)
