"""A page's regions as they stand, and what refreshing each would do. Light enough for a check to import."""

import re
from typing import Literal

from msgspec import Struct

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Place
from ptodoc.model.region import (
    PARTS,
    SUPPORT_PARTS,
    BrokenMarker,
    Marker,
    Region,
    Rendered,
    after_opening,
    checksum,
    regions_of,
    with_margin,
)
from ptodoc.model.wording import suggestion
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text

_MARGIN = re.compile(r"[ \t>]*")
_FAILING = re.compile(r"<!-- no call compiles: (\S+) on (.+?) -->")
_UNKNOWN = ("Unknown", "未知")
_MENTION = re.compile("ptodoc", re.IGNORECASE)


Calls = tuple[tuple[str, str], ...]  # each a target and a qualified op


def noting(failing: Calls) -> str:
    """The comments from which a run that does not compile learns why a region withholds a "Yes"."""
    return "\n".join(f"<!-- no call compiles: {op} on {target} -->" for target, op in failing)


class WrittenRegion(Struct, frozen=True):
    region: Region
    margin: str
    text: str  # between the markers, without the margin

    @property
    def part(self) -> str:
        return self.region.opening.word

    @property
    def ops(self) -> tuple[str, ...]:
        return self.region.opening.arguments

    @property
    def title(self) -> str:
        return f"the region `{' '.join([self.part, *self.ops])}`"

    @property
    def noted(self) -> Calls:
        """The calls that failed when it was written."""
        return tuple((target, op) for op, target in _FAILING.findall(self.text))

    def key(self, compile: bool) -> tuple[str, str, tuple[str, ...], bool, Calls]:
        """What `read_part` takes."""
        return self.region.place.path, self.part, self.ops, compile and self.part in SUPPORT_PARTS, self.noted

    def state(self, fresh: str) -> Literal["current", "stale", "edited"]:
        actual = checksum(self.text)
        sealed = "".join(self.region.end.arguments).lower() == actual
        if "".join(self.text.split()) == "".join(fresh.split()):
            return "current" if sealed else "stale"
        return "stale" if sealed or not self.text.strip() else "edited"

    def why_left(self, fresh: Rendered) -> str:
        """Why it cannot be compared or refreshed, or "". What it says of an unknown target stays."""
        # A matrix keeps the target's column, and fills it with this word.
        is_blanked = any(word in fresh.text and word not in self.text for word in _UNKNOWN)
        told = ((label, why) for label, why in fresh.unknown if label in self.text)
        lost = (why for label, why in told if is_blanked or label not in fresh.text)
        return fresh.unavailable or next(lost, "")

    def would_forget(self, fresh: str) -> bool:
        """Whether a row that has an answer would say "Unknown", or be left out for that."""
        old, new = (
            {line.split("|")[1]: sum(map(line.count, _UNKNOWN)) for line in text.split("\n") if "|" in line}
            for text in (self.text, fresh)
        )
        if self.part == "backends" and old.keys() - new.keys():
            return True
        return any(count > old[row] for row, count in new.items() if row in old)

    def refreshed(self, fresh: str) -> Edit:
        """The opening marker stays as its author wrote it."""
        opening, end = self.region.opening.place, self.region.end.place
        place = Place(opening.path, opening.end_line, opening.end_column, end.end_line, end.end_column)
        return Edit(place, with_margin(after_opening(fresh), self.margin))


def read_regions(facts: Facts, path: str) -> tuple[list[WrittenRegion], list[BrokenMarker]]:
    """A page's regions, or else its broken markers: with one, nobody can tell which text is generated."""
    text = read_text(facts, path).text
    if "<!--" not in text or not _MENTION.search(text):
        return [], []
    regions, broken = regions_of(read_page(facts, path))
    lines = text.split("\n")
    for region in regions:
        problems = [
            _unknown_part(region.opening),
            *(_not_alone(m, lines) for m in (region.opening, region.end)),
        ]
        broken += filter(None, problems)
    if broken:
        return [], sorted(broken, key=lambda marker: marker.place)
    return [_as_written(region, lines) for region in regions], []


def _as_written(region: Region, lines: list[str]) -> WrittenRegion:
    place = region.opening.place
    margin = lines[place.line - 1][: place.column - 1]
    quotes = re.compile(rf"(?:\s*>){{0,{margin.count('>')}}}")
    inside = lines[place.end_line : region.end.place.line - 1]
    return WrittenRegion(region, margin, "\n".join(quotes.sub("", line, count=1) for line in inside))


def _unknown_part(marker: Marker) -> BrokenMarker | None:
    if marker.word in PARTS:
        return None
    near = suggestion(marker.word, PARTS)
    hint = f"did you mean `{near}`?" if near else f"the parts are {', '.join(PARTS)}"
    return BrokenMarker(marker.place, f"there is no part `{marker.word}`: {hint}", marker.word)


def _not_alone(marker: Marker, lines: list[str]) -> BrokenMarker | None:
    place = marker.place
    before, after = (
        lines[place.line - 1][: place.column - 1],
        lines[place.end_line - 1][place.end_column - 1 :],
    )
    if _MARGIN.fullmatch(before) and not after.strip():
        return None
    return BrokenMarker(place, "a region's marker must be alone on its line", f"{marker.word} crowded")
