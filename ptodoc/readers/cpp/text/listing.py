"""What a piece of C++ declares, from its tokens alone.

A page's code is not for a compiler: it leaves out types, semicolons and whole parts.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from ptodoc.model.api import Overload, Parameter, qualify
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import Definition, Listing, Shown
from ptodoc.readers.cpp.parser.libclang import COMMENT, Token
from ptodoc.readers.cpp.text.broken_declarations import broken_function, head_slip
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.cpp.text.declarations import MACRO_LIKE, Declarations
from ptodoc.readers.cpp.text.listed_definitions import Definitions, ListingScope, macros_in
from ptodoc.readers.cpp.text.parameters import Locate

_ACCESS = ("public", "protected", "private")
_ELLIPSES = ("...", "…")
_HARMLESS = ("using", "static_assert", "friend", "concept", "template", "extern", "namespace")
_OPERATORS = frozenset({".", "->", "+", "-", "/", "%", "!", "?", "{", "==", "<<", "nullptr", "true", "false"})
_AFTER_MACROS = (
    "class",
    "struct",
    "union",
    "enum",
    "namespace",
    "template",
    "using",
    "typedef",
    ":",
    *_ACCESS,
)
_DEEPEST = 64  # scopes


def read_listing(text: str, tokens: Sequence[Token], code: Code, locate: Locate, api: ApiSettings) -> Listing:
    """`tokens` has the comments and directives that `code` lacks."""
    scanner = _Scanner(text, tokens, code, locate, api)
    scanner.scan(0, len(code.words), ListingScope("", None, scanner.fence))
    macros = macros_in(text, tokens, locate, scanner.fence)
    return Listing(tuple(scanner.functions), (*scanner.definitions, *macros), scanner.runs)


class _Scanner:
    def __init__(
        self, text: str, tokens: Sequence[Token], code: Code, locate: Locate, api: ApiSettings
    ) -> None:
        self.text = text
        self.code = code
        self.locate = locate
        self.api = api
        self.fence = locate(0, 0).line
        self.declarations = Declarations(code, locate, api)
        self.comments = [token for token in tokens if token.kind == COMMENT]
        self.functions: list[Shown] = []
        self.definitions: list[Definition] = []
        self.runs = False

    def scan(self, at: int, end: int, scope: ListingScope, depth: int = 0) -> None:
        code = self.code
        while at < end and depth < _DEEPEST:
            word = code.words[at]
            if word in (";", "}", ")", ":", *_ELLIPSES, *_ACCESS) or word == "(":
                at = code.after(at)  # a bracket here is a remark
            elif behind := self._behind_macros(at):
                at = behind
            elif opener := self._namespace_opener(at):
                first = at + 2 if word == "inline" else at + 1
                names = [code.words[i] for i in range(first, opener) if code.is_name(i) and word != "inline"]
                inner = replace(scope, name=qualify(scope.name, *names))
                self.scan(opener + 1, code.closer.get(opener, end), inner, depth + 1)
                at = code.closer.get(opener, end) + 1
            else:
                at = max(self._statement(at, end, scope, depth), at + 1)

    def _behind_macros(self, start: int) -> int:
        """The keyword behind macros that open a namespace or stand for a template head, or 0."""
        code, at = self.code, start
        while (
            at < start + _DEEPEST and MACRO_LIKE.fullmatch(code.word(at)) and code.words[at] != self.api.macro
        ):
            at = code.after(at + 1) if code.word(at + 1) == "(" else at + 1
        return at if at > start and code.word(at) in _AFTER_MACROS else 0

    def _namespace_opener(self, at: int) -> int:
        code = self.code
        if "namespace" not in code.slice(at, at + 1 + (code.words[at] == "inline")):
            return at + 2 if code.slice(at, at + 3) == ("extern", '"C"', "{") else 0
        at += 1
        while code.is_name(at) or code.word(at) in ("::", "namespace"):
            at += 1
        return at if code.word(at) == "{" else 0

    def _statement(self, start: int, end: int, scope: ListingScope, depth: int) -> int:
        """Note what is declared here, and return where the next statement starts."""
        code = self.code
        reader = Definitions(self.declarations, scope, start, end)
        if found := reader.type_definition():
            definition, opener, stop = found
            if opener:
                definition = replace(definition, comments=self._comments(opener, stop - 1))
            if code.word(reader.head.end) == "using" and self._comments(
                reader.head.end + 2, reader.head.end + 3
            ):  # the comment may stand for the type, and what follows be the next declaration
                definition = replace(definition, type=(), type_place=None)
            self.definitions.append(definition)
            if opener and definition.kind == "class":
                inner = ListingScope(qualify(definition.scope, definition.name), definition.place, self.fence)
                self.scan(opener + 1, min(stop - 1, end), inner, depth + 1)
            return stop
        function = None if head_slip(self.declarations, start) else self.declarations.function(start)
        if function and not self._is_assigned_to(function[1].stop):
            return self._function(*function, scope)
        if not function and (
            broken := broken_function(self.declarations, start, lambda at: self._statement_end(at, end))
        ):
            return self._function(*broken[:2], scope, broken[2])
        stop = self._statement_end(start, end)
        if variables := reader.variables(stop):
            self.definitions += variables
        elif code.words[start] not in _HARMLESS and not scope.owner:
            self.runs = True
        return stop

    def _is_assigned_to(self, at: int) -> bool:
        """As the result of a call is in `limit() = other;`."""
        return self.code.word(at) == "=" and self.code.word(at + 1) not in ("0", "default", "delete")

    def _statement_end(self, start: int, end: int) -> int:
        code = self.code
        for at in code.top(start, end):
            following = code.word(code.after(at))
            if code.words[at] == ";":
                return at
            if code.words[at] == "{" and following not in (";", ","):
                return code.after(at)
            # Pages elide code and leave out semicolons, so these start afresh.
            if following in ("template", self.api.macro or ";", *_ACCESS) and code.words[at] not in (
                "::",
                ".",
            ):
                return code.after(at)
        return end

    def _function(self, overload: Overload, tokens: range, scope: ListingScope, flaw: str = "") -> int:
        code, at = self.code, tokens.stop
        if code.word(at) == ":" and not overload.returns:  # a constructor's initializers
            at += 1
            while code.is_name(at) or code.word(at) in ("::", "<", "(", ",", "...") or self._initializes(at):
                at = code.after(at)
        has_body = code.word(at) == "{"
        if code.word(at) == "=":
            at += 2
        if code.word(at) == ")":
            flaw = "it has one `)` too many"
        stop = min(code.after(at), len(code.words)) if has_body else min(at, len(code.words))
        first, last = code.tokens[tokens.start].start, code.tokens[tokens.stop - 1].end
        line_end = self.text.find("\n", code.tokens[stop - 1].start) % (len(self.text) + 1)
        has_head = code.words[tokens.start] == "template"
        has_comment = bool(re.search(r"//|/\*|\n\s*#", self.text[first:last]))
        if overload.returns and not has_comment and (",", ",") in pairwise(code.words[tokens.start : at]):
            flaw = "it has one `,` too many"
        elif has_head and overload.marked and not (overload.returns or scope.owner or overload.namespace):
            flaw = "it has no return type"
        is_evident = has_head or bool(flaw) or self._is_evident(overload)
        self.runs |= not scope.owner and not overload.marked and (has_body or not is_evident)
        if code.slice(tokens.start, tokens.start + 3) != ("template", "<", ">") and not _is_call(overload):
            self.functions.append(
                Shown(
                    replace(overload, namespace=qualify(scope.name, overload.namespace)),
                    has_head=has_head,
                    has_body=has_body,
                    has_comment=has_comment,
                    end=self.locate(line_end, line_end),
                    fence=self.fence,
                    owner=scope.owner,
                    qualifier=overload.namespace,
                    is_evident=is_evident or bool(scope.owner),
                    flaw=flaw,
                )
            )
        else:
            self.runs |= not scope.owner
        return stop

    def _initializes(self, at: int) -> bool:
        return self.code.word(at) == "{" and (self.code.is_name(at - 1) or self.code.word(at - 1) == ">")

    def _is_evident(self, overload: Overload) -> bool:
        if overload.qualifiers or overload.specifiers or overload.name.startswith(("operator", "~")):
            return True
        if overload.returns and (overload.marked or overload.returns == ("void",) or not overload.operands):
            return True
        return any(map(self._is_typed, overload.operands))

    def _is_typed(self, operand: Parameter) -> bool:
        return bool(operand.name) or operand.type[-1:] in (
            ("&",),
            ("&&",),
            ("*",),
            ("int",),
            ("bool",),
            ("double",),
        )

    def _comments(self, opener: int, closer: int) -> tuple[str, ...]:
        offsets = (self.code.tokens[min(at, len(self.code.tokens) - 1)].start for at in (opener, closer))
        first, last = (bisect_left(self.comments, at, key=lambda token: token.start) for at in offsets)
        return tuple(token.text for token in self.comments[first:last])


def _is_call(overload: Overload) -> bool:
    """Whether an operand is an expression: `Path path(1, 2);` declares no function."""
    return not overload.marked and any(
        operand.type[0][0] in "0123456789\"'&*([" or not _OPERATORS.isdisjoint(operand.type[:2])
        for operand in overload.operands
        if operand.type
    )
