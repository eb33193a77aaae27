"""text/encoding and text/unclosed-fence."""

import re
from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.page import PAGE, TEXT, Fence


def encoding(facts: Facts, path: str) -> Iterator[Finding]:
    file = facts.get(TEXT, path)
    # UTF-16 without a byte-order mark is valid UTF-8 as long as it is ASCII, but full of NULs.
    bad = file.text.find("\0") if file.first_bad_byte is None else file.first_bad_byte
    if bad >= 0:
        message = "this page is not UTF-8 text"
        yield Finding("text/encoding", _place(path, file.text, bad), message, help="save it as UTF-8")
    elif (mark := file.text.find("\ufeff")) >= 0:
        message = "a second byte-order mark" if mark == 0 else "a byte-order mark inside the page"
        yield Finding("text/encoding", _place(path, file.text, mark), message, help="delete it")


def _place(path: str, text: str, offset: int) -> Place:
    return Place(path, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def unclosed_fences(facts: Facts, path: str) -> Iterator[Finding]:
    for fence in facts.get(PAGE, path).blocks:
        if isinstance(fence, Fence) and (not fence.closed or _runs_into_next(fence)):
            end = "the next fence" if fence.closed else "what follows"
            message = f"this fence is never closed, so {end} is shown as part of its code"
            yield Finding("text/unclosed-fence", Place(path, fence.line), message)


def _runs_into_next(fence: Fence) -> bool:
    """A fence that lost its end is closed by the next one's, and so holds that one's opening line."""
    opening = rf"^{fence.marker}[ \t]*[{{\w][^`\n]*$"
    return fence.marker in fence.body.text and bool(re.search(opening, fence.body.text, re.MULTILINE))
