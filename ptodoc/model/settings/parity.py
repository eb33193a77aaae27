"""`[parity]`: how English and Chinese pages pair up."""

from ptodoc.model.settings.section import Patterns, Regex, Section


class ParitySettings(Section, frozen=True):
    folders: tuple[tuple[str, ...], ...] = ()  # an English folder, then the names of its Chinese twin
    suffixes: tuple[str, ...] = ()  # before ".md" in a Chinese page's name
    english_suffixes: tuple[str, ...] = ()  # and in an English page's, where that has one
    chinese: Patterns = ()  # pages outside `folders` that are Chinese without a suffix
    translated: Patterns = ()  # pages that need a twin; by default, those among pages that mostly have one
    redirects: tuple[Regex, ...] = ()  # what a page says that only points to another, and so needs no twin
    headings: tuple[Regex, ...] = ()  # each: the names of one kind of section, in both languages
    statuses: dict[str, Regex] = {}  # what a table cell may say: the words for it, in both languages
    english_only: Patterns = ()  # files that hold no other script, Chinese pages aside
