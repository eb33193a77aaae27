"""A C++ file of the compiler as tokens: its string literals, helpers and registering calls.

A full parse would need the compiler's own includes and takes seconds a file. Tokens are enough.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from ptodoc.model.compiler import OP_NAME, Emit
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.source import SourceFile, without_disabled
from ptodoc.readers.registry.macros import expanded

Range = tuple[int, int]

_BOUNDARIES = frozenset(";{}")
_AFTER_PARAMETERS = frozenset({"const", "noexcept", "override"})


class EntrySite(NamedTuple):
    """Where an op is handed to a registering function."""

    at: int  # the op's literal
    start: int
    end: int


class Outline:
    def __init__(self, path: str, text: str, settings: Settings) -> None:
        self.settings = settings
        text = expanded(without_disabled(text), settings)
        self.source = SourceFile(path, text)
        if opened := self.source.open_comment():
            problem = f"{path}:{opened}: this comment is never closed"
            raise Failure(problem, "Close it: the ops behind it cannot be read.")
        self.code = Code(self.source.tokens)
        self.words = self.code.words
        self.literals = [at for at, word in enumerate(self.words) if word[0] == '"']
        marks = (at for at, word in enumerate(self.words) if word in _BOUNDARIES)
        self._boundaries = [-1, *marks, len(self.words)]
        prefix = re.escape(settings.api.ir_prefix)
        self._emitted = re.compile(rf'(?:^|= |\\n)\s*(?:\\")?({prefix}(?:[a-z][\w.]*)?)(?![\w.]* *=)')

    def string(self, at: int) -> str:
        """A literal's content, joined with the literals right behind it. "" for any other token."""
        end = at
        while self.code.word(end).startswith('"'):
            end += 1
        return "".join(word[1:-1] for word in self.words[at:end])

    def op_at(self, at: int) -> str:
        name = self.string(at)
        prefix = self.settings.api.ir_prefix
        return name if OP_NAME.fullmatch(name) and not (prefix and name.startswith(prefix)) else ""

    def token_place(self, at: int) -> Place:
        token = self.code.tokens[at]
        return self.source.place(token.start, token.end)

    def place(self, at: int) -> Place:
        """The place of a string literal's content."""
        token = self.code.tokens[at]
        return self.source.place(token.start + 1, token.end - 1)

    def literals_in(self, start: int, end: int) -> list[int]:
        return self.literals[bisect_left(self.literals, start) : bisect_left(self.literals, end)]

    def calls(self, names: Collection[str]) -> Iterator[int]:
        """The opening bracket of each call."""
        for at, word in enumerate(self.words, 1):
            if word in names and self.code.word(at) == "(" and at in self.code.closer:
                yield at

    def statement_end(self, start: int) -> int:
        """The `;` or the closing bracket that ends what begins at `start`."""
        ends = (at for at in self.code.top(start, len(self.words)) if self.words[at] in (";", "}", ")"))
        return next(ends, len(self.words))

    def clause(self, at: int) -> Range:
        """The tokens between the nearest braces and semicolons."""
        after = bisect_left(self._boundaries, at)
        return self._boundaries[after - 1] + 1, self._boundaries[after]

    def enclosing(self, at: int) -> int:
        """The innermost open bracket around a token, or -1."""
        at -= 1
        while at >= 0 and self.words[at] not in ("(", "{"):
            at = self._openers.get(at, at) - 1
        return at

    def opener_before(self, body: int) -> int:
        """The bracket that opens the parameters of a function's body, or -1."""
        at = body - 1
        while self.code.word(at) in _AFTER_PARAMETERS:
            at -= 1
        return self._openers.get(at, -1) if self.code.word(at) == ")" else -1

    @cached_property
    def helpers(self) -> dict[str, list[Range]]:
        """The bodies of functions, named lambdas and string constants."""
        code, found = self.code, defaultdict(list)
        for at, word in enumerate(self.words):
            if word not in ("=", "(") or not code.is_name(at - 1):
                continue
            body = code.after(at)
            if word == "=":
                if code.word(body) == "[" or (self.string(body) and code.word(body + 1) == ";"):
                    found[self.words[at - 1]].append((body, self.statement_end(body)))
                continue
            while code.word(body) in _AFTER_PARAMETERS:
                body += 1
            if code.word(body) == "{":
                found[self.words[at - 1]].append((body, code.after(body)))
        return dict(found)

    def names_in(self, start: int, end: int) -> tuple[str, ...]:
        """The names that may be helpers: any but members."""
        named = (at for at in range(start, end) if self.code.is_name(at))
        return tuple({self.words[at]: None for at in named if self.words[at - 1] not in (".", "->")})

    def sites(self, registrars: Collection[str]) -> list[EntrySite]:
        """Calls of the registrars, and of local helpers that pass their argument on to one."""
        names = set(registrars)
        while True:
            indirect = [at for at in self.calls(names) if not self._op_argument(at)]
            forwarding = {
                name
                for name, bodies in self.helpers.items()
                if any(start < at < end for start, end in bodies for at in indirect)
            }
            if forwarding <= names:
                break
            names |= forwarding
        direct = ((self._op_argument(at), at) for at in self.calls(names))
        found = [EntrySite(literal, at - 1, self._entry_end(at)) for literal, at in direct if literal]
        return sorted([*found, *self._looped(indirect)])

    def emits_in(self, start: int, end: int) -> tuple[Emit, ...]:
        found = ((at, self._emitted.search(self.words[at][1:-1])) for at in self.literals_in(start, end))
        return tuple(self._emit(at, match) for at, match in found if match and not self.is_inert(at))

    def is_inert(self, at: int) -> bool:
        """Whether a literal is only compared, measured or put in a diagnostic."""
        word = self.code.word
        if {word(at - 1), word(at + 1)} & {"==", "!="} or (word(at + 1), word(at + 2)) == (")", "."):
            return True
        return self.is_diagnostic(at)

    def is_diagnostic(self, at: int) -> bool:
        start, _ = self.clause(at)
        callee = self.code.word(self.enclosing(at) - 1)
        return any(says(self.settings.compiler.calls.diagnose, name) for name in (self.words[start], callee))

    @cached_property
    def _openers(self) -> dict[int, int]:
        return {closer: opener for opener, closer in self.code.closer.items()}

    def _emit(self, at: int, found: re.Match[str]) -> Emit:
        word, origin = self.code.word, self.code.tokens[at].start + 1
        mnemonic, place = found[1], self.source.place(origin + found.start(1), origin + found.end(1))
        at_end = found.end() == len(found.string)
        if at_end and word(at + 1) in ("<<", "+") and not re.match(r"[ (\\]", self.string(at + 2)):
            tail = re.match(r"[\w.]*", self.string(at + 4) if word(at + 3) in ("<<", "+") else "")
            return Emit(f"{mnemonic}*{tail[0] if tail else ''}", place, certain=False)
        if mnemonic.endswith((".", "_")) or found.string[found.end() :].startswith(("{", "%")):
            return Emit(f"{mnemonic}*", place, certain=False)
        return Emit(mnemonic, place)

    def _op_argument(self, opener: int) -> int:
        """The op's literal, which a macro may take second. 0 when the op is not spelled out."""
        return next((start for start, _ in self.code.items(opener)[:2] if self.op_at(start)), 0)

    def _entry_end(self, opener: int) -> int:
        """An entry that is kept in a variable goes on through the statements that start with it."""
        end = self.statement_end(opener)
        at = opener - 1
        while self.code.word(at - 1) in (".", "->", "::"):
            at -= 2
        variable = self.code.word(at - 2) if self.code.word(at - 1) == "=" else None
        while variable and self.code.word(end + 1) in (variable, "for"):
            if self.code.word(end + 1) == variable:
                end = self.statement_end(end + 1)
            elif self.code.slice(body := self.code.after(end + 2), body + 2) == ("{", variable):
                end = self.code.after(body) - 1
            else:
                break
        return end

    def _looped(self, registering: list[int]) -> Iterator[EntrySite]:
        """`for (name : {"tile.a", "tile.b"}) reg(name, ...)`."""
        for head in self.calls({"for"}):
            body = self.code.after(head)
            end = self.code.after(body) if self.code.word(body) == "{" else self.statement_end(body)
            if any(body <= at < end for at in registering):
                yield from (EntrySite(at, body, end) for at in self.literals_in(head, body) if self.op_at(at))
