"""The C++ that a page shows."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.api import Macro, Overload, Parameter, Tokens
from ptodoc.model.finding import Place


class Shown(Struct, frozen=True, array_like=True):
    """A function's declaration on a page."""

    overload: Overload  # its namespace is the scope that the fence puts it in, by braces or by a qualifier
    has_head: bool  # it starts with `template <...>`
    has_body: bool
    has_comment: bool  # inside it: rewriting would lose that
    end: Place  # the end of its last line, after the semicolon and any comment
    fence: int  # the line on which its code starts
    owner: Place | None  # of the name of the class in whose braces it stands
    qualifier: str  # as written before its name
    is_evident: bool  # it cannot be read as a call or as a variable, as `Path copy(other);` can
    flaw: str = ""  # why it does not parse
    is_inline: bool = False  # it stands in a code span
    renamed: dict[str, str] = {}  # the header's names for its class's template parameters, where they differ


class Definition(Struct, frozen=True, array_like=True):
    """A class, an enum, an alias, a variable or a macro in a fence."""

    kind: Literal["class", "enum", "alias", "variable", "macro"]
    name: str
    scope: str
    place: Place  # of the name
    extent: Place  # without the semicolon
    fence: int
    owner: Place | None
    template: tuple[Parameter, ...] | None = None
    keywords: Tokens = ()  # such as `enum class` or `static constexpr`
    type: Tokens = ()  # of a variable, under an enum, or what an alias stands for
    type_place: Place | None = None
    value: Tokens = ()  # of a variable
    value_place: Place | None = None  # also of a macro's body
    bases: tuple[Tokens, ...] = ()
    enumerators: tuple[Parameter, ...] = ()  # a value is a `default`
    macro: Macro | None = None
    body: Place | None = None  # with its braces
    is_elided: bool = False  # `...` stands in its body
    is_specialization: bool = False
    comments: tuple[str, ...] = ()  # in its body
    renamed: dict[str, str] = {}  # as in `Shown`


class Listing(Struct, frozen=True, array_like=True):
    """What a piece of code declares, outside the bodies of functions."""

    functions: tuple[Shown, ...]
    definitions: tuple[Definition, ...]
    runs: bool  # it has statements or the bodies of free functions, as an example does


class Argument(Struct, frozen=True, array_like=True, gc=False):
    text: str
    place: Place
    # An operand kind; "value" for a scalar or an enum; "type" for a template argument; "" when unknown.
    kind: str
    declared: bool  # the kind comes from a declaration or a literal, and not from a name


class Call(Struct, frozen=True, array_like=True, gc=False):
    name: str
    namespace: str
    template: tuple[Argument, ...]
    arguments: tuple[Argument, ...]
    place: Place  # of the name
    setting: Literal["fence", "cell", "sentence"]  # a cell holds nothing but the call
    elided: bool  # `...` or notation stands for some operands
    template_elided: bool  # also when operands are given as types, which only names an overload
    mention: tuple[int, int, int] | None = (
        None  # of a code span: its index in the page's prose, start and end
    )

    def may_mean(self, namespace: str) -> bool:
        return not self.namespace or f"::{self.namespace}::" in f"::{namespace}::"


class Snippets(Struct, frozen=True, array_like=True):
    """Without the bodies and the calls of the functions that the page defines for itself."""

    declarations: tuple[Shown, ...]
    calls: tuple[Call, ...]
    definitions: tuple[Definition, ...] = ()
    examples: tuple[int, ...] = ()  # the fences that run
    # Those in indented code, in fences without a language and in code spans, which need not be C++.
    unlabelled: tuple[Shown, ...] = ()
    own: tuple[str, ...] = ()  # the functions that the page defines for itself
    member_calls: tuple[Call, ...] = ()  # on a variable in a fence, as in `path.trim(1)`
