"""`[compiler]`: where the compiler's registry, lowerings and DSL are."""

from ptodoc.model.settings.section import Section


class CompilerSettings(Section, frozen=True):
    pass
