"""The walk from an op's wrapper through its calls, on one target. Support and constraints both read it.

The calls depend on template arguments, so clang cannot resolve them. A call leads to every function of that
name that its arguments could fit. An operand's name stands for its value and for its type: `dst::DType`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from ptodoc.model.api import last_name, qualify
from ptodoc.model.facts import Facts
from ptodoc.readers.cpp.functions.bodies import (
    Assertion,
    Function,
    Path,
    PrintedCall,
    PrintedParameter,
    Return,
)
from ptodoc.readers.cpp.functions.conditions import (
    Condition,
    Test,
    compare,
    join,
    negated,
    number,
    parse,
    rewritten,
    spelled,
)
from ptodoc.readers.cpp.functions.expressions import NAME, bare, bracketed, simplified, split, substitute
from ptodoc.readers.cpp.functions.fitting import ENUMERATOR, Fitting, has_pack
from ptodoc.readers.cpp.functions.printed import printed_named, scopes_on

_DEEPEST = 16  # calls


_HELPER = re.compile(r"(?:\w*::)*?(\w+)(?=[<(]|$)")


_function = lru_cache(maxsize=8192)(Function)  # ops and targets share most of their helpers


class Dispatch:
    def __init__(self, facts: Facts, target: str, by_arguments: bool = False) -> None:
        """`by_arguments` assumes that an operand's type leads a call into the callee's namespace."""
        self.by_arguments = by_arguments
        self.facts = facts
        self.target = target
        self.scopes = scopes_on(facts, target)
        api = facts.settings.api
        self.headers = {*api.headers, *api.optional_headers, *api.target(target).headers}
        self.settings = facts.settings
        self.settled: dict[Test, Condition] = {}
        self._functions: dict[str, list[Function]] = {}

    def named(self, name: str) -> list[Function]:
        if name not in self._functions:
            self._functions[name] = list(map(_function, printed_named(self.facts, self.target, name)))
        return self._functions[name]

    def namesakes(self, op: str) -> list[Function]:
        namespace, _, name = op.rpartition("::")
        found = (f for f in self.named(name) if f.printed.namespace == namespace and not f.printed.owner)
        return list(dict.fromkeys(found))  # a header whose guard is broken may be read twice

    def wrappers(self, op: str) -> list["Frame"]:
        """A frame for each overload of a qualified op that the target declares."""
        declared = [f for f in self.namesakes(op) if f.printed.place.path in self.headers]
        defined = [function for function in declared if function.defined or function.deleted]
        # The API headers may leave the definitions to another.
        if declared and not defined:
            defined = [function for function in self.namesakes(op) if function.defined] or declared
        return [
            Frame(self, f, {type_: name for name, type_ in reversed(f.deduced.items())}, None)
            for f in defined
        ]


class Frame:
    """A function, with what its parameters stand for in terms of the op's operands."""

    def __init__(
        self, dispatch: Dispatch, function: Function, values: dict[str, str], caller: "Frame | None"
    ) -> None:
        self.dispatch = dispatch
        self.function = function
        self.printed = function.printed
        self.values = values
        self.callers: tuple[Frame, ...] = (*caller.callers, caller) if caller else ()
        self.wrapper: Function = caller.wrapper if caller else function
        self.fitting: Fitting = (
            caller.fitting if caller else Fitting(dispatch.scopes.enums, dispatch.settings, function)
        )
        self.is_too_deep = len(self.callers) >= _DEEPEST
        self.pack: tuple[str, list[str]] | None = None  # of a helper's template: its name and its items
        self._conditions: dict[str, Condition] = {}

    def resolved(self, text: str) -> str:
        text = simplified(substitute(_unpacked(text, *self.pack) if self.pack else text, self.values))
        library = self.wrapper.printed.namespace.partition("::")[0]
        return re.sub(rf"(?<![\w:>])(?:::)?{library}::", "", text) if library and library in text else text

    def condition(self, text: str) -> Condition:
        if text not in self._conditions:
            self._conditions[text] = rewritten(parse(self.resolved(text)), self._settled)
        return self._conditions[text]

    def guards(self, path: Path) -> list[Condition]:
        return [self.condition(guard) for guard in path.guards]

    def stays(self, path: Path) -> list[Condition]:
        """What holds if the function has not returned before."""
        return [negated(self.condition(exit_)) for exit_ in path.exits]

    def always(self, path: Path) -> bool:
        return path.sure and all(each is True for each in (*self.guards(path), *self.stays(path)))

    @property
    def assertions(self) -> list[Assertion]:
        return [step for step in self.function.steps if isinstance(step, Assertion)]

    @cached_property
    def calls(self) -> list[PrintedCall]:
        """The function's calls, without `Wait(events...)`, which is a preamble and not the op's work."""
        is_implementation = self.dispatch.settings.backends.is_implementation
        return [
            step
            for step in self.function.steps
            if isinstance(step, PrintedCall)
            and (is_implementation(step.name) or not _only_waits(step))
            and False not in self.guards(step.path)
        ]

    def candidates(self, call: PrintedCall) -> list[Function]:
        """The definitions that name lookup finds."""
        found = [f for f in self.dispatch.named(call.name) if f.defined or f.deleted]
        qualifier = call.qualifier
        if self.is_member(call):
            owner = self.resolved(qualifier).partition("<")[0].rpartition("::")[2]
            return [f for f in found if f.printed.owner and owner in (".", f.printed.owner)]
        if not qualifier and (own := [f for f in found if f.printed.owner == self.printed.owner != ""]):
            return own
        scopes = self.printed.namespace.split("::")
        outwards = {qualify(*scopes[:depth], qualifier) for depth in range(len(scopes) + 1)}
        free = [f for f in found if not f.printed.owner]
        visible = [f for f in free if f.printed.namespace in outwards]
        is_sure = call.arguments and not qualifier and len({f.printed.namespace for f in free}) == 1
        return visible or (free if self.dispatch.by_arguments and is_sure else [])

    def is_member(self, call: PrintedCall) -> bool:
        last = last_name(call.qualifier)
        return bool(call.qualifier) and last not in self.dispatch.scopes.namespaces

    def callees(self, call: PrintedCall) -> list["Frame"]:
        """A frame for each definition that the call fits, unless that would go round in a circle."""
        template, arguments = ([bare(self.resolved(x)) for x in xs] for xs in (call.template, call.arguments))
        frames = []
        is_overloaded = len(self.dispatch.named(call.name)) > 1
        for function in () if self.is_too_deep else self.candidates(call):
            is_new = all(function is not frame.function for frame in (*self.callers, self))
            if is_new and self.fitting.fits(function, template, arguments, is_overloaded):
                values = self._of_owner(function, call) | _bound(function, template, arguments)
                frames.append(Frame(self.dispatch, function, values, self))
        frames = [frame for frame in frames if frame.enabled is not False]
        exact = [
            frame
            for frame in frames
            if len(frames) > 1 and not self.fitting.converts(arguments, frame.function)
        ]
        return exact or frames

    @cached_property
    def enabled(self) -> Condition:
        return join("&&", map(self.condition, self.function.conditions))

    def _of_owner(self, function: Function, call: PrintedCall) -> dict[str, str]:
        names, qualifier = function.printed.owner_template, self.resolved(call.qualifier)
        given = split(bracketed(qualifier, qualifier.index("<"))[0]) if "<" in qualifier else []
        inherited = {
            name: self.values.get(name, f"${name}") if not qualifier else f"${name}" for name in names
        }
        return inherited | dict(zip(names, given, strict=False))

    def _settled(self, test: Test) -> Condition:
        """A test with enumerators compared, and constants and helpers replaced by their meaning."""
        if test not in self.dispatch.settled:
            self.dispatch.settled[test] = self._settle(test)
        return self.dispatch.settled[test]

    def _settle(self, test: Test) -> Condition:
        left, relation, right = test
        if right in ("true", "false"):
            meaning = self._meaning(left)
            return test if meaning is None else meaning if right == "true" else negated(meaning)
        a, b = ENUMERATOR.fullmatch(left), ENUMERATOR.fullmatch(right)
        if a and b and a[1] == b[1] in self.dispatch.scopes.enums and relation in ("==", "!="):
            return (a[2] == b[2]) == (relation == "==")
        return compare(self._constant(left), relation, self._constant(right))

    def _constant(self, text: str) -> str:
        """The number that a name stands for, or else the text."""
        is_operand = any(text == each.name for each in (*self.wrapper.template, *self.wrapper.operands))
        found = self.dispatch.named(text) if NAME.fullmatch(text) and not is_operand else ()
        steps = found[0].steps if len(found) == 1 and found[0].printed.is_variable else ()
        values = (step.value for step in steps if isinstance(step, Return))
        return next((value for value in values if number(value) is not None), text)

    def _meaning(self, text: str) -> Condition | None:
        """What a use of a `constexpr` function or variable comes to, if it has only one definition."""
        name = _HELPER.match(text)
        found = self.dispatch.named(name[1]) if name else ()
        if not name or len(found) != 1 or found[0].printed.owner or self.is_too_deep:
            return None
        helper, rest, lists = found[0], text[name.end() :], []
        for opener in "<(":
            inside, end = bracketed(rest, 0) if rest.startswith(opener) else ("", 0)
            lists.append(split(inside))
            rest = rest[end:]
        returns = [step for step in helper.steps if isinstance(step, Return)]
        is_plain = (
            returns and all(step.path.sure and step.value for step in returns) and not helper.printed.errors
        )
        # Only a helper that works through a pack is sure to end its recursion.
        is_circular = not has_pack(helper.template, ()) and any(
            helper is f.function for f in (*self.callers, self)
        )
        if rest or not is_plain or is_circular:
            return None
        frame = Frame(self.dispatch, helper, _bound(helper, *lists), self)
        if helper.template and helper.template[-1].pack:
            frame.pack = helper.template[-1].name, lists[0][len(helper.template) - 1 :]
        meaning = join("||", map(frame._returns, returns))
        return None if "$" in spelled(meaning) and "$" not in text else meaning

    def _returns(self, step: Return) -> Condition:
        way = join("&&", [*self.guards(step.path), *self.stays(step.path)])
        return way and join("&&", [way, self.condition(step.value)])


def _only_waits(call: PrintedCall) -> bool:
    return not call.returned and len(call.arguments) == 1 and call.arguments[0].endswith("...")


def _bound(function: Function, template: list[str], arguments: list[str]) -> dict[str, str]:
    """What each parameter stands for in a call. One that cannot be told is written `$name`."""
    values = dict(_paired(function.template, template))
    given = _paired(function.operands, arguments)
    for (name, argument), type_ in zip(given, function.operand_types, strict=False):
        values[name] = argument
        if NAME.fullmatch(argument):
            values.setdefault(type_, argument)
    expanded = any(each.endswith("...") for each in (*template, *arguments))
    for each in (*function.template, *function.operands):
        if each.name not in values:
            by_default = each.default and each.name not in function.deducible and not expanded
            values[each.name] = substitute(each.default, values) if by_default else f"${each.name}"
    values.pop("", None)
    return values


def _paired(parameters: Sequence[PrintedParameter], arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    for parameter, argument in zip(parameters, arguments, strict=False):
        if parameter.pack or argument.endswith("..."):
            return
        yield parameter.name, argument


def _unpacked(text: str, name: str, items: list[str]) -> str:
    """The text with a template's pack written out, also in a fold such as `(is_same_v<T, Ts> || ...)`."""
    for word, empty in (("||", "false"), ("&&", "true")):
        parts = split(bare(text), word)
        if len(parts) == 2 and "..." in parts:
            parts.remove("...")
            return f" {word} ".join(substitute(parts[0], {name: each}) for each in items) or empty
    text = text.replace(f"sizeof...({name})", str(len(items)))
    return text.replace(f", {name}...", "".join(f", {each}" for each in items))
