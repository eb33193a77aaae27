"""The constraints that an op's page states, and the checks that it says there are none of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ptodoc.analysis.backends.properties import ANY, PROPERTY, unknowns, with_owners
from ptodoc.analysis.claims.constraint_cases import Case, case_in
from ptodoc.analysis.claims.constraint_words import Kind, Word, words_in
from ptodoc.analysis.claims.lead_ins import lead_ins
from ptodoc.analysis.claims.sentences import clauses
from ptodoc.analysis.claims.target_names import plain, target_lists, targets_named
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.finding import Place
from ptodoc.model.page import Page, Paragraph, Passage, Table
from ptodoc.model.region import generated_lines
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import remembered, says
from ptodoc.model.strings import any_of
from ptodoc.readers.cpp.functions.conditions import Condition, Test, join, negated, parts_of, spelled

_LONGEST = 600  # characters of a clause that may be a rule
_CODE = re.compile(r"`[^`]*`")
_LABEL = re.compile(r"^[^`:：]*[:：]")
_REMARK = re.compile(r"`[^`]*`|[(（]((?:`[^`]*`|[^()（）`])*)[)）]")


class Context(NamedTuple):
    targets: tuple[str, ...] = ()  # without any, the op as such
    conditional: bool = False  # it may hold only for some mode, type or overload
    checked: bool = False  # the page says that the source checks it
    choosing: tuple[str, ...] = ()  # the operands of "`dst` must have one of these layouts:"
    is_cell: bool = False  # a value that stands alone in it is a demand
    case: Case = ()
    is_permission: bool = False  # it says only what is possible


class Requirement(NamedTuple):
    place: Place
    condition: Condition  # on properties, whose owners are named as the page names them
    context: Context
    quoted: bool = False  # it stands in code type, as the source might have it
    called_a_check: bool = False  # by its own sentence, and not only by a heading or a label


class Denial(NamedTuple):
    """There is no check of these members of these operands. Without any, there is none at all."""

    place: Place
    owners: tuple[str, ...]
    members: tuple[str, ...]
    static: bool | None  # None for a check at any time
    context: Context


class Unread(NamedTuple):
    """A demand or a denial in words that the settings do not know."""

    place: Place


Statement = Requirement | Denial | Unread


def stated_constraints(settings: Settings, page: Page) -> Iterator[Statement]:
    generated = generated_lines(page)
    for (headings, block), leads in zip(page.outline(), lead_ins(page), strict=True):
        labels = [each.body.text for each in headings if each.level > 1]
        titles = [*labels, *(lead.body.text for lead in leads if len(lead.body.text) < 100)]
        if not isinstance(block, Paragraph | Table) or block.line in generated:
            continue
        if not any(says(settings.backends.constraints.sections, title) for title in titles):
            continue
        context = _under_all(settings, (*labels, *(lead.body.text for lead in leads)), Context())
        if isinstance(block, Paragraph):
            yield from _passage(settings, page.path, block.body, context)
        else:
            firsts = [row[0].text for row in block.rows]
            if len(set(firsts) - {""}) < len(firsts):  # rows about one thing are its cases
                context = context._replace(conditional=True)
            for row in block.rows:
                yield from _row(settings, page.path, block.header, row, context)


def _row(
    settings: Settings, path: str, heads: Sequence[Passage], row: Sequence[Passage], outer: Context
) -> Iterator[Statement]:
    """A cell is read after the row's first, under its column's head and the cells that say when it holds."""
    cells = [
        (head.text, cell, _under(settings, head.text, Context()))
        for head, cell in zip(heads, row, strict=True)
        if not says(settings.backends.constraints.remarks, head.text)
    ]
    for head, cell, _ in cells:
        if not _of(_words(settings, cell.text), "members", "value", "quote"):
            continue
        others = [(other, column) for _, other, column in cells[1:] if other is not cell]
        cases = (o.text for o, column in others if column.conditional or targets_named(settings, o.text))
        context = _under_all(settings, (head, *cases), outer)
        label = "" if cell is row[0] else f"{row[0].text}: "
        words = _words(settings, cell.text)
        # A row may be one of several cases, or show what is not supported.
        is_listed = not (context.conditional or _of(_words(settings, label), "value", "quote"))
        is_caption = cell is row[0] and any(column.targets for _, column in others)
        if not is_caption and (is_listed or _of(words, "demand")):
            yield from _passage(settings, path, cell, context._replace(is_cell=is_listed), label)
        elif _is_demand(settings, cell.text, words):
            yield Unread(cell.place(path))


def _under_all(settings: Settings, labels: Iterable[str], context: Context) -> Context:
    for label in labels:
        context = _under(settings, label, context)
    return context


@remembered
def _under(settings: Settings, label: str, outer: Context) -> Context:
    """What a heading or a lead-in adds."""
    known = settings.backends.constraints
    text = plain(label)[:_LONGEST]
    general = re.compile(rf"(?<![a-z]){any_of(known.general)}(?![a-z])", re.IGNORECASE)
    runs = list(target_lists(settings, text))
    for run in reversed(runs):
        text = f"{text[: run.start]} {text[run.end :]}"
    is_plain = all(
        word.kind in ("run time", "compile time", "demand")
        for word in _words(settings, general.sub(" ", text))
    )
    return Context(
        tuple(target for run in runs for target in run.targets) or outer.targets,
        outer.conditional or not is_plain,
        outer.checked or bool(says(known.checked, text)),
        _choosing(settings, label) or outer.choosing,
        case=(*outer.case, *case_in(settings, label[:_LONGEST])),
    )


def _choosing(settings: Settings, label: str) -> tuple[str, ...]:
    words = _words(settings, label) if says(settings.backends.constraints.choices, label) else []
    return tuple(word.text for word in _of(words, "owner"))


def _alternative(settings: Settings, text: str, place: Place, context: Context) -> list[Requirement]:
    """One item of a choice, by what it has in code type. All of that has to be possible together."""
    words = _words(settings, " ".join(_CODE.findall(text)))
    if _of(words, "owner", "unknown") or not (
        stated := [word.condition for word in _of(words, "value", "quote")]
    ):
        return []
    conditional = context._replace(conditional=True)
    return [
        Requirement(place, with_owners(join("&&", stated), {ANY: owner}), conditional)
        for owner in context.choosing
    ]


def _passage(
    settings: Settings, path: str, passage: Passage, context: Context, label: str = ""
) -> Iterator[Statement]:
    for start, end in clauses(passage.text):
        text, place = label + passage.text[start:end], passage.place(path, start, end)
        words = _words(settings, text)
        if words and words[0].kind == "targets":  # a label, which holds for the rest of the paragraph
            context = context._replace(targets=words[0].names)
        checked = settings.backends.constraints.checked
        is_of_checks = bool(says(checked, text))
        if is_of_checks and _of(words, "denial"):
            yield _denial(settings, text, place, context)
            continue
        own = context._replace(checked=context.checked or is_of_checks)
        quoted = {part for word in _of(words, "quote") for part in parts_of(word.condition, "&&")}
        rules = (context.choosing and _alternative(settings, text, place, own)) or [
            Requirement(place, part, where, part in quoted, bool(says(checked, _LABEL.sub("", text))))
            for rule, where in _rules(settings, *_without_asides(settings, text, own))
            for part in parts_of(rule, "&&")
            if part is not True
        ]
        yield from rules
        if not rules and _is_demand(settings, text, words):
            yield Unread(place)
        # What follows "If the tile is boxed, ...;" may be about that case still.
        if _of(words, "unknown", "denial") and _has_condition(settings, text):
            context = context._replace(conditional=True)


def _words(settings: Settings, text: str) -> list[Word]:
    return words_in(settings, text) if len(text) < _LONGEST else []


def _is_demand(settings: Settings, text: str, words: Sequence[Word]) -> bool:
    """Lists of element types are read elsewhere, and a lead-in demands nothing by itself."""
    if text.endswith((":", "：")) or any(dtypes_in(code, settings.dtypes) for code in _CODE.findall(text)):
        return False
    if says(settings.backends.constraints.differences, text):
        return True
    if says(settings.backends.constraints.ranges, text):
        return bool(_of(words, "demand"))
    is_stated = _of(words, "demand", "value") or (_of(words, "quote") and not _has_condition(settings, text))
    return bool(is_stated and _of(words, "members", "value", "quote"))


def _of(words: Sequence[Word], *kinds: Kind) -> list[Word]:
    return [word for word in words if word.kind in kinds]


def _has_condition(settings: Settings, text: str) -> bool:
    return bool(says(settings.backends.constraints.conditions, _CODE.sub(" ", text)))


def _with_targets(words: Sequence[Word], context: Context) -> Context:
    named = tuple(target for word in _of(words, "targets") for target in word.names)
    return context._replace(targets=named or context.targets)


def _denial(settings: Settings, text: str, place: Place, context: Context) -> Denial | Unread:
    members: tuple[str, ...] = ()
    for cue, aspect in settings.backends.constraints.topics.items():
        if topic := says((cue,), _CODE.sub(" ", text)):
            text, members = (
                text.replace(topic[0], " "),
                (*members, *settings.backends.aspects.get(aspect, ())),
            )
    words = _words(settings, text)
    if context.conditional or _of(words, "unknown", "quote", "value", "number", "demand", "permission", "or"):
        return Unread(place)
    times = {word.kind == "compile time" for word in _of(words, "run time", "compile time")}
    owners = tuple(word.text for word in _of(words, "owner"))
    members += tuple(member for word in _of(words, "members") for member in word.names)
    return Denial(
        place, owners, members, times.pop() if len(times) == 1 else None, _with_targets(words, context)
    )


def _without_asides(settings: Settings, text: str, context: Context) -> tuple[str, Context]:
    """Drops a label or a remark in parentheses that is not understood. It may qualify the rest."""
    label = _LABEL.match(text)
    if label and _of(_words(settings, label[0]), "unknown"):
        rest = text[label.end() :]
        if _of(_words(settings, rest), "demand") and not _of(_words(settings, label[0]), "demand", "denial"):
            text, context = rest, _under(settings, label[0], context)
    for remark in reversed(list(_REMARK.finditer(text))):
        if remark[1] and _of(_words(settings, remark[1]), "unknown", "denial"):
            text = text[: remark.start()] + text[remark.end() :]
            context = context._replace(conditional=context.conditional or _has_condition(settings, remark[1]))
    return text, context


def _rules(settings: Settings, text: str, context: Context) -> Iterator[tuple[Condition, Context]]:
    if bounds := says(settings.backends.constraints.ranges, text):
        yield from _in_range(_words(settings, text.replace(bounds[0], " ")), bounds[0], context)
        return
    known = settings.backends.constraints
    if cue := says(known.differences, text):
        yield from _differing(_words(settings, text.replace(cue[0], " ")), context)
        return
    if (cue := says(known.prohibitions, text)) and (
        ruled_out := list(_ruled_out(_words(settings, text.replace(cue[0], " ")), context))
    ):
        yield from ruled_out
        return
    words = _words(settings, text)
    quotes, values = _of(words, "quote"), _of(words, "value")
    owners = list(dict.fromkeys(word.text for word in _of(words, "owner")))
    if len(_of(words, "targets")) > 1 or len(_of(_words(settings, _LABEL.sub("", text)), "demand")) > 1:
        return
    kinds = [word.kind for word in words if word.kind != "targets"]
    if kinds[:2] == ["quote", "demand"] and {"owner", "value", "quote"}.intersection(kinds[2:]):
        return  # "`mode == Packed` requires ..." is about one case, which an overload may not have
    context = _with_targets(words, context)
    if _of(words, "permission"):
        context = context._replace(conditional=True, is_permission=True)
    if _of(words, "unknown", "denial"):
        # A quoted condition that names its operands speaks for itself, unless it is only supposed.
        for quote in () if _has_condition(settings, text) else quotes:
            if f"{ANY}." not in spelled(quote.condition):
                yield quote.condition, context._replace(conditional=True)
        return
    if _of(words, "same"):
        members = dict.fromkeys(member for word in _of(words, "members") for member in word.names)
        if not _of(words, "or", "value", "number"):
            pairs = ((a, b, member) for a, b in pairwise(owners) for member in members)
            yield from ((Test(f"{a}.{member}", "==", f"{b}.{member}"), context) for a, b, member in pairs)
            yield from ((quote.condition, context) for quote in quotes)
        return
    if values and not (_of(words, "demand") or context.is_cell or owners or quotes):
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
    """ "The types of `a` and `b` may differ" says only what is possible."""
    owners, members = _of(words, "owner"), [name for word in _of(words, "members") for name in word.names]
    if len(owners) == 2 and members and len(_of(words, "owner", "members", "targets")) == len(words):
        differs = join("||", (Test(f"{owners[0].text}.{m}", "!=", f"{owners[1].text}.{m}") for m in members))
        yield differs, _with_targets(words, context)._replace(conditional=True)


def _ruled_out(words: Sequence[Word], context: Context) -> Iterator[tuple[Condition, Context]]:
    """Of "`a` must not be column-major". It leaves open what else is ruled out."""
    values = _of(words, "value")
    if len(values) == 1 and len(_of(words, "owner", "targets")) + 1 == len(words):
        context = _with_targets(words, context)._replace(conditional=True)
        for owner in _of(words, "owner"):
            yield with_owners(negated(values[0].condition), {ANY: owner.text}), context


def _in_range(words: Sequence[Word], bounds: str, context: Context) -> Iterator[tuple[Condition, Context]]:
    """In "`n` (taken from `b.Cols`) must be in `[1, 64]`", only what has an owner is a property."""
    if not _of(words, "demand") or _of(words, "unknown", "denial", "or", "quote", "value", "number"):
        return
    for owner, member in pairwise(words):
        if (owner.kind, member.kind) == ("owner", "members") and member.text.startswith(owner.text):
            for relation, limit in zip((">=", "<="), re.findall(r"\d+", bounds), strict=False):
                yield Test(f"{owner.text}.{member.names[0]}", relation, limit), _with_targets(words, context)


def _stated(words: Sequence[Word]) -> list[Condition]:
    """The values of one member are alternatives, and all else has to hold."""
    quotes = [word.condition for word in _of(words, "quote")]
    by_member: dict[frozenset[str], list[Condition]] = {}
    for word in _of(words, "value"):
        by_member.setdefault(unknowns(word.condition), []).append(word.condition)
    if numbers := _of(words, "number"):
        members = [member for word in _of(words, "members") for member in word.names]
        if len(members) != 1 or by_member or not _of(words, "demand"):
            return []
        by_member[frozenset(members)] = [Test(f"{ANY}.{members[0]}", "==", word.text) for word in numbers]
    enumerators = {word.condition for word in _of(words, "value") if "::" in word.text}
    is_enumerated = any(len(enumerators.intersection(values)) > 1 for values in by_member.values())
    if is_enumerated and not _of(words, "or") and len(_of(words, "owner")) > 1:  # perhaps one for each
        return []
    if is_enumerated or _of(words, "or"):
        is_one_list = len(by_member) == 1 and not quotes
        either = [join("||", values) for values in by_member.values()] if is_one_list else []
        # "May be row-major or column-major" says that each is possible.
        return next(iter(by_member.values())) if either == [True] and _of(words, "permission") else either
    # Without an "or", a value in parentheses repeats the one in words.
    return list(dict.fromkeys([*(v for values in by_member.values() for v in values), *quotes]))
