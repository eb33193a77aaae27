"""`[parity]`: how English and Chinese pages pair up."""

from ptodoc.model.settings.section import Section


class ParitySettings(Section, frozen=True):
    folders: tuple[tuple[str, ...], ...] = ()  # an English folder, then the names of its Chinese twin
    suffixes: tuple[str, ...] = ()  # before ".md" in a Chinese page's name
