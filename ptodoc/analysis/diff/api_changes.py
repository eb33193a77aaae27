"""How one revision's ops differ from another's. A difference holds old and new, and is worded elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Literal

from msgspec import Struct

from ptodoc.analysis.backends.constraints import ConstraintChange
from ptodoc.model.api import Op, Overload, Parameter, spell
from ptodoc.model.backend import Support

Part = Literal[
    "operand", "template parameter", "operand order", "template order", "return type", "constraint"
]


class Detail(Struct, frozen=True):
    """`old` is empty for what was added, and `new` for what was removed."""

    part: Part
    old: str
    new: str


class OverloadChange(Struct, frozen=True):
    old: Overload | None
    new: Overload | None
    details: tuple[Detail, ...] = ()


class Revisit(Struct, frozen=True):
    path: str
    own: bool  # the op's own page, and not one that only uses it
    edited: bool  # between the two revisions


class OpChange(Struct, frozen=True):
    op: Op  # as it is now, or as it last was
    kind: Literal["added", "removed", "changed"]
    overloads: tuple[OverloadChange, ...]
    gained: tuple[str, ...]  # targets
    lost: tuple[str, ...]
    constraints: tuple[ConstraintChange, ...] = ()
    pages: tuple[Revisit, ...] = ()
    renamed_from: str = ""  # of an added op: a removed one with the same signature


class Surface(Struct, frozen=True):
    """What one revision offers, by qualified name."""

    ops: Mapping[str, Op]
    support: Mapping[str, Mapping[str, Support]]

    def targets(self, name: str, status: str) -> list[str]:
        return [target for target, found in self.support.get(name, {}).items() if found.status == status]


def compare(
    before: Surface, after: Surface, constraints: Mapping[str, Sequence[ConstraintChange]]
) -> Iterator[OpChange]:
    """A backend whose support is unknown on either side has neither gained nor lost."""
    for name in sorted({*before.ops, *after.ops}):
        old, new = before.ops.get(name), after.ops.get(name)
        overloads = compare_overloads(old.overloads if old else (), new.overloads if new else ())
        gained, lost = (
            tuple(
                t
                for t in a.targets(name, "implemented")
                if name not in b.ops or t in b.targets(name, "missing")
            )
            for a, b in ((after, before), (before, after))
        )
        if overloads or gained or lost or constraints.get(name):
            kind: Literal["added", "removed", "changed"] = (
                "changed" if old and new else "added" if new else "removed"
            )
            yield OpChange(
                new or before.ops[name], kind, overloads, gained, lost, tuple(constraints.get(name, ()))
            )


def compare_overloads(old: Sequence[Overload], new: Sequence[Overload]) -> tuple[OverloadChange, ...]:
    """How two sets of overloads differ.

    Of those on one side only, the most alike count as one that changed.
    """
    was, now = ({_outline(overload): overload for overload in side} for side in (old, new))
    gone, come = [key for key in was if key not in now], [key for key in now if key not in was]
    likeness = {
        (a, b): SequenceMatcher(None, " ".join(a).split(), " ".join(b).split()).ratio()
        for a in gone
        for b in come
    }
    origin: dict[tuple[str, ...], tuple[str, ...]] = {}
    for a, b in sorted(likeness, key=lambda pair: -likeness[pair]):
        if b not in origin and a in gone:
            origin[b] = a
            gone.remove(a)
    changes = [OverloadChange(was[key], None) for key in gone]
    for key in come:
        earlier = was[origin[key]] if key in origin else None
        changes.append(
            OverloadChange(earlier, now[key], tuple(_details(earlier, now[key])) if earlier else ())
        )
    return tuple(changes)


def _outline(overload: Overload) -> tuple[str, ...]:
    template, operands = (", ".join(map(str, part)) for part in (overload.template, overload.operands))
    return template, spell(overload.returns), operands, _constraint(overload)


def _constraint(overload: Overload) -> str:
    return " && ".join(map(spell, overload.constraints))


def _details(old: Overload, new: Overload) -> Iterator[Detail]:
    yield from _parameters("template parameter", "template order", old.template, new.template)
    yield from _parameters("operand", "operand order", old.operands, new.operands)
    if spell(old.returns) != spell(new.returns):
        yield Detail("return type", spell(old.returns), spell(new.returns))
    if _constraint(old) != _constraint(new):
        yield Detail("constraint", _constraint(old), _constraint(new))


def _parameters(
    part: Part, order: Part, old: Sequence[Parameter], new: Sequence[Parameter]
) -> Iterator[Detail]:
    """Paired by name. Where two names that only one side has stand at one position, it is a renaming."""
    was, now = ({p.name or f"#{i}": p for i, p in enumerate(side, 1)} for side in (old, new))
    renamed = {b: a for a, b in zip(was, now, strict=False) if a not in now and b not in was}
    origins = {name: renamed.get(name, name) for name in now}
    for name, parameter in was.items():
        if name not in origins.values():
            yield Detail(part, str(parameter), "")
    for name, parameter in now.items():
        earlier = str(was.get(origins[name], ""))
        if earlier != str(parameter):
            yield Detail(part, earlier, str(parameter))
    if [name for name in was if name in origins.values()] != [
        name for name in origins.values() if name in was
    ]:
        yield Detail(order, ", ".join(was), ", ".join(now))
