"""Function declarations, from tokens. Headers and pages both come through here.

clang's own tree will not do: it drops or rewrites a declaration whose types it does not know, and a page's
declarations know none.
"""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ptodoc.model.api import Overload, Parameter, Tokens, qualify
from ptodoc.model.finding import Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.readers.cpp.code import Code
from ptodoc.readers.cpp.libclang import IDENTIFIER, KEYWORD, Token

Locate = Callable[[int, int], Place]  # from offsets in the text
Known = dict[tuple[int, str], tuple[list[Token], Overload]]  # by offset and namespace

_SPECIFIERS = frozenset({"inline", "static", "constexpr", "consteval", "extern"})
_ATTRIBUTES = frozenset({"__attribute__", "__declspec", "alignas"})
_QUALIFIERS = frozenset({"const", "volatile", "typename", "struct", "enum"})
_ARITHMETIC = re.compile(r"bool|char|short|int|long|signed|unsigned|float|double|half|u?int\w+_t|size_t")
_TYPE_KEYWORDS = _QUALIFIERS | {"void", "auto", "decltype", "template"}


class Declarations:
    def __init__(self, code: Code, locate: Locate, settings: ApiSettings, known: Known | None = None) -> None:
        """`known` is shared by the readings of one file, which differ only where it has `#if`s and macros."""
        self.known = {} if known is None else known
        self.code = code
        self.locate = locate
        self.settings = settings

    def scan(self) -> Iterator[tuple[Overload, range]]:
        """Each function at namespace scope, with the tokens of its declaration."""
        code, at = self.code, 0
        scopes = [(len(code.words), "")]
        while at < len(code.words):
            if at >= scopes[-1][0]:
                at = scopes.pop()[0] + 1
            elif found := self._remembered(at, scopes[-1][1]):
                yield found
                at = found[1].stop
            else:
                stop = self._statement_end(at, scopes[-1][0])
                head = code.words[at:stop]
                if code.word(stop) == "{" and ("namespace" in head[:2] or head[:1] == ["extern"]):
                    names = [] if head[0] != "namespace" else [word for word in head[1:] if word != "::"]
                    namespace = qualify(scopes[-1][1], *names)
                    scopes.append((code.closer.get(stop, len(code.words)), namespace))
                    at = stop + 1
                else:
                    at = min(code.after(stop), scopes[-1][0])

    def _statement_end(self, start: int, end: int) -> int:
        for at in self.code.top(start, end):
            if self.code.words[at] in (";", "{"):
                return at
            # Pages elide code and leave out semicolons, so a template head starts afresh.
            if self.code.word(self.code.after(at)) == "template" and self.code.words[at] not in ("::", "."):
                return at
        return end

    def _remembered(self, start: int, namespace: str) -> tuple[Overload, range] | None:
        tokens = self.code.tokens
        key = tokens[start].start, namespace
        before, overload = self.known.get(key, ([], None))
        if overload and before == tokens[start : start + len(before)]:
            return overload, range(start, start + len(before) - 1)
        found = self._function(start, namespace)
        if found and found[1].stop < len(tokens):
            self.known[key] = tokens[start : found[1].stop + 1], found[0]  # with the token that ended it
        return found

    def _function(self, start: int, namespace: str) -> tuple[Overload, range] | None:
        code, at = self.code, start
        template: list[Parameter] = []
        constraints: list[Tokens] = []
        if code.word(at) == "template" and at + 1 in code.closer:
            for first, last in code.items(at + 1):
                parameter = self._parameter(first, last, in_template=True)
                if guard := self._enable_if(first, last):
                    constraints.append(guard[0])
                elif parameter.default and not parameter.name:  # `typename = void_t<...>` can only be a guard
                    constraints.append(parameter.default)
                else:
                    template.append(parameter)
            at = self._requires(code.after(at + 1), constraints)
        head = self._head(at)
        if head is None:
            return None
        kept, name = head
        marked = any(code.words[index] == self.settings.macro for index in kept)
        kept = [index for index in kept if code.words[index] != self.settings.macro]
        while len(kept) > 1 and code.words[kept[-1]] == "::":  # a qualified name
            namespace, kept = qualify(code.words[kept[-2]], namespace), kept[:-2]
        while len(kept) > 1 and self._is_unknown_specifier(*kept[:2]):
            del kept[0]
        if not kept:
            return None
        operands = [self._parameter(*item) for item in code.items(name + 1) if code.slice(*item) != ("void",)]
        end, trailing = self._tail(code.after(name + 1), constraints)
        kept = trailing or kept
        returns = tuple(word for index in kept for word in code.words[index : code.after(index)])
        if guard := self._enable_if(kept[0], code.after(kept[-1])):
            constraints.append(guard[0])
            returns = guard[1]
        types = {next((word for word in o.type if word not in _QUALIFIERS), "") for o in operands}
        for index, parameter in enumerate(template):
            if parameter.name in types and parameter.type[:1] not in ((), ("typename",), ("template",)):
                constraints.append(
                    (*parameter.type, "<", parameter.name, ">")
                )  # a concept, as in `<TileLike T>`
                template[index] = replace(parameter, type=("typename",))
        overload = Overload(
            name=code.words[name],
            namespace=namespace,
            template=tuple(template),
            constraints=tuple(constraints),
            returns=returns,
            operands=tuple(replace(o, kind=kind_of(o.type, self.settings)) for o in operands),
            marked=marked,
            place=self._place(name, name + 1),
            extent=self._place(start, end),
        )
        return overload, range(start, end)

    def _head(self, at: int) -> tuple[list[int], int] | None:
        """The tokens of the return type, and the function's name."""
        code = self.code
        kept: list[int] = []
        while at < len(code.words):
            word, kind = code.words[at], code.tokens[at].kind
            if word in _ATTRIBUTES or word == "decltype" or self._is_decoration(at, kept):
                kept += [at, at + 1] if word == "decltype" else []
                at = code.after(at + 1)
                continue
            if kind == IDENTIFIER and code.word(at + 1) == "(":
                return (kept, at) if at + 1 in code.closer else None
            is_type = word in _TYPE_KEYWORDS or (kind == KEYWORD and _ARITHMETIC.fullmatch(word))
            is_arguments = word == "<" and at in code.closer
            if kind == IDENTIFIER or is_type or is_arguments or word in ("::", "*", "&", "&&"):
                kept.append(at)
            elif word not in _SPECIFIERS and word not in ("[", '"C"'):
                return None
            at = code.after(at)
        return None

    def _is_decoration(self, at: int, kept: list[int]) -> bool:
        """A macro with arguments that was not expanded, beside the op's marker and before any return type."""
        code = self.code
        if code.word(at + 1) != "(" or not code.is_name(at):
            return False
        before, after = [code.words[index] for index in kept], code.word(code.after(at + 1))
        return after.isidentifier() and (before or [after]) == [self.settings.macro]

    def _is_unknown_specifier(self, at: int, following: int) -> bool:
        """A macro before the return type, as in `INTERNAL void`: no type starts with two names."""
        word = self.code.words[following]
        return self.code.is_name(at) and word.isidentifier() and word not in ("const", "volatile")

    def _tail(self, at: int, constraints: list[Tokens]) -> tuple[int, list[int]]:
        """Where the declarator ends, and its trailing return type."""
        code = self.code
        while code.word(at) in ("noexcept", "const", *_ATTRIBUTES):
            at = code.after(at + 1) if code.word(at + 1) == "(" else at + 1
        trailing: list[int] = []
        if code.word(at) == "->":
            for index in code.top(at + 1, len(code.words)):
                if code.words[index] in (";", "{", "=", "requires", "template", "}"):
                    break
                trailing.append(index)
            at = code.after(trailing[-1]) if trailing else at
        return self._requires(at, constraints), trailing

    def _requires(self, start: int, constraints: list[Tokens]) -> int:
        code, at = self.code, start
        if code.word(at) != "requires":
            return at
        while at == start or code.word(at) in ("&&", "||", "and", "or", "::"):
            at += 1
            if code.word(at) == "requires":
                at = code.after(at + 1) if code.word(at + 1) == "(" else at + 1
            at = code.after(at)
            at = code.after(at) if code.word(at) == "<" else at
        constraints.append(code.slice(start + 1, at))
        return min(at, len(code.words))

    def _enable_if(self, start: int, end: int) -> tuple[Tokens, Tokens] | None:
        """The condition and the type of an `enable_if` in the range."""
        code = self.code
        for at in code.top(start, end):
            if code.words[at] in ("enable_if_t", "enable_if") and at + 1 in code.closer:
                parts = [code.slice(*item) for item in code.items(at + 1)] or [()]
                return parts[0], parts[1] if len(parts) > 1 else ("void",)
        return None

    def _parameter(self, start: int, end: int, in_template: bool = False) -> Parameter:
        code = self.code
        equals = next((at for at in code.top(start, end) if code.words[at] == "="), end)
        top = [at for at in code.top(start, equals) if code.slice(at, at + 2) != ("[", "[")]
        kept = [at for at in top if code.words[at] != "..."]
        before = [at for at in kept if code.words[at] != "["]
        name = -1
        if len(before) > 1 and code.is_name(before[-1]) and code.words[before[-2]] != "::":
            has_type = any(code.words[at] not in _QUALIFIERS for at in before[:-1])
            name = before[-1] if has_type or in_template else -1
        type_ = tuple(word for at in kept if at != name for word in code.words[at : code.after(at)])
        return Parameter(
            name=code.word(name),
            type=("typename",) if type_ == ("class",) else type_,
            default=code.slice(equals + 1, end),
            pack=len(kept) < len(top),
            place=self._place(start, end),
        )

    def _place(self, start: int, end: int) -> Place:
        return self.locate(self.code.tokens[start].start, self.code.tokens[end - 1].end)


def kind_of(type_: Tokens, settings: ApiSettings) -> str:
    """What sort of operand a type's spelling says that it is."""
    words = [word for word in type_ if word not in ("const", "volatile", "std", "::", "&")]
    if words and ("typename" in words or all(map(_ARITHMETIC.fullmatch, words))):
        return "scalar"  # a type taken from another operand, as `typename Tile::DType` is, is its element
    return settings.kind_named(" ".join(words).partition("<")[0])
