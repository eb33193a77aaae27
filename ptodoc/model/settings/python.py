"""`[python]`: the project's Python packages."""

from ptodoc.model.settings.section import Patterns, Section


class PythonSettings(Section, frozen=True):
    roots: tuple[str, ...] = ()  # the folders that hold the packages; by default `compiler.python-root`
    aliases: dict[str, str] = {}  # a module by the name that pages use for it without importing it
    keywords: tuple[str, ...] = ()  # that the DSL's parser takes, besides those that ptodoc finds
    bindings: Patterns = ()  # the source of compiled modules, which may define more than their stubs show
