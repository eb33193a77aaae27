"""`[generate]`: where generated pages go."""

from ptodoc.model.settings.section import Section


class GenerateSettings(Section, frozen=True):
    pass
