"""`[dtypes]`: element types, and how ops are probed for them."""

from ptodoc.model.settings.section import Regex, Section


class DtypeSettings(Section, frozen=True):
    aliases: dict[str, tuple[Regex, ...]] = {}  # an element type as C++ spells it: its other names
