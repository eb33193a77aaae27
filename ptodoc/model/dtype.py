"""Element types: their names in a text, and what each target makes of them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ptodoc.model.finding import Note
from ptodoc.model.settings.dtypes import DtypeSettings

DTYPE_RULE = "backend/dtype-claim"

Verdict = Literal["accepted", "rejected", "unknown"]


class Mention(NamedTuple):
    dtype: str  # a key of `dtypes.aliases`
    start: int
    end: int


def dtypes_in(text: str, settings: DtypeSettings) -> list[Mention]:
    """Every element type that a text names, in order, with aliases folded.

    Prose has "half" and "float" as ordinary words too: a caller that reads sentences looks at the context.
    """
    if not settings.aliases:
        return []
    names = list(settings.aliases)
    found = _vocabulary(tuple(settings.aliases.items())).finditer(text)
    return [Mention(names[int(str(match.lastgroup)[1:])], *match.span()) for match in found]


@cache
def _vocabulary(aliases: tuple[tuple[str, tuple[str, ...]], ...]) -> re.Pattern[str]:
    groups = (f"(?P<t{i}>{'|'.join((re.escape(name), *others))})" for i, (name, others) in enumerate(aliases))
    # ASCII word boundaries, because Chinese puts no space around a name.
    return re.compile(rf"\b(?:{'|'.join(groups)})\b", re.IGNORECASE | re.ASCII)


def listed(dtypes: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in dtypes)


class Row(Struct, frozen=True, array_like=True):
    """What one target makes of an op whose operands all have one element type."""

    dtypes: dict[str, Verdict]  # every key of `dtypes.aliases` that the target has, in that order
    column_major: Verdict  # "rejected" when the op requires row-major tiles
    assertions: dict[str, Note] = {}  # what rejects a type, or COLUMN_MAJOR
    # An assertion picks the accepted types. Otherwise they merely compile, or have the right size.
    by_name: bool = False
    synonyms: tuple[str, ...] = ()  # types that are only another name for an earlier one on this target

    @property
    def known(self) -> bool:
        return "unknown" not in self.dtypes.values()

    @property
    def accepted(self) -> list[str]:
        return [dtype for dtype, verdict in self.dtypes.items() if verdict == "accepted"]


class Refusal(Struct, frozen=True):
    """Which of some types an op rejects on all the hardware that has it."""

    where: str
    dtypes: dict[str, tuple[Note, ...]]


COLUMN_MAJOR = "column-major"
