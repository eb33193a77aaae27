"""`[text]`: whitespace and licence headers."""

from ptodoc.model.settings.section import Patterns, Section


class TextSettings(Section, frozen=True):
    files: Patterns = ("*.md",)  # checked for whitespace
    license_files: Patterns = ()  # those that must start with the header
    license: str = ""  # the header, without comment markers
    license_from: str = ""  # or else: a file of the project that starts with it
