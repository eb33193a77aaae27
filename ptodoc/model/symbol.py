"""What C++ headers declare: namespaces, classes and their members, enums, aliases, constants and macros."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.api import Macro, Overload, Tokens, qualify
from ptodoc.model.finding import Place

Kind = Literal[
    "namespace",
    "class",  # also a struct or a union
    "enum",
    "enumerator",
    "alias",  # `using A = B`, `typedef`, or another name for a namespace
    "using",  # `using Base::name`, which brings a name into a scope
    "concept",
    "function",  # at namespace scope, also when a class declares it as a friend
    "method",  # also a member operator, a conversion or a destructor
    "constructor",
    "field",
    "variable",  # at namespace scope or static in a class, so constants too
    "macro",
]
FUNCTIONS: tuple[Kind, ...] = ("function", "method", "constructor")
Access = Literal["public", "protected", "private"]


class Headers(Struct, frozen=True, array_like=True):
    """Which headers to read. Without `paths`, the API as its users include it, on each target."""

    paths: tuple[str, ...] = ()
    include: tuple[str, ...] = ()  # folders, besides `api.include`


API = Headers()


class Symbol(Struct, frozen=True, array_like=True, gc=False):
    """One entity. A declaration and its definition are one symbol, and each overload is its own."""

    name: str  # without template arguments: `at`, `Tile`, `~Tile`, `operator==`
    scope: str  # `pto::Tile`, without inline and unnamed namespaces; an enumerator's is its enum
    kind: Kind
    place: Place  # of the name
    extent: Place  # of `source`
    access: Access = "public"  # within its own class
    source: str = ""  # the header's text, without the body of a function, class, enum or namespace
    tokens: Tokens = ()  # the same, with the project's macros expanded
    doc: str = ""  # the comment above it, or else the one behind it
    overload: Overload | None = None  # of a function, method or constructor, unless it cannot be spelt
    macro: Macro | None = None
    number: int | None = None  # of an enumerator or an integer constant, where clang can work it out
    # Qualified names: of a class's bases, or of what an alias, a `using` or a variable's type stands for.
    # An empty name is a class that cannot be told, such as a template parameter or one in a missing header.
    refers_to: tuple[str, ...] = ()
    is_defined: bool = True  # false for a class or an enum that is only declared
    is_specialization: bool = False
    friend_of: str = ""  # the class in which a friend function is declared
    targets: tuple[str, ...] = ()

    @property
    def qualified(self) -> str:
        return qualify(self.scope, self.name)


class HeaderProblem(Struct, frozen=True, array_like=True):
    """Something that kept clang from reading a target's headers in full."""

    # "error" is the project's fault. "missing" is a vendor's, a standard or a generated header that this
    # machine lacks. "doubt" is an error that a stand-in or a missing header may have caused.
    kind: Literal["error", "missing", "doubt"]
    place: Place
    message: str
    header: str = ""  # the name in an `#include` that was not followed
    intended: str = ""  # the name that it is a slip for
