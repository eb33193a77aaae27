"""Which operands of one overload a page means by a name."""

import re

from ptodoc.analysis.backends.properties import ANY
from ptodoc.model.api import last_name
from ptodoc.model.constraint import Contract
from ptodoc.model.settings import Settings


def operands_called(settings: Settings, contract: Contract, name: str) -> list[str]:
    """`TileDataSrc` and `src` cover `src0` and `src1`. A name without a stem covers every tile."""
    api, types = settings.api, contract.types
    if exact := [each for each in contract.operands if name in (each, types.get(each))]:
        return exact
    if located := [  # a page may call an operand by the location that it must have
        each.operands[0]
        for each in contract.constraints
        if each.always and each.aspect == "location" and [*map(last_name, each.allowed)] == [name]
    ]:
        return located
    stem = stem_of(settings, name)
    if not stem:
        generic = (each for each, type_ in types.items() if api.kind_named(type_) in api.generic_kinds)
        return [each for each in generic if not api.is_scratch(each)]
    is_only_one = stem.endswith("0") and stem[:-1] in types and f"{stem[:-1]}1" not in types
    numbered = re.compile(rf"{re.escape(stem[:-1] if is_only_one else stem)}\d*")
    alike = [pair[0] for pair in types.items() if any(numbered.fullmatch(stem_of(settings, n)) for n in pair)]
    return alike or ([contract.aliases[name]] if name in contract.aliases else [])


def stem_of(settings: Settings, name: str) -> str:
    """The part of a name that tells which operand it is."""
    vague = "|".join(settings.backends.constraints.any_operand) or "(?!)"
    return re.sub(vague, "", name.removeprefix(ANY), flags=re.IGNORECASE).casefold()
