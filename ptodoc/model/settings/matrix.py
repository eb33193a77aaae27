"""`[matrix]`: the status matrix and its vocabulary."""

from typing import Literal

from ptodoc.model.settings.section import Patterns, Regex, Section

Mark = Literal["yes", "no", "none"]


class Total(Section, frozen=True):
    """A figure in the prose: the rows with the mark in any of the columns ("none": in all of them)."""

    phrases: tuple[Regex, ...] = ()  # the first group is the figure; a space stands for any spacing
    columns: tuple[
        str, ...
    ] = ()  # keys of `frontends` or `tests`, or "available"; without any, every row counts
    mark: Mark = "yes"


class MatrixSettings(Section, frozen=True):
    pages: Patterns = ()
    # Column headings. The first column holds the assembler op.
    intrinsic: Regex = ""
    available: Regex = ""
    frontends: dict[str, Regex] = {}  # by the registry's namespace
    tests: dict[str, Regex] = {}
    # A fix swaps a word for the one at the same position in the other list.
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    missing_cues: tuple[Regex, ...] = ()  # a row's note says that a frontend is missing
    former_cues: tuple[Regex, ...] = ()  # a total, before which `@` stands, is an earlier release's
    inexact_cues: tuple[Regex, ...] = ()  # it is a bound, a goal, or a count of only some rows
    parts: dict[str, Regex] = {}  # by column: its name in the brackets that break a total down
    totals: dict[str, Total] = {}
    excluded: tuple[Regex, ...] = ()  # phrases that say how many assembler ops are left out on purpose
