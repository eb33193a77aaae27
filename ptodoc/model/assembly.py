"""The assembly that a page shows."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place


class FormValue(Struct, frozen=True, array_like=True, gc=False):
    name: str  # without the `%`
    kind: str  # a key of `compiler.ir-kinds`; "" when its type is not shown or not known


class AssemblyForm(Struct, frozen=True, array_like=True, gc=False):
    style: Literal["SSA", "DPS"]
    mnemonic: str  # without the dialect's prefix
    ins: tuple[FormValue, ...]
    outs: tuple[FormValue, ...]  # the results of an SSA form
    attributes: tuple[str, ...]
    elided: bool
    text: str
    place: Place
    headed: bool  # it stands under a heading of `compiler.form-headings`, and so is no mere example

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value.name for value in (*self.ins, *self.outs)))
