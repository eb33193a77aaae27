"""`[text]`: whitespace and licence headers."""

from ptodoc.model.settings.section import Patterns, Section


class TextSettings(Section, frozen=True):
    files: Patterns = ("*.md",)
