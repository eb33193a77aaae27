"""api/bad-call."""

from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.op_pages import loose, nearest_namespace
from ptodoc.model.api import Overload, Parameter
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.snippet import Argument, Call
from ptodoc.readers.cpp.header import ops_named
from ptodoc.readers.cpp.snippets import read_snippets

_NUMBERS = ("scalar", "enum", "value")


class _Misfit(Struct, frozen=True):
    distance: int
    message: str
    place: Place
    label: str = ""


def check(facts: Facts, path: str) -> Iterator[Finding]:
    for call in read_snippets(facts, path).calls:
        ops = tuple(op for op in ops_named(facts, call.name) if call.may_mean(op.namespace))
        if not ops or not all(_misfit(call, o, facts.settings.api) for op in ops for o in op.overloads):
            continue
        overloads = nearest_namespace(ops, path)[0].overloads
        misfits = [(misfit, o) for o in overloads if (misfit := _misfit(call, o, facts.settings.api))]
        misfit, real = min(misfits, key=lambda pair: pair[0].distance)
        several = len({overload.brief for overload in overloads}) > 1
        note = f"the nearest overload is {real.brief}" if several else f"declared as {real.brief}"
        message = f"no overload fits: {misfit.message}" if several else misfit.message
        yield Finding(
            "api/bad-call", misfit.place, message, call.name, misfit.label, (Note(real.place, note),)
        )


def _misfit(call: Call, real: Overload, settings: ApiSettings) -> _Misfit | None:
    return (None if call.elided else _operand_misfit(call, real, settings)) or _template_misfit(call, real)


def _operand_misfit(call: Call, real: Overload, settings: ApiSettings) -> _Misfit | None:
    fixed = [operand for operand in real.operands if not operand.pack]
    pack = next((operand for operand in real.operands if operand.pack), None)
    required = sum(operand.required for operand in fixed)
    extra = [a for a in call.arguments[len(fixed) :] if not (pack and _joins(a, pack))]
    clashes = [(a, o) for a, o in zip(call.arguments, fixed, strict=False) if not _fits(a, o, real, settings)]
    passed = min(len(call.arguments), len(fixed)) + len(extra)
    takes = f"{required} to {len(fixed)}" if required < len(fixed) else str(required)
    counts = f"{call.name} takes {takes} operand{'' if takes == '1' else 's'}, this call passes {passed}"
    distance = 1 + 2 * len(clashes) + 3 * (len(extra) + max(0, required - passed))
    if passed < required:
        given = {loose(argument.text) for argument in call.arguments}
        absent = [o.brief for o in fixed if o.required and loose(o.name) not in given][passed - required :]
        return _Misfit(distance, counts, call.place, f"lacks {', '.join(f'`{name}`' for name in absent)}")
    if extra:
        after = f" follow `{fixed[-1].brief}`" if fixed else " be passed"
        label = f"only {pack.kind}s may{after}" if pack else "one operand too many"
        return _Misfit(distance, counts, extra[0].place, label)
    for argument, operand in clashes:
        message = (
            f"`{operand.brief}` of {call.name} is {_a(operand.kind)}, this call passes `{argument.text}`"
        )
        return _Misfit(distance, message, argument.place, f"not {_a(operand.kind)}")
    return None


def _a(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


def _joins(argument: Argument, pack: Parameter) -> bool:
    """A pack swallows anything as far as C++ overloads go, so its arguments must look the part."""
    return not pack.kind or argument.kind == pack.kind or (argument.declared and not argument.kind)


def _fits(argument: Argument, operand: Parameter, real: Overload, settings: ApiSettings) -> bool:
    if not operand.kind or (not argument.declared and loose(argument.text) == loose(operand.name)):
        return True
    if operand.kind in _NUMBERS and argument.declared:
        return argument.kind in ("", *_NUMBERS)
    if operand.kind in _NUMBERS:  # `tileRows` is no tile, so only a plain name counts against a number
        return not settings.is_data(argument.text) and argument.text not in set(settings.kinds) - {"scalar"}
    if argument.kind in _NUMBERS or argument.kind == "event":
        return not argument.declared and argument.kind == "event"
    constrained = any(word in constraint for word in operand.type[:1] for constraint in real.constraints)
    return argument.kind in ("", operand.kind) or (operand.kind in settings.generic_kinds and not constrained)


def _template_misfit(call: Call, real: Overload) -> _Misfit | None:
    if call.template_elided:
        return None
    for argument, parameter in zip(call.template, real.template, strict=False):
        is_type = parameter.type == ("typename",)
        if argument.kind == ("value" if is_type else "type"):
            takes = "type" if is_type else "value"
            message = f"`{parameter}` of {call.name} takes a {takes}, not `{argument.text}`"
            return _Misfit(0, message, argument.place)
    if len(call.template) < real.explicit and call.setting != "sentence":
        head = ", ".join(parameter.brief for parameter in real.template[: real.explicit])
        message = f"{call.name} needs its template arguments written out: {call.name}<{head}>(...)"
        return _Misfit(
            0, message, call.place, f"`{real.template[real.explicit - 1].brief}` cannot be deduced"
        )
    return None
