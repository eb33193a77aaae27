"""text/eof and text/trailing-space."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.model.page import TEXT


def end_of_file(facts: Facts, path: str) -> Iterator[Finding]:
    text = facts.get(TEXT, path).text
    content = text.rstrip(" \t\n")
    lines = text.split("\n")
    last = content.count("\n") + 1  # the last line with content
    end = (len(lines), len(lines[-1]) + 1)
    if content and len(lines) == last:
        place = Place(path, *end)
        yield Finding("text/eof", place, "no newline at the end of the file", edits=(Edit(place, "\n"),))
    elif text and (not content or lines[last:] != [""]):
        place = Place(path, last + bool(content), 1, *end)
        yield Finding("text/eof", place, "blank line at the end of the file", edits=(Edit(place, ""),))
