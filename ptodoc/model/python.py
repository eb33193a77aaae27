"""A Python package as its text shows it, and the Python that a page holds."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.compiler import Mention
from ptodoc.model.finding import Place


class PythonParameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    kind: Literal["positional", "either", "keyword", "*", "**"] = "either"
    default: str = ""  # as source text; "" if it is required
    annotation: str = ""

    @property
    def is_variadic(self) -> bool:
        return self.kind in ("*", "**")

    @property
    def is_required(self) -> bool:
        return not self.default and not self.is_variadic


class Signature(Struct, frozen=True, array_like=True):
    parameters: tuple[PythonParameter, ...]
    returns: str = ""

    def has(self, kind: str) -> bool:
        return any(parameter.kind == kind for parameter in self.parameters)

    def with_keywords(self, names: tuple[str, ...]) -> "Signature":
        known = {parameter.name for parameter in self.parameters}
        added = (PythonParameter(name, "keyword", "...") for name in names if name not in known)
        return Signature((*self.parameters, *added), self.returns)

    def bound(self) -> "Signature":
        """As a method is called: without `self`."""
        takes_self = self.parameters and self.parameters[0].kind in ("positional", "either")
        return Signature(self.parameters[1:], self.returns) if takes_self else self


class Binding(Struct, frozen=True, omit_defaults=True):
    """A name in a module or a class."""

    kind: Literal["function", "class", "property", "import", "value"]
    place: Place
    target: str = ""  # of an import: the absolute dotted name; of `a = b.c`: "b.c"
    doc: str = ""
    # Of a module's functions and values, where they may wrap a compiler's ops:
    strings: tuple[str, ...] = ()  # those that look like op names
    uses: tuple[str, ...] = ()  # the dotted names that it refers to
    # Of a function:
    signatures: tuple[Signature, ...] = ()  # none if a decorator may change them
    receives: Literal["self", "class", "nothing"] = "self"
    # A `functools.wraps` wrapper hands its arguments on, less the keywords that it may take for itself.
    own_keywords: tuple[str, ...] | None = None
    # Of a value or a property:
    type: str = ""  # its annotation, or what is called to make it
    writable: bool = True
    # Of a class:
    members: "dict[str, Binding]" = {}
    bases: tuple[str, ...] = ()
    metaclass: str = ""
    fields: tuple[PythonParameter, ...] | None = None  # of a dataclass or a named tuple
    decorated: bool = False  # by something that may change it in any way
    dynamic: bool = False  # it may have members that its text does not show


class Module(Struct, frozen=True):
    bindings: dict[str, Binding] = {}
    exports: tuple[Mention, ...] | None = None  # `__all__`, unless it is absent or computed
    stars: tuple[str, ...] = ()  # the modules of `from ... import *`
    dynamic: bool = False  # it may have names that its text does not show
    patches: dict[str, str] = {}  # the names that it sets "Tile.__init__" or "Tile.*" to, or ""
    keywords: tuple[str, ...] = ()  # those that it looks for in syntax trees, as a DSL's parser does
    problem: str = ""  # why it could not be read


class PythonArgument(Struct, frozen=True, array_like=True, gc=False):
    keyword: str  # "" for a positional one, "*" and "**" for unpacked ones
    place: Place
    value: int  # the step that gives it, or -1
    name: str = ""  # if it is a bare name


class ExpressionStep(Struct, frozen=True, array_like=True):
    """One link of an expression, such as `.load` in `pl.load(x)`. A variable is the step that gave its value.

    - module: the first name of an import.
    - name: one that the page never binds, unless by a star from `of`.
    - attribute, store: `name` is read from, or assigned on, the step `of`. import: it is imported from it.
    - call: of the step `of`. instance: a variable that is annotated with it.
    - alias: the name under which an import binds the step `of`.
    - earlier: a variable that an earlier fence set to the step `of`.
    - unread: code that mentions `name` and does not parse.
    """

    kind: Literal[
        "module", "name", "attribute", "store", "import", "alias", "call", "instance", "earlier", "unread"
    ]
    place: Place
    name: str = ""
    of: int = -1
    arguments: tuple[PythonArgument, ...] = ()
    partial: bool = False  # a call that may leave arguments out
    in_prose: bool = False


class ShownParameter(Struct, frozen=True, array_like=True):
    parameter: PythonParameter
    place: Place  # of its name
    default_place: Place | None = None
    choices: tuple[Mention, ...] = ()  # the values that a table lists for it
    end: Place | None = None  # in a signature: the point behind its annotation and default


class ShownSignature(Struct, frozen=True, array_like=True):
    """A signature or a table of parameters, as a page shows it."""

    names: tuple[str, ...]  # dotted names, as written, of what it may belong to; the likeliest first
    place: Place
    parameters: tuple[ShownParameter, ...]
    returns: Mention | None = None
    # A "list" says nothing of order or completeness, and a "partial" signature nothing of completeness.
    form: Literal["signature", "partial", "list"] = "signature"
    may_be_call: bool = False  # as `load(x, rows=16)` in a heading may


class PythonCode(Struct, frozen=True):
    """All the Python of a page, or of a docstring."""

    steps: tuple[ExpressionStep, ...] = ()
    shown: tuple[ShownSignature, ...] = ()
    imports: dict[str, str] = {}  # the absolute dotted name, by the name that it is imported as
