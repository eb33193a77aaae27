"""An assembler op's form in destination-passing style, and how a written form departs from it."""

import re
from collections.abc import Iterator

from ptodoc.model.assembler import AssemblerOp, DpsForm, Field, count_range
from ptodoc.model.facts import Facts, fact
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.registry.attributes import use_of_word
from ptodoc.readers.registry.siblings import assembler_source, read_assembler

_TYPE = r"(?:qualified\s*\(\s*type\s*\(\s*\$(?P<full>\w+)\s*\)\s*\)|type\s*\(\s*\$(?P<short>\w+)\s*\))"
_ELEMENT = re.compile(rf"`(?P<literal>[^`]*)`|{_TYPE}|\$(?P<value>\w+)|(?P<mark>[()?^]|[\w-]+)")


@fact
def dps_form(facts: Facts, mnemonic: str) -> DpsForm | None:
    """An op's form with `ins` and `outs`. None when the assembler lacks the op, or does not write it so."""
    op = read_assembler(facts).ops.get(mnemonic)
    return _form_of(op, facts.settings) if op else None


def tiles_of(op: AssemblerOp, settings: Settings) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The tiles that every use of an op reads, and those that it writes, without scratch space."""
    form = _form_of(op, settings) or DpsForm((), (), "")
    read, written = (
        tuple(
            field.name
            for field in group
            if field_kind(field, settings) == "tile" and not field.optional
            if not settings.api.is_scratch(field.name)
        )
        for group in (form.ins, form.outs)
    )
    return read, written


def _form_of(op: AssemblerOp, settings: Settings) -> DpsForm | None:
    if op.fields is None:
        return None
    if op.format:
        return _from_format(op, settings)
    outs = tuple(field for field in op.operands if settings.compiler.is_output(field.name))
    return DpsForm(tuple(f for f in op.operands if f not in outs), outs, "") if outs else None


def _from_format(op: AssemblerOp, settings: Settings) -> DpsForm | None:
    operands = {field.name: field for field in op.operands}
    groups: dict[str, list[Field]] = {}
    group, brackets, optional, pieces = "", 0, 0, [op.mnemonic]
    for element in _ELEMENT.finditer(op.format):
        literal, value, mark = element["literal"], element["value"], element["mark"]
        if mark in ("custom", "oilist", "operands", "functional-type"):
            return None
        optional += (mark == "(") - (mark == ")")
        brackets += (literal == "(") - (literal == ")")
        if literal in ("ins", "outs"):
            groups[group := literal] = []
        elif not brackets:
            group = ""
        elif group and value in operands:
            groups[group].append(operands[value])
        if not optional and not mark:
            pieces.append(_spelled(element, operands, settings))
    if not groups:
        return None
    text = re.sub(r"(?<=\bins) |(?<=\bouts) |(?<=\() | (?=[,)])", "", " ".join(filter(None, pieces)))
    return DpsForm(tuple(groups.get("ins", ())), tuple(groups.get("outs", ())), text)


def _spelled(element: re.Match[str], operands: dict[str, Field], settings: Settings) -> str:
    if name := element["value"]:
        return f"%{name}" if name in operands else f"<{name}>"
    if not (name := element["full"] or element["short"]):
        return element["literal"].replace("\\n", "").strip()
    kind = field_kind(operands[name], settings) if name in operands else ""
    return settings.compiler.ir_kinds[kind].shown if kind else "..."


def field_kind(field: Field, settings: Settings) -> str:
    """The first key of `compiler.ir-kinds` that fits the operand's constraint, or ""."""
    kinds = settings.compiler.ir_kinds.items()
    return next((name for name, kind in kinds if says(kind.constraints, field.type)), "")


def wrong_count(group: str, least: int, most: float, fields: tuple[Field, ...]) -> str:
    """What the assembler takes in `ins` or `outs`, if it cannot be between `least` and `most` values."""
    fewest, limit = count_range(fields)
    if most >= fewest and least <= limit:
        return ""
    return f"{group}({', '.join(field.brief for field in fields)})"


def unknown_attributes(facts: Facts, names: list[str], ops: list[AssemblerOp]) -> Iterator[str]:
    """The names that none of the ops declares, and that the assembler's C++ does not ask for either."""
    if any(op.fields is None for op in ops):
        return
    known = {field.name for op in ops for field in op.fields or ()}
    known.update(word for op in ops for word in re.findall(r"`(\w+)`", op.format))
    for name in (name for name in names if name not in known):
        use = use_of_word(facts, facts.settings.compiler.assembler_code, name, source=assembler_source(facts))
        if not use or (use == "quoted" and all(op.format for op in ops)):
            yield name
