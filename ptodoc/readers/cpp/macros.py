"""Expands the macros that stand inside declarations. libclang finds them, but shows no expansion."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from clang import cindex

from ptodoc.model.api import Macro, Tokens
from ptodoc.readers.cpp.libclang import COMMENT, IDENTIFIER, PUNCTUATION, Token, spelling, tokenize_each

Lookup = Callable[[Token], Macro | None]

_SPLICE = re.compile(r"\\[ \t]*(?:\r\n?|\n)")  # a continued line, which clang leaves in a token


def definition_at(
    unit: cindex.TranslationUnit, location: cindex.SourceLocation
) -> Iterator[tuple[str, Macro]]:
    """The macro that is used at a location, if one is, and those that it uses in turn."""
    waiting, seen = [location], set()
    while waiting:
        cursor = cindex.Cursor.from_location(unit, waiting.pop())
        if cursor is None or cursor._kind_id != cindex.CursorKind.MACRO_INSTANTIATION.value:
            continue
        definition = cursor.referenced
        if definition is None or definition.spelling in seen:
            continue
        seen.add(definition.spelling)
        tokens = _spelt(definition)
        waiting += [token.location for token in tokens[1:] if token.kind.value == IDENTIFIER]
        yield definition.spelling, _defined_as(*tokens)


def defined_by(definition: cindex.Cursor) -> Macro:
    return _defined_as(*_spelt(definition))


def _spelt(definition: cindex.Cursor) -> list[cindex.Token]:
    return [token for token in definition.get_tokens() if token.kind.value != COMMENT]


def _defined_as(name: cindex.Token, *rest: cindex.Token) -> Macro:
    """Only a parenthesis that touches the name opens parameters."""
    words = tuple(_SPLICE.sub("", spelling(token)) for token in rest)
    if words[:1] != ("(",) or rest[0].extent.start.offset != name.extent.end.offset:
        return Macro(None, words)
    close = words.index(")")
    return Macro(tuple(word.replace("...", "__VA_ARGS__") for word in words[1:close:2]), words[close + 1 :])


def expand(tokens: Sequence[Token], lookup: Lookup, active: frozenset[str] = frozenset()) -> list[Token]:
    """What a macro gives takes the macro's own position."""
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        at += 1
        if token.kind == IDENTIFIER and token.text not in active and (macro := lookup(token)):
            arguments, at = ([], at) if macro.parameters is None else _arguments(tokens, at)
            if arguments or macro.parameters is None:
                result += expand(_substitute(macro, arguments, token.start), lookup, active | {token.text})
                continue
        result.append(token)
    return result


def _arguments(tokens: Sequence[Token], start: int) -> tuple[list[list[Token]], int]:
    arguments: list[list[Token]] = [[]]
    depth = 0
    for at in range(start, len(tokens) if start < len(tokens) and tokens[start].text == "(" else 0):
        word = tokens[at].text
        depth += (word == "(") - (word == ")")
        if depth == 0:
            return arguments, at + 1
        if depth == 1 and word == ",":
            arguments.append([])
        elif at > start:
            arguments[-1].append(tokens[at])
    return [], start


def _substitute(macro: Macro, arguments: list[list[Token]], start: int) -> list[Token]:
    names = macro.parameters or ()
    given = dict(zip(names, arguments, strict=False))
    for extra in arguments[len(names) :] if "__VA_ARGS__" in given else ():
        given["__VA_ARGS__"] = [*given["__VA_ARGS__"], Token(",", PUNCTUATION, start), *extra]
    result: list[Token] = []
    for index, (word, kind) in enumerate(zip(macro.body, _kinds(macro.body), strict=True)):
        new = given.get(word, []) if word in names else [] if word == "##" else [Token(word, kind, start)]
        if index and macro.body[index - 1] == "##" and result and new:
            pasted = result.pop().text + new[0].text
            new = [Token(pasted, _kinds((pasted,))[0], start), *new[1:]]
        result += new
    return result


@cache
def _kinds(words: Tokens) -> list[int]:
    names = [word for word in words if re.match(r"\w", word)]
    lexed = dict(zip(names, tokenize_each(names), strict=True))
    return [lexed[word][0].kind if word in lexed else PUNCTUATION for word in words]
