"""How a shown signature or table of parameters differs from one real signature."""

from collections.abc import Iterator

from ptodoc.analysis.python.objects import Callee, Thing
from ptodoc.analysis.python.readings import Meaning, Reading
from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.model.python import Parameter, Shown, ShownParameter, Signature
from ptodoc.model.wording import suggestion
from ptodoc.readers.python.literals import literal

_RULE = "python/signature-mismatch"
_PLAIN_TYPES = {"int", "float", "bool", "str", "bytes", "list", "dict", "tuple", "set", "None"}
_NO_PROMISE = ("", "Any", "object", "NoReturn", "Never")


class Comparison:
    def __init__(
        self, reading: Reading, shown: Shown, meaning: Meaning, callee: Callee, real: Signature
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
                yield self._finding(item.place, f"has no parameter `{name}`", name, name, meant)
        if self.shown.form == "signature" and not any(
            item.parameter.is_variadic for item in self.shown.parameters
        ):
            yield from self._left_out(renamed)
        if self.shown.form != "list":
            yield from self._order()
            yield from self._result()

    def _finding(self, place: Place, problem: str, subject: str, old: str = "", new: str = "") -> Finding:
        """With `new`, it has a fix. That is safe unless the old words stand elsewhere in the section too."""
        name = self.meaning.written
        may_end_docstring = self.reading.owner and not new.isidentifier()
        is_fixable = bool(new) and len(self.callee.signatures) == 1 and not may_end_docstring
        return Finding(
            _RULE,
            place,
            f"`{name}` {problem}",
            related=self.reading.definition(self.callee.target, name),
            help=f"Write `{new}`." if is_fixable else "",
            edits=(Edit(place, self.reading.escaped(place, new)),) if is_fixable else (),
            unsafe=is_fixable and (self.meaning.assumed or self.reading.is_repeated(old, place)),
            subjects=(f"{name} {subject}",),
        )

    def _may_be_taken(self, shown: Parameter, position: int) -> bool:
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
        real = [parameter.name for parameter in self.real.parameters[: len(self.written)]]
        if self.shown.form == "list" or len(real) < len(self.written):
            return ""
        differing = [
            at for at, (one, other) in enumerate(zip(self.written, real, strict=True)) if one != other
        ]
        is_required = self.real.parameters[position].is_required
        return real[position] if differing == [position] and is_required else ""

    def _left_out(self, renamed: set[str]) -> Iterator[Finding]:
        """An optional parameter may be left out. A wrong name in a required one's place is one fault."""
        for position, parameter in enumerate(self.real.parameters):
            is_replaced = position < len(self.written) and self.written[position] not in self.parameters
            if parameter.is_required and parameter.name not in (*self.written, *renamed) and not is_replaced:
                yield self._finding(self.shown.place, f"also needs `{parameter.name}`", parameter.name)

    def _order(self) -> Iterator[Finding]:
        shown = [item.parameter.name for item in self.shown.parameters if item.parameter.kind != "keyword"]
        real = [
            p.name for p in self.real.parameters if p.kind in ("positional", "either") and p.name in shown
        ]
        if [name for name in shown if name in real] != real:
            yield self._finding(self.shown.place, f"takes them in the order `{', '.join(real)}`", "order")

    def _default(self, item: ShownParameter, real: Parameter) -> Iterator[Finding]:
        shown, name = item.parameter.default, real.name
        if not item.default_place or shown == "...":
            return
        is_list = self.shown.form == "list"
        if real.is_required and (not is_list or literal(shown)):
            yield self._finding(item.default_place, f"has no default for `{name}`", f"{name} default")
        # A table often gives the value that `None` stands for.
        elif not (is_list and real.default == "None") and (right := self._right_default(shown, real)):
            problem = f"has the default `{right}` for `{name}`, not `{shown}`"
            yield self._finding(item.default_place, problem, f"{name} default", shown, right)

    def _right_default(self, shown: str, real: Parameter) -> str:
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

    def _choices(self, item: ShownParameter, real: Parameter) -> Iterator[Finding]:
        members = self._enum_members(real.annotation)
        for choice in item.choices if members else ():
            last = choice.name.rpartition(".")[2]
            if last.isidentifier() and last != "None" and last not in members and "." not in choice.name:
                enum = real.annotation.removesuffix(" | None").rpartition(".")[2]
                problem = f"takes a `{enum}` for `{real.name}`, which has no member `{last}`"
                yield self._finding(
                    choice.place, problem, f"{real.name} {last}", last, suggestion(last, members)
                )

    def _type(self, item: ShownParameter, real: Parameter) -> Iterator[Finding]:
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
                shown.place, f"returns `{real}`, not `{shown.name}`", "result", shown.name, real
            )


def _may_be_none(*annotations: str) -> bool:
    return all("None" in text or "Optional" in text for text in annotations)


def _exclude_each_other(one: str, other: str) -> bool:
    """Only built-in types are compared: pages have names of their own for the others."""
    first, second = ({part.partition("[")[0] for part in text.split(" | ")} for text in (one, other))
    numbers = {"int", "float"}
    return (
        first | second <= _PLAIN_TYPES and not first & second and not (first & numbers and second & numbers)
    )
