"""backend/dtype-claim."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from ptodoc.analysis.backends.asserted_types import asserted_types
from ptodoc.analysis.backends.dtypes import Answer, answer, targets_to_ask
from ptodoc.analysis.claims.dtype_pages import op_claims
from ptodoc.analysis.claims.vouched import unless_dated
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.checks.backend._dtype_fix import mended_cell, mended_list
from ptodoc.checks.backend._dtype_lowered import claims_in_source, claims_on_page
from ptodoc.checks.backend._dtype_shared import refused_elsewhere
from ptodoc.model.api import last_name
from ptodoc.model.dtype import COLUMN_MAJOR, DTYPE_RULE, DtypeClaim, is_size, listed
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, Need
from ptodoc.model.finding import Edit, Finding, Outcome, Skipped, Tally, Unchecked
from ptodoc.readers.cpp.compiling.element_types import read_types
from ptodoc.readers.cpp.parser.precompiled import read_library, why_incomplete
from ptodoc.readers.cpp.parser.toolchain import compiler_problem

AHEAD = claims_in_source

_EITHER = "either the page or the assertion is wrong"


def needs(facts: Facts, paths: Sequence[str]) -> Iterator[Need]:
    """A claim that names no target is most often about the hardware."""
    pages = facts.many(op_claims, paths) if facts.settings.api.headers else ()
    hardware = facts.settings.examples.stand_in_targets
    named = {target for claims in pages for claim in claims for target in claim.targets or hardware}
    if named and not compiler_problem(facts):
        yield from ((read_library, each) for each in compiled_targets(facts.settings) if each in named)


def prepare(facts: Facts, paths: Sequence[str]) -> None:
    """Evaluate each op's assertions once, and not in every worker that gets one of its pages."""
    if not facts.settings.api.headers:
        return
    pages = zip(facts.many(subjects_of, paths), facts.many(op_claims, paths), strict=True)
    asked = {(ops[0].qualified, claim.targets) for ops, claims in pages for claim in claims}
    if asked and not compiler_problem(facts):
        keys = sorted(
            {(target, op, ()) for op, named in asked for target in targets_to_ask(facts, op, named)}
        )
        facts.prepare(read_types, sorted({target for target, _, _ in keys}))
        facts.prepare_each(asserted_types, keys)


def check(facts: Facts, path: str) -> Iterator[Outcome]:
    if facts.settings.compiler.registry:
        yield from claims_on_page(facts, path)
    claims = op_claims(facts, path)
    if claims and (reason := compiler_problem(facts)):
        yield Skipped(DTYPE_RULE, reason)
        return
    judged = (claim for claim in claims if claim.kind != "mention")
    # One list may be a claim for each of several cases. It is still reported once.
    for _, cases in groupby(judged, key=lambda claim: replace(claim, given=())):
        op = subjects_of(facts, path)[0].qualified
        outcomes = [list(_List(facts, path, op, claim, claims).outcomes()) for claim in cases]
        gravest = max(outcomes, key=lambda own: (any(isinstance(each, Finding) for each in own), bool(own)))
        yield from unless_dated(gravest, facts, path)


def check_project(facts: Facts) -> Iterator[Outcome]:
    yield from claims_in_source(facts)


class _List:
    """One claim, among the others of its page."""

    def __init__(
        self, facts: Facts, path: str, op: str, claim: DtypeClaim, claims: Sequence[DtypeClaim]
    ) -> None:
        self.facts = facts
        self.path = path
        self.op = last_name(op)
        self.qualified = op
        self.unproven: list[str] = []
        self.claim = claim
        self.claims = claims
        targets = targets_to_ask(facts, op, claim.targets) if claim.kind != "aside" else []
        self.answers = {target: answer(facts, target, op, claim, self._offered(target)) for target in targets}

    def outcomes(self) -> Iterator[Outcome]:
        claim, answers = self.claim, self.answers
        reasons = (why_incomplete(self.facts, target) for target in answers)
        yield from (Skipped(DTYPE_RULE, reason) for reason in reasons if reason)
        groups = [{target: each} for target, each in answers.items()] if claim.targets else [answers]
        findings = [finding for group in groups if group and (finding := self._finding(group))]
        yield from findings
        if not findings and (doubt := self._doubt()):
            yield Unchecked(claim.place(self.path), DTYPE_RULE, doubt)
            yield Tally("type_claims_not_probed")

    def _doubt(self) -> str:
        if self.claim.kind == "aside":
            return "the words around the list narrow it"
        if self.unproven:
            return f"only a helper that other ops share admits {listed(self.unproven)}"
        if not self.answers:
            return "it is about no target in `examples.targets` that has the op"
        label = self.facts.settings.api.label
        return next((f"on {label(t)}, {each.doubt}" for t, each in self.answers.items() if each.doubt), "")

    def _finding(self, answers: Mapping[str, Answer]) -> Finding | None:
        """The finding about a claim. Only what holds on all these targets counts against it."""
        claim, first = self.claim, next(iter(answers.values()))
        rejected = [name for name in first.rejected if all(name in a.rejected for a in answers.values())]
        picked = [name for name in first.picked if all(name in each.picked for each in answers.values())]
        refused: dict[str, bool] = {}
        if claim.kind == "denial":
            wrong, omitted = [name for name in claim.dtypes if name in picked], list[str]()
            faults = [f"accepts {listed(wrong)}, which the page says is unsupported"] if wrong else []
        elif rejected == [COLUMN_MAJOR]:
            wrong, omitted, faults = rejected, [], ["requires row-major tiles, but the page allows others"]
        else:
            wrong = rejected
            omitted = [name for name in first.omitted if all(name in a.omitted for a in answers.values())]
            together = f" together with {listed(name for _, name in claim.given)}" if claim.given else ""
            if omitted and not claim.targets:
                refused = refused_elsewhere(self.facts, self.qualified, claim, answers, omitted)
                self.unproven = [name for name in omitted if refused.get(name)]
                omitted = [name for name in omitted if name not in self.unproven]
            faults = [f"rejects {listed(wrong)}{together}"] * bool(wrong)
            faults += [f"accepts {listed(omitted)}{together}, which the list leaves out"] * bool(omitted)
        if not faults:
            return None
        where = " and ".join(map(self.facts.settings.api.label, answers))
        cause = "".join(wrong[:1])
        offers = first.picked if len(answers) == 1 and cause != COLUMN_MAJOR else []
        beside = "".join(f" with {name}" for _, name in claim.given)
        edits = self._edits(wrong, omitted) if refused.keys().isdisjoint(omitted) else ()
        return Finding(
            DTYPE_RULE,
            claim.place(self.path, cause),
            f"on {where}, {self.op} {', and '.join(faults)}",
            self.op,
            label=f"this is about `{first.operand}`" if first.operand else "",
            related=tuple(dict.fromkeys(filter(None, (each.note(cause) for each in answers.values())))),
            help=f"it accepts {listed(offers)}; {_EITHER}" if offers else _EITHER,
            edits=edits,
            unsafe=bool(edits),
            subjects=tuple(f"{target} {name}{beside}" for target in answers for name in (*wrong, *omitted)),
        )

    def _offered(self, target: str) -> set[str] | None:
        """The lists of a section continue each other, and the last on a line answers for the others."""
        claim = self.claim
        is_last = not any(target in other.targets or not claim.targets for other in self._later_on_its_line())
        if claim.kind != "closed" or claim.conditional or not is_last:
            return None
        return {name for other in self.claims if self._continues(other, target) for name in other.dtypes}

    def _later_on_its_line(self) -> list[DtypeClaim]:
        claim = self.claim
        return [
            other
            for other in self.claims
            if other.passage == claim.passage and other.kind == "closed" and not other.conditional
            if other.run[0].start > claim.run[0].start
            and is_size(other.dtypes[0]) == is_size(claim.dtypes[0])
            if other.targets != claim.targets
        ]

    def _continues(self, other: DtypeClaim, target: str) -> bool:
        """Lists for the same targets stand for different cases if both are closed, or have other lead-ins."""
        claim = self.claim
        is_for_target = target in other.targets or not (other.targets and claim.targets)
        if (
            not is_for_target
            or other.section != claim.section
            or other.kind in ("denial", "aside")
            or (other.given and other is not claim)
        ):
            return False
        if other is claim or other.adds:
            return True
        own, others = (self._operands_named(each) for each in (claim, other))
        if own and others and own.isdisjoint(others):
            return False
        if other.targets != claim.targets:
            return other.kind == "open" or not other.conditional
        return other.kind == "open" and other.lead_in in (0, claim.lead_in, claim.passage.line)

    def _operands_named(self, claim: DtypeClaim) -> set[str]:
        overloads = subjects_of(self.facts, self.path)[0].overloads
        names = {operand.name for overload in overloads for operand in overload.operands}
        return {name for name in names for words in claim.about[:1] if f"`{name}`" in words}

    def _edits(self, wrong: Sequence[str], omitted: Sequence[str]) -> tuple[Edit, ...]:
        """The edits that mend a claim, unless they would make it false for another of its targets."""
        claim, answers = self.claim, self.answers
        if claim.given or COLUMN_MAJOR in wrong:
            return ()
        if claim.kind == "denial":
            is_right = all(set(claim.dtypes) <= set(each.picked) for each in answers.values())
            return mended_cell(self.path, claim) if is_right else ()
        # A later list for a target takes up what this one gives up, if it is known what that accepts.
        covered = {target for other in self._later_on_its_line() for target in other.targets}
        for target, each in answers.items():
            may_go = {*each.rejected, *(each.picked if target in covered else ())}
            if not set(wrong) <= may_go or not set(omitted) <= set(each.picked):
                return ()
        if claim.opposite is not None:
            return mended_cell(self.path, claim) if len(wrong) == len(claim.dtypes) else ()
        return mended_list(self.path, claim, wrong, omitted, self.facts.settings.dtypes)
