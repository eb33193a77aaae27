"""Finds the lines of a listing that each of its comments speaks of."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.model.cpp_syntax import CHARACTER, COMMENT, STRING
from ptodoc.model.page import Fence

_HASH_LANGUAGES = frozenset(
    {"python", "py", "python3", "pycon", "sh", "bash", "shell", "console", "cmake", "toml", "yaml", "yml"}
)
_HASH = re.compile(rf"{STRING}|{CHARACTER}|(?P<comment>#.*)")
_SLASH = re.compile(rf"{STRING}|{CHARACTER}|(?P<comment>{COMMENT})")
_MARKER = re.compile(r"^[\s/*#!<^~=-]+|\s*\*/$")


class CodeComment(Struct):
    text: str  # without its markers; one on several lines is joined
    lines: range


def comments_in(fence: Fence) -> list[CodeComment]:
    """The comments on lines of their own, and then those behind code, which are nearer to it.

    One behind code speaks of its statement. One on its own speaks of the code up to a gap or the next
    comment, or of the statement above it if no code follows.
    """
    hashed = fence.language in _HASH_LANGUAGES
    rows = list(_rows(fence.body.text, _HASH if hashed else _SLASH))
    statements = _statements([code for code, _ in rows], hashed)
    alone, behind, at = [], [], 0
    while at < len(rows):
        code, remark = rows[at]
        first, at = at, at + 1
        if code and remark:
            behind.append(CodeComment(remark, statements[first]))
        elif remark:
            while at < len(rows) and rows[at][1] and not rows[at][0]:
                at += 1
            is_last = first > 0 and rows[first - 1][0] and not (at < len(rows) and rows[at][0])
            lines = statements[first - 1] if is_last else range(first, _end_of_run(rows, statements, at))
            alone += [CodeComment(remark, lines) for _, remark in rows[first:at]]
    origin = fence.body.line
    return [
        CodeComment(c.text, range(origin + c.lines.start, origin + c.lines.stop)) for c in (*alone, *behind)
    ]


def _rows(text: str, lexer: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """For each line: its code with strings emptied, and its comment."""
    remarks: dict[int, str] = {}
    line = done = 0
    for found in lexer.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        for at, part in enumerate((found["comment"] or "").split("\n"), line):
            remarks[at] = f"{remarks.get(at, '')} {_MARKER.sub('', part)}".strip()
    bare = lexer.sub(lambda found: "\n" * found[0].count("\n") if found["comment"] else '""', text)
    return ((code.strip(), remarks.get(at, "")) for at, code in enumerate(bare.split("\n")))


def _statements(codes: list[str], ends_with_line: bool) -> list[range]:
    """For each line, the lines of its statement."""
    statements: list[range] = []
    depth = 0
    for at, code in enumerate(codes, 1):
        depth = max(0, depth + sum(map(code.count, "([")) - sum(map(code.count, ")]")))
        is_whole = not depth and (ends_with_line or not code or code[0] == "#" or code[-1] in "{})")
        if is_whole or code.endswith(";") or at == len(codes):
            statements += [range(len(statements), at)] * (at - len(statements))
            depth = 0
    return statements


def _end_of_run(rows: list[tuple[str, str]], statements: list[range], start: int) -> int:
    """A gap ends the code under a comment only outside its braces, and after more than imports."""
    depth, has_begun = 0, False
    for at in range(start, len(rows)):
        code, remark = rows[at]
        if not code and statements[at].start == at and (remark or (has_begun and depth <= 0)):
            return at
        depth += code.count("{") - code.count("}")
        has_begun = has_begun or (bool(code) and not code.startswith(("#", "using ", "import ", "from ")))
    return len(rows)
