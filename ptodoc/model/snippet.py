"""The C++ and the assembly that a page shows."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.api import Overload
from ptodoc.model.finding import Place


class Shown(Struct, frozen=True, array_like=True, gc=False):
    """A declaration in a fence."""

    overload: Overload
    has_head: bool  # it starts with `template <...>`
    has_body: bool
    has_comment: bool  # inside it: rewriting would lose that
    end: Place  # the end of its last line, after the semicolon and any comment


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

    def may_mean(self, namespace: str) -> bool:
        return not self.namespace or f"::{self.namespace}::" in f"::{namespace}::"


class Snippets(Struct, frozen=True, array_like=True):
    """Without what the page labels as wrong, says does not exist, or defines for itself."""

    declarations: tuple[Shown, ...]
    calls: tuple[Call, ...]


class IrForm(Struct, frozen=True, array_like=True, gc=False):
    style: Literal["SSA", "DPS"]
    mnemonic: str  # without the dialect's prefix
    values: tuple[str, ...]  # operands and results, without the `%`
    elided: bool
    text: str
    place: Place
