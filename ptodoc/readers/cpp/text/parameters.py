"""Operands and template heads, from tokens."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import Parameter, Tokens
from ptodoc.model.finding import Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.readers.cpp.text.code import Code

Locate = Callable[[int, int], Place]  # from offsets in the text

ATTRIBUTES = frozenset({"__attribute__", "__declspec", "alignas"})
QUALIFIERS = frozenset({"const", "volatile", "typename", "struct", "class", "enum", "union"})
ARITHMETIC = re.compile(r"bool|char|short|int|long|signed|unsigned|float|double|u?int\w+_t|size_t")


class Head(Struct, frozen=True):
    """A template head, or its absence."""

    parameters: list[Parameter]
    constraints: list[Tokens]
    end: int


class Parameters:
    def __init__(self, code: Code, locate: Locate, settings: ApiSettings) -> None:
        self.code = code
        self.locate = locate
        self.settings = settings

    def template_head(self, at: int) -> Head:
        """The template head at a token.

        Of several, as before a member defined outside its class, the last.
        """
        code, head = self.code, Head([], [], at)
        while code.word(head.end) == "template" and head.end + 1 in code.closer:
            parameters: list[Parameter] = []
            constraints: list[Tokens] = []
            for first, last in code.items(head.end + 1):
                parameter = self.parameter(first, last, in_template=True)
                if guard := self._enable_if(first, last):
                    constraints.append(guard[0])
                elif parameter.default and not parameter.name:  # `typename = void_t<...>` can only be a guard
                    constraints.append(parameter.default)
                else:
                    parameters.append(parameter)
            head = Head(parameters, constraints, self._requires(code.after(head.end + 1), constraints))
        return head

    def parameter(self, start: int, end: int, in_template: bool = False) -> Parameter:
        code = self.code
        equals = next((at for at in code.top(start, end) if code.words[at] == "="), end)
        names = self._names(start, equals, in_template)
        left_out = set(names)
        for at in code.top(start, equals):
            if code.words[at] == "...":
                left_out.add(at)
            elif code.slice(at, at + 2) == ("[", "["):
                left_out.update(range(at, code.after(at)))
            elif code.words[at] in ATTRIBUTES:
                left_out.update(range(at, code.after(at + 1)))
        type_ = tuple(code.words[at] for at in range(start, equals) if at not in left_out)
        return Parameter(
            name=code.word(names[0]) if names else "",
            type=("typename",) if type_ == ("class",) else type_,
            default=code.slice(equals + 1, end),
            pack=any(code.word(at) == "..." for at in left_out),
            place=self.place(start, end),
        )

    def place(self, start: int, end: int) -> Place:
        tokens = self.code.tokens
        return self.locate(tokens[start].start, tokens[min(end, len(tokens)) - 1].end)

    def _operands(self, opener: int, constraints: list[Tokens]) -> Iterator[Parameter]:
        for item in self.code.items(opener):
            operand = self.parameter(*item)
            if operand.default and not operand.name and (guard := self._enable_if(*item)):
                constraints.append(guard[0])
            elif operand.type != ("void",):
                yield operand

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
                around = [
                    code.words[i] for i in code.top(start, end) if code.words[i] in ("const", "*", "&", "&&")
                ]
                return parts[0], (*(parts[1] if len(parts) > 1 else ("void",)), *around)
        return None

    def _names(self, start: int, end: int, in_template: bool = False) -> list[int]:
        """The name that a parameter declares, if any, then those inside it: `float (*step)(float sum)`."""
        code = self.code
        top = [at for at in code.top(start, end) if code.words[at] not in ("...", "[")]
        for index, at in enumerate(top):
            if (
                code.words[at] == "("
                and at in code.closer
                and code.word(at - 1) not in ("decltype", *ATTRIBUTES)
            ):
                last = code.closer[at] - 1
                is_nested = code.word(last + 2) in ("(", "[")
                own = (
                    [last]
                    if is_nested and code.is_name(last)
                    else []
                    if is_nested
                    else self._names(start, at)
                )
                inner = [group for group in top[index + is_nested :] if code.words[group] == "("]
                items = [item for group in inner if group in code.closer for item in code.items(group)]
                return (own or [-1]) + [name for item in items for name in self._names(*item)]
        if len(top) > 1 and code.is_name(top[-1]) and code.words[top[-2]] != "::":
            has_type = any(code.words[at] not in QUALIFIERS for at in top[:-1])
            return [top[-1]] if has_type or in_template else []
        return []


def without_concepts(
    template: list[Parameter], operands: list[Parameter], constraints: list[Tokens]
) -> tuple[Parameter, ...]:
    """A parameter that types an operand is a type, so what stands before it is a concept: `<TileLike T>`."""
    types = {next((word for word in o.type if word not in QUALIFIERS), "") for o in operands}
    plain = []
    for parameter in template:
        if parameter.name in types and parameter.type[:1] not in ((), ("typename",), ("template",)):
            constraints.append((*parameter.type, "<", parameter.name, ">"))
            parameter = replace(parameter, type=("typename",))
        plain.append(parameter)
    return tuple(plain)


def kind_of(type_: Tokens, settings: ApiSettings) -> str:
    """What sort of operand a type's spelling says that it is."""
    words = [word for word in type_ if word not in ("const", "volatile", "std", "::", "&")]
    is_number = all(ARITHMETIC.fullmatch(word) or word in settings.scalar_types for word in words)
    if words and (is_number or ("typename" in words and settings.kinds)):
        return "scalar"  # a type taken from another operand, as `typename Tile::DType` is, is its element
    return settings.kind_named(" ".join(words).partition("<")[0])
