"""Finds the paragraphs that introduce a block."""

import re

from ptodoc.model.page import Container, Heading, Page, Paragraph, Verbatim

_INTRODUCES = re.compile(r"[:：][\s*_]*$")
_EMPHASISED = re.compile(r"\W{0,4}(\*\*|__)[^*\n]+\1\W*")


def lead_ins(page: Page) -> list[tuple[Paragraph, ...]]:
    """For each block, the paragraphs that lead up to it, outermost first.

    These are the titles of its tabs and admonitions, the first paragraphs of the list items around it, and a
    paragraph that ends in a colon or is all bold, right before the block or before one of its containers.
    """
    found: list[tuple[Paragraph, ...]] = []
    first: dict[tuple[Container, ...], Paragraph] = {}
    latest: dict[tuple[Container, ...], Paragraph | None] = {}
    previous: tuple[Container, ...] = ()
    for block in page.blocks:
        leads: list[Paragraph] = []
        for depth in range(0 if isinstance(block, Heading) else len(block.containers) + 1):
            within = block.containers[:depth]
            left = previous[depth:][:1] if previous[:depth] == within else ()
            if left and left[0].kind not in [entered.kind for entered in block.containers[depth:][:1]]:
                latest[within] = None  # the list or the set of tabs that it introduced is over
            title, last = first.get(within), latest.get(within)
            leads += [lead for lead in (title, None if last is title else last) if lead]
        found.append(tuple(leads))
        previous = block.containers
        if isinstance(block, Paragraph) and block.role in ("item", "title"):
            first[block.containers] = block
        if not (isinstance(block, Verbatim) and block.kind == "comment"):
            latest[block.containers] = block if isinstance(block, Paragraph) and introduces(block) else None
    return found


def introduces(paragraph: Paragraph) -> bool:
    text = paragraph.body.text
    return bool(_INTRODUCES.search(text[-20:]) or _EMPHASISED.fullmatch(text))
