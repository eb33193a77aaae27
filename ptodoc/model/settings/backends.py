"""`[backends]`: what counts as an implementation, and how pages claim one."""

from ptodoc.model.settings.section import Regex, Section


class BackendSettings(Section, frozen=True):
    suffixes: tuple[str, ...] = ("_IMPL", "_impl", "Impl")  # of the functions that wrappers dispatch to
    # Status cells, by language. A fix writes the first word; the others are only read.
    implemented: dict[str, tuple[str, ...]] = {}
    missing: dict[str, tuple[str, ...]] = {}
    columns: dict[str, tuple[Regex, ...]] = {}  # target: column heads, besides the target's `names`
    simulators: tuple[str, ...] = ()  # targets that "A5 only" says nothing about
    partial: tuple[str, ...] = ()  # targets that also implement ops in ways that ptodoc cannot see

    def is_implementation(self, name: str) -> bool:
        return name.endswith(self.suffixes)
