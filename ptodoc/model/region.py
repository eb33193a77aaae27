"""Regions: the parts of a page that `ptodoc generate` writes. Later releases must read this format.

    <!-- ptodoc:PART [OP...] -->
    the generated text
    <!-- ptodoc:end SUM -->

Each marker is alone on its line. SUM is the checksum of the text as it was generated, and tells an edit by
hand from text that is merely out of date. A new region has no text and no SUM.
"""

import re
import zlib
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.model.finding import Place
from ptodoc.model.page import Page

PARTS_OF_AN_OP = (
    "summary",
    "diagram",
    "source",
    "signature",
    "comments",
    "operands",
    "constraints",
    "backends",
    "dtypes",
    "assembly",
    "compiler",
    "example",
)
PARTS_OF_THE_PROJECT = ("index", "backend-matrix")
PARTS = (*PARTS_OF_AN_OP, *PARTS_OF_THE_PROJECT)
COMPILED_PARTS = ("dtypes", "example")
SUPPORT_PARTS = ("backends", "backend-matrix")

_MARKER = re.compile(r"ptodoc\s*[:：]\s*(?!ignore|planned)([\w-]+)(.*)", re.IGNORECASE | re.DOTALL)


class Marker(Struct, frozen=True):
    word: str
    arguments: tuple[str, ...]
    place: Place


class Region(Struct, frozen=True):
    opening: Marker
    end: Marker

    @property
    def place(self) -> Place:
        return self.opening.place.through(self.end.place)


class BrokenMarker(Struct, frozen=True):
    place: Place
    problem: str
    subject: str


class Rendered(Struct, frozen=True):
    """A part's text, or why there is none."""

    text: str = ""
    unavailable: str = ""  # this machine lacks something, and another may not; with the remedy
    mistake: str = ""  # the marker asks for something that does not exist
    unsure: bool = False  # the text is right only if the configuration reaches every target that it can
    unknown: tuple[tuple[str, str], ...] = ()  # the label of each target that it leaves out, and why
    is_filler: bool = False  # it only says that there is nothing to say, so a new page leaves it out
    is_untranslated: bool = False  # its prose is in the other language


def checksum(text: str) -> str:
    """CRC-32 of the UTF-8 text without its white space, which formatters change."""
    return f"{zlib.crc32(''.join(text.split()).encode()):08x}"


def region_text(part: str, ops: Sequence[str], text: str | None) -> str:
    """A whole region. Without a text, an empty one for a later run to fill."""
    return f"<!-- {' '.join([f'ptodoc:{part}', *ops])} -->{after_opening(text)}"


def after_opening(text: str | None) -> str:
    if text is None:
        return "\n<!-- ptodoc:end -->"
    body = f"\n{text}\n\n" if text else ""
    return f"\n{body}<!-- ptodoc:end {checksum(text)} -->"


def with_margin(text: str, margin: str) -> str:
    """Every line but the first gets the indentation and the quote marks of the first."""
    first, *rest = text.split("\n")
    return "\n".join([first, *((margin + line).rstrip() for line in rest)])


def regions_of(page: Page) -> tuple[list[Region], list[BrokenMarker]]:
    regions: list[Region] = []
    broken: list[BrokenMarker] = []
    opening: Marker | None = None
    for marker in _markers(page):
        if marker.word != "end":
            broken += [_unclosed(opening)] if opening else []
            opening = marker
        elif opening:
            regions.append(Region(opening, marker))
            opening = None
        else:
            broken.append(BrokenMarker(marker.place, "this `ptodoc:end` closes no region", "end"))
    return regions, broken + ([_unclosed(opening)] if opening else [])


def generated_lines(page: Page) -> set[int]:
    return {
        line for region in regions_of(page)[0] for line in range(region.place.line, region.place.end_line)
    }


def _markers(page: Page) -> Iterator[Marker]:
    for _, place, content in page.comments():
        if found := _MARKER.fullmatch(content):
            word, arguments = found[1].lower(), tuple(found[2].split())
            if word in (*PARTS, "end") or len(arguments) < 2:  # else it is a sentence about ptodoc
                yield Marker(word, arguments, place)


def _unclosed(opening: Marker) -> BrokenMarker:
    return BrokenMarker(
        opening.place, f"the region `{opening.word}` has no `<!-- ptodoc:end -->`", f"{opening.word} unclosed"
    )
