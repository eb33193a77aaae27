"""C++ functions as trees of statements and expressions, from tokens alone.

clang cannot give these trees: a compiler's files need LLVM's headers and generated ones, and without them it
drops the very statements that matter. What is not understood here becomes an "unknown" node.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from ptodoc.readers.cpp.text.code import Code

_LEVELS = (
    "= += -= *= /= |= &=",
    "?",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< <= > >=",
    "<< >>",
    "+ -",
    "* / %",
)
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
_QUALIFIERS = frozenset({"const", "constexpr", "static", "unsigned", "typename", "&", "&&", "*"})


class SyntaxNode(NamedTuple):
    """`at` is its token. What `text` and `parts` hold depends on the kind; see where each is made."""

    kind: str
    at: int
    text: str = ""
    parts: tuple["SyntaxNode", ...] = ()


class Routine(NamedTuple):
    """A function or a lambda that is defined in the file."""

    at: int  # of its name
    parameters: tuple[SyntaxNode, ...]  # each with its name, the words of its type, and its default if any
    body: int  # its opening brace


class _Misread(Exception):
    pass


class Syntax:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._bodies: dict[int, SyntaxNode] = {}
        self._at = 0

    @cached_property
    def functions(self) -> dict[str, list[Routine]]:
        """The file's functions by name; a member is `Class::name`.

        A default may stand in an earlier declaration.
        """
        code, found, declared = self.code, defaultdict(list), dict[tuple[str, int], int]()
        at = 0
        while at < len(code.words):
            word = code.word(at)
            if word == "namespace":
                while code.word(at) not in ("{", ";", ""):
                    at += 1
                at += 1
                continue
            if word == "(" and code.is_name(at - 1) and at in code.closer:
                body = code.after(at) + (code.word(code.after(at)) == "const")
                name = "".join(code.words[at - 3 : at]) if code.word(at - 2) == "::" else code.word(at - 1)
                if code.word(body) in ("{", ";"):
                    key = name, len(code.items(at))
                    declared.setdefault(key, at)
                    if code.word(body) == "{":
                        pairs = zip(self._parameters(at), self._parameters(declared[key]), strict=True)
                        parameters = tuple(
                            own._replace(parts=max(own.parts, first.parts, key=len)) for own, first in pairs
                        )
                        found[name].append(Routine(at - 1, parameters, body))
            at = at + 1 if word == "<" else code.after(at)
        return dict(found)

    def body(self, brace: int) -> SyntaxNode:
        if brace not in self._bodies:
            self._at = brace
            self._bodies[brace] = self._statement()
        return self._bodies[brace]

    def expression_at(self, start: int) -> SyntaxNode:
        resume, self._at = self._at, start
        try:
            return self._expression()
        except (_Misread, RecursionError):
            return SyntaxNode("unknown", start)
        finally:
            self._at = resume

    def _parameters(self, opener: int) -> tuple[SyntaxNode, ...]:
        code, found = self.code, []
        for start, end in code.items(opener):
            equals = next((at for at in code.top(start, end) if code.word(at) == "="), end)
            type_ = SyntaxNode("type", start, " ".join(code.words[start : equals - 1]))
            default = (self.expression_at(equals + 1),) if equals < end else ()
            found.append(SyntaxNode("parameter", start, code.word(equals - 1), (type_, *default)))
        return tuple(found)

    def _take(self, word: str) -> bool:
        is_there = self.code.word(self._at) == word
        self._at += is_there
        return is_there

    def _expect(self, word: str) -> None:
        if not self._take(word):
            raise _Misread

    def _statement(self) -> SyntaxNode:
        start, code = self._at, self.code
        try:
            return self._known_statement()
        except _Misread:
            at = start
            while code.word(at) not in (";", "{", "}", ""):
                at = at + 1 if code.word(at) == "<" else code.after(at)
            self._at = max(start + 1, at if code.word(at) == "}" else code.after(at))
            return SyntaxNode("unknown", start)

    def _known_statement(self) -> SyntaxNode:
        at, word = self._at, self.code.word(self._at)
        if self._take("{"):
            statements = []
            while self._at < self.code.closer.get(at, 0):
                statements.append(self._statement())
            self._at = self.code.after(at)
            return SyntaxNode("block", at, parts=tuple(statements))
        if word in ("if", "switch", "while", "for"):
            return self._control(word)
        if word in ("case", "default"):
            self._at += 1
            label = (self._expression(),) if word == "case" else ()
            self._expect(":")
            return SyntaxNode("case", at, parts=label)
        if word in ("return", "throw", "break", "continue", "using"):
            self._at += 1
            while word == "using" and self.code.word(self._at) not in (";", ""):
                self._at += 1
            value = () if self.code.word(self._at) == ";" else (self._expression(),)
            self._expect(";")
            return SyntaxNode("block" if word == "using" else word, at, parts=value)
        simple = self._simple()
        self._expect(";")
        return simple

    def _control(self, word: str) -> SyntaxNode:
        """The parts are the clauses in the brackets, as one list, then the statements that it governs."""
        at = self._at
        self._at += 1
        self._take("constexpr")
        self._expect("(")
        clauses = [self._simple()]
        kind = "each" if self._take(":") else word
        while (kind == "each" and len(clauses) == 1) or self._take(";"):
            clauses.append(self._simple())
        self._expect(")")
        governed = [self._statement()]
        if word == "if" and self._take("else"):
            governed.append(self._statement())
        return SyntaxNode(kind, at, parts=(SyntaxNode("list", at, parts=tuple(clauses)), *governed))

    def _simple(self) -> SyntaxNode:
        """A declaration, an expression, or nothing."""
        code, start = self.code, self._at
        if code.word(start) in (";", ")"):
            return SyntaxNode("constant", start, "true")
        at = start
        while code.word(at) in _QUALIFIERS:
            at += 1
        if "unsigned" not in code.words[start:at] or code.word(at + 1) not in ("=", ";"):
            at = self._name_end(at, typed=True)
        while code.word(at) in _QUALIFIERS:
            at += 1
        if code.word(at) == "[" and "auto" in code.words[start:at] and at in code.closer:
            self._at = code.after(at)
            names = " ".join(code.words[first] for first, _ in code.items(at))
            return SyntaxNode("unpack", at, names, (self._expression(),) if self._take("=") else ())
        if at == start or not code.is_name(at) or code.word(at + 1) not in ("=", ";", "(", "{", ":", ","):
            return self._expression()
        self._at = at
        declared = [self._declarator()]
        while self._take(","):
            declared.append(self._declarator())
        return declared[0] if len(declared) == 1 else SyntaxNode("list", at, parts=tuple(declared))

    def _declarator(self) -> SyntaxNode:
        at = self._at
        self._at += 1
        value: tuple[SyntaxNode, ...] = ()
        if self._take("=") or self.code.word(self._at) == "{":
            value = (self._expression(),)
        elif self._take("("):
            value = (SyntaxNode("other", at, parts=self._arguments(")")),)
        return SyntaxNode("declare", at, self.code.word(at), value)

    def _name_end(self, at: int, typed: bool = False) -> int:
        """The index behind a qualified name with its template arguments."""
        code = self.code
        at += code.word(at) == "::"
        while code.word(at)[:1].isidentifier():
            at += 1
            if (
                code.word(at) == "<"
                and at in code.closer
                and {"||", "&&"}.isdisjoint(code.words[at : code.after(at)])
            ):
                at = code.after(at) if typed or code.word(code.after(at)) in ("(", "::", "{") else at
            if code.word(at) != "::":
                break
            at += 1
        return at

    def _expression(self, lowest: int = 0) -> SyntaxNode:
        left = self._unary()
        while (level := _PRECEDENCE.get(operator := self.code.word(self._at), -1)) >= lowest:
            at = self._at
            self._at += 1
            if operator == "?":
                first = self._expression()
                self._expect(":")
                left = SyntaxNode("choice", at, parts=(left, first, self._expression()))
            else:
                right = self._expression(level + 1 if level else 0)
                left = SyntaxNode("binary" if level else "assign", at, operator, (left, right))
        return left

    def _unary(self) -> SyntaxNode:
        at, word = self._at, self.code.word(self._at)
        if word in ("!", "-", "*", "&", "~", "++", "--"):
            self._at += 1
            return self._prefixed(at, word, self._unary())
        node = self._primary()
        while True:
            at = self._at
            if self._take("("):
                node = SyntaxNode("call", node.at, parts=(node, *self._arguments(")")))
            elif self._take("["):
                node = SyntaxNode("index", at, parts=(node, *self._arguments("]")))
            elif self._take(".") or self._take("->"):
                self._take("template")
                node = self._primary()._replace(kind="member", parts=(node,))
            elif self._take("++") or self._take("--"):
                node = self._prefixed(at, self.code.word(at), node)
            else:
                return node

    def _prefixed(self, at: int, operator: str, operand: SyntaxNode) -> SyntaxNode:
        if operator in ("++", "--"):
            return SyntaxNode("assign", at, f"{operator[0]}=", (operand, SyntaxNode("constant", at, "1")))
        return SyntaxNode("unary", at, operator, (operand,))

    def _primary(self) -> SyntaxNode:
        code, at, word = self.code, self._at, self.code.word(self._at)
        if self._take("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if self._take("{"):
            return SyntaxNode("list", at, parts=self._arguments("}"))
        if word == "[":
            return self._lambda()
        if word[:1] in "\"'0123456789" or word in ("true", "false", "nullptr"):
            self._at += 1
            while word[:1] == '"' and code.word(self._at)[:1] == '"':
                self._at += 1
            return SyntaxNode("constant", at, word)
        self._at = self._name_end(at)
        if self._at == at:
            raise _Misread
        name = "".join(code.words[at : self._at])
        return (
            SyntaxNode("list", at, parts=self._arguments("}"))
            if self._take("{")
            else SyntaxNode("name", at, name)
        )

    def _lambda(self) -> SyntaxNode:
        """Reads a lambda. Its node stands at its body's brace, and its parts are its parameters."""
        code, at = self.code, self.code.after(self._at)
        parameters = self._parameters(at) if code.word(at) == "(" and at in code.closer else ()
        while code.word(at) not in ("{", ";", ""):
            at = code.after(at)
        if at not in code.closer:
            raise _Misread
        self._at = code.after(at)
        return SyntaxNode("lambda", at, parts=parameters)

    def _arguments(self, closer: str) -> tuple[SyntaxNode, ...]:
        found = []
        while not self._take(closer):
            found.append(self._expression())
            if self.code.word(self._at) != closer:
                self._expect(",")
        return tuple(found)
