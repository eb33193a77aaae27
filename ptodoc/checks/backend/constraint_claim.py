"""backend/constraint-claim."""

from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple

from ptodoc.analysis.backends.branches import in_case
from ptodoc.analysis.backends.constraint_match import ConstraintMatcher, Verdict
from ptodoc.analysis.backends.constraint_proof import doubt_about_verdict
from ptodoc.analysis.backends.properties import (
    ANY,
    PROPERTY,
    in_properties,
    is_possible,
    unknowns,
    with_owners,
)
from ptodoc.analysis.claims.constraint_cases import Case
from ptodoc.analysis.claims.constraints import Denial, Requirement, Statement, stated_constraints
from ptodoc.analysis.claims.target_names import labelled
from ptodoc.analysis.claims.vouched import unless_dated
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.model.api import Op, last_name
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, Need
from ptodoc.model.finding import Finding, Outcome, Place, Unchecked
from ptodoc.model.page import Fence, Page
from ptodoc.model.settings.backends import BackendSettings
from ptodoc.model.settings.section import remembered
from ptodoc.readers.cpp.functions.backends import read_backend
from ptodoc.readers.cpp.functions.conditions import Condition, parse, spelled
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.functions.expressions import NAME
from ptodoc.readers.markdown.page import read_page

RULE = "backend/constraint-claim"

_EITHER = "Either the page or the assertion is wrong. Correct the one that is not meant."
_UNASSERTED = "Either the assertion is missing, or the page should not call this a check."
_UNSETTLED = "no assertion that is understood settles it"
_MOST_PAIRED = 16
_BEST_FIRST = ("asserted", "partly", "wider", "unknown", "contradicted", "otherwise", "unasserted")


class _Fault(NamedTuple):
    target: str
    verdict: Verdict


def needs(facts: Facts, paths: Sequence[str]) -> Iterator[Need]:
    if any(subjects_of(facts, path) for path in paths):
        for target in facts.settings.backends.primary(facts.settings.api.target_names):
            yield read_backend, target


def check(facts: Facts, path: str) -> Iterator[Outcome]:
    for op in subjects_of(facts, path):
        page = read_page(facts, path)
        statements = list(stated_constraints(facts.settings, page))
        judge = _Judge(facts, op, page, [each for each in statements if isinstance(each, Requirement)])
        for place, together in groupby(statements, key=lambda each: each.place):
            yield from unless_dated(judge.clause(place, list(together)), facts, path)


class _Judge:
    def __init__(self, facts: Facts, op: Op, page: Page, rules: Sequence[Requirement]) -> None:
        self.facts = facts
        self.op = op
        self.rules = rules
        self.mentioned = set(NAME.findall(" ".join(passage.text for _, passage in page.prose)))
        self.written = set(NAME.findall(" ".join(b.body.text for b in page.blocks if isinstance(b, Fence))))
        self.matchers = cache(self._matchers)
        self.primary = facts.settings.backends.primary(facts.settings.api.target_names)

    def _matchers(self, target: str, case: Case) -> list[ConstraintMatcher]:
        rules = [rule for rule in self.rules if target in (rule.context.targets or (target,))]
        contracts = contracts_of(self.facts, target, self.op.qualified)
        taking = [own for each in contracts if case and (own := in_case(self.facts.settings, each, case))]
        return [ConstraintMatcher(self.facts.settings, contract, rules) for contract in taking or contracts]

    def clause(self, place: Place, statements: list[Statement]) -> Iterator[Outcome]:
        judged = [self._statement(each) for each in statements]
        doubt = next((each for each in judged if isinstance(each, str)), "")
        if faults := [fault for each in judged if not isinstance(each, str) for fault in each]:
            yield self._finding(place, faults, isinstance(statements[0], Denial))
        elif clash := _clash(self._demands(statements)):
            first, second = (spelled(each).replace(f"{ANY}.", "") for each in clash)
            message = f"no operand of {self.op.name} can meet both `{first}` and `{second}`"
            yield Finding(RULE, place, message, op=self.op.name, subjects=(f"{first} && {second}",))
        elif doubt:
            yield Unchecked(place, RULE, f"a constraint of {self.op.name}: {doubt}")

    def _demands(self, statements: list[Statement]) -> list[Condition]:
        """Those of a clause and, if it quotes a condition outright, those of every operand's own type."""
        rules = [each for each in statements if isinstance(each, Requirement)][:_MOST_PAIRED]
        is_outright = any(rule.quoted and not rule.context.conditional for rule in rules)
        inherent = _inherent(self.facts.settings.backends) if is_outright else []
        return [*(rule.condition for rule in rules if not rule.context.is_permission), *inherent]

    def _statement(self, statement: Statement) -> list[_Fault] | str:
        """A statement's faults, or why it cannot be judged."""
        if isinstance(statement, Requirement):
            return [] if self._is_type_list(statement) else self._rule(statement)
        return self._denial(statement) if isinstance(statement, Denial) else "its wording is not understood"

    def _is_type_list(self, rule: Requirement) -> bool:
        """Element types and their sizes are backend/dtype-claim's."""
        named = PROPERTY.findall(spelled(rule.condition))
        aspects = {self.facts.settings.backends.aspect_of(member) for _, member in named}
        return aspects == {"type"} and len(set(named)) == 1

    def _rule(self, rule: Requirement) -> list[_Fault] | str:
        targets = rule.context.targets or self.primary
        verdicts = {target: verdict for target in targets if (verdict := self._on_target(rule, target))}
        outcomes = {verdict.outcome for verdict in verdicts.values()}
        if not rule.context.targets and outcomes <= {"unasserted", "unknown"}:
            verdicts |= self._refused_by_others(rule)
        # A rule for the op as such may ask for what the strictest target does.
        elsewhere = set() if rule.context.targets else outcomes
        doubts = {
            target: doubt_about_verdict(self.facts, target, self.op, verdict, rule.called_a_check)
            for target, verdict in verdicts.items()
            if _is_wrong(rule, verdict, elsewhere)
        }
        doubt = next(filter(None, doubts.values()), "")
        faults = [
            _Fault(target, verdicts[target])
            for target, own in doubts.items()
            if not own and (not doubt or rule.context.targets or verdicts[target].outcome == "contradicted")
        ]
        return faults or doubt or ([] if outcomes - {"unknown"} else _UNSETTLED)

    def _refused_by_others(self, rule: Requirement) -> dict[str, Verdict]:
        """Where the primary targets are silent, another counts if it refuses all that the rule admits."""
        backends = self.facts.settings.backends
        others = (target for target in compiled_targets(self.facts.settings) if target in backends.secondary)
        return {
            target: verdict
            for target in others
            if (verdict := self._on_target(rule, target)) and (own := verdict.constraint) and own.always
            if is_possible([verdict.stated, in_properties(backends, parse(own.condition))]) is False
        }

    def _on_target(self, rule: Requirement, target: str) -> Verdict | None:
        """An overload with an operand that the page never names may bear a rule out, but cannot fault it."""
        overloads = self.matchers(target, rule.context.case)
        if rule.context.conditional:  # it may be about one overload, which its names then tell
            overloads = [matcher for matcher in overloads if matcher.has_names(rule)] or overloads
        verdicts = [(matcher, verdict) for matcher in overloads if (verdict := matcher.judge(rule))]
        unnamed = [set(matcher.contract.operands) - self.mentioned - self.written for matcher, _ in verdicts]
        shown = [
            (matcher, verdict)
            for (matcher, verdict), own in zip(verdicts, unnamed, strict=True)
            if verdict.outcome in ("asserted", "partly") or not any(other < own for other in unnamed)
        ]
        return _of_overloads(rule, shown, self.mentioned)

    def _denial(self, denial: Denial) -> list[_Fault] | str:
        faults, is_judged = [], False
        for target in denial.context.targets or self.primary:
            found = [
                next(each, None) for m in self.matchers(target, ()) if (each := m.denied(denial)) is not None
            ]
            is_judged |= bool(found)
            if found and all(found):
                faults.append(_Fault(target, Verdict("contradicted", True, found[0])))
        return faults if is_judged else _UNSETTLED

    def _finding(self, place: Place, faults: list[_Fault], is_denial: bool) -> Finding:
        first = faults[0].verdict
        targets = list(dict.fromkeys(f.target for f in faults if _told(f.verdict) == _told(first)))
        where = f"{self.op.name} on {labelled(self.facts, targets)}"
        # An assertion that only asks for less is no rival of the page's rule, so the message leaves it out.
        is_weaker = first.outcome == "wider" and first.constraint and first.constraint.aspect != "location"
        rival = None if is_weaker else first.constraint
        if rival is None:
            message = f"{where} does not assert `{spelled(first.stated)}`, but this says that it is checked"
        else:
            said = "that there is no such check" if is_denial else f"`{spelled(first.stated)}`"
            asserted = " and ".join(f"`{each.condition}`" for each in (*first.links, rival))
            message = f"{where} asserts {asserted}, but this says {said}"
        label = self.facts.settings.api.label
        notes = (
            each.note(label(f.target))
            for f in faults
            for each in (*f.verdict.links, f.verdict.constraint)
            if each
        )
        subjects = (f"{f.target} {'no check' if is_denial else spelled(f.verdict.stated)}" for f in faults)
        return Finding(
            RULE,
            place,
            message,
            op=self.op.name,
            related=tuple(dict.fromkeys(notes)),
            help=_EITHER if rival else _UNASSERTED,
            subjects=tuple(dict.fromkeys(subjects)),
        )


@remembered
def _inherent(settings: BackendSettings) -> list[Condition]:
    return [in_properties(settings, parse(each.replace("@", ANY))) for each in settings.constraints.inherent]


def _clash(demands: Sequence[Condition]) -> tuple[Condition, Condition] | None:
    """Two demands of one clause that rule each other out, as a word and the code behind it may."""
    for a, b in combinations(demands, 2):
        owners = {owner for owner, _ in PROPERTY.findall(f"{spelled(a)} {spelled(b)}")} - {ANY}
        named = [with_owners(each, {ANY: min(owners)}) if len(owners) == 1 else each for each in (a, b)]
        names = unknowns(named[0])
        if (
            names == unknowns(named[1])
            and all(map(PROPERTY.fullmatch, names))
            and is_possible(named) is False
        ):
            return named[0], named[1]
    return None


def _of_overloads(
    rule: Requirement, verdicts: Sequence[tuple[ConstraintMatcher, Verdict]], mentioned: Set[str]
) -> Verdict | None:
    """The overload that bears a rule out best. A rule without conditions has to suit them all."""
    for matcher, verdict in () if rule.context.conditional else verdicts:
        is_always = verdict.constraint is not None and verdict.constraint.always
        if verdict.outcome == "otherwise" and rule.quoted and is_always:
            return verdict
        if verdict.outcome != "contradicted" or not verdict.constraint:
            continue
        # Overloads exist to serve different locations, so it is enough that the page knows of this one.
        locations = verdict.constraint.allowed if verdict.constraint.aspect == "location" else ()
        is_known = any(last_name(value) in mentioned for value in locations)
        if not (is_known or matcher.is_stated(verdict.constraint, rule)):
            return verdict
    return min(
        (verdict for _, verdict in verdicts), key=lambda each: _BEST_FIRST.index(each.outcome), default=None
    )


def _is_wrong(rule: Requirement, verdict: Verdict, elsewhere: Set[str]) -> bool:
    """A page may ask for more than the source does, unless it lists locations or speaks of a check."""
    if verdict.outcome == "wider" and verdict.constraint and verdict.constraint.aspect == "location":
        return elsewhere.isdisjoint({"asserted", "contradicted"})
    if verdict.outcome in ("wider", "otherwise", "unasserted"):
        is_said_of_source = rule.context.checked or (rule.quoted and verdict.outcome == "otherwise")
        return is_said_of_source and elsewhere.isdisjoint({"asserted", "partly", "unknown", "contradicted"})
    return verdict.outcome == "contradicted"


def _told(verdict: Verdict) -> object:
    return verdict.stated, verdict.constraint and verdict.constraint.condition
