"""A module's docstrings, each as a small page whose positions are those in the module."""

import ast
import re
from collections.abc import Iterator

from ptodoc.model.facts import Sources, fact
from ptodoc.model.page import Block, Fence, Page, Paragraph, Passage, Span
from ptodoc.model.python import PythonParameter, ShownParameter, ShownSignature
from ptodoc.readers.python.syntax import UNREADABLE, Function, characters, parse, statements

_QUOTE = re.compile(r"\w*(\"\"\"|'''|\"|')")
_BLOCK = re.compile(
    r"""^[ \t]*```(?P<language>\w*).*\n(?P<fenced>(?:(?![ \t]*```).*\n)*)[ \t]*```
    | (?P<session>(?:^[ \t]*>>>.*\n?)(?:^[ \t]*\S.*\n?)*)
    | ^(?P<indent>[ \t]*)(?:Examples?:|Usage:|\S.*::)\n(?!\s*(?:>>>|```))
        (?P<indented>(?:(?P=indent)[ \t](?![ \t]*(?:>>>|```)).*\n|\n)+)
    | (?P<prose>(?:^(?![ \t]*(?:>>>|```|Examples?:$|\S.*::$))[ \t]*\S.*\n?)+)""",
    re.MULTILINE | re.VERBOSE,
)
_SPAN = re.compile(r"(``?)([^`]+)\1")
_ARGUMENTS = re.compile(
    r"^(?P<indent>[ \t]*)(?:Args|Arguments|Parameters|Keyword Arg(?:ument)?s):\n"
    r"(?P<entries>(?=(?P<entry_indent>(?P=indent)[ \t]+))(?:(?P=indent)[ \t].*\n?|\n)+)",
    re.MULTILINE,
)


@fact
def read_docstrings(sources: Sources, path: str) -> dict[str, Passage]:
    """A module's docstrings, by the dotted name within the module; "" for the module's own."""
    text = sources.text(path)
    try:
        return dict(_docstrings(parse(text), "", text.split("\n")))
    except UNREADABLE:
        return {}


def _docstrings(
    node: ast.Module | ast.ClassDef | Function, name: str, lines: list[str]
) -> Iterator[tuple[str, Passage]]:
    if ast.get_docstring(node, clean=False):
        literal = node.body[0]
        rows = lines[literal.lineno - 1 : literal.end_lineno]
        rows[-1] = rows[-1][: characters(rows[-1], literal.end_col_offset or 0)]
        if quote := _QUOTE.match(rows[0], characters(rows[0], literal.col_offset)):
            text = "\n".join(rows)[quote.end() : -len(quote[1])]
            yield name, Passage(text, literal.lineno, (quote.end() + 1, *[1] * (len(rows) - 1)))
    for inner in () if isinstance(node, Function) else statements(node):
        if isinstance(inner, Function | ast.ClassDef):
            yield from _docstrings(inner, f"{name}.{inner.name}".lstrip("."), lines)


def as_page(path: str, docstring: Passage) -> Page:
    return Page(path, tuple(_block(docstring, found) for found in _BLOCK.finditer(docstring.text)))


def _block(docstring: Passage, found: re.Match[str]) -> Block:
    group = next(name for name in ("fenced", "session", "indented", "prose") if found[name] is not None)
    body = docstring.part(*found.span(group))
    last = body.line + body.text.rstrip("\n").count("\n")
    if group != "prose":
        language = found["language"].lower() if group == "fenced" else "python"
        return Fence(body.line - 1, last, body, (), language, "", True)
    spans = tuple(Span("code", *span.span(2), span[2]) for span in _SPAN.finditer(body.text))
    return Paragraph(body.line, last, Passage(body.text, body.line, body.columns, spans), (), "prose")


def listed_arguments(path: str, docstring: Passage) -> Iterator[ShownSignature]:
    """The `Args:` sections. They belong to the docstring's owner, and so have no names."""
    for section in _ARGUMENTS.finditer(docstring.text):
        entry = re.compile(rf"^{section['entry_indent']}(\w+)(?: \(.*?\))?:\s", re.MULTILINE)
        parameters = tuple(
            ShownParameter(PythonParameter(found[1]), docstring.place(path, *found.span(1)))
            for found in entry.finditer(docstring.text, *section.span("entries"))
        )
        yield ShownSignature((), docstring.place(path, *section.span()), parameters, form="list")
