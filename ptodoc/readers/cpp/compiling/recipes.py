"""The call that probes an overload, made from the operand types in `dtypes.recipes`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import Template
from typing import NamedTuple

from ptodoc.model.api import Overload, Parameter


class ProbeCall(NamedTuple):
    code: Template
    varied: tuple[str, ...]  # the operands whose type has `$dtype` in it


def calls(
    overload: Overload,
    recipes: Sequence[Mapping[str, str]],
    wrappers: Mapping[str, str] | None = None,
    fixed: Mapping[str, str] | None = None,
) -> Iterator[ProbeCall]:
    """One for each recipe that covers the overload. `wrappers` put some operands' types at their `{}`.

    The `fixed` operands keep one element type.
    """
    required = [operand for operand in overload.operands if operand.required]
    around = [(wrappers or {}).get(operand.name, "{}") for operand in required]
    dtypes = [(fixed or {}).get(operand.name, "$dtype") for operand in required]
    seen = set()
    for given in fitting(labels_of(overload), recipes):
        arguments, types = given[: overload.explicit], given[overload.explicit :]
        types = [type_.replace("$dtype", dtype) for type_, dtype in zip(types, dtypes, strict=True)]
        call = f"{overload.namespace}::{overload.name}" + (f"<{', '.join(arguments)}>" if arguments else "")
        wrapped = map(str.format, around, types)
        call += f"({', '.join(f'ptodoc_operand<{type_}>()' for type_ in wrapped)})"
        if all(given) and "$dtype" in call and call not in seen:
            seen.add(call)
            varied = (each.name for each, type_ in zip(required, types, strict=True) if "$dtype" in type_)
            yield ProbeCall(Template(call), tuple(varied))


def labels_of(overload: Overload) -> list[str]:
    """What recipes call the template arguments that a call must write, and then its operands."""
    written = [f"template {parameter.type[-1]}" for parameter in overload.template[: overload.explicit]]
    return [*written, *(_label(operand) for operand in overload.operands if operand.required)]


def fitting(labels: Sequence[str], recipes: Sequence[Mapping[str, str]]) -> Iterator[list[str]]:
    """What each recipe gives the labels, or "".

    A later recipe says how it differs from the first, and is for overloads that have all its operands.
    """
    for recipe in recipes:
        if recipe is recipes[0] or all(any(_is(key, label) for label in labels) for key in recipe):
            rules = [*recipe.items(), *recipes[0].items()]
            yield [_look_up(label, rules) for label in labels]


def _label(operand: Parameter) -> str:
    return f"{operand.kind} {operand.type[-1] if operand.kind == 'enum' else operand.name}"


def _look_up(label: str, rules: Sequence[tuple[str, str]]) -> str:
    return next((code for pattern, code in rules if _is(pattern, label)), "")


def _is(pattern: str, label: str) -> bool:
    return bool(re.fullmatch(pattern, label, re.IGNORECASE))
