"""`[claims]`: performance figures and their sources."""

from ptodoc.model.settings.section import Regex, Section


class ClaimSettings(Section, frozen=True):
    units: tuple[Regex, ...] = ()  # after a number, they make it a figure
    measures: tuple[Regex, ...] = ()  # in a table's head they make its numbers figures, and so with times
    source_cues: tuple[Regex, ...] = ()  # a sentence says where figures come from
    guess_cues: tuple[Regex, ...] = ()  # a sentence admits that they were not measured
