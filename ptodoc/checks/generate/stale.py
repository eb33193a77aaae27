"""generate/stale."""

import zlib
from collections.abc import Iterator, Sequence

from ptodoc.generate.regions import WrittenRegion, read_regions
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Skipped, Unchecked
from ptodoc.model.region import COMPILED_PARTS, SUPPORT_PARTS, checksum

RULE = "generate/stale"


def prepare_compiling(facts: Facts, paths: Sequence[str]) -> None:
    if regions := [each for path in paths for each in read_regions(facts, path)[0]]:
        from ptodoc.generate.parts import prepare_support

        prepare_support(facts, regions)


def check(facts: Facts, path: str) -> Iterator[Finding | Skipped]:
    written, broken = read_regions(facts, path)
    yield from (Finding(RULE, marker.place, marker.problem, subjects=(marker.subject,)) for marker in broken)
    for region in written:
        if region.part not in (*COMPILED_PARTS, *SUPPORT_PARTS):
            yield from _judge(facts, region, compile=False)


def check_by_compiling(facts: Facts, path: str) -> Iterator[Finding | Skipped]:
    for region in read_regions(facts, path)[0]:
        if region.part in (*COMPILED_PARTS, *SUPPORT_PARTS):
            yield from _judge(facts, region, compile=True)


def check_without_compiling(facts: Facts, path: str) -> Iterator[Finding | Skipped | Unchecked]:
    for region in read_regions(facts, path)[0]:
        if region.part in COMPILED_PARTS:
            yield Unchecked(region.region.opening.place, RULE, f"--no-compile leaves out {region.title}")
        elif region.part in SUPPORT_PARTS:
            yield from _judge(facts, region, compile=False)


def _judge(facts: Facts, written: WrittenRegion, compile: bool) -> Iterator[Finding | Skipped]:
    from ptodoc.generate.parts import read_part  # slow to import, and most pages have no region

    fresh = read_part(facts, *written.key(compile))
    place, op = written.region.place, next(iter(written.ops), "")
    name = " ".join([written.part, *written.ops])
    if reason := written.why_left(fresh):
        yield Skipped(RULE, f"`{written.part}` regions were not looked at: {reason}")
    elif fresh.mistake:
        yield Finding(RULE, written.region.opening.place, fresh.mistake, op, subjects=(name,))
    elif (state := written.state(fresh.text)) == "stale":
        edits = (written.refreshed(fresh.text),)
        # With what it should say, so that a further change of the source is a new fault.
        subjects = (f"{name} stale {zlib.crc32(fresh.text.encode())}",)
        yield Finding(
            RULE,
            place,
            f"{written.title} is out of date",
            op,
            edits=edits,
            unsafe=fresh.unsure or written.would_forget(fresh.text),
            subjects=subjects,
        )
    elif state == "edited":
        remedy = "Move your text outside the markers, then run `ptodoc generate --force`."
        message = f"{written.title} was edited by hand"
        subjects = (f"{name} edited {checksum(written.text + fresh.text)}",)
        yield Finding(RULE, place, message, op, help=remedy, subjects=subjects)
