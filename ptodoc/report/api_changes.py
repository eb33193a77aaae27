"""API changes as text, as Markdown for release notes, and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import asdict

from ptodoc.analysis.backends.constraints import ConstraintChange
from ptodoc.analysis.diff.api_changes import OpChange, OverloadChange
from ptodoc.analysis.diff.type_changes import TypeChange
from ptodoc.model.api import Op, Overload, spell
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.symbol import Symbol
from ptodoc.model.wording import counted
from ptodoc.report import change_list
from ptodoc.report.change_list import (
    KINDS,
    Line,
    ListedChange,
    Quote,
    difference,
    sides,
    verb,
)

Change = OpChange | TypeChange


def render(changes: Sequence[Change], api: ApiSettings, form: str) -> str:
    listed = [
        ListedChange(each.kind, _of(each).qualified, _of(each).place, partial(_items, each, api))
        for each in changes
    ]
    return change_list.render(listed, _summary(changes), "API changes", form)


def _summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "No op changed."
    kinds: Counter[tuple[str, str]] = Counter((change.kind, _noun(change)) for change in changes)
    unedited = {page.path for change in changes for page in change.pages if not page.edited}
    nouns = ("op", "type")
    counts = (
        f"{counted(kinds[kind, noun], noun)} {kind}" for noun in nouns for kind in KINDS if kinds[kind, noun]
    )
    return f"{', '.join(counts)}; {counted(len(unedited), 'page')} to revisit."


def _of(change: Change) -> Op | Symbol:
    return change.op if isinstance(change, OpChange) else change.type


def _noun(change: Change) -> str:
    return "op" if isinstance(change, OpChange) else "type"


def _items(change: Change, api: ApiSettings, quote: Quote) -> Iterator[Line]:
    if isinstance(change, OpChange):
        yield from what_changed(change, api, quote)
        if old := change.renamed_from:
            command = quote(f"ptodoc rename {old} {change.op.name}")
            yield 1, f"has the signature of {quote(old)}; if that was renamed, run {command}"
    else:
        part = "enumerator" if change.type.kind == "enum" else "member"
        yield from ((1, difference(part, member.old, member.new, quote)) for member in change.members)
    for page in change.pages:
        yield (
            1,
            f"{'edited' if page.edited else 'revisit'}: {quote(page.path)}{'' if page.own else ' (uses it)'}",
        )
    if (
        isinstance(change, OpChange)
        and change.kind != "removed"
        and not any(page.own for page in change.pages)
    ):
        yield 1, "no page of its own"


def what_changed(change: OpChange, api: ApiSettings, quote: Quote) -> Iterator[Line]:
    for overload in change.overloads:
        shown = overload.new or overload.old
        assert shown
        yield 1, f"overload {verb(overload.old, overload.new)}: {quote(shown.brief)}"
        yield from ((2, difference(each.part, each.old, each.new, quote)) for each in overload.details)
    for way, targets in (("gained", change.gained), ("lost", change.lost)):
        if targets:
            yield 1, f"backend support {way}: {', '.join(map(api.label, targets))}"
    yield from ((1, line) for line in _constraints(change.constraints, api, quote))


def _constraints(changes: Sequence[ConstraintChange], api: ApiSettings, quote: Quote) -> Iterator[str]:
    """Lists that differ from target to target may still have gained the same values."""
    lines: dict[tuple[str, str, bool], set[str]] = defaultdict(set)
    for each in changes:
        if not each.subject:
            lines["constraint", difference("", each.old, each.new, quote), each.always].update(each.targets)
        for way, values in (("gained", each.gained), ("lost", each.lost)):
            if values:
                told = f" {way}: {', '.join(map(quote, sorted(values)))}"
                lines[_listing(each, quote), told, each.always].update(each.targets)
    for (what, told, always), targets in lines.items():
        labels = ", ".join(api.label(target) for target in api.targets if target in targets)
        yield f"{what}{labels and f' on {labels}'}{told}{'' if always else ' (on some paths)'}"


def _listing(change: ConstraintChange, quote: Quote) -> str:
    if change.aspect == "type":
        return f"element types of {quote(change.subject.partition('::')[0])}"
    return f"values of {quote(change.subject)}"


def as_json(changes: Sequence[Change]) -> dict[str, object]:
    ops = [op_as_json(change) for change in changes if isinstance(change, OpChange)]
    types = [_type_as_json(change) for change in changes if isinstance(change, TypeChange)]
    return {"version": 1, "ops": ops, "types": types}


def op_as_json(change: OpChange) -> dict[str, object]:
    return {
        "op": change.op.name,
        "namespace": change.op.namespace,
        "change": change.kind,
        "overloads": list(map(_overload, change.overloads)),
        "backends": {"gained": change.gained, "lost": change.lost},
        "constraints": [asdict(each) | sides(each.old, each.new) for each in change.constraints],
        "pages": change.pages,
    } | ({"renamed_from": change.renamed_from} if change.renamed_from else {})


def _type_as_json(change: TypeChange) -> dict[str, object]:
    return {
        "name": change.type.qualified,
        "kind": change.type.kind,
        "change": change.kind,
        "members": [{"name": each.name} | sides(each.old, each.new) for each in change.members],
        "pages": change.pages,
    }


def _overload(change: OverloadChange) -> dict[str, object]:
    return {
        "change": verb(change.old, change.new),
        "old": change.old and _declaration(change.old),
        "new": change.new and _declaration(change.new),
        "details": [{"part": each.part} | sides(each.old, each.new) for each in change.details],
    }


def _declaration(overload: Overload) -> dict[str, object]:
    return {
        "template": list(map(str, overload.template)),
        "returns": spell(overload.returns),
        "operands": list(map(str, overload.operands)),
        "path": overload.place.path,
        "line": overload.place.line,
    }
