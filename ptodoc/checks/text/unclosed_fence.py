"""text/unclosed-fence."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.page import Fence
from ptodoc.readers.markdown.page import read_page


def check(facts: Facts, path: str) -> Iterator[Finding]:
    for fence in read_page(facts, path).blocks:
        if isinstance(fence, Fence) and not fence.is_whole:
            end = "the next fence" if fence.closed else "what follows"
            message = f"this fence is never closed, so {end} is shown as part of its code"
            start = fence.body.text.strip().partition("\n")[0][:60]
            yield Finding(
                "text/unclosed-fence", Place(path, fence.line), message, subjects=(f"fence {start}".strip(),)
            )
