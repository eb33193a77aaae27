"""Element types: their names in a text, and what each target makes of them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ptodoc.model.finding import Note, Place
from ptodoc.model.page import Passage
from ptodoc.model.settings.dtypes import DtypeSettings
from ptodoc.model.wording import quoted

DTYPE_RULE = "backend/dtype-claim"

COLUMN_MAJOR = "column-major"
_BYTES = "-byte"

Verdict = Literal["accepted", "rejected", "unknown"]


class NamedType(NamedTuple):
    dtype: str  # a key of `dtypes.aliases`
    start: int
    end: int


def dtypes_in(text: str, settings: DtypeSettings) -> list[NamedType]:
    """Every element type that a text names, in order, with aliases folded.

    Prose has "half" and "float" as ordinary words too: a caller that reads sentences looks at the context.
    """
    if not settings.aliases:
        return []
    names = list(settings.aliases)
    found = _vocabulary(tuple(settings.aliases.items())).finditer(text)
    return [NamedType(names[int(str(match.lastgroup)[1:])], *match.span()) for match in found]


@cache
def _vocabulary(aliases: tuple[tuple[str, tuple[str, ...]], ...]) -> re.Pattern[str]:
    groups = (f"(?P<t{i}>{'|'.join((re.escape(name), *others))})" for i, (name, others) in enumerate(aliases))
    # ASCII word boundaries, because Chinese puts no space around a name.
    return re.compile(rf"\b(?:{'|'.join(groups)})\b", re.IGNORECASE | re.ASCII)


def size_name(size: int) -> str:
    """A list of sizes is judged like one of types, under these names."""
    return f"{size}{_BYTES}"


def size_of(name: str) -> int:
    return int(name.removesuffix(_BYTES))


def is_size(name: str) -> bool:
    return name.endswith(_BYTES)


def listed(dtypes: Iterable[str]) -> str:
    names = list(dtypes)
    if names and is_size(names[0]):
        return f"{', '.join(names)} elements"
    return quoted(names)


class TypeVerdicts(Struct, frozen=True, array_like=True):
    """What one target makes of each element type of an operand, or of an op whose operands share one."""

    dtypes: dict[str, Verdict]  # every key of `dtypes.aliases` that the target has, in that order
    column_major: Verdict = "unknown"  # "rejected" when the op requires row-major tiles
    assertions: dict[str, Note] = {}  # what rejects a type, or COLUMN_MAJOR
    # An assertion picks the accepted types. Otherwise they merely compile, or have the right size.
    by_name: bool = False
    synonyms: tuple[str, ...] = ()  # types that are only another name for an earlier one on this target
    varied: tuple[str, ...] = ()  # of a probe: the operands that were given each type

    @property
    def known(self) -> bool:
        return "unknown" not in self.dtypes.values()

    @property
    def accepted(self) -> list[str]:
        return [dtype for dtype, verdict in self.dtypes.items() if verdict == "accepted"]

    @property
    def picked(self) -> list[str]:
        """The types that a closed list has to name. That a type merely compiles does not oblige it to."""
        return [name for name in self.accepted if name not in self.synonyms] if self.by_name else []

    def on(self, name: str) -> Verdict:
        return self.column_major if name == COLUMN_MAJOR else self.dtypes.get(name, "unknown")


class OperandTypes(Struct, frozen=True, array_like=True):
    """What the assertions allow on one way through one overload."""

    overload: int  # the line of its declaration
    operands: tuple[str, ...]  # they have one element type
    path: tuple[str, ...]  # the enumerators that lead this way, such as `Place::Fast`
    usual: bool  # template parameters have their defaults, and no condition in `dtypes.unusual` holds
    types: TypeVerdicts
    sizes: TypeVerdicts  # by `size_name`


class Refusal(Struct, frozen=True):
    """Which of some types an op rejects on all the hardware that has it."""

    where: str
    dtypes: dict[str, tuple[Note, ...]]
    doubt: str = ""  # why nothing is known


ClaimKind = Literal["closed", "open", "denial", "aside", "mention"]


class DtypeClaim(Struct, frozen=True, array_like=True):
    """A closed list is all that is supported; an open one is some of it; a denial, some of what is not.

    An aside is a list that cannot be read as any of them. A mention is not judged: it only `adds`.
    """

    kind: ClaimKind
    targets: tuple[str, ...]  # none when the page speaks of the op as such
    passage: Passage
    run: tuple[
        NamedType, ...
    ]  # types, sizes or COLUMN_MAJOR; for a cell that says yes or no, all at that cell
    about: tuple[str, ...] = ()  # words that may say which operand, nearest first
    given: tuple[tuple[str, str], ...] = ()  # the words for other operands, each with its type
    context: str = ""  # the words around it
    conditional: bool = False
    adds: bool = False  # it says "also", and so continues another list
    opposite: str | None = None  # for a cell that says yes or no: how its table says the other, or ""
    section: int = 0  # the line of its heading
    lead_in: int = 0  # the line of the paragraph that introduces it
    beside: tuple[str, ...] = ()  # the words before each list under that paragraph

    @property
    def dtypes(self) -> list[str]:
        return list(dict.fromkeys(each.dtype for each in self.run))

    def place(self, path: str, dtype: str = "") -> Place:
        """The place of the whole list, or of one type in it."""
        run = [each for each in self.run if each.dtype == dtype][:1] or self.run
        return self.passage.place(path, run[0].start, run[-1].end)
