"""Implementation functions, read from a few lines of a file without parsing the rest."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from ptodoc.model.api import Overload
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place, line_starts
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.bodies import Body, closing_brace, read_body
from ptodoc.readers.cpp.code import Code, without_directives
from ptodoc.readers.cpp.declarations import Declarations
from ptodoc.readers.cpp.libclang import Token, tokenize


class Function(Struct, frozen=True, array_like=True):
    overload: Overload
    body: Body | None  # None for a mere declaration


@fact
def implementations_in(sources: Sources, path: str) -> tuple[str, ...]:
    """The words in a file that end like an implementation's name."""
    text = sources.text(path)[::-1]  # backwards, a search can skip from suffix to suffix
    endings = (re.escape(suffix[::-1]) for suffix in sources.settings.backends.suffixes)
    return tuple(sorted({word[::-1] for ending in endings for word in re.findall(rf"{ending}\w*", text)}))


@fact
def plain_function(sources: Sources, path: str, line: int) -> Function | None:
    """The function that starts on a line, unless the preprocessor is needed to tell."""
    text = likely_extent(sources.text(path), line)
    if re.search(r"^\s*#", text, re.MULTILINE):
        return None
    return next(functions_in(sources.settings, Place(path, line), text, lex(text)), None)


def likely_extent(text: str, line: int) -> str:
    """The lines down to the next brace that is indented as this line is. Only the tokens can confirm it."""
    start = line_starts(text)[line - 1]
    indent = re.compile(r"[ \t]*").match(text, start)
    closer = text.find(f"\n{indent[0] if indent else ''}}}", start)
    end = text.find("\n", closer + 1) if closer >= 0 else -1
    return text[start : end if end >= 0 else None]


def functions_in(settings: Settings, origin: Place, text: str, tokens: Sequence[Token]) -> Iterator[Function]:
    """The implementation functions in the tokens of a text that starts at `origin`."""
    code = Code(tokens)
    wanted = settings.backends.is_implementation
    starts = line_starts(text)

    def locate(start: int, end: int) -> Place:
        return Place(origin.path, origin.line + bisect_right(starts, start) - 1)

    for overload, declaration in Declarations(code, locate, settings.api).scan():
        at = declaration.stop
        if not wanted(overload.name):
            continue
        if code.word(at) == ";":
            yield Function(overload, None)
        elif code.slice(at, at + 2) == ("=", "delete"):
            yield Function(overload, Body((), refuses=True))
        elif code.word(at) == "{" and (end := closing_brace(code.tokens, at)):
            yield Function(overload, read_body(code, at + 1, end, wanted))


# Targets share most of their files.
@lru_cache(maxsize=1024)
def lex(text: str) -> tuple[Token, ...]:
    return tuple(without_directives(text, tokenize(text)))
