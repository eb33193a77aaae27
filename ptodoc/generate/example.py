"""Finds a short call of an op that the compiler accepts, with operand types from the recipes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from string import Template, digits

from msgspec import Struct

from ptodoc.analysis.backends.offered_types import offered_types
from ptodoc.generate.constraints import implementing
from ptodoc.model.api import Op, Overload, Parameter, last_name, spell
from ptodoc.model.facts import Facts, fact
from ptodoc.model.settings import Settings
from ptodoc.readers.cpp.compiling.element_types import read_types, types_where, using_directive
from ptodoc.readers.cpp.compiling.examples import compile_example
from ptodoc.readers.cpp.compiling.recipes import fitting, labels_of
from ptodoc.readers.cpp.functions.conditions import join, negated, parse, spelled
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.headers.header import ops_named
from ptodoc.readers.cpp.headers.symbols import SymbolTable

_MOST_TYPES = 3
_MOST_TRIES = 24  # of one overload
_MOST_OVERLOADS = 4
_MEMBER = re.compile(r"(?<![\w:.$])(\w+)(?:::|\.)(\w+)(?:\(\))?")


class Example(Struct, frozen=True):
    code: str
    targets: tuple[str, ...]  # it compiles for these
    operands: tuple[tuple[str, str, str], ...]  # the name, kind and type of each that it passes


@fact(slow=True)
def example_of(facts: Facts, name: str) -> Example | None:
    """The first call of a qualified op that compiles for the most targets."""
    op = next(op for op in ops_named(facts, last_name(name)) if op.qualified == name)
    recipes, targets = _recipes(facts.settings), implementing(facts, op)
    best: Example | None = None
    for overload in op.overloads[:_MOST_OVERLOADS] if recipes else ():
        having = [target for target in targets if target in overload.targets]
        for call in islice(_calls(facts, op, overload, having, recipes), _MOST_TRIES):
            if passing := call.passing(having, more_than=len(best.targets) if best else 0):
                best = Example(call.code(), passing, call.operands())
            if best and len(best.targets) >= len(having):
                break
        if best and len(best.targets) == len(targets):
            break
    return best


def _recipes(settings: Settings) -> Sequence[Mapping[str, str]]:
    return settings.generate.recipes or settings.dtypes.recipes


def _calls(
    facts: Facts, op: Op, overload: Overload, targets: Sequence[str], recipes: Sequence[Mapping[str, str]]
) -> Iterator["_Call"]:
    """A recipe that goes by the op's name knows more than the others, and is tried first."""
    parameters = [*overload.template[: overload.explicit], *(o for o in overload.operands if o.required)]
    choices = sorted(
        fitting([f"op {op.name}", *labels_of(overload)], recipes), key=lambda types: not types[0]
    )
    seen = set()
    for dtype in _element_types(facts, op, targets) if targets else ():
        for _, *types in choices:
            call = _Call(facts, op, overload, dict(zip(parameters, types, strict=True)), dtype)
            if call.is_whole and (code := call.code()) not in seen:
                seen.add(code)
                yield call


def _element_types(facts: Facts, op: Op, targets: Sequence[str]) -> list[str]:
    """The types to try: those that most assertions name, or integers where only a size is asserted."""
    offers = [offered_types(facts, target, op.qualified) for target in targets]
    is_output = facts.settings.compiler.is_output
    named = Counter[str]()
    for own in offers:
        read = [each for each in own if not all(map(is_output, each.operands))]
        named.update(next((each.dtypes for each in read or own if each.dtypes), ()))
    names = list(read_types(facts, targets[-1]))
    if not named and any(each.sizes for own in offers for each in own):
        integers = types_where(facts, targets[-1], "std::is_integral_v<$dtype>") or ()
        names = [name for name in names if name in integers]
    return sorted((name for name in names if named[name] or not named), key=lambda name: -named[name])[
        :_MOST_TYPES
    ]


class _Call:
    """A recipe gives an operand its type, and a template parameter its argument."""

    def __init__(
        self, facts: Facts, op: Op, overload: Overload, recipe: Mapping[Parameter, str], dtype: str
    ) -> None:
        self.facts, self.op, self.overload, self.dtype = facts, op, overload, dtype
        self.settings = facts.settings
        self.root = op.namespace.partition("::")[0]
        self.generic = {each.name for each in overload.template}
        layout = "".join(self.settings.dtypes.layouts[:1])
        given = {
            parameter: self._short(Template(text).safe_substitute(dtype=dtype, layout=layout))
            for parameter, text in recipe.items()
        }
        self.types = {o: given[o] or self._declared(o) for o in overload.operands if o.required}
        self.aliases = self._aliases()
        self.arguments = [
            self._argument(each, given[each]) for each in overload.template[: overload.explicit]
        ]
        self.is_whole = all((*self.types.values(), *self.arguments))

    def operands(self) -> tuple[tuple[str, str, str], ...]:
        return tuple((operand.name, operand.kind, text) for operand, text in self.types.items())

    def passing(self, targets: Sequence[str], more_than: int) -> tuple[str, ...]:
        """The targets that compile it, unless they are too few."""
        passing = list(targets)
        for target in reversed(targets):  # the hardware is listed last, and is the strictest
            if len(passing) <= more_than:
                break
            if (
                compile_example(self.facts, target, self.code() + self._run_time_checks(target)).outcome
                != "valid"
            ):
                passing.remove(target)
        return tuple(passing) if len(passing) > more_than else ()

    def code(self) -> str:
        declared: dict[str, list[str]] = {}
        passed, values = [], []
        for at, (operand, text) in enumerate(self.types.items()):
            name, alias = operand.name or f"arg{at}", self.aliases.get(text, text)
            if operand.kind == "enum" and (value := self._enumerator(text)):
                values.append(value)
                continue
            if operand.kind in self.settings.generate.local_kinds:
                declared.setdefault(alias, []).append(name)
            else:
                passed.append(f"{alias}{'&' * ('&' in operand.type)} {name}")
            values.append("&" * ("*" in operand.type and "*" not in text) + name)
        template = f"<{', '.join(self.arguments)}>" if self.arguments else ""
        body = [
            *(f"{alias} {', '.join(names)};" for alias, names in declared.items()),
            f"{self._short(self.op.qualified)}{template}({', '.join(values)});",
        ]
        blocks = [
            f"#include <{self._header()}>",
            using_directive(self.root),
            "\n".join(f"using {alias} = {text};" for text, alias in self.aliases.items()),
            f"void example({', '.join(passed)}) {{\n" + "".join(f"  {line}\n" for line in body) + "}",
        ]
        return "\n\n".join(filter(None, blocks))

    def _header(self) -> str:
        api = self.settings.api
        path = api.entry or self.overload.place.path
        return min(
            (path.removeprefix(f"{folder.rstrip('/')}/") for folder in api.include), key=len, default=path
        )

    def _short(self, text: str) -> str:
        return re.sub(rf"(?<![\w:]){self.root}::", "", text) if self.root else text

    def _declared(self, parameter: Parameter) -> str:
        """The type that the header gives. A number whose type is left open has the element type."""
        words = [word for word in parameter.type if word != "&"]
        if not self.generic.isdisjoint(words):
            return self.dtype if parameter.kind == "scalar" else ""
        table = SymbolTable(self.facts)
        inner = self.op.namespace if self.op.namespace != self.root else ""
        return self._short(spell(f"{inner}::{w}" if inner and table.lookup(inner, w) else w for w in words))

    def _enumerator(self, enum: str) -> str:
        table = SymbolTable(self.facts)
        enums = (each for each in table.named(last_name(enum)) if each.kind == "enum")
        meant = (each.qualified for each in enums if self._short(each.qualified) == enum)
        return next((f"{enum}::{name}" for scope in meant for name in table.member_names(scope)), "")

    def _argument(self, parameter: Parameter, given: str) -> str:
        typed = (text for operand, text in self.types.items() if parameter.name in operand.type[:2])
        if text := next(typed, "") or given:
            return self.aliases.get(text, text)
        if parameter.type[-1] in ("int", "bool"):
            return "0" if parameter.type[-1] == "int" else "false"
        return self._enumerator(self._declared(parameter))

    def _aliases(self) -> dict[str, str]:
        """An alias for each type, named after its operands if they have one role, or else their kind."""
        users: dict[str, list[Parameter]] = defaultdict(list)
        for operand, text in self.types.items():
            users[text] += [operand] * ("<" in text)
        aliases: dict[str, str] = {}
        for text, (first, *others) in ((text, own) for text, own in users.items() if own):
            roles = {o.name.rstrip(digits) for o in others if not self.settings.api.is_scratch(o.name)}
            is_alone = all(own == text for operand, own in self.types.items() if operand.kind == first.kind)
            by_kind = first.kind.split()[:1] if is_alone or roles - {first.name.rstrip(digits)} else []
            words = [*by_kind, first.name if not others else first.name.rstrip(digits), first.name]
            names = [f"{word[0].upper()}{word[1:]}T" for word in words if word]
            aliases[text] = next(
                (name for name in names if name not in aliases.values()), f"Arg{len(aliases)}T"
            )
        return aliases

    def _run_time_checks(self, target: str) -> str:
        """The shapes are static, so the compiler can also try what is asserted of them at run time."""
        aliases = {o.name: self.aliases[text] for o, text in self.types.items() if text in self.aliases}
        synonyms = self.settings.backends.constraints.synonyms

        def static(found: re.Match[str]) -> str:
            return (
                f"{aliases[found[1]]}::{synonyms.get(found[2], found[2])}"
                if found[1] in aliases
                else found[0]
            )

        checks = []
        for contract in contracts_of(self.facts, target, self.op.qualified):
            for each in contract.constraints if contract.place.line == self.overload.place.line else ():
                if each.certain and not each.static:
                    whole = join(
                        "||", [*(negated(parse(guard)) for guard in each.guards), parse(each.condition)]
                    )
                    members = _MEMBER.findall(text := spelled(whole))
                    is_known = all(self._is_static(*member) for member in members)
                    if is_known and members and not re.search(r"[A-Za-z_$]", _MEMBER.sub("", text)):
                        checks.append(f"\nstatic_assert({_MEMBER.sub(static, text)});")
        return "".join(checks)

    def _is_static(self, owner: str, member: str) -> bool:
        kinds = {operand.name: operand.kind for operand in self.overload.operands}
        if owner not in kinds:  # an enumerator
            return bool(self._enumerator(owner))
        return kinds[owner] in self.settings.generate.local_kinds and bool(
            self.settings.backends.aspect_of(member)
        )
