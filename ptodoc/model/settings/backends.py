"""`[backends]`: what counts as an implementation, and how pages claim one."""

from ptodoc.model.settings.section import Section


class BackendSettings(Section, frozen=True):
    pass
