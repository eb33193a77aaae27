"""The rules in `rules/`, and which of them a run selects."""

import importlib
import os
from collections.abc import Iterable, Mapping
from functools import cache
from operator import attrgetter

import msgspec

from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.rule import DocumentedRule, Rule
from ptodoc.model.settings import Settings
from ptodoc.model.wording import did_you_mean


def rules_folder() -> str:
    return importlib.import_module("ptodoc.rules").__path__[0]


@cache
def read_entries() -> dict[str, DocumentedRule]:
    entries = {}
    for group in sorted(os.scandir(rules_folder()), key=attrgetter("name")):
        if group.is_dir() and group.name != "presets":
            for name in sorted(name for name in os.listdir(group) if name.endswith(".toml")):
                with open(os.path.join(group, name), "rb") as file:
                    entry = msgspec.toml.decode(file.read(), type=DocumentedRule)
                entries[f"{group.name}/{name.removesuffix('.toml')}"] = entry
    return entries


@fact
def read_rules(facts: Facts) -> dict[str, Rule]:
    return msgspec.convert(msgspec.to_builtins(read_entries()), dict[str, Rule])


def expand(names: Iterable[str], known: Iterable[str], where: str) -> set[str]:
    """The rules that rule and group names stand for."""
    rules = list(known)
    found = set()
    for name in names:
        members = {rule for rule in rules if name.rstrip("/") in (rule, rule.partition("/")[0])}
        if not members:
            remedy = (
                did_you_mean(name, [*rules, *(rule.partition("/")[0] for rule in rules)])
                or "`ptodoc explain` lists the rules."
            )
            raise Failure(f"{where}: there is no rule or group `{name}`", remedy)
        found |= members
    return found


def setting(settings: Settings, key: str) -> tuple[str, ...]:
    """A setting's value. Of "a or b", the first that is set."""
    values = (attrgetter(name.replace("-", "_"))(settings) for name in key.split(" or "))
    return next(filter(None, values), ())


def severities(rules: Mapping[str, Rule], settings: Settings) -> dict[str, str]:
    """The severity of each rule that applies to the project."""
    levels: dict[str, str] = {name: rule.severity for name, rule in rules.items()}
    for name in sorted(settings.rules, key=lambda name: "/" in name):  # a rule overrides its group
        levels |= dict.fromkeys(expand([name], rules, "[rules]"), settings.rules[name])
    return {
        name: level
        for name, level in levels.items()
        if level != "off" and all(setting(settings, key) for key in rules[name].needs)
    }
