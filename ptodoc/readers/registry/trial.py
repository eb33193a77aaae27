"""A trial run of a type check: does this C++ function refuse these operands?

It follows the source's own conditions, helpers and flags. Expressions and calls are here.
"""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ptodoc.model.settings.section import says
from ptodoc.readers.registry.flow import CallFrame, Flow, Refused, Scope, TooLong
from ptodoc.readers.registry.syntax import Routine, Syntax, SyntaxNode
from ptodoc.readers.registry.values import (
    EVERY,
    FAILURE,
    FREE,
    Aspects,
    ContractWords,
    Operand,
    Record,
    Unknown,
    aspects_of,
    operate,
    truth,
    unknown,
)

_DEEPEST = 12  # calls
_NAME = re.compile(r"(?:\w*::)*(\w+)(?:<(.*)>)?")


class TrialResult(NamedTuple):
    refused_at: int | None  # the token of the check that refuses
    doubts: Aspects
    value: object = None
    helper: Routine | None = None  # the first function of the file that it calls


@dataclass(eq=False)
class _Closure:
    routine: Routine
    scope: Scope


class Trials(Flow):
    """The trials on one file, for one target."""

    def __init__(self, syntax: Syntax, vocabulary: ContractWords, target: str = "") -> None:
        super().__init__(syntax)
        self.vocabulary, self.target = vocabulary, target
        self._results: dict[tuple[int, tuple[object, ...]], TrialResult] = {}
        self._helper: Routine | None = None

    def run(
        self, function: SyntaxNode | Routine, arguments: tuple[object, ...], this: Record | None = None
    ) -> TrialResult:
        self._frames, self._doubts, self._steps, self._helper = [CallFrame()], frozenset(), 0, None
        scope: Scope = ChainMap({"this": this, **dict(this.members)} if this else {})
        try:
            callee = (
                _Closure(function, scope) if isinstance(function, Routine) else self._value(function, scope)
            )
            value = self._enter(callee, arguments) if isinstance(callee, _Closure) else Unknown(EVERY)
        except Refused as refusal:
            return TrialResult(refusal.args[0], frozenset(), helper=self._helper)
        except (TooLong, RecursionError):
            return TrialResult(None, EVERY)
        # The result may be that of a check in another file.
        doubts = self._doubts | (value.aspects if isinstance(value, Unknown) else frozenset())
        return TrialResult(function.at if value == FAILURE else None, doubts, value, self._helper)

    def _enter(self, closure: _Closure, arguments: Sequence[object]) -> object:
        routine, scope = closure.routine, closure.scope.new_child()
        for index, (_, _, name, (type_, *default)) in enumerate(routine.parameters):
            given = (
                arguments[index]
                if index < len(arguments)
                else self._value(default[0], scope)
                if default
                else FREE
            )
            scope[name] = FREE if self.vocabulary.class_of(type_.text) == "opaque" else given
        if len(self._frames) > _DEEPEST:
            raise TooLong
        if closure.scope or any(isinstance(value, _Closure) for value in arguments):
            return self._call(routine, scope)
        # A plain function of plain values: most ops share most of their helpers.
        self._helper = self._helper or routine
        key = routine.body, tuple(scope.values())
        if key not in self._results:
            before, self._doubts = self._doubts, frozenset()
            try:
                value = self._call(routine, scope)
                self._results[key] = TrialResult(None, self._doubts, value)
            except Refused as refusal:
                self._results[key] = TrialResult(refusal.args[0], frozenset())
            self._doubts = before
        result = self._results[key]
        self._doubts |= result.doubts
        if result.refused_at is not None:
            raise Refused(result.refused_at)
        return result.value

    def _value(self, node: SyntaxNode, scope: Scope) -> object:
        kind, _, text, parts = node
        match kind:
            case "name":
                return scope[text] if text in scope else self._global(text)
            case "constant":
                return _constant(text)
            case "call":
                return self._called(node, scope)
            case "member":
                return self._member(text, "", [self._value(parts[0], scope)])
            case "binary":
                return self._binary(node, scope)
            case "unary":
                value = self._value(parts[0], scope)
                if text == "!" and truth(value) is not None:
                    return not truth(value)
                return value if text in "*&" else operate("-", 0, value) if text == "-" else unknown(value)
            case "choice":
                holds = truth(condition := self._value(parts[0], scope))
                if holds is None:
                    return self._perhaps(condition, parts[1:], scope)
                return self._value(parts[1 if holds else 2], scope)
            case "index":
                items, index = (self._value(part, scope) for part in (parts[0], parts[-1]))
                is_known = isinstance(items, tuple) and isinstance(index, int) and 0 <= index < len(items)
                return items[index] if is_known else unknown(items, index)  # type: ignore[index]
            case "lambda":
                return _Closure(Routine(node.at, parts, node.at), scope.new_child({"": None}))
            case "list":
                return tuple(self._value(part, scope) for part in parts)
            case "declare":
                scope[text] = self._value(parts[0], scope) if parts else FREE
                return scope[text]
            case "assign":
                value = self._value(parts[1], scope)
                if text != "=":
                    value = operate(text[:-1], self._value(parts[0], scope), value)
                self._assign(parts[0], value, scope)
                return value
        value = (
            Unknown(EVERY) if kind == "unknown" else unknown(*(self._value(part, scope) for part in parts))
        )
        scope.update(dict.fromkeys(text.split(), value))
        return value

    def _global(self, name: str) -> object:
        routines = self.syntax.functions.get(name, [])
        return _Closure(routines[0], ChainMap()) if len(routines) == 1 else self.vocabulary.constant(name)

    def _assign(self, target: SyntaxNode, value: object, scope: Scope) -> None:
        """Assigns to a variable. To change a part of one makes the whole unknown."""
        is_whole = target.kind == "name"
        while target.parts:
            target = target.parts[0]
        owner = next((variables for variables in scope.maps if target.text in variables), None)
        guesses = [frame.guess for frame in self._frames[-1:] if frame.guess is not None]
        if owner is not None and (old := owner[target.text]) != value:
            is_sure = is_whole and not guesses
            owner[target.text] = value if is_sure else Unknown(aspects_of(old, value).union(*guesses))

    def _binary(self, node: SyntaxNode, scope: Scope) -> object:
        left = self._value(node.parts[0], scope)
        if node.text == "<<":
            return unknown(left)  # a message
        if node.text not in ("&&", "||"):
            return operate(node.text, left, self._value(node.parts[1], scope))
        decisive = node.text == "||"
        if truth(left) is decisive:
            return decisive
        if truth(left) is None and not decisive:
            right = self._perhaps(left, node.parts[1:], scope, sure=False)
        else:  # `failed(a) || failed(b)`: a valid call gets to the second
            right = self._value(node.parts[1], scope)
        if truth(right) is decisive:
            return decisive
        undecided = [value for value in (left, right) if truth(value) is None]
        return unknown(*undecided) if undecided else not decisive

    def _perhaps(
        self, condition: object, nodes: Sequence[SyntaxNode], scope: Scope, sure: bool = True
    ) -> object:
        """The value of expressions that are evaluated only under an unknown condition."""
        values = []
        for node in nodes:
            try:
                values.append(self._value(node, scope))
            except Refused:
                self._doubts |= EVERY
        return values[0] if values and not sure else unknown(condition, *values)

    def _called(self, node: SyntaxNode, scope: Scope) -> object:
        callee, *given = node.parts
        spelled = _NAME.fullmatch(callee.text)
        name, classes = (spelled[1], spelled[2] or "") if spelled else ("", "")
        meaning = self.vocabulary.meaning(name)
        if meaning == "error":
            raise Refused(node.at)
        if meaning == "assert" and given:
            holds = truth(condition := self._value(given[0], scope))
            if holds is False:
                raise Refused(node.at)
            self._doubts |= aspects_of(condition) if holds is None else frozenset()
            return FREE
        values = [self._value(each, scope) for each in given]
        if callee.kind == "member":
            result = self._member(name, classes, [self._value(callee.parts[0], scope), *values])
            if values and not meaning:  # it may store them
                self._assign(callee, unknown(*values), scope)
            return result
        if name in scope:
            held = scope[name]
            return (
                self._enter(held, values)
                if isinstance(held, _Closure)
                else unknown(held, *values)
                if values
                else held
            )
        if meaning:
            return self.vocabulary.apply(name, classes, values, self.target)
        fitting = [routine for routine in self.syntax.functions.get(name, ()) if _fits(routine, len(values))]
        if len(fitting) == 1:
            return self._enter(_Closure(fitting[0], ChainMap()), values)
        if fitting or says(self.vocabulary.settings.compiler.calls.diagnose, name):
            self._doubts |= aspects_of(*values)
        return unknown(*values)

    def _member(self, name: str, classes: str, values: list[object]) -> object:
        owner = values[0]
        if isinstance(owner, Record):
            return dict(owner.members).get(name, FREE)
        if isinstance(owner, tuple) and name in ("size", "empty"):
            return len(owner) if name == "size" else not owner
        if self.vocabulary.meaning(name):
            return self.vocabulary.apply(name, classes, values, self.target)
        # The vocabulary names the members that tell an operand's type, shape and layout.
        return unknown(*values[1:]) if isinstance(owner, Operand) else unknown(*values)


def _fits(routine: Routine, count: int) -> bool:
    return (
        sum(len(parameter.parts) == 1 for parameter in routine.parameters) <= count <= len(routine.parameters)
    )


def _constant(text: str) -> object:
    if text in ("true", "false", "nullptr"):
        return None if text == "nullptr" else text == "true"
    number = text.rstrip("uUlL")
    return text if text[0] == '"' else int(number) if number.isdecimal() and len(number) < 20 else FREE
