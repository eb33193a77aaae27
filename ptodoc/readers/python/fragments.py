"""Parses the Python that pages hold: whole programs, sessions, and single lines among pseudo-code."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterator

from ptodoc.model.finding import Place, line_starts
from ptodoc.model.page import Passage
from ptodoc.readers.python.syntax import UNREADABLE, characters, parse

_ELLIPSIS = re.compile(r"\.\.\.|…")
_ELIDED_ARGUMENT = re.compile(r"(?<=[,(])\s*(?:\.\.\.|…)\s*(?:,|(?=\)))")
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.)(?: |$)")
_LEXEME = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[()\[\]{}\n]""")
_HEAD = re.compile(r"(?:async\s+)?(?:def\s+)?(?P<name>[\w.]*)\s*(?=\()")
_LONGEST_STATEMENT = 60  # lines


class Fragment:
    """A piece of a passage that parses, perhaps once it is completed. It knows where its nodes stand."""

    def __init__(self, path: str, passage: Passage, start: int, text: str, before: str, after: str) -> None:
        self._path, self._passage, self._start = path, passage, start - len(before)
        source = before + text + after
        self._ellipses = [self._start + found.start() for found in _ELLIPSIS.finditer(before + text)]
        try:
            self.tree = parse(source)
        except SyntaxError:
            if not self._ellipses:
                raise
            # Python takes `...` for an argument only before the keywords.
            source = _ELIDED_ARGUMENT.sub(lambda found: re.sub(r".", " ", found[0]), source)
            self.tree = parse(source)
        self._lines, self._starts = source.split("\n"), line_starts(source)

    def _offset(self, line: int, column: int) -> int:
        return self._start + self._starts[line - 1] + characters(self._lines[line - 1], column)

    def span(self, node: ast.expr | ast.stmt | ast.arg | ast.keyword | ast.alias) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def between(self, start: int, end: int) -> Place:
        limit = len(self._passage.text)
        return self._passage.place(self._path, min(max(start, 0), limit), min(max(end, 0), limit))

    def place(self, node: ast.expr | ast.stmt | ast.arg | ast.keyword | ast.alias) -> Place:
        return self.between(*self.span(node))

    def word(self, word: str, start: int) -> tuple[Place, int]:
        """The place and the end of a word's first occurrence from an offset on."""
        found = re.compile(rf"\b{re.escape(word)}\b").search(self._passage.text, max(start, 0))
        start, end = found.span() if found else (start, start)
        return self.between(start, end), end

    def is_elided(self, start: int, end: int) -> bool:
        return bisect_left(self._ellipses, start) < bisect_left(self._ellipses, end)


def _attempt(path: str, passage: Passage, start: int, text: str, before: str, after: str) -> Fragment | None:
    try:
        return Fragment(path, passage, start, text, before, after)
    except UNREADABLE:
        return None


def program(path: str, passage: Passage, code: str) -> Fragment | None:
    """`code` is the passage's text, in which something may have been blanked."""
    first = next((line for line in code.split("\n") if line.strip() and line.strip()[0] != "#"), "")
    return _attempt(path, passage, 0, code, "if 1:\n" if first[:1].isspace() else "", "")


def statement(path: str, passage: Passage, start: int, text: str) -> Fragment | None:
    """One statement, or the head of one: `with pl.at(x)`, `@pl.function`."""
    bare = text.lstrip().removeprefix("@")
    start += len(text) - len(bare)
    for after in ("", "\n pass", ": pass"):
        if fragment := _attempt(path, passage, start, bare, "", after):
            return fragment
    return None


def signature(path: str, passage: Passage, start: int, text: str) -> tuple[str, Place, Fragment] | None:
    """`pl.load(x: int) -> Tile`, with or without `def` or the name. Gives the name and its place too."""
    start += len(text) - len(text.lstrip())
    text = text.strip().removesuffix(":")
    if not (head := _HEAD.match(text)):
        return None
    fragment = _attempt(path, passage, start + head.end(), text[head.end() :], "def f", ": pass")
    name = passage.place(path, start + head.start("name"), start + head.end("name"))
    return (head["name"], name, fragment) if fragment else None


def without_prompts(text: str) -> str:
    """The input of an interactive session, in place. What is shown to raise an exception is left out."""
    if not text.lstrip().startswith(">>>"):
        return text
    lines, last_input, in_input = list[str](), 0, False
    for line in text.split("\n"):
        prompt = _PROMPT.match(line)
        if prompt and ">" in prompt[0]:
            last_input, in_input = len(lines), True
        in_input = in_input and bool(prompt)
        lines.append(" " * prompt.end() + line[prompt.end() :] if prompt and in_input else " " * len(line))
        if line.strip().startswith("Traceback ("):
            lines[last_input:] = (" " * len(earlier) for earlier in lines[last_input:])
    return "\n".join(lines)


def logical_lines(code: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset, joined to the next ones while a bracket is open."""
    start = depth = lines = 0
    for found in _LEXEME.finditer(code + "\n"):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        lines += found[0] == "\n"
        if found[0] == "\n" and (depth <= 0 or lines > _LONGEST_STATEMENT or found.start() == len(code)):
            if (text := code[start : found.start()]).strip():
                yield start, text
            start, depth, lines = found.end(), 0, 0
