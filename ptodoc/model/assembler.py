"""The assembler's ops, as its TableGen file defines them."""

import re

from msgspec import Struct

from ptodoc.model.finding import Place


class Field(Struct, frozen=True, array_like=True, gc=False):
    """An operand or an attribute."""

    name: str
    type: str  # its constraint, such as `Optional<Index>`

    @property
    def is_attribute(self) -> bool:
        return bool(re.search(r"(?:Attr|Prop)\b", self.type))

    @property
    def variadic(self) -> bool:
        return "Variadic" in self.type

    @property
    def optional(self) -> bool:
        return bool(re.search(r"Optional|DefaultValued|Variadic|UnitAttr", self.type))

    @property
    def brief(self) -> str:
        return self.name + ("..." if self.variadic else "?" if self.optional else "")


class AssemblerOp(Struct, frozen=True, array_like=True):
    mnemonic: str
    place: Place  # absolute when it is in a sibling
    record: str  # its name in TableGen, and so in C++
    base: str  # its TableGen class
    summary: str
    fields: tuple[Field, ...] | None  # None when they are inherited or computed
    format: str  # its `assemblyFormat`; "" when C++ parses it

    @property
    def operands(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields or () if not field.is_attribute)

    @property
    def attributes(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields or () if field.is_attribute)

    @property
    def brief(self) -> str:
        operands, attributes = (
            ", ".join(f.brief for f in group) for group in (self.operands, self.attributes)
        )
        return f"{self.mnemonic}({operands})" + (f" {{{attributes}}}" if attributes else "")


class Assembler(Struct, frozen=True):
    ops: dict[str, AssemblerOp] = {}  # of the configured file, in its order
    included: tuple[str, ...] = ()  # mnemonics of the files that it includes
    problem: str = ""  # why nothing can be judged by it, with the remedy
    off_pin: str = ""  # why only the names of its ops can be relied on, with the remedy

    def has(self, mnemonic: str) -> bool:
        return mnemonic in self.ops or mnemonic in self.included


class DpsForm(Struct, frozen=True, array_like=True):
    """An op in destination-passing style: `op ins(...) outs(...)`."""

    ins: tuple[Field, ...]
    outs: tuple[Field, ...]
    # The op as it is written, without its optional parts. It is "" when C++ parses the op: `ins` and `outs`
    # then go by the operands' names, and their order is not known.
    text: str


def count_range(fields: tuple[Field, ...]) -> tuple[int, float]:
    """The fewest and the most values that some operands take."""
    most = float("inf") if any(field.variadic for field in fields) else len(fields)
    return sum(not field.optional for field in fields), most
