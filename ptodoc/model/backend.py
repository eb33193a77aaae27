"""Which backends implement an op."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Note, Place
from ptodoc.model.reason import Reason

# "missing" is proven: nothing is defined, the definition refuses, or the target does not declare the op.
Status = Literal["implemented", "missing", "unknown"]


class Support(Struct, frozen=True, array_like=True, gc=False):
    status: Status
    reason: Reason
    place: Place

    @property
    def evidence(self) -> str:
        """Reads as "<evidence> at <place>"."""
        return self.reason.text()

    def note(self, target_label: str) -> Note:
        return Note(self.place, f"{target_label}: {self.evidence}")


class Doubt(Struct, frozen=True, array_like=True):
    """Why a target's backend cannot be relied on."""

    reason: Reason
    whole: bool = True  # every op is "unknown"; otherwise only some that seem to be missing
    place: Place | None = None  # of a fault in the headers; None if the configuration is the likelier cause

    def message(self, target: str, label: str) -> str:
        where = f" in {self.place.path}" if self.place else ""
        remedy = "mend that" if self.place else f"check `api.targets.{target}` and the includes"
        return f"what {label} implements is unknown, because {self.reason.text()}{where}; {remedy}"


class Backend(Struct, frozen=True):
    """One target."""

    support: dict[str, Support]  # by `Op.qualified`
    doubt: Doubt | None
    dispatches: bool  # some op calls an implementation
    nowhere: tuple[str, ...]  # under doubt: the ops that no header of the library could implement
