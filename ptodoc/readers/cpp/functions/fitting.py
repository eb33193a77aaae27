"""Tells which overloads a call can mean, by the number and the sorts of its arguments."""

import re
from collections.abc import Sequence

from ptodoc.model.api import last_name
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.functions.bodies import Function, PrintedParameter
from ptodoc.readers.cpp.functions.conditions import number
from ptodoc.readers.cpp.functions.expressions import operators

_TYPES = ("typename", "class")
_ARITHMETIC = frozenset("+-*/%")
_NUMBER_TYPE = re.compile(r"u?int\d*(?:_t)?|size_t|unsigned.*|float|bool")
ENUMERATOR = re.compile(r"(?:\w*::)*(\w+)::(\w+)")


class Fitting:
    """For the calls below one wrapper. Arguments are in terms of its operands."""

    def __init__(self, enums: Sequence[str], settings: Settings, wrapper: Function) -> None:
        self.enums = enums
        self.settings = settings
        self.wrapper = wrapper

    def fits(
        self, function: Function, template: list[str], arguments: list[str], is_overloaded: bool
    ) -> bool:
        if len(template) > len(function.template) and not has_pack(function.template, template):
            return function.specialised
        operands = function.operands
        fixed = [argument for argument in arguments if not argument.endswith("...")]
        if len(fixed) > len(operands) and not any(each.pack for each in operands):
            return False
        if fixed == arguments and len(fixed) < sum(not (each.default or each.pack) for each in operands):
            return False
        if not is_overloaded:
            return True
        if self.wrapper.printed.errors or function.printed.errors:  # clang takes an unknown type for `int`
            return True
        if not has_pack((), template) and not self._fits_template(function, template):
            return False
        ours = {
            each.name: self._kind(each, self.wrapper) for each in self.wrapper.operands if each.name in fixed
        }
        kinds = (
            (ours.get(a, ""), self._kind(each, function)) for a, each in zip(fixed, operands, strict=False)
        )
        return not any({given, taken} == {"scalar", "object"} for given, taken in kinds)

    def _fits_template(self, function: Function, template: list[str]) -> bool:
        """Whether the call gives what cannot be deduced, and each argument of the right sort."""
        rest = function.template[len(template) :]
        if any(
            each.name and not (each.default or each.pack or each.name in function.deducible) for each in rest
        ):
            return False
        pairs = zip(function.template, template, strict=False)
        sorts = (
            {self._sort(each.type), self._sort_given(given)} - {""} for each, given in pairs if not each.pack
        )
        return all(len(both) < 2 for both in sorts)

    def _sort(self, type_: str) -> str:
        """What a template parameter takes: "type", "number" or an enum's name. Empty if it cannot be told."""
        name = type_.removeprefix("const ").rpartition("::")[2]
        if name in _TYPES or _NUMBER_TYPE.fullmatch(name):
            return "type" if name in _TYPES else "number"
        return name if name in self.enums else ""

    def _sort_given(self, argument: str) -> str:
        if own := next((each for each in self.wrapper.template if each.name == argument), None):
            return self._sort(own.type)
        if (member := ENUMERATOR.fullmatch(argument)) and member[1] in self.enums:
            return member[1]
        is_element = member and self.settings.backends.aspect_of(member[2]) == "type"
        if is_element or argument in self.wrapper.deduced:
            return "type"
        return (
            "number"
            if number(argument) is not None or _ARITHMETIC & {w for _, w in operators(argument)}
            else ""
        )

    def _kind(self, parameter: PrintedParameter, function: Function) -> str:
        """Whether it surely takes a number or surely takes an object, such as a tile; else empty."""
        if parameter.pack:
            return ""
        if deduced := function.deduced.get(parameter.name):
            named = self.settings.api.kind_named(deduced)
            return "object" if named not in ("", "scalar") and parameter.type.endswith("&") else ""
        is_number = _NUMBER_TYPE.fullmatch(parameter.type.removeprefix("const "))
        element = self.settings.backends.aspect_of(last_name(parameter.type)) == "type"
        return "scalar" if is_number or element else ""

    def converts(self, arguments: list[str], function: Function) -> bool:
        """Whether it takes a number as another type than the op does. An exact overload would win."""
        types = {each.name: each.type for each in self.wrapper.operands if _NUMBER_TYPE.fullmatch(each.type)}
        pairs = zip(arguments, function.operands, strict=False)
        return any(
            types.get(given, p.type) != p.type and _NUMBER_TYPE.fullmatch(p.type) for given, p in pairs
        )


def has_pack(parameters: Sequence[PrintedParameter], arguments: Sequence[str]) -> bool:
    return any(each.pack for each in parameters) or any(each.endswith("...") for each in arguments)
