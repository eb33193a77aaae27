"""Chooses the constraints that a page lists for each target."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ptodoc.analysis.backends.asserted import dtype_named
from ptodoc.analysis.backends.properties import in_properties, is_possible, unknowns
from ptodoc.analysis.twins.pairs import Language
from ptodoc.generate.declarations import alike_overloads
from ptodoc.generate.wording import Wording
from ptodoc.model.api import Op
from ptodoc.model.constraint import Constraint, Contract
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.backends import may_have
from ptodoc.readers.cpp.functions.conditions import (
    Condition,
    Test,
    join,
    negated,
    parse,
    parts_of,
    spelled,
    tests_in,
)
from ptodoc.readers.cpp.functions.constraints import contracts_of

_ORDER = ("same type", "type", "size", "location", "layout", "shape", "valid region", "")
# Past these limits, a reader is better served by the source.
_MOST_SENTENCES = 12  # of a target, unless they hold for every call
_MOST_TESTS = 6  # in a condition that is no list
_LONGEST_TEST = 80  # characters
_HELPER = re.compile(r"\$|\w<|\?|nullptr\.")  # a backend's own variable, template or choice


class _Rule(NamedTuple):
    condition: Condition
    guard: Condition
    static: bool
    aspect: str


def implementing(facts: Facts, op: Op) -> list[str]:
    return [target for target in compiled_targets(facts.settings) if may_have(facts, target, op.qualified)]


def constraints(facts: Facts, op: Op, language: Language) -> list[dict[str, Any]]:
    """Targets that assert the same are one entry."""
    alike: dict[frozenset[str], dict[str, Any]] = {}
    for target in implementing(facts, op):
        contracts = contracts_of(facts, target, op.qualified)
        sentences, has_more = _sentences(facts.settings, op, target, contracts, language)
        if sentences:
            entry = alike.setdefault(frozenset(sentences), {"sentences": sentences})
            entry["targets"] = [*entry.get("targets", ()), facts.settings.api.label(target)]
            entry["has_more"] = has_more or entry.get("has_more", False)
    return list(alike.values())


def _sentences(
    settings: Settings, op: Op, target: str, contracts: Sequence[Contract], language: Language
) -> tuple[list[str], bool]:
    """A target's constraints as sentences, and whether it asserts more.

    What holds for every call comes first.
    """
    numbers = {o.place.line: at for at, group in enumerate(alike_overloads(op), 1) for o in group}
    own = {numbers[c.place.line]: c for c in contracts if c.place.line in numbers}
    types = {name: c.types.get(name, name) for c in reversed(own.values()) for name in c.operands}
    words = Wording(settings, language, {name: types[name] for c in own.values() for name in c.operands})
    having: dict[_Rule, dict[int, None]] = defaultdict(dict)
    has_more = False
    for at, contract in own.items():
        for rule in _rules(settings, target, contract):
            if rule and _is_readable(words, rule):
                having[rule][at] = None
            else:
                has_more = True
    cases: dict[tuple[tuple[int, ...], Condition], list[_Rule]] = defaultdict(list)
    for rule, overloads in having.items():
        cases[() if len(overloads) == len(own) else tuple(overloads), rule.guard].append(rule)
    sentences: list[str] = []
    for (some, guard), rules in sorted(cases.items(), key=lambda case: _breadth(*case[0])):
        said = [_sentence(words, some, guard, demand) for demand in _demands(words, rules)]
        if sentences and len(sentences) + len(said) > _MOST_SENTENCES:
            return sentences, True
        sentences += said
    return sentences, has_more


def _breadth(overloads: Sequence[int], guard: Condition) -> tuple[bool, int, int]:
    return guard is not True, min(overloads, default=0), -len(overloads)


def _is_readable(words: Wording, rule: _Rule) -> bool:
    """Whether it names nothing but what the caller sees, and is short enough to read."""
    tests = list(tests_in(rule.condition))
    is_short = (
        len(tests) <= _MOST_TESTS
        or words.is_plain(rule.condition)
        or bool(words.combinations(rule.condition))
    )
    texts = [spelled(t) for t in tests if not (_HELPER.search(t.left) and words.is_plain(t))]
    is_visible = not any(_HELPER.search(text) or len(text) > _LONGEST_TEST for text in texts)
    return bool(tests) and is_short and is_visible and (rule.guard is True or words.is_plain(rule.guard))


def _rules(settings: Settings, target: str, contract: Contract) -> Iterator[_Rule | None]:
    """A contract's rules, with None for an uncertain one. The lists for operands of one type are merged."""
    group_of = _type_groups(contract)
    lists: dict[tuple[str, str], tuple[Constraint, list[str]]] = {}
    guarded: list[tuple[Constraint, Condition]] = []
    for source in contract.constraints:
        if source.of_step and _is_ruled_out(settings, source, contract):
            yield None
            continue
        condition, guard = parse(re.sub(r" \+ 0\b", "", source.condition)), _guard(source)
        whole = join("||", [condition, negated(guard)])
        if len({test.left for test in tests_in(whole)}) == 1:
            condition, guard = whole, True
        is_list = source.certain and source.aspect in ("type", "size") and source.allowed
        if _on_any(source) in settings.backends.constraints.inherent:
            continue
        if is_list and guard is not True:
            guarded.append((source, guard))
        elif is_list and all(test.relation == "==" for test in tests_in(condition)):
            values = _in_order(settings, target, [test.right for test in tests_in(condition)])
            first, earlier = lists.get(key := (group_of[source.operands[0]], source.aspect), (source, values))
            lists[key] = first, [value for value in earlier if value in values]
        else:
            yield _Rule(condition, guard, source.static, source.aspect) if source.certain else None
    for source, values in lists.values():
        types = lists.get((group_of[source.operands[0]], "type"), (source, []))[1]
        sizes = {str(settings.compiler.contracts.widths.get(name, 0) // 8) for name in types}
        if source.aspect == "type" or not types or not sizes.issubset(values):
            yield _listing(source, values, True)
    for source, guard in guarded:  # such a list counts only where it narrows the list of types
        values = _in_order(settings, target, source.allowed)
        types = lists.get((group_of[source.operands[0]], "type"), (source, []))[1]
        if not types or (source.aspect == "type" and not set(types).issubset(values)):
            yield _listing(source, [value for value in values if value in types or not types], guard)


def _is_ruled_out(settings: Settings, source: Constraint, contract: Contract) -> bool:
    """Whether a step demands what the op's own assertions forbid. That is a fault, and no rule to follow."""
    own = (each for each in contract.constraints if each.always and not each.of_step)
    stated, *others = (in_properties(settings.backends, parse(each.condition)) for each in (source, *own))
    near = [each for each in others if unknowns(each) & unknowns(stated)]
    return source.always and is_possible([stated, *near]) is False


def _listing(source: Constraint, values: Sequence[str], guard: Condition) -> _Rule:
    condition = join("||", (Test(source.subject, "==", value) for value in values))
    return _Rule(condition, guard, source.static, source.aspect)


def _type_groups(contract: Contract) -> dict[str, str]:
    """For each operand, the one that stands for all that must have its element type."""
    group_of = {name: name for name in contract.operands}
    for each in contract.constraints:
        if each.always and each.aspect == "same type":
            tied = [group_of[name] for name in each.operands]
            group_of = {name: tied[0] if group in tied else group for name, group in group_of.items()}
    return group_of


def _guard(source: Constraint) -> Condition:
    """A constraint's guard, without what the earlier branches of an `else if` add to a test for one value."""
    parts = parts_of(join("&&", map(parse, source.guards)), "&&")
    settled = {part.left for part in parts if isinstance(part, Test) and part.relation == "=="}
    return join(
        "&&", (p for p in parts if not (isinstance(p, Test) and p.relation == "!=" and p.left in settled))
    )


def _in_order(settings: Settings, target: str, values: Sequence[str]) -> list[str]:
    """Each type under one name, so that targets which allow the same read the same."""
    names = {dtype_named(value, settings) or value for value in values}
    names -= set(settings.dtypes.absent.get(target, ()))
    order = list(settings.dtypes.aliases)
    return sorted(
        names, key=lambda name: (order.index(name) if name in order else len(order), len(name), name)
    )


def _on_any(source: Constraint) -> str:
    return re.sub(rf"\b{source.operands[0]}\b", "@", source.condition) if source.operands else ""


def _demands(words: Wording, rules: Sequence[_Rule]) -> Iterator[str]:
    """The rules as clauses, in one order whatever that of the source is."""
    members = list(words.settings.generate.properties)

    def kind(rule: _Rule) -> tuple[bool, int]:
        return not rule.static, _ORDER.index(rule.aspect)

    def member(rule: _Rule) -> list[int]:
        return [
            members.index(word) for word in re.findall(r"\w+", spelled(rule.condition)) if word in members
        ][:1]

    for (at_run_time, _), alike in groupby(sorted(rules, key=lambda rule: (kind(rule), member(rule))), kind):
        for clause in words.clauses((rule.condition for rule in alike), must=True):
            yield clause + words.say(" (asserted at run time)", "（运行时断言）") * at_run_time


def _sentence(words: Wording, overloads: Sequence[int], guard: Condition, demand: str) -> str:
    lead = ""
    if overloads:
        numbers = words.series(map(str, overloads))
        lead += words.say(f"in overload{'s' * (len(overloads) > 1)} {numbers}, ", f"对于重载 {numbers}，")
    if guard is not True:
        lead += words.say("if {}, ", "若 {}，则 ").replace("{}", words.clauses([guard], must=False)[0])
    text = re.sub(
        r"(?<=[，；：]) | (?=[，；（])|(?<=[^ -~]) (?=[^ -~])", "", " ".join((lead + demand).split())
    )
    return text[0].upper() + text[1:] + words.say(".", "。")
