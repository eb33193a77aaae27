"""The part of link/source-path about lines that no longer hold what a page says."""

import re
from collections.abc import Iterator, Sequence

from ptodoc.analysis.claims.line_references import LineReference, line_references
from ptodoc.analysis.links.paths import paths_meant
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.strings import any_of
from ptodoc.workspace.files import read_text

_RULE = "link/source-path"
_SLACK = 3  # lines
_LEADS_UP = re.compile(r"\s*(?:$|//|/?\*|# |@|template\b)")  # what stands before a definition
_DEFINITION = re.compile(
    r"\s*(?:(?:async )?def|class|struct|enum(?: class)?|using|#define) +(\w+)"
    r"|(\w+)(?::[^=]+)? *= "  # a module's constant
    r"|\s*(?!(?:return|else|if|elif|while|with|for|not|assert|raise|yield|await|throw|new)\b)"
    r"(?:\w[\w:<>,&*]* +){1,6}[&*]?(?:\w+::)*(\w+)(?:\(| = )"  # in C++, a name behind its type
)


def stale_lines(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    lines_of: dict[str, list[str]] = {}
    for reference in line_references(page):
        paths = paths_meant(facts, page.path, reference.path)
        if len(paths) == 1 and facts.kind(path := paths[0]) == "file":
            if path not in lines_of:
                lines_of[path] = read_text(facts, path).text.removesuffix("\n").split("\n")
            yield from _judge(facts, reference, path, lines_of[path])


def _judge(
    facts: Facts, reference: LineReference, path: str, lines: list[str]
) -> Iterator[Finding | Unchecked]:
    first, last, place = reference.first, reference.last, reference.place
    subjects = (f"{path}:{first}",)
    if first > len(lines):
        yield Finding(_RULE, place, f"{path} ends before line {first}", subjects=subjects)
        return
    pattern = re.compile(rf"\b{any_of(reference.names)}\b")
    near = (*lines[max(0, first - 1 - _SLACK) : last + _SLACK], *_above(lines, first))
    if any(map(pattern.search, near)):
        return
    # A name that the file merely uses says nothing about which line the sentence means.
    defined = sorted(
        (number, name) for name in reference.names for number in _definitions(facts, path).get(name, ())
    )
    if not defined:
        yield Unchecked(place, _RULE, f"the sentence names nothing that {path} defines")
        return
    if any(number > last and all(map(_LEADS_UP.match, lines[last : number - 1])) for number, _ in defined):
        return
    number, name = defined[0]
    note = Note(Place(path, number), f"`{name}` is")
    yield Finding(
        _RULE, place, f"`{name}` is not near line {first} of {path}", related=(note,), subjects=subjects
    )


@fact
def _definitions(facts: Facts, path: str) -> dict[str, list[int]]:
    """The lines on which a file seems to define each name."""
    numbers: dict[str, list[int]] = {}
    for number, line in enumerate(read_text(facts, path).text.split("\n"), 1):
        if found := _DEFINITION.match(line):
            numbers.setdefault(found[found.lastindex or 0], []).append(number)
    return numbers


def _above(lines: Sequence[str], number: int) -> Iterator[str]:
    """The heads of the blocks and functions around a line, as their indentation shows them."""
    depth = None
    for line in reversed(lines[:number]):
        indentation = len(line) - len(line.lstrip())
        if line.strip()[:1] not in ("", "#", "{", ")") and (depth is None or indentation < depth):
            depth = (
                indentation if not line.rstrip().endswith(("public:", "private:", "protected:")) else depth
            )
            yield line
