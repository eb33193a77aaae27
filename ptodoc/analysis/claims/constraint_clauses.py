"""What one clause or label about constraints says: the conditions that it states, and when they hold."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ptodoc.analysis.backends.properties import ANY, PROPERTY, unknowns, with_owners
from ptodoc.analysis.claims.constraint_cases import Case, case_in
from ptodoc.analysis.claims.constraint_words import Kind, Word, words_in
from ptodoc.analysis.claims.target_names import plain, target_lists
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import remembered, says
from ptodoc.model.strings import any_of
from ptodoc.readers.cpp.functions.conditions import Condition, Test, join, negated, spelled

_LONGEST = 600  # characters of a clause that may be a rule
CODE = re.compile(r"`[^`]*`")
LABEL = re.compile(r"^[^`:：]*[:：]")
_REMARK = re.compile(r"`[^`]*`|[(（]((?:`[^`]*`|[^()（）`])*)[)）]")


class Context(NamedTuple):
    targets: tuple[str, ...] = ()  # without any, the op as such
    conditional: bool = False  # it may hold only for some mode, type or overload
    checked: bool = False  # the page says that the source checks it
    choosing: tuple[str, ...] = ()  # the operands of "`dst` must have one of these layouts:"
    is_cell: bool = False  # a value that stands alone in it is a demand
    case: Case = ()
    is_permission: bool = False  # it says only what is possible


def rules_in(settings: Settings, text: str, context: Context) -> Iterator[tuple[Condition, Context]]:
    """Each condition, with the context that the clause itself adds."""
    return _rules(settings, *_without_asides(settings, text, context))


def words_of(settings: Settings, text: str) -> list[Word]:
    return words_in(settings, text) if len(text) < _LONGEST else []


def of_kind(words: Sequence[Word], *kinds: Kind) -> list[Word]:
    return [word for word in words if word.kind in kinds]


def has_condition(settings: Settings, text: str) -> bool:
    return bool(says(settings.backends.constraints.conditions, CODE.sub(" ", text)))


def with_targets(words: Sequence[Word], context: Context) -> Context:
    named = tuple(target for word in of_kind(words, "targets") for target in word.names)
    return context._replace(targets=named or context.targets)


def _without_asides(settings: Settings, text: str, context: Context) -> tuple[str, Context]:
    """Drops a label or a remark in parentheses that is not understood. It may qualify the rest."""
    label = LABEL.match(text)
    if label and of_kind(words_of(settings, label[0]), "unknown"):
        rest = text[label.end() :]
        if of_kind(words_of(settings, rest), "demand") and not of_kind(
            words_of(settings, label[0]), "demand", "denial"
        ):
            text, context = rest, under_label(settings, label[0], context)
    for remark in reversed(list(_REMARK.finditer(text))):
        if remark[1] and of_kind(words_of(settings, remark[1]), "unknown", "denial"):
            text = text[: remark.start()] + text[remark.end() :]
            context = context._replace(conditional=context.conditional or has_condition(settings, remark[1]))
    return text, context


def _rules(settings: Settings, text: str, context: Context) -> Iterator[tuple[Condition, Context]]:
    if bounds := says(settings.backends.constraints.ranges, text):
        yield from _in_range(words_of(settings, text.replace(bounds[0], " ")), bounds[0], context)
        return
    known = settings.backends.constraints
    if cue := says(known.differences, text):
        yield from _differing(words_of(settings, text.replace(cue[0], " ")), context)
        return
    if (cue := says(known.prohibitions, text)) and (
        ruled_out := list(_ruled_out(words_of(settings, text.replace(cue[0], " ")), context))
    ):
        yield from ruled_out
        return
    words = words_of(settings, text)
    quotes, values = of_kind(words, "quote"), of_kind(words, "value")
    owners = list(dict.fromkeys(word.text for word in of_kind(words, "owner")))
    if (
        len(of_kind(words, "targets")) > 1
        or len(of_kind(words_of(settings, LABEL.sub("", text)), "demand")) > 1
    ):
        return
    kinds = [word.kind for word in words if word.kind != "targets"]
    if kinds[:2] == ["quote", "demand"] and {"owner", "value", "quote"}.intersection(kinds[2:]):
        return  # "`mode == Packed` requires ..." is about one case, which an overload may not have
    context = with_targets(words, context)
    if of_kind(words, "permission"):
        context = context._replace(conditional=True, is_permission=True)
    if of_kind(words, "unknown", "denial"):
        # A quoted condition that names its operands speaks for itself, unless it is only supposed.
        for quote in () if has_condition(settings, text) else quotes:
            if f"{ANY}." not in spelled(quote.condition):
                yield quote.condition, context._replace(conditional=True)
        return
    if of_kind(words, "same"):
        members = dict.fromkeys(member for word in of_kind(words, "members") for member in word.names)
        if not of_kind(words, "or", "value", "number"):
            pairs = ((a, b, member) for a, b in pairwise(owners) for member in members)
            yield from ((Test(f"{a}.{member}", "==", f"{b}.{member}"), context) for a, b, member in pairs)
            yield from ((quote.condition, context) for quote in quotes)
        return
    if values and not (of_kind(words, "demand") or context.is_cell or owners or quotes):
        return
    # In "The layout must be row-major (`TileOut::isRowMajor`)", the words are about `TileOut`.
    in_code = {owner for quote in quotes for owner, _ in PROPERTY.findall(spelled(quote.condition))} - {ANY}
    if context.conditional and not owners and len(in_code) == 1:
        owners = list(in_code)
    for condition in _stated(words):
        # In "`dst` must be row-major (`TileOut::isRowMajor`)", the code is about `dst`.
        named = {owner for owner, _ in PROPERTY.findall(spelled(condition))}
        if len(owners) == len(named) == 1 and values:
            condition = with_owners(condition, dict.fromkeys(named, ANY))
        is_unowned = f"{ANY}." in spelled(condition)
        if owners and is_unowned:
            yield from ((with_owners(condition, {ANY: owner}), context) for owner in owners)
        elif not (is_unowned and context.conditional):
            yield condition, context


def _differing(words: Sequence[Word], context: Context) -> Iterator[tuple[Condition, Context]]:
    """Reads "The types of `a` and `b` may differ", which says only what is possible."""
    owners, members = (
        of_kind(words, "owner"),
        [name for word in of_kind(words, "members") for name in word.names],
    )
    if len(owners) == 2 and members and len(of_kind(words, "owner", "members", "targets")) == len(words):
        differs = join("||", (Test(f"{owners[0].text}.{m}", "!=", f"{owners[1].text}.{m}") for m in members))
        yield differs, with_targets(words, context)._replace(conditional=True)


def _ruled_out(words: Sequence[Word], context: Context) -> Iterator[tuple[Condition, Context]]:
    """Reads "`a` must not be column-major", which leaves open what else is ruled out."""
    values = of_kind(words, "value")
    if len(values) == 1 and len(of_kind(words, "owner", "targets")) + 1 == len(words):
        context = with_targets(words, context)._replace(conditional=True)
        for owner in of_kind(words, "owner"):
            yield with_owners(negated(values[0].condition), {ANY: owner.text}), context


def _in_range(words: Sequence[Word], bounds: str, context: Context) -> Iterator[tuple[Condition, Context]]:
    """In "`n` (taken from `b.Cols`) must be in `[1, 64]`", only what has an owner is a property."""
    if not of_kind(words, "demand") or of_kind(words, "unknown", "denial", "or", "quote", "value", "number"):
        return
    for owner, member in pairwise(words):
        if (owner.kind, member.kind) == ("owner", "members") and member.text.startswith(owner.text):
            for relation, limit in zip((">=", "<="), re.findall(r"\d+", bounds), strict=False):
                yield Test(f"{owner.text}.{member.names[0]}", relation, limit), with_targets(words, context)


def _stated(words: Sequence[Word]) -> list[Condition]:
    """The values of one member are alternatives, and all else has to hold."""
    quotes = [word.condition for word in of_kind(words, "quote")]
    by_member: dict[frozenset[str], list[Condition]] = {}
    for word in of_kind(words, "value"):
        by_member.setdefault(unknowns(word.condition), []).append(word.condition)
    if numbers := of_kind(words, "number"):
        members = [member for word in of_kind(words, "members") for member in word.names]
        if len(members) != 1 or by_member or not of_kind(words, "demand"):
            return []
        by_member[frozenset(members)] = [Test(f"{ANY}.{members[0]}", "==", word.text) for word in numbers]
    enumerators = {word.condition for word in of_kind(words, "value") if "::" in word.text}
    is_enumerated = any(len(enumerators.intersection(values)) > 1 for values in by_member.values())
    if (
        is_enumerated and not of_kind(words, "or") and len(of_kind(words, "owner")) > 1
    ):  # perhaps one for each
        return []
    if is_enumerated or of_kind(words, "or"):
        is_one_list = len(by_member) == 1 and not quotes
        either = [join("||", values) for values in by_member.values()] if is_one_list else []
        # "May be row-major or column-major" says that each is possible.
        return next(iter(by_member.values())) if either == [True] and of_kind(words, "permission") else either
    # Without an "or", a value in parentheses repeats the one in words.
    return list(dict.fromkeys([*(v for values in by_member.values() for v in values), *quotes]))


@remembered
def under_label(settings: Settings, label: str, outer: Context) -> Context:
    """What a heading or a lead-in adds."""
    known = settings.backends.constraints
    text = plain(label)[:_LONGEST]
    general = re.compile(rf"(?<![a-z]){any_of(known.general)}(?![a-z])", re.IGNORECASE)
    runs = list(target_lists(settings, text))
    for run in reversed(runs):
        text = f"{text[: run.start]} {text[run.end :]}"
    is_plain = all(
        word.kind in ("run time", "compile time", "demand")
        for word in words_of(settings, general.sub(" ", text))
    )
    return Context(
        tuple(target for run in runs for target in run.targets) or outer.targets,
        outer.conditional or not is_plain,
        outer.checked or bool(says(known.checked, text)),
        _choosing(settings, label) or outer.choosing,
        case=(*outer.case, *case_in(settings, label[:_LONGEST])),
    )


def _choosing(settings: Settings, label: str) -> tuple[str, ...]:
    words = words_of(settings, label) if says(settings.backends.constraints.choices, label) else []
    return tuple(word.text for word in of_kind(words, "owner"))
