"""`[parity]`: how English and Chinese pages pair up."""

from ptodoc.model.settings.section import Patterns, Regex, Section


class ParitySettings(Section, frozen=True):
    folders: tuple[tuple[str, ...], ...] = ()  # an English folder, then the names of its Chinese twin
    suffixes: tuple[str, ...] = ()  # before ".md" in a Chinese page's name
    # English pages outside `folders` that need a twin. By default, those of each top-level folder in which
    # some page has one of the `suffixes`.
    translated: Patterns = ()
    headings: tuple[Regex, ...] = ()  # each: the names of one kind of section, in both languages
    statuses: dict[str, Regex] = {}  # what a table cell may say: the words for it, in both languages
    english_only: Patterns = ()  # files that hold no other script, Chinese pages aside
