"""Which rules a run has."""

from collections.abc import Sequence

from msgspec import Struct

from ptodoc.config.catalogue import expand, read_rules, severities
from ptodoc.lint.suppressions import UNUSED
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Skipped

_NOT_COMPILING = "it compiles code, and --no-compile is given"


class Selection(Struct, frozen=True):
    wanted: frozenset[str]  # by the command line, whether or not they apply to the project
    rules: tuple[str, ...]  # those that judge one revision
    comparing: tuple[str, ...]  # those that compare two
    skipped: tuple[Skipped, ...]
    not_compiled: int  # how many rules --no-compile leaves out


def select(
    facts: Facts, names: Sequence[str], ignore: Sequence[str], compiling: bool, has_base: bool
) -> Selection:
    """A rule that the options rule out counts as skipped only if it was asked for by name."""
    rules = read_rules(facts)
    wanted = expand(names, rules, "--select") if names else set(rules)
    wanted -= expand(ignore, rules, "--ignore")
    applicable = [name for name in severities(rules, facts.settings) if name in wanted]
    left_out = {name for name in wanted if rules[name].compiles and not compiling}
    not_compiled = [name for name in applicable if name in left_out]
    single, comparing, skipped = [], [], []
    for name in (name for name in applicable if name not in left_out):
        compares = rules[name].scope == "run" and name != UNUSED
        if compares and not has_base:
            if name in names:
                skipped.append(Skipped(name, "it compares two revisions: pass --since REV"))
        elif compares:
            comparing.append(name)
        else:
            single.append(name)
    if not (single or comparing or skipped):
        if not_compiled:
            raise Failure("--no-compile leaves out every selected rule", "Run without it.")
        raise Failure(
            "none of the selected rules applies to this project",
            "`ptodoc explain RULE` names the settings that a rule needs.",
        )
    skipped += [Skipped(name, _NOT_COMPILING) for name in not_compiled if name in names]
    return Selection(
        frozenset(wanted - left_out), tuple(single), tuple(comparing), tuple(skipped), len(not_compiled)
    )
