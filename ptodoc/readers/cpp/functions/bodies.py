"""What a printed function does: what it asserts, calls and returns, and under which conditions."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from ptodoc.model.cpp_syntax import STRING
from ptodoc.readers.cpp.functions.expressions import (
    NAME,
    bare,
    bracketed,
    enclosed,
    simplified,
    split,
    substitute,
)
from ptodoc.readers.cpp.functions.printed import Landmark, Printed

_LONGEST = 4000  # characters of a variable's value; values that are built from each other can double in size
_STOP = re.compile(
    r"throw\b|(?:\w*::)*(?:abort|terminate|trap|__builtin_(?:trap|unreachable)|__assert(?:_fail|_rtn)?)\("
)
_ASSERTION = re.compile(r"(?:\w*::)*\w*assert\w*\(", re.IGNORECASE)
_CALLED = re.compile(rf"{STRING}|\b([A-Za-z_]\w*)(?=[(<])")
_INSTANTIATED = re.compile(r"::|\{| \w")  # what follows a class, unless it is only named
_QUALIFIER = re.compile(r"(?:(?:\w+(?:<.*>)?)?::)*$")
_VARIABLE = re.compile(r"(?P<type>[\w:].*[ *&])(?P<name>[A-Za-z_]\w*)(?: __attribute__\(\(.*\)\))?")
_CHANGED = re.compile(
    r"^\s*+(?:for \()?(\w++) (?:[-+*/%&|^]|<<|>>)?= |(?:\+\+|--|[(,] ?&)(\w+)|\b(\w++)(?:\+\+|--)",
    re.MULTILINE,
)
_CONSTRUCTED = re.compile(r"(?<=\w)(?<!decltype)(?<!__attribute__)(?:\(.*\)|\{.*\}|\[.*\])$")
_BY_REFERENCE = re.compile(r"(?:const )?(\w+)(?: &&?)?")
_RECOVERED = re.compile(r"<recovery-expr>\(((?:\w*::)*\w+(?:<[^()]*>)?)(?:, |(?=\)))")
_BUILT_IN = frozenset(
    {"int", "long", "short", "char", "bool", "float", "double", "typename", "class", "const"}
)


class PrintedParameter(NamedTuple):
    name: str
    type: str
    default: str
    pack: bool


class Path(NamedTuple):
    """The way to a statement."""

    guards: tuple[str, ...] = ()  # one for each `if` around it, with those that came before in the chain
    exits: tuple[str, ...] = ()  # the conditions under which the function has returned by then
    sure: bool = True  # it is in no loop, `switch` or lambda
    line: int = 0  # of the innermost `if`


class Assertion(NamedTuple):
    path: Path
    condition: str
    static: bool
    line: int


class PrintedCall(NamedTuple):
    path: Path
    name: str
    qualifier: str  # the namespace or class before the name; "." for a member of an object
    template: list[str]
    arguments: list[str]
    returned: bool


class Return(NamedTuple):
    path: Path
    value: str


Step = Assertion | PrintedCall | Return


class Function:
    """Steps are in terms of the parameters: a variable that never changes is replaced by its value.

    Any other is written `$name`.
    """

    def __init__(self, printed: Printed) -> None:
        self.printed = printed
        head, _, self._body = printed.text.partition("\n")
        template = ""
        while head.startswith(("template <", "template<")):
            template, end = bracketed(head, head.index("<"))
            head = head[end:].strip()
        self.template = _parameters(template)
        self.deleted = head.endswith("= delete")
        self.defined = head.endswith("{")
        self.specialised = printed.text.startswith("template<>")
        self.operands: list[PrintedParameter] = []
        if printed.is_variable:
            self._body = f"return {' = '.join(split(head, '=')[1:])};\n}}"
        elif name := re.search(rf"\b{re.escape(printed.name)}(?:<.*?>)?\(", head):
            self.operands = _parameters(bracketed(head, name.end() - 1)[0])
        # An overload that is switched on by its template arguments.
        self.conditions = [
            simplified(split(bracketed(text, found.end() - 1)[0])[0])
            for text in (template, head)
            for found in re.finditer(r"\benable_if(?:_t)?<", text)
        ]

    @cached_property
    def operand_types(self) -> list[str]:
        """For each operand, the template parameter that is its type, or ""."""
        names = {each.name for each in self.template}
        types = (None if each.pack else _BY_REFERENCE.fullmatch(each.type) for each in self.operands)
        return [found[1] if found and found[1] in names else "" for found in types]

    @cached_property
    def deduced(self) -> dict[str, str]:
        """The same by name, for the operands that have both."""
        pairs = zip(self.operands, self.operand_types, strict=True)
        return {each.name: type_ for each, type_ in pairs if each.name and type_}

    @cached_property
    def deducible(self) -> set[str]:
        """The words in the operands' types, but for those of a member type, which give nothing away."""
        types = (each.type for each in self.operands if not re.match(r"(?:const )?typename ", each.type))
        return {word for type_ in types for word in NAME.findall(type_)}

    @cached_property
    def steps(self) -> list[Step]:
        changed = {name for found in _CHANGED.findall(self._body) for name in found}
        unknown = {each.name: f"${each.name}" for each in self.operands if each.name in changed}
        reader = _Statements(self.printed, list(_lines(self._body)), changed)
        reader.block(Path(), unknown)
        return reader.placed()


def _parameters(text: str) -> list[PrintedParameter]:
    found = []
    for part in split(text):
        declared, *default = split(part, "=")
        named = _VARIABLE.fullmatch(declared.replace("...", ""))
        name, type_ = (
            (named["name"], named["type"]) if named and named["name"] not in _BUILT_IN else ("", declared)
        )
        found.append(PrintedParameter(name, type_.strip(), simplified("".join(default)), "..." in declared))
    return found


def _lines(body: str) -> Iterator[str]:
    """A statement, the head of one, or a brace on each line."""
    for line in body.split("\n"):
        line = _RECOVERED.sub(r"\1(", line.strip())
        for first in ("}", "else "):
            if line.startswith(first):
                yield first.strip()
                line = line.removeprefix(first).strip()
        head = line.removesuffix("{").strip()
        if head and not head.startswith(("#", "[[")):
            yield head
        if line.endswith("{"):
            yield "{"


class _Statements:
    def __init__(self, printed: Printed, lines: list[str], changed: set[str]) -> None:
        self.printed = printed
        self.waiting = lines[::-1]
        self.changed = changed
        self.steps: list[Step] = []
        self.exits: list[str] = []
        self.lines: dict[Landmark, list[int]] = defaultdict(list)
        for mark, line in printed.landmarks:
            self.lines[mark].append(line)
        self.seen: Counter[Landmark] = Counter()

    def placed(self) -> list[Step]:
        """Where statements and landmarks do not pair up, the function's own line stands in."""
        unsure = {
            line for mark, lines in self.lines.items() if len(lines) != self.seen[mark] for line in lines
        }
        return [
            step._replace(line=self.printed.place.line)
            if isinstance(step, Assertion) and (not step.line or step.line in unsure)
            else step
            for step in self.steps
        ]

    def block(self, path: Path, outer: dict[str, str]) -> None:
        values = dict(outer)
        while self.waiting and not self._take("}"):
            self._statement(path, values)

    def _take(self, line: str) -> bool:
        return self.waiting[-1:] == [line] and bool(self.waiting.pop())

    def _line_of(self, mark: Landmark) -> int:
        self.seen[mark] += 1
        return self.lines[mark][self.seen[mark] - 1] if self.seen[mark] <= len(self.lines[mark]) else 0

    def _statement(self, path: Path, values: dict[str, str]) -> None:
        line = self.waiting.pop() if self.waiting else ""
        if line == "{":
            self.block(path, values)
        elif line.startswith("if ("):
            self._branches(line, path, values)
        elif line in ("do", "try"):
            self._statement(path, values)
            if line == "do" and self.waiting:
                self.waiting.pop()
        elif line.startswith(("for (", "while (", "switch (", "catch (")):
            counters = {name: f"${name}" for name in re.findall(r"(\w+) [=:] ", line)}
            self._statement(path._replace(sure=False), values | counters)
        elif line.endswith((";", ":")) or self.waiting[-1:] != ["{"]:
            self._simple(line.removesuffix(";"), path._replace(exits=tuple(self.exits)), values)
        else:  # a lambda, whose `return` does not leave the function
            exits, own = list(self.exits), re.findall(r"(\w+)[,)]", line.rpartition("]")[2])
            self.waiting.pop()
            self.block(path._replace(sure=False), values | {name: f"${name}" for name in own})
            self.exits = exits

    def _branches(self, head: str, path: Path, values: dict[str, str]) -> None:
        passed: list[str] = []
        while True:
            written = bracketed(head, len("if "))[0]
            test, line = _resolved(written, values), self._line_of("if")
            # A call in the condition is not sure to run behind `else`, `&&` or `||`.
            is_first = not passed and not re.search(r"&&|\|\|", written)
            way = path._replace(exits=tuple(self.exits), sure=path.sure and is_first)
            self.steps += _calls(written, way, values, self.printed.uses)
            guard = " && ".join([*passed, enclosed(test)])
            self._statement(path._replace(guards=(*path.guards, guard), line=line), values)
            passed.append(f"!({test})")
            if not self._take("else"):
                return
            if not self.waiting or not self.waiting[-1].startswith("if ("):
                break
            head = self.waiting.pop()
        self._statement(path._replace(guards=(*path.guards, " && ".join(passed)), line=line), values)

    def _simple(self, text: str, path: Path, values: dict[str, str]) -> None:
        if assertion := self._assertion(text, path, values):
            self.steps.append(assertion)
            return
        self.steps += _calls(text, path, values, self.printed.uses)
        if re.match(r"return\b", text):
            self.steps.append(Return(path, _resolved(text.removeprefix("return").strip(), values)))
            self.exits.append(" && ".join(path.guards) or ("true" if path.sure else "$returned"))
        elif " " in text:
            self._declare(text, values)

    def _assertion(self, text: str, path: Path, values: dict[str, str]) -> Assertion | None:
        text = bare(text.removeprefix("(void)"))
        if _STOP.match(text):
            line = self._line_of("assert") if _ASSERTION.match(text) else path.line
            return Assertion(path, "false", False, line)
        if call := _ASSERTION.match(text):
            condition, *_ = split(bracketed(text, call.end() - 1)[0]) or ["true"]
            static = call[0] == "static_assert("
            line = self._line_of("static_assert" if static else "assert")
            return Assertion(path, _resolved(condition, values), static, line)
        # The C library's `assert` stops in one branch of a conditional expression.
        if " ? " in text and len(question := split(text, "?")) == 2:
            for at, branch in enumerate(split(question[1], ":")):
                if _STOP.match(branch):
                    condition = f"{'' if at else '!'}({_resolved(question[0], values)})"
                    return Assertion(path, condition, False, self._line_of("assert"))
        return None

    def _declare(self, text: str, values: dict[str, str]) -> None:
        for at, declarator in enumerate(split(text)):
            declared, *value = split(declarator, "=") or [""]
            declared = _CONSTRUCTED.sub("", declared)
            if not (variable := _VARIABLE.fullmatch(f"auto {declared}" if at else declared)):
                return
            name, resolved = variable["name"], _resolved(value[0], values) if len(value) == 1 else ""
            is_fixed = name not in self.changed and 0 < len(resolved) < _LONGEST
            values[name] = resolved if is_fixed else f"${name}"


def _resolved(text: str, values: dict[str, str]) -> str:
    return simplified(substitute(text, values))


def _calls(text: str, path: Path, values: dict[str, str], wanted: Container[str]) -> Iterator[PrintedCall]:
    for found in _CALLED.finditer(text):
        if found[1] not in wanted:
            continue
        template, at = (
            bracketed(text, found.end()) if text.startswith("<", found.end()) else ("", found.end())
        )
        is_called = text.startswith("(", at)
        if not (is_called or (template and _INSTANTIATED.match(text, at))):
            continue
        before = text[: found.start()].removesuffix("template ")
        qualifier = "." if before.endswith((".", "->")) else ""
        if before.endswith("::") and (scope := _QUALIFIER.search(before)):
            qualifier = _resolved(scope[0].strip(":"), values)
        lists = (
            split(_resolved(inside, values))
            for inside in (template, bracketed(text, at)[0] if is_called else "")
        )
        yield PrintedCall(path, found[1], qualifier, next(lists), next(lists), text.startswith("return"))
