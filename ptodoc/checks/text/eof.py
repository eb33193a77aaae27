"""text/eof."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.workspace.files import read_text


def check(facts: Facts, path: str) -> Iterator[Finding]:
    text = read_text(facts, path).text
    if text.endswith("\n") and text[-2:].strip(" \t\n"):
        return
    content = text.rstrip(" \t\n")
    lines = text.split("\n")
    last = content.count("\n") + 1  # the last line with content
    end = (len(lines), len(lines[-1]) + 1)
    if content and len(lines) == last:
        place = Place(path, *end)
        yield Finding(
            "text/eof",
            place,
            "no newline at the end of the file",
            edits=(Edit(place, "\n"),),
            subjects=("no newline",),
        )
    elif text and (not content or lines[last:] != [""]):
        place = Place(path, last + bool(content), 1, *end)
        yield Finding(
            "text/eof",
            place,
            "blank line at the end of the file",
            edits=(Edit(place, ""),),
            subjects=("blank line",),
        )
