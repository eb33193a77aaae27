"""`[dtypes]`: element types, and how ops are probed for them."""

from ptodoc.model.settings.section import Section


class DtypeSettings(Section, frozen=True):
    pass
