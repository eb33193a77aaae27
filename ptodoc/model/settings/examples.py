"""`[examples]`: how examples are compiled."""

from ptodoc.model.settings.section import Section


class ExampleSettings(Section, frozen=True):
    pass
