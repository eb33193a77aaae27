"""C++ expressions as clang prints them.

clang puts spaces around every binary operator and none inside the brackets of a template, so `a < b` and
`a<b>` can be told apart without knowing what `a` is.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ptodoc.model.cpp_syntax import CHARACTER, STRING

NAME = re.compile(r"[A-Za-z_]\w*")

_MARK = re.compile(
    rf"{STRING}|{CHARACTER}|(?<= )(?:&&|\|\||<<|>>|[=!<>]=|[-+*/%&|^?:=<>])(?= )|->|[,()\[\]{{}}<>]"
)
_FREE_NAME = re.compile(rf"({STRING}|(?<![\w.$])(?<!::)(?<!->)[A-Za-z_]\w*)")
_NOISE = re.compile(rf"({STRING})|\b(?:typename|template) ")
_CAST = re.compile(r"\bstatic_cast<")
_SAME_TYPE = re.compile(
    r"\b(?:std::)?(?:remove_(?:cv|const|cvref|reference)_t|decay_t)<([\w:]+)>|\bdecltype\((\w+)\)"
)


def _marks(text: str, start: int = 0) -> Iterator[tuple[int, re.Match[str]]]:
    """Each operator and bracket, with the depth that it stands at."""
    opened: list[str] = []
    for mark in _MARK.finditer(text, start):
        word = mark[0]
        is_angle = word in ("<", ">") and text[mark.start() - 1 : mark.end() + 1] != f" {word} "
        if word in (")", "]", "}"):
            while opened and opened.pop() == "<":
                pass
        elif word == ">" and is_angle and opened[-1:] == ["<"]:
            opened.pop()
        yield len(opened), mark
        if word in ("(", "[", "{") or (word == "<" and is_angle):
            opened.append(word)


@lru_cache(maxsize=16384)
def operators(text: str) -> tuple[tuple[int, str], ...]:
    """The commas and binary operators outside any bracket, each with its offset."""
    return tuple(
        (mark.start(), mark[0])
        for depth, mark in _marks(text)
        if not depth and (mark[0] == "," or text[mark.start() - 1 : mark.end() + 1] == f" {mark[0]} ")
    )


def split(text: str, separator: str = ",") -> list[str]:
    """The parts between the separators that are outside any bracket."""
    if separator not in text:
        return [text.strip()] if text.strip() else []
    cuts = [at for at, word in operators(text) if word == separator]
    starts = [0, *(at + len(separator) for at in cuts)]
    parts = [text[start:end].strip() for start, end in zip(starts, [*cuts, None], strict=True)]
    return parts if any(parts) else []


@lru_cache(maxsize=16384)
def bracketed(text: str, opener: int) -> tuple[str, int]:
    """What is inside the bracket that opens at an offset, and the offset behind the closing one."""
    closers = (mark.start() for depth, mark in _marks(text, opener) if not depth and mark.start() > opener)
    closer = next(closers, len(text))
    return text[opener + 1 : closer], closer + 1


@lru_cache(maxsize=16384)
def bare(text: str) -> str:
    """The expression without parentheses around the whole."""
    while text.startswith("(") and bracketed(text, 0)[1] == len(text):
        text = text[1:-1].strip()
    return text


def enclosed(text: str) -> str:
    """The expression in parentheses, if it needs them to stand inside another expression."""
    return f"({text})" if " " in text and operators(text) else text


def substitute(text: str, values: Mapping[str, str]) -> str:
    """The expression with each name that is not a member replaced by its value."""
    if text in values:
        return values[text]
    pieces = list(_cut_at_names(text))
    pieces[1::2] = [enclosed(values[name]) if name in values else name for name in pieces[1::2]]
    return "".join(pieces)


@lru_cache(maxsize=16384)
def _cut_at_names(text: str) -> tuple[str, ...]:
    """Every second piece is a name or a string. One statement is read with many sets of values."""
    return tuple(_FREE_NAME.split(text))


@lru_cache(maxsize=16384)
def simplified(text: str) -> str:
    """The expression without keywords, casts and qualifiers that change neither its value nor its type."""
    text = _NOISE.sub(r"\1", text)
    while cast := _CAST.search(text):
        value, end = bracketed(text, bracketed(text, cast.end() - 1)[1])
        text = text[: cast.start()] + enclosed(value) + text[end:]
    count = 1
    while count:
        text, count = _SAME_TYPE.subn(r"\1\2", text)
    return text
