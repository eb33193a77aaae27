"""Compares where two twins link to. Anchors, pictures and other sites' addresses may be translated."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from ptodoc.checks.link_targets import Link, links_in
from ptodoc.checks.twin_statements import Conflict, versus
from ptodoc.model.facts import Facts
from ptodoc.model.page import Block, Page, prose_of
from ptodoc.model.twins import english_path


class TwinLinks:
    def __init__(self, facts: Facts, english: Page, chinese: Page) -> None:
        self._facts = facts
        self._own = english.path
        self._paths = english.path, chinese.path
        self._linked = [set(self._targets(page.path, page.blocks)) for page in (english, chinese)]

    def conflicts(self, english: list[Block], chinese: list[Block]) -> Iterator[Conflict]:
        """The links of two matching stretches that the other page has nowhere."""
        if self._linked[0] == self._linked[1]:
            return
        left, right = self._lone(0, english), self._lone(1, chinese)
        if any(link.kind == "missing" for link in (*left, *right)):
            return  # link/broken has the cause
        for one, other in zip_longest(left, right):
            if one and other:
                yield Conflict(
                    one.source_passage,
                    other.source_passage,
                    versus(f"a link to {one.target}", f"one to {other.target}"),
                )
                continue
            link, lacking, blocks = (one, "Chinese", chinese) if one else (other, "English", english)
            if not _is_named_in(link, blocks):
                # One more cross-reference contradicts nothing, unlike a source file that is left out.
                rule = "parity/structure" if link.to_page else "parity/facts"
                message = f"the {lacking} page does not link to {link.target}"
                yield Conflict(one and one.source_passage, other and other.source_passage, message, rule)

    def _lone(self, side: int, blocks: list[Block]) -> list[Link]:
        targets = self._targets(self._paths[side], blocks)
        return [link for target, link in targets.items() if target not in self._linked[1 - side]]

    def _targets(self, path: str, blocks: Iterable[Block]) -> dict[str, Link]:
        passages = (passage for block in blocks for passage in prose_of(block) if passage.spans)
        links = (
            link for p in passages for link in links_in(self._facts, path, p) if link.span.kind == "link"
        )
        targets = {self._page_of(link): link for link in links}
        targets.pop(self._own, None)
        return targets

    def _page_of(self, link: Link) -> str:
        """A link to a folder shows its README."""
        path = f"{link.target}/README.md" if link.kind == "folder" else link.target
        return english_path(self._facts.settings.parity, path)


def _is_named_in(link: Link, blocks: list[Block]) -> bool:
    """A twin that names a page's subject in the same words, without linking it, says the same."""
    label = link.source.partition("](")[0].strip("[`* ")
    return link.to_page and any(label in passage.text for block in blocks for passage in prose_of(block))
