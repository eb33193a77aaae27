"""A C++ file as tokens, with the way from offsets to places."""

import re
from bisect import bisect_right
from functools import lru_cache

from ptodoc.model.finding import Place, line_starts
from ptodoc.readers.cpp.parser.libclang import COMMENT, tokenize
from ptodoc.readers.cpp.text.code import without_directives

_COMMENT_MARKS = re.compile(r"^[ \t]*(?://[/!]?|/\*[*!]?|\*(?!/))[ ]?|[ \t]*\*/\s*$", re.MULTILINE)
_DISABLED = re.compile(r"^[ \t]*#[ \t]*if[ \t]+(?:0|false)[ \t]*(?:$|/)", re.MULTILINE)


class SourceFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        everything = tokenize(text)
        self.tokens = without_directives(text, everything)
        self._line_starts = line_starts(text)[:-1]
        self._comments = {self.position(t.end)[0]: t for t in everything if t.kind == COMMENT}
        self._lexed = everything[-1].end if everything else 0

    def open_comment(self) -> int:
        """The line of a comment that is never closed, or 0. clang gives no token for it."""
        start = self.text.find("/*", self._lexed)
        return self.position(start)[0] if start >= 0 else 0

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int = 1) -> int:
        return self._line_starts[line - 1] + column - 1 if line <= len(self._line_starts) else len(self.text)

    def place(self, start: int, end: int) -> Place:
        return Place(self.path, *self.position(start), *self.position(end))

    def text_at(self, place: Place) -> str:
        return self.text[
            self.offset(place.line, place.column) : self.offset(place.end_line, place.end_column)
        ]

    def comment_above(self, line: int) -> str:
        """The comments on the lines right above, without their markers."""
        parts: list[str] = []
        while comment := self._comments.get(line - 1):
            line = self.position(comment.start)[0]
            if self.text[self.offset(line) : comment.start].strip():
                break  # it belongs to the code on its own line
            parts.insert(0, _COMMENT_MARKS.sub("", comment.text))
        return "\n".join(parts).strip()

    def comment_behind(self, line: int) -> str:
        """The comment that ends a line of code, without its markers."""
        comment = self._comments.get(line)
        if (
            not comment
            or self.position(comment.start)[0] != line
            or self.text[comment.end : self.offset(line + 1)].strip()
        ):
            return ""
        return _COMMENT_MARKS.sub("", comment.text).removeprefix("<").strip()


@lru_cache(maxsize=64)
def source_file(path: str, text: str) -> SourceFile:
    """Every target reads the same few headers."""
    return SourceFile(path, text)


def without_disabled(text: str) -> str:
    """Blank what `#if 0` switches off. Other conditions are the build's, and both branches are read."""
    if not _DISABLED.search(text):
        return text
    lines, depth = text.split("\n"), 0
    for at, line in enumerate(lines):
        directive = found[1] if (found := re.match(r"\s*#\s*(if|el|endif)", line)) else ""
        if depth:
            lines[at] = ""
            depth += (directive == "if") - (directive == "endif" or (directive == "el" and depth == 1))
        elif _DISABLED.match(line):
            depth = 1
    return "\n".join(lines)
