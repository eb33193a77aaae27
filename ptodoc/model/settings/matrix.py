"""`[matrix]`: the status matrix and its vocabulary."""

from ptodoc.model.settings.section import Section


class MatrixSettings(Section, frozen=True):
    pass
