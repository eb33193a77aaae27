"""Regions: the parts of a page that `ptodoc generate` writes. Later releases must read this format.

    <!-- ptodoc:PART [OP] -->
    the generated text
    <!-- ptodoc:end SUM -->

Each marker is alone on its line. SUM is the checksum of the text as it was generated, and tells an edit by
hand from text that is merely out of date. A new region has no text and no SUM.
"""

import re
import zlib

from msgspec import Struct

from ptodoc.model.finding import Place
from ptodoc.model.page import Page

PARTS_OF_AN_OP = ("summary", "signature", "operands", "backends", "dtypes", "compiler", "source")
PARTS_OF_THE_PROJECT = ("index", "backend-matrix")

_MARKER = re.compile(r"ptodoc\s*[:：]\s*([\w-]+)(.*)", re.IGNORECASE | re.DOTALL)


class Marker(Struct, frozen=True):
    word: str
    arguments: tuple[str, ...]
    place: Place


class Region(Struct, frozen=True):
    opening: Marker
    end: Marker


class BrokenMarker(Struct, frozen=True):
    place: Place
    problem: str


def checksum(text: str) -> str:
    """CRC-32 of the UTF-8 text without its white space, which formatters change."""
    return f"{zlib.crc32(''.join(text.split()).encode()):08x}"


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
            broken.append(BrokenMarker(marker.place, "this `ptodoc:end` closes no region"))
    return regions, broken + ([_unclosed(opening)] if opening else [])


def generated_lines(page: Page) -> set[int]:
    regions = regions_of(page)[0]
    return {line for region in regions for line in range(region.opening.place.line, region.end.place.line)}


def _markers(page: Page) -> list[Marker]:
    found = ((_MARKER.fullmatch(content), place) for _, place, content in page.comments())
    return [Marker(match[1].lower(), tuple(match[2].split()), place) for match, place in found if match]


def _unclosed(opening: Marker) -> BrokenMarker:
    return BrokenMarker(opening.place, f"the region `{opening.word}` has no `<!-- ptodoc:end -->`")
