"""Which backends implement an op."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Note, Place

# "missing" is proven: nothing is defined, the definition refuses, or the target does not declare the op.
Status = Literal["implemented", "missing", "unknown"]


class Support(Struct, frozen=True, array_like=True, gc=False):
    status: Status
    evidence: str  # reads as "<evidence> at <place>"
    place: Place

    def note(self, target_label: str) -> Note:
        return Note(self.place, f"{target_label}: {self.evidence}")


class Backends(Struct, frozen=True):
    ops: dict[str, dict[str, Support]]  # by `Op.qualified`, then by target, in the configuration's order
    # Targets whose includes reach no implementation at all. Every op is "unknown" on them.
    unreached: tuple[str, ...]
