"""`[text]`: whitespace and licence headers."""

from ptodoc.model.settings.section import Patterns, Section


class TextSettings(Section, frozen=True):
    files: Patterns = ("*.md", "*.markdown")  # checked for whitespace
    license_files: Patterns = ()  # those that must start with the header
    license: str = ""  # the header, without comment markers
    license_from: str | tuple[str, ...] = ()  # or else: files of the project that start with it
