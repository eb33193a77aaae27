"""A trial run of a type check: does this C++ function refuse these operands?

It follows the source's own conditions, helpers and flags. Where a condition is unknown it takes both ways,
and assumes that a valid call avoids the one that refuses. If that condition may depend on what is being
tried, the answer about that aspect is in doubt.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ptodoc.model.settings.section import says
from ptodoc.readers.registry.syntax import Node, Routine, Syntax
from ptodoc.readers.registry.values import (
    EVERY,
    FAILURE,
    FREE,
    Aspects,
    Operand,
    Record,
    Unknown,
    Vocabulary,
    aspects_of,
    equal,
    operate,
    truth,
    unknown,
)

_MOST_STEPS = 20_000  # statements of one trial
_DEEPEST = 12  # calls
_MOST_TURNS = 16  # of a loop
_NAME = re.compile(r"(?:\w*::)*(\w+)(?:<(.*)>)?")

Scope = ChainMap[str, object]


class Result(NamedTuple):
    refused_at: int | None  # the token of the check that refuses
    doubts: Aspects
    value: object = None
    helper: Routine | None = None  # the first function of the file that it calls


@dataclass(eq=False)
class _Closure:
    routine: Routine
    scope: Scope


@dataclass
class _Frame:
    returned: list[object] = field(default_factory=list)  # on ways that may or may not be taken
    decided_by: Aspects = frozenset()  # what the choice among those ways depends on
    guess: Aspects | None = None  # what the unknown conditions around the statement depend on


class _Refused(Exception):
    pass


class _Return(Exception):
    """A `return`, with its value."""


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class _TooLong(Exception):
    pass


class Trials:
    """The trials on one file, for one target."""

    def __init__(self, syntax: Syntax, vocabulary: Vocabulary, target: str = "") -> None:
        self.syntax, self.vocabulary, self.target = syntax, vocabulary, target
        self._results: dict[tuple[int, tuple[object, ...]], Result] = {}
        self._frames: list[_Frame] = []
        self._doubts: Aspects = frozenset()
        self._steps = 0
        self._helper: Routine | None = None

    def run(
        self, function: Node | Routine, arguments: tuple[object, ...], this: Record | None = None
    ) -> Result:
        self._frames, self._doubts, self._steps, self._helper = [_Frame()], frozenset(), 0, None
        scope: Scope = ChainMap({"this": this, **dict(this.members)} if this else {})
        try:
            callee = (
                _Closure(function, scope) if isinstance(function, Routine) else self._value(function, scope)
            )
            value = self._enter(callee, arguments) if isinstance(callee, _Closure) else Unknown(EVERY)
        except _Refused as refusal:
            return Result(refusal.args[0], frozenset(), helper=self._helper)
        except (_TooLong, RecursionError):
            return Result(None, EVERY)
        # The result may be that of a check in another file.
        doubts = self._doubts | (value.aspects if isinstance(value, Unknown) else frozenset())
        return Result(function.at if value == FAILURE else None, doubts, value, self._helper)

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
            raise _TooLong
        if closure.scope or any(isinstance(value, _Closure) for value in arguments):
            return self._call(routine, scope)
        # A plain function of plain values: most ops share most of their helpers.
        self._helper = self._helper or routine
        key = routine.body, tuple(scope.values())
        if key not in self._results:
            before, self._doubts = self._doubts, frozenset()
            try:
                value = self._call(routine, scope)
                self._results[key] = Result(None, self._doubts, value)
            except _Refused as refusal:
                self._results[key] = Result(refusal.args[0], frozenset())
            self._doubts = before
        result = self._results[key]
        self._doubts |= result.doubts
        if result.refused_at is not None:
            raise _Refused(result.refused_at)
        return result.value

    def _call(self, routine: Routine, scope: Scope) -> object:
        self._frames.append(frame := _Frame())
        try:
            self._execute(self.syntax.body(routine.body), scope)
            frame.returned.append(FREE)
        except _Return as jump:
            frame.returned.append(jump.args[-1])
        except (_Break, _Continue):  # of a statement that was misread
            frame.returned.append(Unknown(EVERY))
        except _Refused:
            if not frame.returned:
                raise
            self._doubts |= EVERY  # only on the way that did not return early
        finally:
            self._frames.pop()
        first = frame.returned[0]
        if all(value == first for value in frame.returned):
            return first
        return Unknown(aspects_of(*frame.returned) | frame.decided_by)

    def _execute(self, node: Node, scope: Scope) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _TooLong
        match node.kind:
            case "block":
                inner = scope.new_child()
                for statement in node.parts:
                    self._execute(statement, inner)
            case "if":
                inner = scope.new_child()
                condition = [self._value(clause, inner) for clause in node.parts[0].parts][-1]
                then, other = (*node.parts[1:], Node("block", node.at))[:2]
                self._branch(
                    condition, lambda: self._execute(then, inner), lambda: self._execute(other, inner)
                )
            case "for" | "while" | "each" | "switch":
                with suppress(_Break):
                    (self._switch if node.kind == "switch" else self._loop)(node, scope.new_child())
            case "return":
                raise _Return(self._value(node.parts[0], scope) if node.parts else FREE)
            case "break":
                raise _Break
            case "continue":
                raise _Continue
            case "throw":
                raise _Refused(node.at)
            case "unknown":
                self._doubts |= EVERY
            case _:
                self._value(node, scope)

    def _branch(self, condition: object, then: Callable[[], None], other: Callable[[], None]) -> None:
        if (holds := truth(condition)) is not None:
            (then if holds else other)()
            return
        frame, aspects = self._frames[-1], aspects_of(condition)
        outer, frame.guess = frame.guess, (frame.guess or frozenset()) | aspects
        ends: list[Exception] = []
        for way in (then, other):
            try:
                way()
            except (_Refused, _Return, _Break, _Continue) as left_by:
                ends.append(left_by)
        frame.guess = outer
        for end in ends:
            if isinstance(end, _Refused) or end.args == (FAILURE,):
                self._doubts |= aspects
            elif isinstance(end, _Return):
                frame.returned.append(end.args[0])
                frame.decided_by |= aspects
            else:
                self._doubts |= EVERY
                raise _Break
        if len(ends) == 2:
            raise next((end for end in ends if isinstance(end, _Return) and end.args != (FAILURE,)), ends[0])

    def _loop(self, node: Node, scope: Scope) -> None:
        clauses, body = node.parts[0].parts, node.parts[1]

        def turn() -> None:
            with suppress(_Continue):
                self._execute(body, scope)

        if node.kind == "each":
            items = self._value(clauses[-1], scope)
            for item in items if isinstance(items, tuple) else (unknown(items),):
                scope.update(
                    dict.fromkeys(
                        clauses[0].text.split(), item if clauses[0].kind == "declare" else unknown(item)
                    )
                )
                self._branch(isinstance(items, tuple) or unknown(items), turn, lambda: None)
            return
        start, condition, step = clauses if len(clauses) == 3 else (None, clauses[0], None)
        if start:
            self._value(start, scope)
        for _ in range(_MOST_TURNS):
            if truth(going := self._value(condition, scope)) is None:
                scope.update(dict.fromkeys(scope.maps[0], unknown(going)))  # one turn stands for all
            self._branch(going, turn, lambda: None)
            if not truth(going):
                return
            if step:
                self._value(step, scope)
        raise _TooLong

    def _switch(self, node: Node, scope: Scope) -> None:
        chosen, statements = self._value(node.parts[0].parts[-1], scope), node.parts[1].parts
        labels = [(at, label.parts) for at, label in enumerate(statements) if label.kind == "case"]
        labels.sort(key=lambda label: not label[1])  # the default comes last

        def enter(at: int) -> None:
            with suppress(_Break):
                self._execute(Node("block", node.at, parts=statements[at:]), scope)

        def choose(index: int) -> None:
            for at, label in labels[index : index + 1]:
                is_chosen = equal(chosen, self._value(label[0], scope)) if label else True
                self._branch(is_chosen, partial(enter, at), partial(choose, index + 1))

        choose(0)

    def _value(self, node: Node, scope: Scope) -> object:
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

    def _assign(self, target: Node, value: object, scope: Scope) -> None:
        """To change a part of a variable makes the whole unknown."""
        is_whole = target.kind == "name"
        while target.parts:
            target = target.parts[0]
        owner = next((variables for variables in scope.maps if target.text in variables), None)
        guesses = [frame.guess for frame in self._frames[-1:] if frame.guess is not None]
        if owner is not None and (old := owner[target.text]) != value:
            is_sure = is_whole and not guesses
            owner[target.text] = value if is_sure else Unknown(aspects_of(old, value).union(*guesses))

    def _binary(self, node: Node, scope: Scope) -> object:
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

    def _perhaps(self, condition: object, nodes: Sequence[Node], scope: Scope, sure: bool = True) -> object:
        """The value of expressions that are evaluated only under an unknown condition."""
        values = []
        for node in nodes:
            try:
                values.append(self._value(node, scope))
            except _Refused:
                self._doubts |= EVERY
        return values[0] if values and not sure else unknown(condition, *values)

    def _called(self, node: Node, scope: Scope) -> object:
        callee, *given = node.parts
        spelled = _NAME.fullmatch(callee.text)
        name, classes = (spelled[1], spelled[2] or "") if spelled else ("", "")
        meaning = self.vocabulary.meaning(name)
        if meaning == "error":
            raise _Refused(node.at)
        if meaning == "assert" and given:
            holds = truth(condition := self._value(given[0], scope))
            if holds is False:
                raise _Refused(node.at)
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
