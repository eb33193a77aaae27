"""api/signature-mismatch and api/missing-overload."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.excuses import Excuses
from ptodoc.analysis.api.meant import Meant, meant_on, members_documented, title_names
from ptodoc.analysis.api.overload_match import (
    Difference,
    OverloadMatcher,
    Ranked,
    describe,
    distance,
    identity,
    is_call_form,
    is_implicit,
    is_short_form,
)
from ptodoc.analysis.api.scopes import Scopes, is_class
from ptodoc.analysis.api.simplified import is_counterpart, only_simplifies
from ptodoc.analysis.api.types import Types
from ptodoc.analysis.api.unseen import other_spellings
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.checks.api._faults import summary
from ptodoc.checks.api._omissions import MISSING, Coverage, Omissions, key_of, title_of
from ptodoc.checks.api._rewriting import Rewriter
from ptodoc.model.api import Op, Overload, Parameter, last_name
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Place, Unchecked
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.cpp.headers.symbols import SymbolTable

_RULE = "api/signature-mismatch"


class _Wrong(Struct, frozen=True):
    meant: Meant
    ranked: Ranked  # the nearest overload first


def signatures(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    meanings, subjects = meant_on(facts, path), subjects_of(facts, path)
    if meanings or subjects:
        comparison = _Comparison(facts, path, meanings, subjects)
        yield from comparison.mismatches()
        yield from Omissions(facts, path, meanings, comparison.coverage).outcomes(comparison.documented)


class _Comparison:
    def __init__(self, facts: Facts, path: str, meanings: Sequence[Meant], subjects: Sequence[Op]) -> None:
        self.facts = facts
        self.path = path
        self.assumes_own = facts.settings.claims.assume_own
        self.meanings = meanings
        self.subjects = subjects
        self.documented = (*subjects, *members_documented(facts, path))
        self.table = SymbolTable(facts)
        self.excuses = Excuses(facts, path)
        self.rewriter = Rewriter(facts, path)
        self.coverage = Coverage()
        self.by_fence: dict[tuple[int, str], list[Overload]] = {}
        for shown in (meant.shown for meant in meanings):
            self.by_fence.setdefault((shown.fence, shown.overload.name), []).append(shown.overload)

    def mismatches(self) -> Iterator[Finding | Unchecked]:
        unmatched = []
        for meant in (
            meant for meant in self.meanings if meant.overloads
        ):  # the rest are api/undeclared-op's
            if meant.shown.flaw:
                yield self._unparsed(meant)
            elif any(map(_is_notation, meant.shown.overload.template)):
                self._cover(meant, meant.overloads)
                yield Unchecked(meant.shown.overload.place, _RULE, "words stand for its template parameters")
            elif ranked := self._unmatched(meant):
                unmatched.append(_Wrong(meant, ranked))
        wrong = []
        for each in self._without_call_forms(unmatched):
            if reason := self._excuse(each):
                yield Unchecked(each.meant.shown.overload.place, _RULE, reason)
            elif self._is_short_form(each):
                yield self._short_form(each)
            else:
                wrong.append(each)
        self.coverage.misdeclared.update(each.meant.overloads[0].name for each in wrong)
        choices = [(each, *self._choice(each)) for each in wrong]
        rivals: dict[object, list[int]] = {}
        for each, real, _ in choices:
            rivals.setdefault(real and key_of(real), []).append(each.meant.shown.fence)
        for each, real, is_evident in choices:
            fences = rivals[real and key_of(real)]
            is_only = fences.count(each.meant.shown.fence) == 1
            is_evident = is_evident and len(fences) == 1 and not each.meant.is_loose
            is_evident &= self.assumes_own or self._is_own_page(each.ranked[0][0])
            yield self._mismatch(each, real if is_only else None, is_evident)

    def _unmatched(self, meant: Meant) -> Ranked:
        """How a declaration differs from each overload. Empty if it is right."""
        page = meant.shown.overload
        is_synopsis = all(op.name != page.name for op in self.subjects)
        matcher = OverloadMatcher(
            self.table, meant.shown, is_synopsis, meant.owners if meant.is_stated else ()
        )
        ranked = matcher.nearest(meant.overloads)
        if ranked[0][1]:
            ranked = matcher.nearest([*meant.overloads, *other_spellings(self.facts, meant.overloads)])
        fitting = [real for real, found in ranked if not found]
        if not fitting:
            spanned, is_right = matcher.spanned(meant.overloads)
            self.coverage.spanned.update(map(key_of, spanned))
            fitting = spanned if is_right else []
        self._cover(meant, fitting)
        if fitting or (meant.owners and is_implicit(page, meant.owners[0], meant.overloads)):
            return []
        namesakes = matcher.nearest(meant.namesakes)
        if namesakes and not distance(namesakes[0][1]):
            return namesakes if namesakes[0][1] else []
        return [pair for pair in ranked if meant.is_guess and _resembles(page, pair[0])] or ranked

    def _without_call_forms(self, unmatched: list[_Wrong]) -> list[_Wrong]:
        """A page may show one overload with defaults as one declaration for each number of operands."""
        forms: dict[Overload, list[_Wrong]] = {}
        for each in unmatched:
            for real in {real for real, found in each.ranked if is_call_form(found)}:
                forms.setdefault(real, []).append(each)
        right: set[Place] = set()
        for real, group in forms.items():
            counts = {_size(each.meant.shown.overload) for each in group}
            if len(counts) > 1 and max(counts)[0] == _size(real)[0]:
                right.update(each.meant.shown.overload.place for each in group)
                self._cover(group[0].meant, [real])
        return [each for each in unmatched if each.meant.shown.overload.place not in right]

    def _excuse(self, wrong: _Wrong) -> str:
        """Why a declaration that matches nothing is not reported."""
        meant, page, (real, found) = wrong.meant, wrong.meant.shown.overload, wrong.ranked[0]
        if reason := self.excuses.of(page.extent) or meant.doubt:
            return reason
        if meant.shown.has_body and not page.marked and self.excuses.is_sketch(page.place):
            return "the page calls it a sketch"
        if not (page.marked or meant.shown.qualifier) and self.excuses.is_contract(page.place):
            return "the page shows what users have to implement"
        if any(operand.type[:1] == ("[",) and operand.type[1:2] != ("[",) for operand in page.operands):
            return "it puts optional operands in brackets"
        if self._may_be_instantiated(meant, real):
            return "it is inherited from a template, whose arguments are not known"
        if meant.is_guess and not self._is_recognised(meant):
            return "the page does not say which function of that name it is"
        if distance(found):
            return self._why_inexact(wrong)
        self._cover(meant, [overload for overload, each in wrong.ranked if not distance(each)])
        return f"{describe(found[0], page, real, 'the header')[0]}, which may be the same"

    def _why_inexact(self, wrong: _Wrong) -> str:
        """Why a declaration need not be the header's to the letter. On a function's own page it has to be."""
        meant, (real, found) = wrong.meant, wrong.ranked[0]
        is_titled = real.name in title_names(self.facts, self.path) - {last_name(real.namespace)}
        if self.assumes_own:
            return ""
        is_own = is_titled or self._is_own_page(real)
        if not meant.shown.is_evident and not (is_own and meant.shown.overload.returns == real.returns):
            return "it may be a variable"
        if is_own:
            return ""
        if meant.shown.is_inline:
            return "a sentence or a table need not write a declaration in full"
        if not is_counterpart(meant, real):
            return "it cannot be told which function it is"
        nearest = (pair for pair in wrong.ranked if distance(pair[1]) <= distance(found))
        return "it may be a simplified form" if any(only_simplifies(meant, *pair) for pair in nearest) else ""

    def _may_be_instantiated(self, meant: Meant, real: Overload) -> bool:
        """Whether an inherited member is spelt with its base's template parameters, or may be hidden."""
        if not meant.owners or real.namespace in meant.owners or not is_class(self.table, real.namespace):
            return False
        if any(map(Scopes(self.facts).has_unknown_base, meant.owners)):
            return True
        types = Types(self.table, real.namespace)
        spelt = (real.returns, *(operand.type for operand in real.operands))
        words = {word for type_ in spelt for word in (*type_, *types.resolved(type_))}
        if last_name(real.namespace) in words:  # the page has the derived class there
            return True
        is_dependent = any(parameter.name in words for parameter in types.class_parameters(real.namespace))
        shapes = {(len(o.operands), o.returns == ("void",)) for o in (real, meant.shown.overload)}
        return is_dependent and len(shapes) == 1

    def _is_recognised(self, meant: Meant) -> bool:
        """Whether it resembles an overload, or another declaration of that name in its fence does."""
        fellows = self.by_fence[meant.shown.fence, meant.shown.overload.name]
        return any(_resembles(page, real) for page in fellows for real in meant.overloads)

    def _is_short_form(self, wrong: _Wrong) -> bool:
        """A guide may leave out operands that have defaults: each call that it allows is right."""
        real, found = wrong.ranked[0]
        return is_short_form(real, found) and not self._is_own_page(real)

    def _is_own_page(self, real: Overload) -> bool:
        """Whether this is where a function is documented. A marked one is exact wherever it is shown."""
        return real.marked or any(op.name == real.name for op in self.documented)

    def _short_form(self, wrong: _Wrong) -> Finding:
        finding = self._mismatch(wrong, wrong.ranked[0][0], wrong.meant.is_stated)
        left_out = [f"`{d.real}`" for d in wrong.ranked[0][1] if d.is_proven]
        message = f"the page does not show that {finding.op} also takes {', '.join(left_out)}"
        return replace(finding, rule=MISSING, message=message)

    def _cover(self, meant: Meant, overloads: Sequence[Overload]) -> None:
        places = {overload.place for overload in overloads}
        for real in meant.overloads:
            if real.place in places:
                self.coverage.fences.setdefault(key_of(real), set()).add(meant.shown.fence)

    def _unparsed(self, meant: Meant) -> Finding | Unchecked:
        shown, real = meant.shown.overload, meant.overloads[0]
        self.coverage.misdeclared.add(real.name)
        self._cover(meant, meant.overloads)  # it cannot be told which one it is
        message = f"this declaration of {title_of(self.table, real)} does not parse: {meant.shown.flaw}"
        finding = Finding(_RULE, shown.place, message, title_of(self.table, real), subjects=("syntax",))
        return self.excuses.judged(finding, shown.extent)

    def _choice(self, wrong: _Wrong) -> tuple[Overload | None, bool]:
        """The overload that a wrong declaration was most likely meant to be, and whether that is evident."""
        shown = wrong.meant.shown
        distinct = {key_of(overload): overload for overload in reversed(wrong.meant.overloads)}
        free = [overload for key, overload in distinct.items() if key not in self.coverage.fences]
        if len(distinct) > 1:
            free = [overload for overload in free if _kinds(overload) == _kinds(shown.overload)]
        if len(free) == 1:
            return free[0], wrong.meant.is_stated
        # Operands that the page names are better evidence than the ones that it leaves out.
        ranked = [pair for pair in wrong.ranked if _size(pair[0], False) >= _size(shown.overload, False)]
        ranked = [pair for pair in ranked or wrong.ranked if key_of(pair[0]) in distinct]
        keys = list(
            dict.fromkeys(key_of(real) for real, found in ranked if distance(found) == distance(ranked[0][1]))
        )
        keys = [key for key in keys if key not in self.coverage.fences] or keys
        return (distinct[keys[0]] if len(keys) == 1 else None), False

    def _mismatch(self, wrong: _Wrong, choice: Overload | None, is_evident: bool) -> Finding:
        meant, shown = wrong.meant, wrong.meant.shown
        chosen = (pair for pair in wrong.ranked if choice and pair[0].place == choice.place)
        real, found = next(chosen, wrong.ranked[0])
        edits, is_safe = self._fix(meant, choice) if choice else ((), False)
        # One cause, one finding: the overload that this was meant to be is not also missing.
        left = [overload for overload, _ in wrong.ranked if key_of(overload) not in self.coverage.fences]
        self._cover(meant, [choice] if choice else left[:1])
        source = "the nearest overload" if len(set(map(identity, meant.overloads))) > 1 else "the header"
        main = _main_differences(found)
        described = [describe(difference, shown.overload, real, source) for difference in main]
        title = title_of(self.table, real)
        return Finding(
            _RULE,
            described[0][1],
            f"{title} is not declared like this: {summary([text for text, _ in described])}",
            op=title,
            related=(Note(real.place, f"the nearest overload is {real.brief}"),),
            edits=edits,
            unsafe=bool(edits) and not (is_evident and is_safe),
            subjects=tuple(dict.fromkeys(difference.subject for difference in main)),
        )

    def _fix(self, meant: Meant, real: Overload) -> tuple[tuple[Edit, ...], bool]:
        """The edits, and whether they are safe if this is the overload that was meant."""
        scopes = {overload.namespace for overload in meant.overloads}
        # An inherited member is spelt in its base's terms.
        is_inherited = bool(meant.owners) and real.namespace not in meant.owners
        if len(scopes) > 1 or is_inherited or why_ops_unknown(self.facts):
            return (), False
        if meant.shown.fence in self.coverage.fences.get(key_of(real), ()):
            return self.rewriter.remove(meant.shown, real, self._parameter_names), False
        return self.rewriter.rewrite(meant.shown, real, self._parameter_names)

    @cached_property
    def _parameter_names(self) -> set[str]:
        overloads = (overload for each in self.meanings for overload in each.overloads)
        return {p.name for overload in overloads for p in (*overload.template, *overload.operands)}


def _resembles(page: Overload, real: Overload) -> bool:
    """Whether more than a common word makes two functions one: an operand, the result, or a longer name."""
    shared = {operand.name for operand in page.operands} & {operand.name for operand in real.operands}
    is_telling = page.returns == real.returns and any(
        "_" in word or word[0].isupper() for word in page.returns
    )
    return (
        any(len(name) > 1 for name in shared)
        or is_telling
        or bool(re.search("[a-z](?:_[a-z]|[A-Z])", page.name))
    )


def _size(overload: Overload, with_head: bool = True) -> tuple[int, int]:
    """How many operands it has besides a pack, and how many template parameters."""
    return sum(not operand.pack for operand in overload.operands), len(overload.template) * with_head


def _kinds(overload: Overload) -> list[str]:
    return [o.kind.replace("enum", "") for o in overload.operands if not o.pack]


def _main_differences(found: Sequence[Difference]) -> list[Difference]:
    """A template parameter that only types a differing operand is the same difference."""
    found = [difference for difference in found if difference.is_proven] or found
    told = {word for d in found if d.part == "operand" for p in (d.shown, d.real) if p for word in p.type}
    return [
        d for d in found if d.part == "operand" or not any(p and p.name in told for p in (d.shown, d.real))
    ]


def _is_notation(parameter: Parameter) -> bool:
    """`template <template parameters>`: a real template template parameter has a list of its own."""
    return parameter.type[:1] == ("template",) and "<" not in parameter.type
