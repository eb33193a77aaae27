"""api/definition-mismatch."""

from collections.abc import Iterator, Sequence

from ptodoc.analysis.api.definitions import Real, definitions_of, symbols_meant
from ptodoc.analysis.api.excuses import Excuses
from ptodoc.analysis.api.meant import Reading
from ptodoc.analysis.api.scopes import last_name
from ptodoc.analysis.api.types import Types, meaning, number
from ptodoc.analysis.claims.enum_lists import name_lists
from ptodoc.analysis.overload_match import compare_heads
from ptodoc.checks.api.enums import entry_faults, enum_listed, enumerator_faults
from ptodoc.checks.api.faults import Fault
from ptodoc.checks.api.rewriting import Rewriter
from ptodoc.model.api import Tokens, spell
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Place, Unchecked
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Definition
from ptodoc.model.symbol import Symbol
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.cpp.written import is_configurable
from ptodoc.readers.markdown.page import read_page

_RULE = "api/definition-mismatch"
_MOST_SAID = 3  # faults in one message


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    comparison = _Comparison(facts, path)
    yield from comparison.listings()
    yield from comparison.lists()


class _Comparison:
    def __init__(self, facts: Facts, path: str) -> None:
        self.api = facts.settings.api
        self.page = read_page(facts, path)
        self.reading = Reading(facts, path)
        self.table = self.reading.table
        self.excuses = Excuses(facts, path)
        self.rewriter = Rewriter(facts, path)

    def listings(self) -> Iterator[Finding | Unchecked]:
        for shown in self.reading.snippets.definitions:
            if symbols := symbols_meant(self.reading, shown):
                compared = [(symbol, self._faults(shown, symbol)) for symbol in symbols]
                symbol, faults = min(compared, key=lambda pair: (_proven(pair[1]), len(pair[1])))
                reason = self._excuse(shown) if faults else ""
                yield from _outcomes(symbol, faults, reason, len(symbols) == 1)
            elif shown.owner and shown.kind != "macro":
                yield from self._unknown_member(shown, shown.owner)

    def _excuse(self, shown: Definition) -> str:
        is_sketch = shown.kind == "class" and self.excuses.is_sketch(shown.place)
        return (
            "the page calls it a sketch"
            if is_sketch
            else self.excuses.of(shown.place if shown.body else shown.extent)
        )

    def lists(self) -> Iterator[Finding | Unchecked]:
        for names in name_lists(self.page, self.api):
            if enum := enum_listed(self.reading, names):
                denials = {entry.place: entry for entry in names.entries}
                faults = []
                for fault in entry_faults(self.reading, names, enum):
                    entry = denials.get(fault.place) if fault.subject.startswith("extra") else None
                    if reason := entry and self.excuses.of_mention(entry.passage, *entry.span):
                        yield Unchecked(fault.place, _RULE, reason)
                    else:
                        faults.append(fault)
                yield from _outcomes(enum, faults, "", True)

    def _unknown_member(self, shown: Definition, owner: Place) -> Iterator[Finding | Unchecked]:
        owners = self.reading.listed_class(owner)
        if (
            not owners
            or shown.is_specialization
            or any(self.table.lookup(scope, shown.name) for scope in owners)
        ):
            return
        name = last_name(owners[0])
        if not all(self.table.is_complete(scope, shown.name) for scope in owners):
            yield Unchecked(shown.place, _RULE, f"{name} may have members that were not read")
            return
        advice = did_you_mean(shown.name, self.table.member_names(owners[0]))
        homes = [s.place for s in self.table.named(name) if s.qualified == owners[0]]
        related = tuple(Note(home, f"{name} is defined") for home in homes[:1])
        message = f"{name} is not defined like this: it has no `{shown.name}`"
        finding = Finding(
            _RULE, shown.place, message, name, "", related, advice, subjects=(f"extra {shown.name}",)
        )
        yield self.excuses.judged(finding, shown.place)

    def _faults(self, shown: Definition, symbol: Symbol) -> list[Fault]:
        """A page that agrees with any `#if` branch is right."""
        reals = list(definitions_of(self.reading, symbol))
        if not reals or not reals[0].is_compiled:
            return [Fault("", "its definition could not be read", shown.place, is_proven=False)]
        each = [list(self._head_faults(shown, real)) for real in reals]
        faults = (
            each[0] if all(map(_proven, each)) else min(each, key=lambda found: (_proven(found), len(found)))
        )
        if len({real.definition.place.line for real in reals[1:]}) > 1:  # which branch would a fix copy?
            faults = [
                Fault(fault.subject, fault.text, fault.place, is_proven=fault.is_proven) for fault in faults
            ]
        if shown.kind == "enum":
            faults += enumerator_faults(shown, reals, self._is_partial(shown), self.rewriter)
        if shown.kind == "class" and shown.body and not self._is_partial(shown):
            faults += self._missing_fields(shown, symbol)
        return faults

    def _head_faults(self, shown: Definition, real: Real) -> Iterator[Fault]:
        mine, theirs, symbol = shown, real.definition, real.symbol
        if shown.kind == "macro":
            yield from self._macro_faults(shown, real)
            return
        types = Types(self.table, symbol.qualified if shown.kind == "class" else symbol.scope)
        names = {a.name: b.name for a, b in zip(mine.template or (), theirs.template or (), strict=False)}
        if mine.template is not None:
            yield from self._template_faults(shown, theirs, types)
        bases = {
            *map(_base_name, theirs.bases),
            *(s.name for s in self.reading.scopes.lineage(symbol.qualified)),
        }
        for base in mine.bases:
            if _base_name(base) not in bases and not any(
                types.same(base, other, names) for other in theirs.bases
            ):
                said = f"it has no base `{spell(base)}`"
                yield Fault(f"base {spell(base)}", said, shown.place, is_proven=all(symbol.refers_to))
        if shown.kind == "enum" and (len(mine.keywords) > 1) != (len(theirs.keywords) > 1):
            yield Fault("keyword", f"it is an `{' '.join(theirs.keywords)}`", shown.place)
        type_ = theirs.type or (("int",) if shown.kind == "enum" and len(theirs.keywords) > 1 else ())
        if mine.type and mine.type_place and type_:
            is_shortening = shown.kind == "alias" and shown.name in mine.type
            same = is_shortening or types.same_result(_unqualified(mine.type), _unqualified(type_), names)
            if not same:
                yield self._replacement("type", shown.name, mine.type, type_, mine.type_place, same is False)
        if mine.value and mine.value_place and (theirs.value or symbol.number is not None):
            value = theirs.value or (str(symbol.number),)
            numbers = [number(types.resolved(mine.value)), number(types.resolved(value))]
            numbers[1] = symbol.number if numbers[1] is None and real.is_compiled else numbers[1]
            if not types.same_value(mine.value, value, names) and (
                numbers[0] is None or numbers[0] != numbers[1]
            ):
                is_proven = None not in numbers or (_is_simple(mine.value) and _is_simple(value))
                yield self._replacement("value", shown.name, mine.value, value, mine.value_place, is_proven)

    def _template_faults(self, shown: Definition, real: Definition, types: Types) -> Iterator[Fault]:
        for difference in compare_heads(types, shown.template or (), real.template or ()):
            mine, theirs, subject = difference.shown, difference.real, difference.subject
            if mine and theirs and (difference.what != "default" or mine.default):
                # A default may stand on a forward declaration, and a page need not repeat it.
                is_proven = difference.is_proven and (difference.what != "default" or bool(theirs.default))
                edits = (Edit(mine.place, str(theirs)),) if mine.name == theirs.name else ()
                yield Fault(
                    subject,
                    f"the template parameter `{mine}` is `{theirs}`",
                    mine.place,
                    edits,
                    False,
                    is_proven,
                )
            elif mine and not theirs:
                yield Fault(subject, f"it has no template parameter `{mine}`", mine.place)
            elif theirs and not mine and theirs.name and (theirs.required or not self._is_partial(shown)):
                yield Fault(subject, f"the template parameter `{theirs}` is missing", shown.place)

    def _macro_faults(self, shown: Definition, real: Real) -> Iterator[Fault]:
        mine, theirs = shown.macro, real.definition.macro
        if not mine or not theirs:
            return
        counts = [None if p is None else len(p) for p in (mine.parameters, theirs.parameters)]
        is_variadic = any(p and p[-1] in ("...", "__VA_ARGS__") for p in (mine.parameters, theirs.parameters))
        if counts[0] != counts[1] and (not is_variadic or None in counts):
            takes = "no arguments" if theirs.parameters is None else f"({', '.join(theirs.parameters)})"
            yield Fault("parameters", f"it takes {takes}", shown.place)
            return
        names = dict(zip(mine.parameters or (), theirs.parameters or (), strict=False))
        is_same = _bare(tuple(names.get(word, word) for word in mine.body)) == _bare(theirs.body)
        # Where users may define a macro themselves, a page's `#define` shows how.
        facts, path = self.reading.facts, real.symbol.place.path
        if shown.value_place and not is_same and not is_configurable(facts, path, shown.name):
            numbers = [number(_bare(body)) for body in (mine.body, theirs.body)]
            is_proven = None not in numbers or (_is_simple(mine.body) and _is_simple(theirs.body))
            if numbers[0] is None or numbers[0] != numbers[1]:
                yield self._replacement(
                    "value", shown.name, mine.body, theirs.body, shown.value_place, is_proven
                )

    def _replacement(
        self, what: str, name: str, mine: Tokens, theirs: Tokens, place: Place, is_proven: bool
    ) -> Fault:
        is_plain = theirs and "]" not in (mine[-1], theirs[-1])  # an array's bound stands behind its name
        edits = (
            (Edit(place, spell(theirs)),) if is_plain and not self.rewriter.states(name, spell(mine)) else ()
        )
        return Fault(
            what, f"its {what} is `{spell(theirs)}`, not `{spell(mine)}`", place, edits, False, is_proven
        )

    def _missing_fields(self, shown: Definition, symbol: Symbol) -> Iterator[Fault]:
        """A listing of a class's data has to be whole. Nobody expects that of its functions."""
        members = self.reading.members_of(shown.place)
        listed = [member.name for member in members if isinstance(member, Definition)]
        fields = [
            s for s in self.table.members(symbol.qualified) if s.kind == "field" and s.access == "public"
        ]
        has_forms = any(s.is_specialization for s in self.table.named(symbol.name))
        if not has_forms and any(field.name in listed for field in fields):
            for field in fields:
                if field.name not in listed and field.targets == symbol.targets:
                    yield Fault(f"missing {field.name}", f"`{field.name}` is missing", shown.place)

    def _is_partial(self, shown: Definition) -> bool:
        """Whether the listing, a comment in it or the words before it say that it leaves things out."""
        lead = self.excuses.lead_in(shown.place)
        return shown.is_elided or any(says(self.api.partial_cues, text) for text in (lead, *shown.comments))


def _outcomes(
    symbol: Symbol, faults: Sequence[Fault], excuse: str, is_certain: bool
) -> Iterator[Finding | Unchecked]:
    proven = [fault for fault in faults if fault.is_proven]
    if faults and (excuse or not proven):
        yield Unchecked(
            faults[0].place, _RULE, excuse or f"{symbol.name}: {faults[0].text}, which may be the same"
        )
    elif proven:
        more = f"; and {len(proven) - _MOST_SAID} more" if len(proven) > _MOST_SAID else ""
        said = "; ".join(fault.text for fault in proven[:_MOST_SAID])
        # One at a time, since they may touch: the next pass takes the next.
        fix = min((fault for fault in proven if fault.edits), key=lambda fault: fault.unsafe, default=None)
        is_whole = all(fault.edits for fault in proven)
        yield Finding(
            _RULE,
            proven[0].place,
            f"{symbol.name} is not defined like this: {said}{more}",
            symbol.name,
            related=(Note(symbol.place, "defined"),),
            edits=fix.edits if fix and is_whole else (),
            unsafe=is_whole and (not is_certain or any(fault.unsafe for fault in proven)),
            subjects=tuple(dict.fromkeys(fault.subject for fault in proven)),
        )


def _proven(faults: Sequence[Fault]) -> int:
    return sum(fault.is_proven for fault in faults)


def _base_name(base: Tokens) -> str:
    return "".join(meaning(base[: base.index("<")] if "<" in base else base, {})[-1:])


def _unqualified(type_: Tokens) -> Tokens:
    """`constexpr` implies the `const` of a constant."""
    return type_[:-1] if type_[-1] == "const" else type_


def _bare(body: Tokens) -> Tokens:
    return tuple(word for word in body if word not in ("(", ")"))


def _is_simple(value: Tokens) -> bool:
    """A string, a character or an enumerator."""
    return (len(value) == 1 and value[0][-1] in "\"'") or (len(value) == 3 and value[1] == "::")
