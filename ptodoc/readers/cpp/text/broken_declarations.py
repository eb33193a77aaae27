"""Functions that a page declares with a slip of punctuation, so that they would not be read at all."""

import re
from collections.abc import Callable

from ptodoc.model.api import Overload
from ptodoc.readers.cpp.text.declarations import Declarations

Broken = tuple[Overload, range, str]  # the function as far as it can be read, its tokens, and the slip

# How a template's head starts, whatever its first word and bracket are. No type or expression does.
_HEAD = re.compile(r"(\w+) (< )?(?:typename|class)(?: \.\.\.)? \w+ [,=>]")


def broken_function(reader: Declarations, start: int, end_from: Callable[[int], int]) -> Broken | None:
    """`end_from` gives the end of the statement that goes on at a token."""
    if slip := head_slip(reader, start):
        code = reader.code
        for at in code.top(start + 2, min(end_from(start + 2) + 1, len(code.words))):
            found = reader.function(at) if reader.starts_line(at) else None
            if found and not _may_compare(code.words[start:at]):
                return *found, slip
        return None
    return _with_broken_operands(reader, start, end_from)


def head_slip(reader: Declarations, start: int) -> str:
    """What is wrong with a template head that starts at a token, or ""."""
    code = reader.code
    if code.slice(start, start + 2) == ("template", "<"):
        return "" if start + 1 in code.closer else "its template head is not closed"
    may_be_head = not {"typename", "class"}.isdisjoint(code.words[start + 1 : start + 3])
    found = _HEAD.match(" ".join(code.words[start : start + 6])) if may_be_head else None
    if found and found[2]:
        return f"its template head starts with `{found[1]}`"
    return "its template head is not opened" if found and found[1] == "template" else ""


def _may_compare(head: list[str]) -> bool:
    """Whether a `<` in a template head may be a comparison, which only a compiler could tell."""
    return head[-1] == ">" and head.count("<") > 1


def _with_broken_operands(reader: Declarations, start: int, end_from: Callable[[int], int]) -> Broken | None:
    code, api = reader.code, reader.settings
    kept, at = reader.type_before_name(reader.template_head(start).end)
    marked = api.macro in code.words[start:at]
    if code.word(at) == "(" and at not in code.closer and kept and code.is_name(kept[-1]):
        name, stop, slip = kept[-1], end_from(at + 1), "its operands are not closed"
    elif marked and code.word((stop := end_from(at)) - 1) == ")" and "(" not in code.words[at:stop]:
        name = next((index for index in kept[1:] if api.is_written_like_op(code.words[index])), 0)
        slip = "its operands are not opened"
    else:
        return None
    qualifier, returns = reader.qualifier([index for index in kept if index < name])
    if not returns or code.word(stop - 1) in ("...", "…"):
        return None
    place, extent = reader.place(name, name + 1), reader.place(start, stop)
    overload = Overload(
        code.words[name], qualifier, (), (), reader.words_of(returns), (), marked, place, extent
    )
    return overload, range(start, stop), slip
