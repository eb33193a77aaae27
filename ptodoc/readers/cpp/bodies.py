"""What a function's body does, as far as backends go: whom it calls, and whether it refuses."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from ptodoc.readers.cpp.code import Code
from ptodoc.readers.cpp.libclang import Token

ASSERTION = re.compile("assert", re.IGNORECASE)

_STOPS = frozenset({"throw", "abort", "terminate", "trap", "__builtin_trap", "__builtin_unreachable"})
_CONTROL = frozenset({"if", "else", "switch", "for", "while", "?", "try"})
# The ways to write "false" so that a compiler waits for the template to be used.
_NEVER = re.compile(
    r"""false|0|!\ ".*"|!\ sizeof\ \(\ [^()]*\ \)|sizeof\ \(\ [^()]*\ \)\ (?:==\ 0|<\ 0|<=\ 0|==\ -\ 1)
    |0\ ==\ sizeof\ \(\ [^()]*\ \)|(?P<name>\w+)\ !=\ (?P=name)
    |!\ (?:std\ ::\ )?is_same_v\ <\ (?P<type>\w+)\ ,\ (?P=type)\ >
    |(?:\w+\ ::\ )*\w*(?i:false)\w*\ <\ [^<>]*\ >(?:\ ::\ value)?""",
    re.VERBOSE,
)


class Call(Struct, frozen=True, array_like=True, gc=False):
    name: str
    qualifier: str  # the namespace or class before the name; "." for a member
    arguments: int | None  # None where a pack hides the number
    always: bool  # no branch goes around it


class Body(Struct, frozen=True, array_like=True, gc=False):
    calls: tuple[Call, ...]
    refuses: bool
    openers: tuple[str, ...] = ()  # the names that start its statements, where a macro could hide a refusal


def closing_brace(tokens: Sequence[Token], opener: int) -> int | None:
    depth = 0
    for at in range(opener, len(tokens)):
        word = tokens[at].text
        if word == "{":
            depth += 1
        elif word == "}" and not (depth := depth - 1):
            return at
    return None


def read_body(code: Code, start: int, end: int, wanted: Callable[[str], bool]) -> Body:
    """The body in a range of tokens, with its calls of the wanted names."""
    certain = set(_unconditional(code, start, end))
    calls = [_call(code, at, at in certain) for at in range(start, end) if wanted(code.words[at])]
    openers = {code.words[at] for at in certain if code.is_name(at) and code.word(at - 1) in (";", "{", "}")}
    return Body(tuple(filter(None, calls)), any(_refuses(code, at) for at in certain), tuple(sorted(openers)))


def _unconditional(code: Code, start: int, end: int) -> Iterator[int]:
    """The tokens of the statements that every call runs, without what they have in brackets."""
    guarded = False
    for at in code.top(start, end):
        word = code.words[at]
        guarded |= word in _CONTROL
        if guarded and "return" in code.words[at : code.after(at)]:
            return
        if word == "{" and not guarded:  # a plain block, or a macro's `do { ... } while (0)`
            if code.word(at - 1) in ("do", ";", "{", "}", ""):
                yield from _unconditional(code, at + 1, code.after(at) - 1)
        elif not guarded:
            yield at
        guarded &= word not in (";", "{")


def _refuses(code: Code, at: int) -> bool:
    word = code.words[at]
    if word in _STOPS:
        return word == "throw" or code.word(at + 1) == "("
    if code.word(at + 1) != "(" or at + 1 not in code.closer or not ASSERTION.search(word):
        return False
    arguments = code.items(at + 1)
    terms = " ".join(code.slice(*arguments[0])) if arguments else ""
    return " || " not in terms and any(_NEVER.fullmatch(term) for term in terms.split(" && "))


def _call(code: Code, at: int, always: bool) -> Call | None:
    if not (opener := code.applied(at)):
        return None
    arguments = code.items(opener)
    if [code.slice(*item)[1:] for item in arguments] == [("...",)] and code.word(at - 1) != "return":
        always = False  # `Wait(events...)` is a preamble, not the work
    scopes: list[str] = []
    before = at - 1 - (code.word(at - 1) == "template")
    while code.word(before) == "::" and (code.is_name(before - 1) or code.word(before - 1) == ">"):
        scopes.insert(0, code.words[before - 1])
        before -= 2
    qualifier = "." if code.word(before) in (".", "->") or ">" in scopes else "::".join(scopes)
    packed = any(code.words[last - 1] == "..." for _, last in arguments)
    return Call(code.words[at], qualifier, None if packed else len(arguments), always)
