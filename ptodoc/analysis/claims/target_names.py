"""Targets as pages name them: "A2/A3", "the CPU simulator", "Ascend 950PR/Ascend 950DT"."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ptodoc.model.facts import Facts
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import remembered, says
from ptodoc.model.strings import IN_BRACKETS, any_of
from ptodoc.model.wording import series

_JOINERS = r"[\s/,、和及与或&+-]|\b(?:and|or)\b"


class TargetList(NamedTuple):
    targets: tuple[str, ...]
    start: int
    end: int


def target_lists(settings: Settings, text: str) -> Iterator[TargetList]:
    """Each run of target names, with the joiners and the `target-words` around them."""
    names = {name: target.names for name, target in settings.api.targets.items() if target.names}
    if not names:
        return
    every = tuple(pattern for patterns in names.values() for pattern in patterns)
    for run in _runs(every, settings.backends.target_words).finditer(text):
        yield TargetList(tuple(name for name in names if says(names[name], run[0])), *run.span())


@remembered
def names_a_target(settings: Settings, text: str) -> bool:
    return bool(says(tuple(name for target in settings.api.targets.values() for name in target.names), text))


@remembered
def targets_named(settings: Settings, text: str) -> tuple[str, ...]:
    """The targets of a cell or a label that says nothing else."""
    label = plain(text).rstrip(":： ")
    if found := tuple(name for name, heads in settings.backends.columns.items() if says(heads, label)):
        return found
    if len(label) > 200 or not names_a_target(settings, label):
        return ()
    label = re.sub(rf"\s*{IN_BRACKETS}$", "", label)
    whole = (run.targets for run in target_lists(settings, label) if (run.start, run.end) == (0, len(label)))
    return next(whole, ())


def without_targets(settings: Settings, text: str) -> str:
    for run in reversed(list(target_lists(settings, text))):
        text = text[: run.start] + text[run.end :]
    return " ".join(text.split())


def plain(text: str) -> str:
    """The text without link destinations, emphasis and backticks."""
    return " ".join(re.sub(r"\]\([^()]*\)|[\[\]`*\ufe0f]", "", text).split())


@cache
def _runs(names: tuple[str, ...], fillers: tuple[str, ...]) -> re.Pattern[str]:
    # A setting may name only the start of a product's name, as "Ascend 950" does of "Ascend 950PR".
    name = f"(?:{'|'.join(names)})(?:(?<=[0-9])[a-z]{{1,2}}(?![a-z]))?"
    filler = f"(?<![a-z]){any_of(fillers)}(?![a-z])"
    gap = f"(?:{_JOINERS}){{0,6}}"
    more = rf"{gap}(?:{filler}{gap}){{0,2}}{name}|[ -]?{filler}"
    return re.compile(rf"(?:{filler} ?){{0,2}}{name}(?:{more}){{0,40}}", re.IGNORECASE)


def labelled(facts: Facts, targets: Iterable[str]) -> str:
    return series(map(facts.settings.api.label, targets))
