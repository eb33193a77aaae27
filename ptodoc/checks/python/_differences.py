"""How a shown signature or table of parameters differs from one real signature."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.analysis.python.objects import Callee, Thing
from ptodoc.analysis.python.readings import Meaning, PythonReading
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.model.python import PythonParameter, ShownParameter, ShownSignature, Signature
from ptodoc.model.wording import respelling, suggestion
from ptodoc.readers.python.literals import literal

_RULE = "python/signature-mismatch"
_PLAIN_TYPES = {"int", "float", "bool", "str", "bytes", "list", "dict", "tuple", "set", "None"}
_NO_PROMISE = ("", "Any", "object", "NoReturn", "Never")

_PRIVATE_MODULE = re.compile(r"(?<![\w.])_\w+\.")  # as in `_core.Expr`: no user can write it


class Comparison:
    def __init__(
        self, reading: PythonReading, shown: ShownSignature, meaning: Meaning, callee: Callee, real: Signature
    ) -> None:
        self.reading, self.package, self.shown = reading, reading.package, shown
        self.meaning, self.callee, self.real = meaning, callee, real
        # A list may hold the parameters of all overloads.
        signatures = (*callee.signatures, real) if shown.form == "list" else (real,)
        self.parameters = {parameter.name: parameter for s in signatures for parameter in s.parameters}
        self.written = [item.parameter.name for item in shown.parameters]

    def findings(self) -> Iterator[Finding]:
        renamed = set()
        for position, item in enumerate(self.shown.parameters):
            if parameter := self.parameters.get(item.parameter.name):
                yield from self._default(item, parameter)
                yield from self._choices(item, parameter)
                yield from self._type(item, parameter)
            elif not self._may_be_taken(item.parameter, position):
                meant = self._meant(item.parameter.name, position)
                renamed.add(meant)
                name = item.parameter.name
                edit = Edit(item.place, meant) if meant else self._removal(position)
                finding = self._finding(item.place, f"has no parameter `{name}`", name, name, edit)
                is_wider = meant and _has_more_types(item.parameter, self.parameters[meant])
                yield replace(finding, unsafe=True) if is_wider and finding.edits else finding
        if self.shown.form == "signature" and not any(
            item.parameter.is_variadic for item in self.shown.parameters
        ):
            yield from self._left_out(renamed)
        if self.shown.form != "list":
            yield from self._order()
            yield from self._result()

    def _finding(
        self, place: Place, problem: str, subject: str, old: str = "", edit: Edit | None = None
    ) -> Finding:
        """A finding with its fix.

        That is unsafe if the `old` words recur in the section, and left out if in the row.
        """
        name, reading = self.meaning.written, self.reading
        may_end_docstring = edit and reading.owner and not edit.text.isidentifier()
        edits = [edit] if edit and len(self.callee.signatures) == 1 and not may_end_docstring else []
        advice = f"Write `{edits[0].text}`." if edits and edits[0].place == place else ""
        if edits and old and reading.is_repeated_in_row(old, place):
            edits = []
        return Finding(
            _RULE,
            place,
            f"`{name}` {problem}",
            related=reading.definition(self.callee.target, name),
            help=advice,
            edits=tuple(Edit(at.place, reading.escaped(place, at.text)) for at in edits),
            unsafe=bool(edits) and (self.meaning.assumed or bool(old and reading.is_repeated(old, place))),
            subjects=(f"{name} {subject}",),
        )

    def _removal(self, position: int) -> Edit | None:
        """Removes a parameter that stands where the function has none, or has the one that is shown next."""
        items, real = self.shown.parameters, self.real.parameters
        is_extra = position >= len(real) or real[position].name in self.written
        last, end = items[position - 1], items[position].end
        if (
            position
            and is_extra
            and last.end
            and end
            and last.parameter.kind == items[position].parameter.kind
        ):
            return Edit(last.end.through(end), "")
        return None

    def _insertion(self, position: int) -> Edit | None:
        """Inserts a required parameter, behind the one that it follows."""
        parameter, shown = self.real.parameters[position], self.shown.parameters
        before = self.real.parameters[position - 1] if position else None
        last = next((item for item in shown if before and item.parameter.name == before.name), None)
        if not last or not last.end or last.parameter.default or last.parameter.kind != parameter.kind:
            return None
        annotation = f": {parameter.annotation}" if parameter.annotation and last.parameter.annotation else ""
        return Edit(last.end, f", {parameter.name}{annotation}")

    def _may_be_taken(self, shown: PythonParameter, position: int) -> bool:
        """Whether a name that the signature lacks may still be right."""
        package, real, thing = self.package, self.real, self.meaning.thing
        if shown.is_variadic or real.has("**"):
            return True
        if self.shown.form == "list" and thing.kind == "class":
            if not package.lacks(Thing("instance", thing.target), shown.name):
                return True  # a table of fields
        elif self.shown.form != "list" and shown.kind != "keyword":
            # Nobody can write the name of a positional-only parameter, or of one that `*args` takes.
            slots = [p for p in real.parameters if p.kind in ("positional", "either", "*")]
            if any(slot.kind == "*" for slot in slots[: position + 1]):
                return True
            if position < len(slots) and slots[position].kind == "positional":
                return True
        return shown.name in package.overview.parser_keywords and self.reading.is_in_dsl(self.callee.target)

    def _meant(self, name: str, position: int) -> str:
        """The parameter that a wrong name stands for: it is a slip for it, or stands in its place."""
        unshown = [other for other in self.parameters if other not in self.written]
        if close := suggestion(name, unshown):
            return close
        pairs = list(zip(self.written, self.real.parameters, strict=False))
        if self.shown.form == "list" or len(pairs) < len(self.written):
            return ""
        differing = [real for shown, real in pairs if shown != real.name]
        are_renamed = all(real.is_required and real.name in unshown for real in differing)
        return pairs[position][1].name if are_renamed else ""

    def _left_out(self, renamed: set[str]) -> Iterator[Finding]:
        """An optional parameter may be left out. A wrong name in a required one's place is one fault."""
        for position, parameter in enumerate(self.real.parameters):
            is_replaced = position < len(self.written) and self.written[position] not in self.parameters
            if parameter.is_required and parameter.name not in (*self.written, *renamed) and not is_replaced:
                yield self._finding(
                    self.shown.place,
                    f"also needs `{parameter.name}`",
                    parameter.name,
                    edit=self._insertion(position),
                )

    def _order(self) -> Iterator[Finding]:
        shown = [item.parameter.name for item in self.shown.parameters if item.parameter.kind != "keyword"]
        real = [
            p.name for p in self.real.parameters if p.kind in ("positional", "either") and p.name in shown
        ]
        if [name for name in shown if name in real] != real:
            yield self._finding(self.shown.place, f"takes them in the order `{', '.join(real)}`", "order")

    def _default(self, item: ShownParameter, real: PythonParameter) -> Iterator[Finding]:
        shown, name = item.parameter.default, real.name
        if not item.default_place or shown == "...":
            return
        is_list = self.shown.form == "list"
        if real.is_required and (not is_list or literal(shown)):
            yield self._finding(item.default_place, f"has no default for `{name}`", f"{name} default")
        # A table often gives the value that `None` stands for.
        elif not (is_list and real.default == "None") and (right := self._right_default(shown, real)):
            problem = f"has the default `{right}` for `{name}`, not `{shown}`"
            yield self._finding(
                item.default_place, problem, f"{name} default", shown, Edit(item.default_place, right)
            )

    def _right_default(self, shown: str, real: PythonParameter) -> str:
        """The real default, written as the page would, if the shown one is certain to differ."""
        value, real_value = literal(shown), literal(real.default)
        if value and real_value:
            is_bare_string = isinstance(real_value[0], str) and real_value[0] == shown
            if value == real_value or is_bare_string:
                return ""
            has_plain_quotes = "'" not in shown and '"' not in real.default and "\\" not in real.default
            return real.default.replace("'", '"') if has_plain_quotes else real.default
        owner, _, member = real.default.rpartition(".")
        members = self._enum_members(owner)
        prefix, dot, last = shown.rpartition(".")
        if members and not value and last.isidentifier() and last.casefold() != member.casefold():
            is_constant = last in members or last[0].isupper()
            return (
                f"{prefix}{dot}{member}"
                if is_constant and prefix.endswith(owner.rpartition(".")[2] if dot else "")
                else ""
            )
        return ""

    def _enum_members(self, annotation: str) -> list[str]:
        instance = self.package.instance_of(self.callee.target.path, annotation)
        return self.package.constants(instance.target) if instance else []

    def _choices(self, item: ShownParameter, real: PythonParameter) -> Iterator[Finding]:
        members = self._enum_members(real.annotation)
        for choice in item.choices if members else ():
            last = choice.name.rpartition(".")[2]
            if last.isidentifier() and last != "None" and last not in members and "." not in choice.name:
                enum = real.annotation.removesuffix(" | None").rpartition(".")[2]
                problem = f"takes a `{enum}` for `{real.name}`, which has no member `{last}`"
                edit = Edit(choice.place, close) if (close := respelling(last, members)) else None
                yield self._finding(choice.place, problem, f"{real.name} {last}", last, edit)

    def _type(self, item: ShownParameter, real: PythonParameter) -> Iterator[Finding]:
        if _exclude_each_other(item.parameter.annotation, real.annotation):
            problem = f"takes `{real.annotation}` for `{real.name}`, not `{item.parameter.annotation}`"
            yield self._finding(item.place, problem, f"{real.name} type")

    def _result(self) -> Iterator[Finding]:
        shown, real = self.shown.returns, self.real.returns
        if (
            not shown
            or self.meaning.thing.kind == "class"
            or real in _NO_PROMISE
            or shown.name in _NO_PROMISE
        ):
            return
        is_nothing = [text == "None" for text in (shown.name, real)]
        if _exclude_each_other(shown.name, real) or (
            sum(is_nothing) == 1 and not _may_be_none(shown.name, real)
        ):
            yield self._finding(
                shown.place,
                f"returns `{real}`, not `{shown.name}`",
                "result",
                shown.name,
                Edit(shown.place, _PRIVATE_MODULE.sub("", real)),
            )


def _has_more_types(shown: PythonParameter, real: PythonParameter) -> bool:
    """Whether it is shown as a larger union, so that the page may mean a function that takes more."""
    return bool(real.annotation) and shown.annotation.count("|") > real.annotation.count("|")


def _may_be_none(*annotations: str) -> bool:
    return all("None" in text or "Optional" in text for text in annotations)


def _exclude_each_other(one: str, other: str) -> bool:
    """Whether no value has both types.

    Only built-in ones count: pages have their own names for the others.
    """
    first, second = ({part.partition("[")[0] for part in text.split(" | ")} for text in (one, other))
    numbers = {"int", "float"}
    return (
        first | second <= _PLAIN_TYPES and not first & second and not (first & numbers and second & numbers)
    )
