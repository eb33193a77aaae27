"""backend/support-claim."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from ptodoc.analysis.claims.support import SupportClaim
from ptodoc.analysis.claims.support_pages import claimed_targets, note_says_missing, support_claims
from ptodoc.analysis.claims.target_names import labelled
from ptodoc.analysis.claims.vouched import unless_dated
from ptodoc.model.backend import Support
from ptodoc.model.facts import Facts, Need, fact
from ptodoc.model.finding import Finding, Outcome, Skipped, Unchecked
from ptodoc.readers.cpp.compiling.trial_calls import call_compiles, can_refute, prepare_calls
from ptodoc.readers.cpp.functions.backends import doubt_about, read_backend, support_on
from ptodoc.readers.markdown.page import read_page

RULE = "backend/support-claim"

_SAID_TWICE = "A note on this page says the same as the cell, so change both by hand."
_MANY = 5
_SUSPECT_SET_UP = (
    "Most ops that the page gives this target are missing: check its `defines` and its includes."
)


def needs(facts: Facts, paths: Sequence[str]) -> Iterator[Need]:
    """Only the targets that pages speak of are parsed."""
    return ((read_backend, target) for target in sorted(set(chain(*facts.many(claimed_targets, paths)))))


def prepare_compiling(facts: Facts, paths: Sequence[str]) -> None:
    claiming = [path for path in paths if claimed_targets(facts, path)]
    prepare_calls(facts, chain(*facts.many(_to_prove, claiming)))


@fact
def _to_prove(facts: Facts, path: str) -> list[tuple[str, str]]:
    """Each target and op on which a page's claims stand or fall with a call."""
    return [
        (target, claim.op.qualified)
        for claim in support_claims(facts, read_page(facts, path))
        for target in (*_affirmed(facts, claim), *_compared(facts, claim)[1])
        if support_on(facts, target, claim.op.qualified).status == "implemented"
    ]


def _affirmed(facts: Facts, claim: SupportClaim) -> list[str]:
    """The targets that define the op as the claim says, and on which a call may still show otherwise."""
    return [
        target
        for target in claim.targets
        if claim.says != "missing" and can_refute(facts, target)
        if support_on(facts, target, claim.op.qualified).status == "implemented"
    ]


def check_without_compiling(facts: Facts, path: str) -> Iterator[Outcome]:
    return unless_dated(_check(facts, path, compiling=False), facts, path)


def check_by_compiling(facts: Facts, path: str) -> Iterator[Outcome]:
    return unless_dated(_check(facts, path, compiling=True), facts, path)


def _check(facts: Facts, path: str, compiling: bool) -> Iterator[Outcome]:
    if not claimed_targets(facts, path):
        return
    page = read_page(facts, path)
    claims = support_claims(facts, page)
    doubted = _mostly_denied(facts, claims)
    # What a sentence or a remark says, and no fix can change.
    remarks = {(c.op.qualified, c.says, target) for c in claims if not c.opposite for target in c.targets}
    for claim in claims:
        for outcome in chain(
            _judge(facts, claim, compiling), _judge_calls(facts, claim) if compiling else ()
        ):
            if isinstance(outcome, Finding) and claim.doubt:
                outcome = Unchecked(outcome.place, RULE, claim.doubt)
            elif isinstance(outcome, Finding):
                repeated = any((claim.op.qualified, claim.says, t) in remarks for t in claim.targets)
                if claim.says != "only" and doubted.intersection(claim.targets):
                    outcome = replace(outcome, edits=(), unsafe=False, help=_SUSPECT_SET_UP)
                elif outcome.edits and (repeated or note_says_missing(facts, page, claim)):
                    outcome = replace(outcome, edits=(), unsafe=False, help=_SAID_TWICE)
            yield outcome


def _mostly_denied(facts: Facts, claims: Iterable[SupportClaim]) -> set[str]:
    """The targets that lack most of what a page says they have.

    No cell of such a column is fixed: after a few more ticks, the next round would wipe out the rest.
    """
    said = [(t, claim.op) for claim in claims if claim.says == "implemented" for t in claim.targets]
    total = Counter(target for target, _ in said)
    denied = Counter(t for t, op in said if support_on(facts, t, op.qualified).status == "missing")
    return {target for target, count in denied.items() if count >= _MANY and 2 * count > total[target]}


def _compared(facts: Facts, claim: SupportClaim) -> tuple[dict[str, Support], list[str]]:
    """The op's support on the targets that the claim bears on, and those of them that contradict it."""
    api, op = facts.settings.api, claim.op.qualified
    support = {target: support_on(facts, target, op) for target in claim.targets}
    contrary = "implemented" if claim.says == "missing" else "missing"
    wrong = [target for target in claim.targets if support[target].status == contrary]
    if claim.says == "only" and not wrong:
        others = [
            t for t in api.target_names if t not in (*claim.targets, *facts.settings.backends.secondary)
        ]
        support |= {target: support_on(facts, target, op) for target in others}
        wrong = [target for target in others if support[target].status == "implemented"]
    return support, wrong


def _judge(facts: Facts, claim: SupportClaim, compiling: bool) -> Iterator[Outcome]:
    api, op = facts.settings.api, claim.op.qualified
    support, wrong = _compared(facts, claim)
    unknown = {target: found.evidence for target, found in support.items() if found.status == "unknown"}
    proofs = {
        target: call_compiles(facts, target, op) if compiling else "unknown"
        for target in wrong
        if support[target].status == "implemented"
    }
    for target, proof in proofs.items():
        if proof == "no":
            unknown[target] = "it is defined, but no call of it compiles"
        elif proof != "yes" and (lender := _lender(facts, target, op)):
            unknown[target] = f"it shares the definition of {lender}, and no call of it is known to compile"
    wrong = [target for target in wrong if target not in unknown]
    for target, reason in unknown.items():
        yield Unchecked(claim.place, RULE, f"{claim.op.name} on {api.label(target)}: {reason}")
        if doubt := doubt_about(facts, target):
            yield Skipped(RULE, doubt.message(target, api.label(target)))
    if not wrong:
        return
    name, there = claim.op.name, labelled(facts, wrong)
    truth = "implemented" if support[wrong[0]].status == "implemented" else "not implemented"
    # A cell for several targets that differ has no one right word.
    edits = (claim.opposite,) if claim.opposite and len(wrong) == len(claim.targets) else ()
    yield Finding(
        RULE,
        claim.place,
        f"{name} is {truth} on {there}, but {_said(facts, claim)}",
        op=name,
        related=tuple(support[target].note(api.label(target)) for target in wrong),
        edits=edits,
        unsafe=bool(edits) and any(proof != "yes" for proof in proofs.values()),
        subjects=tuple(f"{target} {support[target].status}" for target in wrong),
    )


def _lender(facts: Facts, target: str, op: str) -> str:
    """The target whose definition a secondary one has. It may include that file for another op's sake."""
    api, backends = facts.settings.api, facts.settings.backends
    others = backends.primary(api.target_names) if target in backends.secondary else []
    own = support_on(facts, target, op)
    sharing = [other for other in others if support_on(facts, other, op) == own]
    return api.label(sharing[0]) if 0 < len(sharing) < len(others) else ""  # what all share is common code


def _judge_calls(facts: Facts, claim: SupportClaim) -> Iterator[Outcome]:
    """A definition that no call can use is no support."""
    name, op = claim.op.name, claim.op.qualified
    for target in _affirmed(facts, claim):
        proof, label = call_compiles(facts, target, op), facts.settings.api.label(target)
        if proof == "failed":
            reason = "it is defined, but no call that `dtypes.recipes` makes of it compiles"
            yield Unchecked(claim.place, RULE, f"{name} on {label}: {reason}")
        elif proof == "no":
            yield Finding(
                RULE,
                claim.place,
                f"no call of {name} compiles on {label}, but {_said(facts, claim)}",
                op=name,
                related=(support_on(facts, target, op).note(label),),
                help="The op uses a name that this target does not declare. Mend the source or the page.",
                subjects=(f"{target} uncallable",),
            )


def _said(facts: Facts, claim: SupportClaim) -> str:
    wording = {"only": "is only on", "missing": "is not available on", "implemented": "is available on"}
    return claim.cell or f"this says that it {wording[claim.says]} {labelled(facts, claim.targets)}"
