"""`[claims]`: figures and their sources."""

from ptodoc.model.settings.section import Section


class ClaimSettings(Section, frozen=True):
    pass
