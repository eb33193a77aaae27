"""Compares where two twins link to. Anchors, pictures and other sites' addresses may be translated."""

from collections.abc import Iterable, Iterator

from ptodoc.analysis.links.link_targets import Link, links_in
from ptodoc.analysis.twins.conflict import FACTS, STRUCTURE, Conflict, sides, versus
from ptodoc.analysis.twins.outline import marks_of
from ptodoc.analysis.twins.pairs import english_path, in_english, language_of, twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.page import Block, Page, prose_of
from ptodoc.model.settings.parity import ParitySettings

_MAX_PASSAGES = 200  # searched for one link's counterpart


class TwinLinks:
    def __init__(self, facts: Facts, english: Page, chinese: Page) -> None:
        self._facts = facts
        self._own = english.path
        self._paths = english.path, chinese.path
        is_alike = self._addresses(english) == self._addresses(chinese)
        self._linked = [set(self._targets(p.path, () if is_alike else p.blocks)) for p in (english, chinese)]
        self.differ = self._linked[0] != self._linked[1]

    def conflicts(self, english: list[Block], chinese: list[Block]) -> Iterator[Conflict]:
        """The links of two matching stretches that the other page has nowhere."""
        left, right = self._lone(0, english), self._lone(1, chinese)
        if any(link.kind == "missing" for link in (*left, *right)):
            return  # link/broken has the cause
        if len(left) == len(right) == 1 and _position(left[0], english) == _position(right[0], chinese):
            if self._stands_in(right[0], left[0]):
                return
            message = versus(f"a link to {self._name(left[0])}", f"one to {self._name(right[0])}")
            yield Conflict(
                left[0].source_passage,
                right[0].source_passage,
                message,
                sides(*(map(self._subject, side) for side in (left, right))),
            )
            return
        parity = self._facts.settings.parity
        for link, near in _unmatched(left, chinese, parity):
            message = f"the Chinese page does not link to {self._name(link)}"
            yield Conflict(
                link.source_passage, None, message, sides([self._subject(link)], ()), near, _rule(link)
            )
        for link, near in _unmatched(right, english, parity):
            message = f"the English page does not link to {self._name(link)}"
            yield Conflict(
                None, link.source_passage, message, sides((), [self._subject(link)]), near, _rule(link)
            )

    def _stands_in(self, chinese: Link, english: Link) -> bool:
        """A translated page in place of one that has no translation: parity/missing-page has the cause."""
        is_translated = language_of(self._facts.settings.parity, chinese.target) == "zh"
        return is_translated and english.to_page and not twin_of(self._facts, english.target)

    def _addresses(self, page: Page) -> str:
        """As written, but for the language. Most twins have the same, and then none need be resolved."""
        spans = (span for _, passage in page.prose for span in passage.spans if span.kind == "link")
        return in_english(self._facts.settings.parity, "\n".join(s.value.partition("#")[0] for s in spans))

    def _lone(self, side: int, blocks: list[Block]) -> list[Link]:
        targets = self._targets(self._paths[side], blocks)
        return [link for target, link in targets.items() if target not in self._linked[1 - side]]

    def _targets(self, path: str, blocks: Iterable[Block]) -> dict[str, Link]:
        passages = (passage for block in blocks for passage in prose_of(block) if passage.spans)
        links = (link for passage in passages for link in links_in(self._facts, path, passage))
        targets = {self._page_of(it): it for it in links if it.span.kind == "link" and it.kind != "unknown"}
        targets.pop(self._own, None)
        return targets

    def _name(self, link: Link) -> str:
        """The same for either twin, so that a finding stays the same when a cross-link is fixed."""
        return english_path(self._facts.settings.parity, link.target)

    def _subject(self, link: Link) -> str:
        return f"link to {self._name(link)}"

    def _page_of(self, link: Link) -> str:
        """A link to a folder shows its README."""
        path = f"{link.target}/README.md" if link.kind == "folder" else link.target
        return english_path(self._facts.settings.parity, path)


def _position(link: Link, blocks: list[Block]) -> tuple[int, int, bool, bool]:
    """Which of how many passages with links it stands in, and whether it opens that one or is all of it."""
    linking = [passage for block in blocks for passage in prose_of(block) if passage.of("link")]
    return linking.index(link.passage), len(linking), link.span.start == 0, link.source == link.passage.text


def _unmatched(links: list[Link], twin: list[Block], parity: ParitySettings) -> Iterator[tuple[Link, int]]:
    """The links that the twin does not make up for, each with the line of its most similar sentence."""
    passages = [passage for block in twin for passage in prose_of(block)][:_MAX_PASSAGES] if links else []
    marks = {passage.line: marks_of(passage.text) for passage in passages}
    texts = [in_english(parity, passage.text) for passage in passages]
    for link in links:
        # A twin that names a page's subject in the same words, without linking it, says the same.
        label = in_english(parity, link.source.partition("](")[0].strip("[`* "))
        # It may also link to it by a full address, or in Doxygen's way.
        signs = (label, f"/{english_path(parity, link.target)}", "](@ref ")
        if not (link.to_page and any(sign in text for text in texts for sign in signs)):
            own = marks_of(link.passage.text[max(0, link.span.start - 300) : link.span.end + 300])
            shared = {line: len(own & other) for line, other in marks.items()}
            yield link, max(shared, key=shared.__getitem__, default=1)


def _rule(lone: Link) -> str:
    """One more cross-reference contradicts nothing, unlike a source file that is left out."""
    return STRUCTURE if lone.to_page or lone.kind == "folder" else FACTS
