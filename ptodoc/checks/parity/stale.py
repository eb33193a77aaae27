"""parity/stale. It compares two revisions."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from ptodoc.analysis.twins.pairs import LANGUAGE_NAMES, language_of, twin_of
from ptodoc.model.changes import Changes
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.page import Block, Fence, Heading, Page, Passage, Table, prose_of
from ptodoc.readers.markdown.page import read_page


def check(before: Facts, after: Facts, changes: Changes) -> Iterator[Finding]:
    lines = {
        path: _first_change(
            read_page(before, changes.origin(path)), read_page(after, path), read_page(after, twin)
        )
        for path in changes.edited(after.settings.pages)
        if (twin := twin_of(after, path)) and changes.origin(twin)
    }
    for path, line in lines.items():
        twin = twin_of(after, path)
        if line and (twin not in lines or _says(before, changes.origin(twin)) == _says(after, twin)):
            language = LANGUAGE_NAMES[language_of(after.settings.parity, path)]
            yield Finding(
                "parity/stale",
                Place(twin, _same_section(read_page(after, path), line, read_page(after, twin))),
                f"the {language} twin changed, and this page did not",
                related=(Note(Place(path, line), "the first change is"),),
                subjects=("left behind",),
            )


def _says(facts: Facts, path: str) -> list[str]:
    return [text for text, _ in _content(read_page(facts, path))]


def _content(page: Page) -> list[tuple[str, int]]:
    """What a reader sees, with its lines: no spacing, wrapping or comments. A table goes row by row."""
    parts = []
    for block in page.blocks:
        if isinstance(block, Table):
            parts += [("|".join(map(_visible, row)), row[0].line) for row in (block.header, *block.rows)]
        elif text := _visible(block.body):
            parts.append((_marker(block) + text, block.line))
    return parts


def _marker(block: Block) -> str:
    return "#" * block.level if isinstance(block, Heading) else "" if prose_of(block) else "`"


def _visible(passage: Passage) -> str:
    text = passage.text
    for comment in reversed(passage.of("comment")):
        text = text[: comment.start] + text[comment.end :]
    return "".join(text.split())


def _first_change(old: Page, new: Page, twin: Page) -> int:
    """The line of the first change, or 0. Code that now reads as the twin's leaves nothing to translate."""
    was, parts = [text for text, _ in _content(old)], _content(new)
    shared = {_marker(block) + _visible(block.body) for block in twin.blocks if isinstance(block, Fence)}
    for step, first, last, start, end in SequenceMatcher(
        None, was, [text for text, _ in parts]
    ).get_opcodes():
        caught_up = end - start >= last - first and all(text in shared for text, _ in parts[start:end])
        if step != "equal" and not caught_up:
            at = start if end > start else start - 1  # a deletion belongs to the section above it
            return parts[at][1] if at >= 0 else 1
    return 0


def _same_section(page: Page, line: int, twin: Page) -> int:
    """The line of the twin's heading for the section at `line`, where the two have one outline."""
    ours, theirs = ([block for block in p.blocks if isinstance(block, Heading)] for p in (page, twin))
    if [heading.level for heading in ours] != [heading.level for heading in theirs]:
        return 1
    return max((other.line for own, other in zip(ours, theirs, strict=True) if own.line <= line), default=1)
