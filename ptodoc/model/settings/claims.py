"""`[claims]`: what the words of a page say about its code, names and figures."""

from ptodoc.model.settings.section import Regex, Section


class ClaimSettings(Section, frozen=True):
    assume_own: bool = True  # a name, call or path is the project's, even if nothing ties it to the project
    history_headings: tuple[Regex, ...] = ()  # a section tells of earlier versions, or of plans
    history_openings: tuple[Regex, ...] = ()  # a page's first paragraph ties it to one revision
    adding_headings: tuple[Regex, ...] = ()  # a section shows how to add an op, with one that it makes up
    absent_cues: tuple[Regex, ...] = ()  # words that deny a call, name or path, for which `@` stands
    absent_predicates: tuple[Regex, ...] = ()  # what denies it when said of it: "removed", "not exist"
    absent_labels: tuple[Regex, ...] = ()  # a whole heading, column head or cell that denies what it lists
    right_cues: tuple[Regex, ...] = ()  # the code that follows is the right way, after a wrong one
    units: tuple[Regex, ...] = ()  # after a number, they make it a figure
    measures: tuple[Regex, ...] = ()  # in a table's head they make its numbers figures, and so with times
    source_cues: tuple[Regex, ...] = ()  # a sentence says where figures come from
    method_headings: tuple[Regex, ...] = ()  # a section says where all of its page's figures come from
    guess_cues: tuple[Regex, ...] = ()  # a sentence admits that they were not measured
