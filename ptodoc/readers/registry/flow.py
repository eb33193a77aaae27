"""The statements of a trial run.

Where a condition is unknown it takes both ways, and assumes that a valid call avoids the one that refuses.
If that condition may depend on what is being tried, the answer about that aspect is in doubt.
"""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ptodoc.readers.registry.syntax import Routine, Syntax, SyntaxNode
from ptodoc.readers.registry.values import (
    EVERY,
    FAILURE,
    FREE,
    Aspects,
    Unknown,
    aspects_of,
    equal,
    truth,
    unknown,
)

_MOST_STEPS = 20_000  # statements of one trial
_MOST_TURNS = 16  # of a loop

Scope = ChainMap[str, object]


@dataclass
class CallFrame:
    returned: list[object] = field(default_factory=list)  # on ways that may or may not be taken
    decided_by: Aspects = frozenset()  # what the choice among those ways depends on
    guess: Aspects | None = None  # what the unknown conditions around the statement depend on


class Refused(Exception):
    """With the token of the check that refuses."""


class _Return(Exception):
    """A `return`, with its value."""


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class TooLong(Exception):
    pass


class Flow(ABC):
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self._frames: list[CallFrame] = []
        self._doubts: Aspects = frozenset()
        self._steps = 0

    @abstractmethod
    def _value(self, node: SyntaxNode, scope: Scope) -> object: ...

    def _call(self, routine: Routine, scope: Scope) -> object:
        self._frames.append(frame := CallFrame())
        try:
            self._execute(self.syntax.body(routine.body), scope)
            frame.returned.append(FREE)
        except _Return as jump:
            frame.returned.append(jump.args[-1])
        except (_Break, _Continue):  # of a statement that was misread
            frame.returned.append(Unknown(EVERY))
        except Refused:
            if not frame.returned:
                raise
            self._doubts |= EVERY  # only on the way that did not return early
        finally:
            self._frames.pop()
        first = frame.returned[0]
        if all(value == first for value in frame.returned):
            return first
        return Unknown(aspects_of(*frame.returned) | frame.decided_by)

    def _execute(self, node: SyntaxNode, scope: Scope) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooLong
        match node.kind:
            case "block":
                inner = scope.new_child()
                for statement in node.parts:
                    self._execute(statement, inner)
            case "if":
                inner = scope.new_child()
                condition = [self._value(clause, inner) for clause in node.parts[0].parts][-1]
                then, other = (*node.parts[1:], SyntaxNode("block", node.at))[:2]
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
                raise Refused(node.at)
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
            except (Refused, _Return, _Break, _Continue) as left_by:
                ends.append(left_by)
        frame.guess = outer
        for end in ends:
            if isinstance(end, Refused) or end.args == (FAILURE,):
                self._doubts |= aspects
            elif isinstance(end, _Return):
                frame.returned.append(end.args[0])
                frame.decided_by |= aspects
            else:
                self._doubts |= EVERY
                raise _Break
        if len(ends) == 2:
            raise next((end for end in ends if isinstance(end, _Return) and end.args != (FAILURE,)), ends[0])

    def _loop(self, node: SyntaxNode, scope: Scope) -> None:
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
        raise TooLong

    def _switch(self, node: SyntaxNode, scope: Scope) -> None:
        chosen, statements = self._value(node.parts[0].parts[-1], scope), node.parts[1].parts
        labels = [(at, label.parts) for at, label in enumerate(statements) if label.kind == "case"]
        labels.sort(key=lambda label: not label[1])  # the default comes last

        def enter(at: int) -> None:
            with suppress(_Break):
                self._execute(SyntaxNode("block", node.at, parts=statements[at:]), scope)

        def choose(index: int) -> None:
            for at, label in labels[index : index + 1]:
                is_chosen = equal(chosen, self._value(label[0], scope)) if label else True
                self._branch(is_chosen, partial(enter, at), partial(choose, index + 1))

        choose(0)
