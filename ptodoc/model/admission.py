"""What one link of the chain admits for an op: the compiler, the assembler or the intrinsic."""

from msgspec import Struct

from ptodoc.model.dtype import COLUMN_MAJOR, Verdict
from ptodoc.model.finding import Place

MIXED, BROADCAST, UNSIGNED = "mixed types", "broadcasting", "unsigned scalars"
TRAITS = (MIXED, BROADCAST, UNSIGNED, COLUMN_MAJOR)


def is_unsigned(dtype: str) -> bool:
    return dtype.startswith("uint")


class Admission(Struct, frozen=True, array_like=True):
    """By case: an element type of the first tile, or one of the TRAITS."""

    verdicts: dict[str, Verdict]
    proofs: dict[str, Place]  # the check that rejects a case
    place: Place  # of the function that decides, which several ops may share
    function: str = ""
    keeps_type: bool = False  # the result has the element type of the first tile

    def having(self, verdict: Verdict) -> list[str]:
        return [case for case, found in self.verdicts.items() if found == verdict]


class OpContracts(Struct, frozen=True):
    """The three side by side. The assembler's and the intrinsic's are by target, and empty when unknown."""

    op: str
    mnemonic: str
    intrinsic: str
    compiler: Admission
    assembler: dict[str, Admission]
    hardware: dict[str, Admission]
