"""text/unclosed-fence."""

import re
from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.page import Fence
from ptodoc.readers.markdown.page import read_page


def check(facts: Facts, path: str) -> Iterator[Finding]:
    for fence in read_page(facts, path).blocks:
        if isinstance(fence, Fence) and (not fence.closed or _runs_into_next(fence)):
            end = "the next fence" if fence.closed else "what follows"
            message = f"this fence is never closed, so {end} is shown as part of its code"
            start = fence.body.text.strip().partition("\n")[0][:60]
            yield Finding(
                "text/unclosed-fence", Place(path, fence.line), message, subjects=(f"fence {start}".strip(),)
            )


def _runs_into_next(fence: Fence) -> bool:
    """A fence that lost its end is closed by the next one's, and so holds that one's opening line."""
    opening = rf"^{fence.marker}[ \t]*[{{\w][^`\n]*$"
    return fence.marker in fence.body.text and bool(re.search(opening, fence.body.text, re.MULTILINE))
