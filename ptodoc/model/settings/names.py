"""`[names]`: where the names on pages are looked for."""

from ptodoc.model.settings.section import Patterns, Regex, Section


class NameSettings(Section, frozen=True):
    source: Patterns = ()  # the files whose words count
    types: Patterns = ()  # of those, the C++ files whose classes and enums the pages describe
    siblings: tuple[str, ...] = ()  # other repositories whose names the pages use
    marks: tuple[str, ...] = ()  # in lower case: a part of a name that shows it to be the project's own
    kinds: tuple[Regex, ...] = ()  # a sentence says that a word, for which `@` stands, is a name in code
    placeholders: tuple[Regex, ...] = ()  # a name only stands for one
    external: tuple[Regex, ...] = ()  # a name belongs to a tool, a vendor or the hardware
    absent_cues: tuple[Regex, ...] = ()  # a sentence speaks of names that are gone
    history: tuple[Regex, ...] = ()  # a page, by its path, tells of earlier versions or of plans
    file_endings: tuple[str, ...] = ()  # `passes.cpp` is a file, and no attribute
