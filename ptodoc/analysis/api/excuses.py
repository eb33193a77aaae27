"""Turns a finding about something that the page does not vouch for into an `Unchecked`."""

from itertools import pairwise

from ptodoc.analysis.claims.exemptions import Exemptions
from ptodoc.analysis.claims.sentences import clause_around, sentence_around
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Unchecked, line_starts
from ptodoc.model.page import Paragraph, Passage
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Call
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.markdown.page import read_page


def unless_misread(facts: Facts, finding: Finding) -> Finding | Unchecked:
    """While an error garbles the API's headers, it cannot be told which ops there are."""
    reason = why_ops_unknown(facts)
    return Unchecked(finding.place, finding.rule, reason) if reason else finding


class Excuses:
    def __init__(self, facts: Facts, path: str) -> None:
        self._api = facts.settings.api
        self._page = read_page(facts, path)
        self._exemptions = Exemptions(self._page, facts.settings)

    def of(self, thing: Call | Place) -> str:
        """Why a call, or the code at a place in a fence, is not to be judged; or ""."""
        if isinstance(thing, Place):
            body = self._page.blocks[self._page.index_at(thing.line)].body
            starts = line_starts(body.text)[thing.line - body.line : thing.last_line - body.line + 2]
            lines = (body.text[start : end - 1] for start, end in pairwise(starts))
            if any(says(self._api.former_cues, line) for line in lines):
                return "the page dates it to an earlier version"
            return self._exemptions.of_line(thing.last_line)
        if not thing.mention:
            return self._exemptions.of_line(thing.place.line)
        index, start, end = thing.mention
        return self.of_mention(self._page.prose[index][1], start, end)

    def of_mention(self, passage: Passage, start: int, end: int) -> str:
        return self._exemptions.of_mention(passage, start, end, self._api.absent_cues)

    def lead_in(self, place: Place) -> str:
        """The end of the paragraph right before a place's fence."""
        index = self._page.index_at(place.line)
        before = self._page.blocks[index - 1] if index > 0 else None
        return clause_around(before.body, len(before.body.text) - 1) if isinstance(before, Paragraph) else ""

    def is_sketch(self, place: Place) -> bool:
        """Whether the page says that a fence only gives the idea of the real code."""
        return bool(says(self._api.sketch_cues, self.lead_in(place)))

    def is_contract(self, place: Place) -> bool:
        """Whether the page says that a fence shows what its readers have to write."""
        return bool(says(self._api.contract_cues, self.lead_in(place)))

    def is_step(self, call: Call) -> bool:
        """Whether a call's sentence tells a sequence of steps."""
        if not call.mention:
            return False
        index, start, _ = call.mention
        return bool(says(self._api.step_cues, sentence_around(self._page.prose[index][1], start)))

    def judged(self, finding: Finding, thing: Call | Place) -> Finding | Unchecked:
        reason = self.of(thing)
        return Unchecked(finding.place, finding.rule, reason) if reason else finding
