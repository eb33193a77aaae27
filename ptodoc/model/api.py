"""Ops and overloads, whether a header declares them or a page shows them."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ptodoc.model.finding import Place

# C++ as written, never as clang resolved it: without system headers clang guesses `int`.
Tokens = tuple[str, ...]

_SPACED = frozenset({"==", "!=", "<=", ">=", "&&", "||", "=", "?", ":", "+", "|"})
_ENDS_WORD = re.compile(r"[\w>&*.\"')]$")


def spell(tokens: Iterable[str]) -> str:
    """Tokens as a person would space them."""
    words = list(tokens)
    text = ""
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else "..."
        if word in _SPACED and following != "...":
            text += f" {word} "
        elif word == ",":
            text += ", "
        else:
            text += " " + word if _ENDS_WORD.search(text[-1:]) and re.match(r"\w", word) else word
    return text.strip()


def qualify(*names: str) -> str:
    """Names joined by `::`. The global namespace is the empty name."""
    return "::".join(filter(None, names))


def last_name(qualified: str) -> str:
    return qualified.rpartition("::")[2]


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    """An operand, or a template parameter (whose type is `typename` when it stands for a type)."""

    name: str
    type: Tokens
    default: Tokens
    pack: bool
    place: Place
    # Of operands: a key of `api.kinds` ("tile", "event"), "scalar", "enum", or "" when unknown.
    kind: str = ""

    @property
    def required(self) -> bool:
        return not self.pack and not self.default

    @property
    def brief(self) -> str:
        return (self.name or spell(self.type)) + ("..." if self.pack else "")

    def __str__(self) -> str:
        declared = f"{spell(self.type)}{'...' if self.pack else ''} {self.name}".strip()
        return f"{declared} = {spell(self.default)}" if self.default else declared


class Overload(Struct, frozen=True, array_like=True, gc=False):
    name: str
    namespace: str
    template: tuple[Parameter, ...]  # without the parameters that only carry an `enable_if`
    constraints: tuple[Tokens, ...]  # the conditions of `enable_if` and `requires`
    returns: Tokens  # what an `enable_if` resolves to
    operands: tuple[Parameter, ...]
    marked: bool  # it carries `api.macro`
    place: Place  # of the name
    extent: Place  # from the template head to the end of the declarator
    source: str = ""  # the header's text of the extent
    doc: str = ""  # the comment above it
    targets: tuple[str, ...] = ()
    qualifiers: Tokens = ()  # of `const`, `volatile`, `&`, `&&`, `noexcept`; `noexcept?` if conditional
    specifiers: Tokens = ()  # of `static`, `explicit`, `virtual`, `constexpr`, `friend`, `delete`, `default`

    @property
    def brief(self) -> str:
        return f"{self.name}({', '.join(operand.brief for operand in self.operands)})"

    @property
    def template_head(self) -> str:
        """The line `template <...>` with its line break, or ""."""
        return f"template <{', '.join(map(str, self.template))}>\n" if self.template else ""

    @property
    def dedented_source(self) -> str:
        """The header's text, without the indentation that the declaration has there."""
        return re.sub(rf"\n[ \t]{{0,{self.extent.column - 1}}}", "\n", self.source)

    @property
    def deduced(self) -> set[str]:
        """The words of the operands' types, but for those of a member type, which give nothing away."""
        return {word for operand in self.operands if "typename" not in operand.type for word in operand.type}

    @property
    def explicit(self) -> int:
        """How many template arguments a call has to write."""
        deduced = self.deduced
        return max(
            (at for at, p in enumerate(self.template, 1) if p.required and p.name not in deduced), default=0
        )


class Op(Struct, frozen=True, array_like=True):
    name: str
    namespace: str
    overloads: tuple[Overload, ...]  # in the header's order
    targets: tuple[str, ...]  # those that declare it

    @property
    def qualified(self) -> str:
        return qualify(self.namespace, self.name)

    @property
    def inner_name(self) -> str:
        """The qualified name without the library's own namespace."""
        return self.qualified.split("::", 1)[-1]

    @property
    def place(self) -> Place:
        return self.overloads[0].place


class Macro(Struct, frozen=True, array_like=True):
    parameters: Tokens | None
    body: Tokens


class Api(Struct, frozen=True):
    ops: tuple[Op, ...]
