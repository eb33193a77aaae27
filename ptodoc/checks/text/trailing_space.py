"""text/trailing-space."""

import re
from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.model.page import Fence, Paragraph, is_markdown
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text

# In these languages a space at the end of a line means something.
_SPACE_COUNTS = frozenset({"diff", "patch", "markdown", "md"})
_AFTER_SPACE = re.compile(r"\n(?<=[ \t]\n)")  # the search skips from line end to line end


def check(facts: Facts, path: str) -> Iterator[Finding]:
    text = read_text(facts, path).text
    if not _AFTER_SPACE.search(text) and not text.endswith((" ", "\t")):
        return
    # Blank lines at the end are text/eof's.
    lines = text.split("\n")[: text.rstrip(" \t\n").count("\n") + 1]
    meant = _meant_spaces(facts, path, lines) if is_markdown(path) else set()
    for number, line in enumerate(lines, 1):
        content = line.rstrip(" \t")
        if content != line and number not in meant:
            place = Place(path, number, len(content) + 1, number, len(line) + 1)
            # Without the space, a backslash would join the line to the next.
            edits = () if content.endswith("\\") else (Edit(place, ""),)
            opening = "".join(re.findall(r"\w+", content[:40])[:1])  # editing the line leaves the fault old
            yield Finding(
                "text/trailing-space",
                place,
                "whitespace at the end of the line",
                edits=edits,
                subjects=(f"line {opening}".strip(),),
            )


def _meant_spaces(facts: Facts, path: str, lines: list[str]) -> set[int]:
    """The lines that end in a hard break, or are quoted from a language in which such spaces count."""
    meant: set[int] = set()
    for block in read_page(facts, path).blocks:
        if isinstance(block, Fence) and block.language in _SPACE_COUNTS:
            meant.update(range(block.line + 1, block.end_line))
        elif isinstance(block, Paragraph) and block.role != "title":
            # For MkDocs a paragraph runs on to the next blank line, even into what CommonMark calls a list.
            numbers = range(block.line, min(block.end_line + 1, len(lines)))
            meant.update(n for n in numbers if lines[n - 1].endswith("  ") and lines[n].strip("> \t"))
    return meant
