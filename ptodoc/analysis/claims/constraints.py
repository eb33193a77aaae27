"""The constraints that an op's page states, and the checks that it says there are none of."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ptodoc.analysis.backends.properties import ANY, with_owners
from ptodoc.analysis.claims.constraint_clauses import (
    CODE,
    LABEL,
    Context,
    has_condition,
    of_kind,
    rules_in,
    under_label,
    with_targets,
    words_of,
)
from ptodoc.analysis.claims.constraint_words import Word
from ptodoc.analysis.claims.lead_ins import lead_ins
from ptodoc.analysis.claims.sentences import clauses
from ptodoc.analysis.claims.target_names import targets_named
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.finding import Place
from ptodoc.model.page import Page, Paragraph, Passage, Table
from ptodoc.model.region import generated_lines
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.functions.conditions import Condition, join, parts_of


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
        (head.text, cell, under_label(settings, head.text, Context()))
        for head, cell in zip(heads, row, strict=True)
        if not says(settings.backends.constraints.remarks, head.text)
    ]
    for head, cell, _ in cells:
        if not of_kind(words_of(settings, cell.text), "members", "value", "quote"):
            continue
        others = [(other, column) for _, other, column in cells[1:] if other is not cell]
        cases = (o.text for o, column in others if column.conditional or targets_named(settings, o.text))
        context = _under_all(settings, (head, *cases), outer)
        label = "" if cell is row[0] else f"{row[0].text}: "
        words = words_of(settings, cell.text)
        # A row may be one of several cases, or show what is not supported.
        is_listed = not (context.conditional or of_kind(words_of(settings, label), "value", "quote"))
        is_caption = cell is row[0] and any(column.targets for _, column in others)
        if not is_caption and (is_listed or of_kind(words, "demand")):
            yield from _passage(settings, path, cell, context._replace(is_cell=is_listed), label)
        elif _is_demand(settings, cell.text, words):
            yield Unread(cell.place(path))


def _under_all(settings: Settings, labels: Iterable[str], context: Context) -> Context:
    for label in labels:
        context = under_label(settings, label, context)
    return context


def _alternative(settings: Settings, text: str, place: Place, context: Context) -> list[Requirement]:
    """One item of a choice, by what it has in code type. All of that has to be possible together."""
    words = words_of(settings, " ".join(CODE.findall(text)))
    if of_kind(words, "owner", "unknown") or not (
        stated := [word.condition for word in of_kind(words, "value", "quote")]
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
        words = words_of(settings, text)
        if words and words[0].kind == "targets":  # a label, which holds for the rest of the paragraph
            context = context._replace(targets=words[0].names)
        checked = settings.backends.constraints.checked
        is_of_checks = bool(says(checked, text))
        if is_of_checks and of_kind(words, "denial"):
            yield _denial(settings, text, place, context)
            continue
        own = context._replace(checked=context.checked or is_of_checks)
        quoted = {part for word in of_kind(words, "quote") for part in parts_of(word.condition, "&&")}
        rules = (context.choosing and _alternative(settings, text, place, own)) or [
            Requirement(place, part, where, part in quoted, bool(says(checked, LABEL.sub("", text))))
            for rule, where in rules_in(settings, text, own)
            for part in parts_of(rule, "&&")
            if part is not True
        ]
        yield from rules
        if not rules and _is_demand(settings, text, words):
            yield Unread(place)
        # What follows "If the tile is boxed, ...;" may be about that case still.
        if of_kind(words, "unknown", "denial") and has_condition(settings, text):
            context = context._replace(conditional=True)


def _is_demand(settings: Settings, text: str, words: Sequence[Word]) -> bool:
    """Lists of element types are read elsewhere, and a lead-in demands nothing by itself."""
    if text.endswith((":", "：")) or any(dtypes_in(code, settings.dtypes) for code in CODE.findall(text)):
        return False
    if says(settings.backends.constraints.differences, text):
        return True
    if says(settings.backends.constraints.ranges, text):
        return bool(of_kind(words, "demand"))
    is_stated = of_kind(words, "demand", "value") or (
        of_kind(words, "quote") and not has_condition(settings, text)
    )
    return bool(is_stated and of_kind(words, "members", "value", "quote"))


def _denial(settings: Settings, text: str, place: Place, context: Context) -> Denial | Unread:
    members: tuple[str, ...] = ()
    for cue, aspect in settings.backends.constraints.topics.items():
        if topic := says((cue,), CODE.sub(" ", text)):
            text, members = (
                text.replace(topic[0], " "),
                (*members, *settings.backends.aspects.get(aspect, ())),
            )
    words = words_of(settings, text)
    if context.conditional or of_kind(
        words, "unknown", "quote", "value", "number", "demand", "permission", "or"
    ):
        return Unread(place)
    times = {word.kind == "compile time" for word in of_kind(words, "run time", "compile time")}
    owners = tuple(word.text for word in of_kind(words, "owner"))
    members += tuple(member for word in of_kind(words, "members") for member in word.names)
    return Denial(
        place, owners, members, times.pop() if len(times) == 1 else None, with_targets(words, context)
    )
