"""`[links]`: links, repository paths and the nav."""

from ptodoc.model.settings.section import Section


class LinkSettings(Section, frozen=True):
    pass
