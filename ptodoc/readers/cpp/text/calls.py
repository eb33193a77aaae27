"""Calls in a snippet, with what the snippet itself tells about each argument."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import Argument, Call
from ptodoc.readers.cpp.parser.libclang import IDENTIFIER, KEYWORD, LITERAL
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.parameters import Locate, kind_of

_NOTATION = re.compile(r"\.\.\.|…|[^\0-\x7f]|(?<![\w)\]])->|->(?![a-z_])|^\*$|^<.*>$|\w ?/ ?[A-Za-z]|\|")
_COMMENT_FOR_OPERAND = re.compile(r"(^|,)\s*(/\*((?!\*/).)*\*/|//.*\n)\s*(,|$)|,\s*$")
_BEFORE_EXPRESSION = frozenset({"return", "else", "do", "co_return", "new", "case", "goto"})


class Calls:
    def __init__(self, text: str, code: Code, locate: Locate, settings: ApiSettings) -> None:
        self.text = text
        self.code = code
        self.locate = locate
        self.settings = settings
        self._kinds: dict[str, str] = {}  # of the variables and aliases declared so far

    def scan(
        self, wanted: Callable[[str], bool], setting: Literal["fence", "cell", "sentence"]
    ) -> Iterator[Call]:
        """The calls of wanted names, and those that name a scope other than `std`."""
        code = self.code
        names = [at for at, token in enumerate(code.tokens) if token.kind == IDENTIFIER]
        noted = 0  # declarations are read only as far as a call needs them
        for index, at in enumerate(names):
            if not (opener := code.applied(at)):
                continue
            start = self._name_start(at)
            is_scoped = start < at and code.words[start] != "std" and code.word(start - 1) != "::"
            if (is_scoped or wanted(code.words[at])) and self._is_call(start, opener):
                for earlier in names[noted:index]:
                    self._remember(earlier)
                noted = index + 1
                if (
                    start < at or code.words[at] not in self._kinds
                ):  # or else a variable of that name is called
                    yield self._call(start, at, opener, setting)

    def on_variables(self) -> Iterator[Call]:
        """The calls such as `path.trim(1)`."""
        code = self.code
        for at, word in enumerate(code.words, 1):
            if word in (".", "->") and code.is_name(at - 2) and code.is_name(at) and code.applied(at):
                yield self._call(at, at, code.applied(at), "fence")

    def _is_call(self, start: int, opener: int) -> bool:
        """Whether it is a call, and not a member's, a declaration, or a macro that opens a definition."""
        before, after = self.code.word(start - 1), self.code.word(self.code.after(opener))
        if before == "::" and self.code.word(start - 2) in (">", ")"):
            return False  # a member of `Box<T>` or of `decltype(x)`
        return before not in (".", "->", "~") and after != "{" and not self._is_declared(start)

    def _name_start(self, at: int) -> int:
        while self.code.word(at - 1) == "::" and self.code.is_name(at - 2):
            at -= 2
        return at

    def _is_declared(self, at: int) -> bool:
        """Whether a type stands before the name, on its line or as part of one statement."""
        code = self.code
        if not at or code.word(at - 1) in _BEFORE_EXPRESSION:
            return False
        return code.is_name(at - 1) or code.tokens[at - 1].kind == KEYWORD or at - 1 in code.angle_opener

    def _remember(self, at: int) -> None:
        """Note the kind of a variable or alias that is declared here."""
        code, name = self.code, self.code.words[at]
        if code.word(at - 1) == "using" and code.word(at + 1) == "=":
            end = next((i for i in code.top(at + 2, len(code.words)) if code.words[i] in ("<", ";")), at + 2)
            self._kinds[name] = self._type_kind(end - 1)
        elif code.word(at + 1) in (";", ",", "(", ")", "=", "{", "["):
            before = at - 1
            while code.word(before) in ("&", "*", "&&"):
                before -= 1
            if self._is_declared(before + 1) and code.word(before) not in ("typename", "class"):
                kind = self._type_kind(code.angle_opener.get(before, before + 1) - 1)
                if code.word(before) == "auto" and self.settings.kind_named(name):
                    self._kinds.pop(name, None)  # only its name tells
                else:
                    self._declare(at, "" if "*" in code.words[before:at] else kind)
            elif code.word(at + 1) == "=" and name not in self._kinds and not self.settings.kind_named(name):
                self._kinds[name] = ""

    def _declare(self, at: int, kind: str) -> None:
        code = self.code
        while True:  # `Tile a, b(16), c;`
            self._kinds[code.words[at]] = kind
            at = code.after(at + 1) if code.word(at + 1) in ("(", "{", "[") else at + 1
            if not (
                code.word(at) == "," and code.is_name(at + 1) and code.word(at + 2) in (",", ";", "(", "{")
            ):
                return
            at += 1

    def _type_kind(self, last: int) -> str:
        name = self.code.word(last)
        if self.code.word(last - 1) == "::" and self.code.word(last - 2)[:1].isupper():
            return ""  # a member type
        return self._kinds[name] if name in self._kinds else kind_of((name,), self.settings)

    def _call(self, start: int, at: int, opener: int, setting: Literal["fence", "cell", "sentence"]) -> Call:
        code = self.code
        template = [self._template_argument(*item) for item in code.items(at + 1)] if opener > at + 1 else []
        arguments = [self._argument(*item) for item in code.items(opener)]
        inside = self.text[code.tokens[opener].end : code.tokens[code.closer[opener]].start]
        shown = [a for a in arguments if not _NOTATION.search(a.text) or self._is_pack(a)]
        # Outside a fence, `name()` is how prose names a function.
        only_named = not arguments and setting != "fence"
        as_types = any(code.words[z - 1] == "&" or self._is_parameter(a, z) for a, z in code.items(opener))
        # `f(Pipe&, Split)` tells overloads apart by their types, be they of operands or of the template.
        is_loose = setting == "sentence" and any(a.text.endswith("&") for a in arguments)
        shown = [a for a in shown if not (is_loose and a.text.isidentifier() and a.text[0].isupper())]
        head_elided = (opener > at + 1 and not template) or any(_NOTATION.search(a.text) for a in template)
        return Call(
            name=code.words[at],
            namespace="::".join(code.words[start:at:2]),
            template=tuple(template),
            arguments=tuple(shown),
            place=self.locate(code.tokens[at].start, code.tokens[at].end),
            setting=setting,
            elided=only_named or len(shown) < len(arguments) or bool(_COMMENT_FOR_OPERAND.search(inside)),
            template_elided=only_named or as_types or head_elided,
        )

    def _is_pack(self, argument: Argument) -> bool:
        return self.settings.is_event(argument.kind) and argument.text.isascii()

    def _is_parameter(self, start: int, end: int) -> bool:
        """`Tile& dst` or `int count`, as in a declaration."""
        code = self.code
        by_reference = code.word(end - 2) == "&" and code.words[start][:1].isupper()
        return end - start > 1 and code.is_name(end - 1) and (by_reference or self._is_declared(end - 1))

    def _argument(self, start: int, end: int) -> Argument:
        code = self.code
        words = [word for word in code.words[start:end] if word not in ("&", "*", "...", "%", "const")]
        name = words[0] if len(words) == 1 or words[1:2] == ["["] else ""
        if self._is_parameter(start, end):
            return self._made(start, end, kind_of(tuple(words[:-1]), self.settings), True)
        if self._is_value(start, end):
            return self._made(start, end, "value", True)
        if name in self._kinds:
            return self._made(start, end, self._kinds[name], True)
        if name.isidentifier() and name != "nullptr":
            return self._made(start, end, kind_of((name,), self.settings), False)
        return self._made(start, end, "", True)

    def _template_argument(self, start: int, end: int) -> Argument:
        word = self.code.words[start]
        if end - start == 1 and self._kinds.get(word, "scalar") not in ("", "scalar", "enum"):
            return self._made(start, end, self._kinds[word], True)  # an alias of an operand's type
        is_type = end - start == 1 and word not in self._kinds and kind_of((word,), self.settings) == "scalar"
        return self._made(
            start, end, "value" if self._is_value(start, end) else "type" if is_type else "", True
        )

    def _is_value(self, start: int, end: int) -> bool:
        """A number, a truth value or an enumerator."""
        code = self.code
        last = code.tokens[end - 1]
        if end - start == 1 or (end - start == 2 and code.words[start] == "-"):
            return last.text in ("true", "false") or (last.kind == LITERAL and last.text[0] != '"')
        scope = code.word(end - 3)
        return self._name_start(end - 1) == start and scope[:1].isupper() and scope not in self._kinds

    def _made(self, start: int, end: int, kind: str, declared: bool) -> Argument:
        first, last = self.code.tokens[start].start, self.code.tokens[end - 1].end
        return Argument(" ".join(self.text[first:last].split()), self.locate(first, last), kind, declared)
