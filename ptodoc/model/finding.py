"""What checks produce."""

from functools import lru_cache
from itertools import accumulate
from typing import Literal

from msgspec import Struct


@lru_cache(maxsize=256)  # one text is asked for many positions
def line_starts(text: str) -> tuple[int, ...]:
    """The offset of each line, and last that of the line which would follow."""
    return (0, *accumulate(len(line) + 1 for line in text.split("\n")))


class Place(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Lines and columns start at 1 and count code points. The end is exclusive; 0 means "just here"."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 0
    end_column: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def last_line(self) -> int:
        """A place that ends with a line break ends in column 1 of the next line, which may not exist."""
        return max(self.line, self.end_line - (self.end_column == 1))

    def within(self, folder: str) -> "Place":
        """A place in a sibling checkout, as seen from the project that asked."""
        return Place(f"{folder}/{self.path}", self.line, self.column, self.end_line, self.end_column)

    def through(self, last: "Place") -> "Place":
        return Place(self.path, self.line, self.column, last.end_line, last.end_column)


def place_at(path: str, text: str, offset: int) -> Place:
    """The place of an offset in a file's text. For many offsets in one text, use `line_starts`."""
    return Place(path, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


class Note(Struct, frozen=True, array_like=True):
    """The other side of a finding. It reads as "<message> at <place>"."""

    place: Place
    message: str


class Edit(Struct, frozen=True, array_like=True):
    """Replace a place by text with LF line ends. The file keeps its own line ends and byte-order mark."""

    place: Place
    text: str


class Finding(Struct, frozen=True, tag=True, omit_defaults=True):
    rule: str
    place: Place
    message: str  # holds no line numbers
    op: str = ""
    label: str = ""  # shown under the excerpt
    related: tuple[Note, ...] = ()
    help: str = ""
    edits: tuple[Edit, ...] = ()  # applied together or not at all
    unsafe: bool = False  # the edits are right only if the source is, so they wait for --unsafe-fixes
    # What is at fault, besides the rule, the page and the op: one entry for each fault that the message
    # states, such as a target and a type, a name or a link. The baseline and --since know a fault by this.
    # Without any, the fault is known by its message.
    subjects: tuple[str, ...] = ()
    filed_under: str = ""  # the file that the subjects belong to, if either of two twins may show them
    cause: str = (
        ""  # a sentence that findings with one cause share, where rule, op and subjects do not show it
    )
    # Set when the rules are run:
    severity: str = ""
    excerpt: str = ""

    @property
    def fix(self) -> Literal["safe", "unsafe", ""]:
        return "" if not self.edits else "unsafe" if self.unsafe else "safe"


class Skipped(Struct, frozen=True, order=True, tag=True):
    """A rule that should have run and could not. The reason includes the remedy."""

    rule: str
    reason: str
    ran_on_base: bool = False  # set by --since: the change stopped the rule, which fails the check


class Unchecked(Struct, frozen=True, order=True, tag=True):
    """Something that a rule saw and could not judge. `check --unchecked` lists these."""

    place: Place
    rule: str
    reason: str


class Tally(Struct, frozen=True, tag=True):
    """A count for the summary, added up by name."""

    name: str
    count: int = 1


Outcome = Finding | Skipped | Unchecked | Tally


class Report(Struct, frozen=True):
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    tallies: dict[str, int]
    rules: tuple[str, ...]  # those that ran
    unchecked: tuple[Unchecked, ...] = ()

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, strict: bool) -> bool:
        if strict:
            return bool(self.findings or self.skipped)
        return self.count("error") > 0 or any(skipped.ran_on_base for skipped in self.skipped)

    def fixable(self, kind: str) -> int:
        return sum(finding.fix == kind for finding in self.findings if finding.edits)
