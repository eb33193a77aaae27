"""The classes, enums, aliases, variables and macros of a listing, from tokens."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from ptodoc.model.api import Macro, Parameter, qualify
from ptodoc.model.finding import Place
from ptodoc.model.snippet import Definition
from ptodoc.readers.cpp.parser.libclang import COMMENT, Token
from ptodoc.readers.cpp.text.declarations import Declarations
from ptodoc.readers.cpp.text.parameters import Locate

_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^()]*\))?((?:.*\\\n)*.*)", re.MULTILINE)
_ELLIPSES = frozenset({"...", "…"})
_BASE_KEYWORDS = ("public", "protected", "private", "virtual")
_STORAGE = ("static", "constexpr", "const", "extern")

Found = tuple[Definition, int, int]  # with the brace that opens its body, or 0, and the token behind it


class ListingScope(Struct, frozen=True):
    name: str
    owner: Place | None  # of the class's name, if it is one
    fence: int


class Definitions:
    """Reads the statement that starts at one token."""

    def __init__(self, declarations: Declarations, scope: ListingScope, start: int, end: int) -> None:
        self.declarations = declarations
        self.code = declarations.code
        self.scope = scope
        self.start = start
        self.end = end
        self.head = declarations.template_head(start)

    def type_definition(self) -> Found | None:
        at = self.head.end
        word = self.code.word(at)
        if word in ("class", "struct", "union", "enum"):
            return self._class_or_enum(at)
        if word == "using" and self.code.is_name(at + 1) and self.code.word(at + 2) == "=":
            stop = self._end_of_line(at + 3)
            return self._made("alias", at + 1, stop, **self._type(at + 3, stop)), 0, stop
        if word == "typedef":
            stop = self._end_of_line(at + 1)
            if stop > at + 2 and self.code.is_name(stop - 1) and "{" not in self.code.words[at:stop]:
                return self._made("alias", stop - 1, stop, **self._type(at + 1, stop - 1)), 0, stop
        return None

    def _end_of_line(self, start: int) -> int:
        """The semicolon or, where the page has none, the next alias or template."""
        code = self.code
        for at in code.top(start, self.end):
            if code.words[at] in (";", "using", "typedef") or code.slice(at, at + 2) == ("template", "<"):
                return at
        return self.end

    def _class_or_enum(self, keyword: int) -> Found | None:
        code = self.code
        is_enum = code.words[keyword] == "enum"
        first = keyword + 1 + (is_enum and code.word(keyword + 1) in ("class", "struct"))
        at, name = first, -1
        while code.is_name(at) or code.word(at) in ("::", "[", "<", "alignas", "__attribute__"):
            is_applied = code.word(at + 1) == "("  # an attribute, or a macro for one
            name = at if code.is_name(at) and code.words[at] != "final" and not is_applied else name
            at = code.after(at + is_applied)
        if name < 0 or code.word(at) not in ("{", ":", ";", ""):
            return None
        stops = (i for i in code.top(at, self.end) if code.words[i] in ("{", ";"))
        opener = next(stops, self.end)
        has_body = code.word(opener) == "{"
        stop = code.closer.get(opener, self.end) + 1 if has_body else opener
        details: dict[str, Any] = {"keywords": code.slice(keyword, first)}
        details["is_specialization"] = code.word(name + 1) == "<"
        if code.word(at) == ":":
            details |= (
                self._type(at + 1, opener) if is_enum else {"bases": tuple(self._bases(at + 1, opener))}
            )
        if has_body:
            inside = list(code.top(opener + 1, stop - 1))
            details["body"] = self.declarations.place(opener, stop)
            details["is_elided"] = opener not in code.closer or any(
                code.words[i] in _ELLIPSES and (is_enum or code.word(i - 1) in (";", "{", "}", ":"))
                for i in inside
            )
            details["enumerators"] = tuple(self._enumerators(inside)) if is_enum else ()
        return (
            self._made("enum" if is_enum else "class", name, stop, **details),
            opener if has_body else 0,
            stop,
        )

    def _bases(self, start: int, end: int) -> Iterator[tuple[str, ...]]:
        for first, last in self._between_commas(list(self.code.top(start, end))):
            yield tuple(word for word in self.code.slice(first, last) if word not in _BASE_KEYWORDS)

    def _enumerators(self, inside: list[int]) -> Iterator[Parameter]:
        code = self.code
        for first, last in self._between_commas(inside, _ELLIPSES):
            if code.is_name(first) and code.word(first + 1) != "(":
                equals = next((at for at in code.top(first, last) if code.words[at] == "="), last)
                value = code.slice(equals + 1, last)
                yield Parameter(code.words[first], (), value, False, self.declarations.place(first, last))

    def _between_commas(
        self, top: list[int], others: frozenset[str] = frozenset()
    ) -> Iterator[tuple[int, int]]:
        first = -1
        for at in top:
            if self.code.words[at] == "," or self.code.words[at] in others:
                yield from [(first, at)] if first >= 0 else []
                first = -1
            elif first < 0:
                first = at
        yield from [(first, self.code.after(top[-1]))] if first >= 0 else []

    def variables(self, stop: int) -> list[Definition]:
        """The variables of a statement that ends at a token: `int rows = 1, cols;` has two."""
        code, reader = self.code, self.declarations
        kept, at = reader.type_before_name(self.head.end)
        kept = [index for index in kept if index < stop]
        if len(kept) < 2 or not code.is_name(kept[-1]) or (at < stop and code.words[at] not in "={,:"):
            return []
        name = kept[-1]
        if not (kept := reader.one_type(reader.qualifier(kept[:-1])[1])):
            return []
        keywords = tuple(word for word in _STORAGE if word in code.words[self.head.end : name])
        common = {"keywords": keywords, "type_place": reader.place(kept[0], code.after(kept[-1]))}
        found = []
        for first, last in self._between_commas(list(code.top(name, stop))):
            if code.is_name(first):
                bounds = [i for i in code.top(first + 1, last) if code.words[i] == "["]
                bounds = [
                    i
                    for count, i in enumerate(bounds)
                    if i == code.after(bounds[count - 1] if count else first)
                ]
                after = code.after(bounds[-1]) if bounds else first + 1
                type_ = reader.words_of([*kept, *bounds])
                found.append(
                    self._made("variable", first, stop, type=type_, **common, **self._value(after, last))
                )
        return found

    def _value(self, at: int, end: int) -> dict[str, Any]:
        start, end = {"=": (at + 1, end), "{": (at + 1, end - 1)}.get(self.code.word(at), (end, end))
        if start >= end:
            return {}
        return {"value": self.code.slice(start, end), "value_place": self.declarations.place(start, end)}

    def _type(self, start: int, end: int) -> dict[str, Any]:
        if start >= end:
            return {}
        return {"type": self.code.slice(start, end), "type_place": self.declarations.place(start, end)}

    def _made(
        self, kind: Literal["class", "enum", "alias", "variable"], name: int, stop: int, **details: Any
    ) -> Definition:
        reader = self.declarations
        before = list(self.code.top(self.head.end, name))
        return Definition(
            kind,
            self.code.words[name],
            qualify(self.scope.name, reader.qualifier(before)[0]),
            reader.place(name, name + 1),
            reader.place(self.start, stop),
            self.scope.fence,
            self.scope.owner,
            template=tuple(self.head.parameters) if self.head.end > self.start else None,
            **details,
        )


def macros_in(text: str, tokens: Sequence[Token], locate: Locate, fence: int) -> Iterator[Definition]:
    for found in _DEFINE.finditer(text) if "define" in text else ():
        name, first, last = (
            bisect_left(tokens, at, key=lambda token: token.start) for at in (found.start(1), *found.span(3))
        )
        if name == len(tokens) or tokens[name].start != found.start(1):
            continue  # in a comment
        body = [token for token in tokens[first:last] if token.kind != COMMENT]
        parameters = tuple(re.findall(r"\w+|\.\.\.", found[2])) if found[2] else None
        yield Definition(
            "macro",
            found[1],
            "",
            locate(*found.span(1)),
            locate(found.start(1), found.end()),
            fence,
            None,
            macro=Macro(parameters, tuple(token.text.replace("\\\n", "") for token in body)),
            value_place=locate(body[0].start, body[-1].end) if body else None,
        )
