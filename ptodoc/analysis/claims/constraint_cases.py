"""The locations that a heading or a lead-in gives to operands: "For `TileType::Acc` source tiles:"."""

import re

from ptodoc.analysis.backends.properties import ANY
from ptodoc.analysis.claims.constraint_words import Word, words_in
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.functions.conditions import Test

# Each: an operand as the page names it, a member, and the values that it may have.
Case = tuple[tuple[str, str, tuple[str, ...]], ...]

_ROUTE = re.compile(r"`([\w:]+) ?(?:->|→) ?([\w:]+)`")
_ARROW = re.compile(r"->|→")
_ENDS = ("source", "destination")  # of an arrow, in words that `constraints.operands` knows


def case_in(settings: Settings, label: str) -> Case:
    """Only an enumerator counts, since "vector" and the like have other meanings in a label."""
    if "::" not in label or says(settings.backends.constraints.exceptions, label):
        return ()
    routes = _ROUTE.findall(label)
    if len(routes) == 1 and label.count("::") == 2:
        sides = (words_in(settings, f"{end} `{code}`") for end, code in zip(_ENDS, routes[0], strict=True))
        return tuple(part for words in sides for part in _located(settings, words))
    return () if _ARROW.search(label) else _located(settings, words_in(settings, label))


def _located(settings: Settings, words: list[Word]) -> Case:
    """Every enumerator has to be a location, and all have to be of one operand."""
    named = [word.condition for word in words if word.kind in ("value", "quote") and "::" in word.text]
    tests = [each for each in named if isinstance(each, Test) and each.relation == "=="]
    subjects = {test.left for test in tests}
    if len(tests) < len(named) or len(subjects) != 1:
        return ()
    owner, _, member = subjects.pop().partition(".")
    owners = {owner, *(word.text for word in words if word.kind == "owner")} - {ANY} or {ANY}
    if len(owners) > 1 or settings.backends.aspect_of(member) != "location":
        return ()
    return ((owners.pop(), member, tuple(test.right for test in tests)),)
