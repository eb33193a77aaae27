"""What a page shows without vouching for it: code labelled as wrong, and things said not to exist."""

import re
from collections.abc import Iterator
from functools import cached_property

from ptodoc.analysis.claims import labels
from ptodoc.analysis.claims.comments import comments_in
from ptodoc.analysis.claims.denials import denial, denial_between
from ptodoc.analysis.claims.lead_ins import introduces, lead_ins
from ptodoc.analysis.claims.sentences import clause_around, clauses
from ptodoc.analysis.claims.words import THING, BlottedText, normalised
from ptodoc.model.page import CPP_LANGUAGES, Block, Fence, Heading, Page, Paragraph, Passage, Table, Verbatim
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.text.source import without_disabled

_NEAR = 600  # characters of a label or a lead-in
_LABEL = 30  # characters of a paragraph that is only a label
_TITLE = re.compile(r"""title\s*=\s*["']([^"']*)""")
_THESE = re.compile(r"\b(?:the following|these)\b|(?:以下|下列|如下|这些|下面的?)", re.IGNORECASE)


def why_dated(path: str, settings: Settings) -> str:
    """Why a whole page does not speak of today's source, or ""."""
    return "the page tells of earlier versions, or of plans" if says(settings.names.history, path) else ""


class Exemptions:
    """Ask only about what would otherwise be a finding. An answer is the reason for an `Unchecked`, or ""."""

    def __init__(self, page: Page, settings: Settings) -> None:
        self._page = page
        self._settings = settings
        self._reasons: dict[int, dict[int, str]] = {}  # by a fence's index, then by line
        self._words: dict[tuple[int, int], BlottedText] = {}

    def of_line(self, line: int) -> str:
        """Why a line of a fence, in any programming language, is not to be judged."""
        index = self._page.index_at(line)
        if index < 0 or not isinstance(fence := self._page.blocks[index], Fence):
            return ""
        if index not in self._reasons:
            self._reasons[index] = self._wrong_lines(index, fence)
        return self._reasons[index].get(line) or self.of_section(line)

    def of_mention(self, passage: Passage, start: int, end: int, cues: tuple[str, ...] = ()) -> str:
        """Why the call, name or path between two offsets of a heading, paragraph or cell is not to be judged.

        `cues` are the caller's own, besides the shared ones. In them `@` stands for the thing; one without it
        may match anywhere in the thing's clause, or in the lead-in of its list or table.
        """
        words = self._words_of(passage)
        first, last = words.piece_at(start, end)
        if passage.text.endswith("~~", 0, first) and passage.text.startswith("~~", last):
            return "the page strikes it out"
        tied = tuple(cue for cue in cues if THING in cue)
        said = self._loose_cue(passage, start, end, tuple(cue for cue in cues if THING not in cue))
        said = said or denial(words, start, end, self._settings, tied)
        said = said or next(
            filter(None, self._denials_around(passage, words.list_at(start, end)[0], tied)), ""
        )
        return f'the page denies it ("{_quoted(said)}")' if said else self.of_section(passage.line)

    def of_section(self, line: int) -> str:
        """Why nothing around a line speaks of today's source."""
        claims, index = self._settings.claims, self._page.index_at(line)
        is_asked = claims.history_headings and index >= 0
        above = (*self._headings[index], *self._labels[index]) if is_asked else ()
        if any(says(claims.history_headings, heading.body.text) for heading in above):
            return "the section tells of earlier versions, or of plans"
        if self._is_of_one_revision:
            return "the page says that it tells of one revision"
        return why_dated(self._page.path, self._settings)

    @cached_property
    def _is_of_one_revision(self) -> bool:
        opening = next((block.body.text for block in self._page.blocks if isinstance(block, Paragraph)), "")
        return bool(says(self._settings.claims.history_openings, opening[:_NEAR]))

    @cached_property
    def _labels(self) -> list[list[Block]]:
        """For each block, the few words ("Before 2.1") that serve as the heading of its run of fences."""
        found: list[list[Block]] = []
        label: list[Block] = []
        for block in self._page.blocks:
            found.append(label if isinstance(block, Fence) else [])
            if not isinstance(block, Fence):
                label = [block] if isinstance(block, Paragraph) and len(block.body.text) <= _LABEL else []
        return found

    def _wrong_lines(self, index: int, fence: Fence) -> dict[int, str]:
        """The label nearest to a line decides, so a right form may stand under "Common mistakes"."""
        whole = next(filter(None, self._verdicts_around(index, fence)), None)
        verdicts = dict.fromkeys(range(fence.line, fence.end_line + 1), whole)
        for comment in comments_in(fence):
            if verdict := labels.of_label(normalised(comment.text[:_NEAR]), self._settings):
                verdicts |= dict.fromkeys(comment.lines, verdict)
        kept = without_disabled(fence.body.text).split("\n") if fence.language in CPP_LANGUAGES else ()
        for line, (code, left) in enumerate(zip(fence.body.text.split("\n"), kept, strict=False)):
            if code != left:
                verdicts[fence.body.line + line] = labels.LabelVerdict(True, "#if 0")
        return {
            line: f'the page labels it as wrong ("{_quoted(verdict.words)}")'
            for line, verdict in verdicts.items()
            if verdict and verdict.wrong
        }

    def _verdicts_around(self, index: int, fence: Fence) -> Iterator[labels.LabelVerdict | None]:
        """The verdicts of all that labels a fence, nearest first."""
        settings = self._settings
        title = _TITLE.search(fence.info)
        yield labels.of_label(title[1] if title else fence.info[len(fence.language) :].strip(), settings)
        leads = self._lead_ins[index]
        if (before := self._paragraph_beside(index, -1)) and before not in leads:
            yield labels.of_lead_in(self._ending(before), False, settings)
        for lead in reversed(leads):
            if lead.role == "title":
                yield labels.of_label(self._ending(lead), settings)
            else:
                yield labels.of_lead_in(self._ending(lead), introduces(lead), settings)
        if after := self._paragraph_beside(index, 1):
            yield labels.of_sequel(self._words_of(after.body).between(0, _NEAR), introduces(after), settings)
        if output := self._output_after(index + 1 if after and introduces(after) else index):
            yield labels.of_output(output.body.text[:_NEAR], settings)
        for container in reversed(fence.containers):
            yield labels.of_label(container.name, settings)
        for heading in reversed(self._headings[index]):
            yield labels.of_label(self._ending(heading), settings)

    def _denials_around(self, passage: Passage, offset: int, cues: tuple[str, ...]) -> Iterator[str]:
        """What a table's heads and the lead-in or heading of a list or table say of a thing in it."""
        index = self._page.index_at(passage.line)
        block = self._page.blocks[index] if index >= 0 else None
        if not block or not (block.depth or isinstance(block, Table)):
            return
        # "`old`: use `new`" under "Removed" is about `old`.
        is_subject = not re.search(r"[\w`]", self._words_of(passage).between(max(0, offset - _NEAR), offset))
        if isinstance(block, Table) and 0 <= passage.line - block.line - 2 < len(block.rows):
            row = block.rows[passage.line - block.line - 2]
            column = max(at for at, cell in enumerate(row) if not at or cell.columns[0] <= passage.columns[0])
            is_first = is_subject and not any(cell.of("code") for cell in row[:column])
            for label in (block.header[column] if is_subject else None, *(row if is_first else ())):
                yield self._absent_label(label) if label else ""
            is_subject = is_first
        for lead in reversed(self._lead_ins[index]):
            if is_subject and introduces(lead):
                yield self._denial_in_lead(self._ending(lead), cues)
            if is_subject and (introduces(lead) or lead.role == "title"):
                yield self._absent_label(lead.body)
        if is_subject and self._headings[index]:
            yield self._absent_label(self._headings[index][-1].body)

    def _loose_cue(self, passage: Passage, start: int, end: int, cues: tuple[str, ...]) -> str:
        """A cue without `@` sees the source of the clause, less the thing itself."""
        texts = [clause_around(passage, start).replace(passage.text[start:end], "")] if cues else []
        if cues and (index := self._page.index_at(passage.line)) >= 0:
            leads = (lead.body for lead in self._lead_ins[index] if introduces(lead))
            texts += [clause_around(lead, len(lead.text) - 1) for lead in leads]
        return next((found[0] for text in texts if (found := says(cues, text))), "")

    def _denial_in_lead(self, text: str, cues: tuple[str, ...]) -> str:
        last = text[clauses(text)[-1][0] :] if text else ""
        these = _THESE.search(last)
        before, after = (last[: these.start()], last[these.end() :]) if these else (f"{last} ", "")
        return denial_between(before, after, self._settings, cues)

    def _absent_label(self, label: Passage) -> str:
        found = says(self._settings.claims.absent_labels, self._words_of(label).between(0, _NEAR).strip())
        return found[0] if found else ""

    def _paragraph_beside(self, index: int, step: int) -> Paragraph | None:
        """The paragraph right before or after a block, if it is not in another item or tab."""
        blocks, at = self._page.blocks, index + step
        while 0 <= at < len(blocks) and isinstance(other := blocks[at], Verbatim) and other.kind == "comment":
            at += step
        if not 0 <= at < len(blocks) or not isinstance(beside := blocks[at], Paragraph):
            return None
        own = [container for container in beside.containers if container.kind in ("item", "tab")]
        return beside if all(container in blocks[index].containers for container in own) else None

    def _output_after(self, index: int) -> Fence | None:
        block = next(iter(self._page.blocks[index + 1 : index + 2]), None)
        return block if isinstance(block, Fence) and block.language not in CPP_LANGUAGES else None

    def _ending(self, block: Block) -> str:
        return self._words_of(block.body).between(max(0, len(block.body.text) - _NEAR)).strip()

    def _words_of(self, passage: Passage) -> BlottedText:
        key = (passage.line, passage.columns[0])
        if key not in self._words or self._words[key].source != passage.text:
            self._words[key] = BlottedText(passage)
        return self._words[key]

    @cached_property
    def _lead_ins(self) -> list[tuple[Paragraph, ...]]:
        return lead_ins(self._page)

    @cached_property
    def _headings(self) -> list[tuple[Heading, ...]]:
        return [above for above, _ in self._page.outline()]


def _quoted(words: str) -> str:
    return " ".join(words.replace("`", " ").split()).strip(" .,:;(。，：；（")[:60]
