"""Expands the macros that stand inside declarations. libclang finds them, but shows no expansion."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from ptodoc.model.api import Macro, Tokens
from ptodoc.readers.cpp.libclang import IDENTIFIER, PUNCTUATION, Token, tokenize_each

Lookup = Callable[[Token], Macro | None]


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
