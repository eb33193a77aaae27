"""What a target says of the element types that a claim is about.

The op's assertions answer where they can be evaluated. Otherwise the op is instantiated.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.backends.asserted_types import asserted_types
from ptodoc.analysis.backends.operand_names import stem_of
from ptodoc.model.api import last_name
from ptodoc.model.dtype import (
    COLUMN_MAJOR,
    DtypeClaim,
    NamedType,
    OperandTypes,
    Refusal,
    TypeVerdicts,
    is_size,
)
from ptodoc.model.example import compiled_targets
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Note
from ptodoc.model.page import Passage
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.compiling.pairs import try_pairs
from ptodoc.readers.cpp.compiling.probes import overloads_on, read_probe, try_types
from ptodoc.readers.cpp.functions.backends import may_have, why_set_up_wrongly
from ptodoc.readers.cpp.functions.constraints import contracts_of

_FAR = 0.25  # in likeness, which is the share of types that a list and a way through the op have in common
_MISSING = "the op is missing"
_UNRESTRICTED = "no assertion restricts these types"
_UNEVALUATED = "the assertions that decide could not all be evaluated"
_WHICH_OPERAND = "it is not clear which operand it is about"


class Answer(Struct, frozen=True):
    """One target's answer to one claim."""

    rejected: list[str] = []  # of the claim's types
    picked: list[str] = []  # all that an assertion names
    omitted: list[str] = []  # those of them that the page should offer, and does not
    notes: dict[str, Note] = {}  # what rejects each type
    operand: str = ""
    doubt: str = ""  # why some or all of the claim was not judged

    def note(self, dtype: str) -> Note | None:
        """What rejects a type, or else any type: that is where the list is."""
        of_types = (note for name, note in self.notes.items() if name != COLUMN_MAJOR)
        return self.notes.get(dtype) or next(of_types, None)


def targets_to_ask(facts: Facts, op: str, named: Sequence[str]) -> list[str]:
    """A claim that names no target is about the hardware that has the op, if any: simulators take more."""
    asked = compiled_targets(facts.settings)
    if named:
        return [target for target in asked if target in named]
    hardware = [target for target in asked if target in facts.settings.examples.stand_in_targets]
    having = [target for target in hardware if may_have(facts, target, op)]
    return having or [target for target in asked if may_have(facts, target, op)]


def answer(
    facts: Facts, target: str, op: str, claim: DtypeClaim, offered: Collection[str] | None = None
) -> Answer:
    """What a target says of a claim. For a complete one, `offered` has its types and those that continue it.

    Only a target with its own toolchain can reject a type without an assertion, so it is probed first.
    """
    if reason := why_set_up_wrongly(facts, target):
        return Answer(doubt=reason)
    question = _Question(facts, target, op, claim, offered)
    if COLUMN_MAJOR in claim.dtypes:
        return question.probed() or Answer(doubt="no recipe in `dtypes.recipes` makes a call that tells")
    if question.is_native and (probed := question.probed()):
        return probed
    evaluated = question.evaluated()
    if evaluated.doubt == _UNRESTRICTED and (paired := question.paired()):
        return paired
    if evaluated.doubt not in ("", _UNRESTRICTED, _MISSING) and (probed := question.probed()):
        return probed if probed.rejected or not probed.doubt else evaluated
    return evaluated


@fact
def refusal_of(facts: Facts, op: str, claimed: tuple[str, ...], about: tuple[str, ...]) -> Refusal:
    """Which claimed types an op rejects, for a list on no page of the op. `about` may name its operand."""
    run = tuple(NamedType(name, 0, 0) for name in claimed if name in facts.settings.dtypes.aliases)
    claim, answers = DtypeClaim("open", (), Passage("", 1, (1,)), run, about), dict[str, Answer]()
    for target in targets_to_ask(facts, op, ()) if run else ():
        answers[facts.settings.api.label(target)] = last = answer(facts, target, op, claim)
        if not (last.rejected or last.doubt):  # most claims are true, and one target shows it
            return Refusal("", {})
    refused = {
        name: tuple(dict.fromkeys(filter(None, (each.note(name) for each in answers.values()))))
        for name in claimed
        if answers and all(name in each.rejected for each in answers.values())
    }
    doubts = (f"on {label}, {each.doubt}" for label, each in answers.items() if each.doubt)
    return Refusal(" and ".join(answers), refused, next(doubts, ""))


class _Question:
    def __init__(
        self, facts: Facts, target: str, op: str, claim: DtypeClaim, offered: Collection[str] | None
    ) -> None:
        self.facts = facts
        self.settings = facts.settings.dtypes
        self.target = target
        self.op = op
        self.claim = claim
        self.offered = offered
        self.listed = claim.dtypes
        self.is_native = target not in facts.settings.examples.stand_in_targets
        self.overloads = overloads_on(facts, op, target)
        self.operands = self._operands_meant(claim.about)

    def _operands_meant(self, about: Iterable[str]) -> tuple[str, ...] | None:
        """The operands that words mean: by their name, their type's, or their role.

        None if they name none.
        """
        operands = [each for overload in self.overloads for each in overload.operands]
        for words in about:
            code = set(re.findall(r"(?:`|sizeof\()(\w+)(?=`|::)", words))
            if named := [each.name for each in operands if code & {each.name, *each.type[:1]}]:
                return tuple(dict.fromkeys(named))
            if roles := tuple(names for cue, names in self.settings.roles.items() if says((cue,), words)):
                return tuple(dict.fromkeys(each.name for each in operands if says(roles, each.name)))
        return None

    def _overloads_meant(self) -> set[int]:
        """The lines of those that have every type that this list and its neighbours call by its name."""
        code = set(re.findall(r"(\w+)::", " ".join((*self.claim.about[:1], *self.claim.beside))))
        telling = {name for name in code if stem_of(self.facts.settings, name)}
        named = {}
        for each in contracts_of(self.facts, self.target, self.op):
            types = (*((type_, name) for name, type_ in each.types.items()), *each.aliases.items())
            named[each.place.line] = {
                type_ for type_, name in types if type_ in telling and self._main([name])
            }
        return {line for line, own in named.items() if all(own >= other for other in named.values())}

    def _main(self, operands: Iterable[str]) -> list[str]:
        return [name for name in operands if not says(self.settings.auxiliary, name)]

    def _is_plain(self) -> bool:
        """Whether it is about the call that a recipe makes."""
        claim = self.claim
        is_special = claim.given or claim.conditional or says(self.settings.cues.paths, claim.context)
        is_main = self.operands is None or bool(self._main(self.operands))
        return is_main and not is_special and not is_size(self.listed[0])

    def probed(self) -> Answer | None:
        probe = read_probe(self.facts, self.target, self.op) if self._is_plain() else None
        if probe is None or not set(self._main(self.operands or ())) <= set(probe.varied):
            return None
        found = self._judged([probe])
        return replace(found, doubt="") if found.doubt == _UNRESTRICTED and self.is_native else found

    def paired(self) -> Answer | None:
        """The answer to "`float` -> `half`" where overloads decide, and no assertion."""
        claim = self.claim
        if len(claim.given) != 1 or claim.kind != "open" or says(self.settings.cues.paths, claim.context):
            return None
        ((words, dtype),) = claim.given
        if (
            len(given := self._operands_meant([words]) or ()) != 1
            or not self.operands
            or given == self.operands
        ):
            return None
        refused = try_pairs(self.facts, self.target, self.op, given[0], dtype, tuple(self.listed))
        return None if refused is None else Answer(list(refused), notes=refused)

    def evaluated(self) -> Answer:
        claim = self.claim
        given = tuple((self._operands_meant([words]) or (), name) for words, name in claim.given)
        every_way, lines = asserted_types(self.facts, self.target, self.op, given), self._overloads_meant()
        ways = _ways_meant([way for way in every_way if way.overload in lines] or every_way, claim)
        if not ways:
            has_op = may_have(self.facts, self.target, self.op)
            return Answer(doubt="the op's assertions could not be followed" if has_op else _MISSING)
        every = list(dict.fromkeys(name for way in ways for name in way.operands))
        restricted = {name for way in ways if way.types.assertions for name in way.operands}
        likely = [name for name in every if self._main([name]) or (claim.conditional and name in restricted)]
        names = self.operands or (every if self.operands == () else likely)
        by_operand = {name: own for name in names if (own := self._ways_of(name, ways))}
        if not by_operand or (self.operands == () and (claim.conditional or claim.kind == "denial")):
            return Answer(doubt=_WHICH_OPERAND)
        if claim.conditional or claim.kind == "denial":  # it may be about any of them
            pool = [self._verdicts(way) for own in by_operand.values() for way in own]
            return self._judged([each for each in pool if each.assertions or claim.conditional])
        name = max(by_operand, key=lambda n: (max(map(self._likeness, by_operand[n])), -len(by_operand[n])))
        found = self._judged([self._verdicts(way) for way in by_operand[name]])
        nearest = max(by_operand[name], key=self._likeness)
        # A list that is mostly wrong for one operand may be about another, which takes anything.
        is_mixed = len({any(way.types.assertions for way in own) for own in by_operand.values()}) > 1
        is_astray = is_mixed and (2 * len(found.rejected) > len(self.listed) or not found.notes)
        if is_astray or (self.operands == () and self._likeness(nearest)[0] < 1 / 2):
            return Answer(doubt=_WHICH_OPERAND)
        found = self._confirmed(found, nearest, ways)
        return replace(found, operand=name if self.operands is not None else "")

    def _verdicts(self, way: OperandTypes) -> TypeVerdicts:
        return way.sizes if is_size(self.listed[0]) else way.types

    def _likeness(self, way: OperandTypes) -> tuple[float, bool]:
        """How well a way fits the list.

        Of two that take the same types, the one that names them comes first.
        """
        return _likeness(self._verdicts(way), self.listed), self._verdicts(way).by_name

    def _ways_of(self, operand: str, ways: Sequence[OperandTypes]) -> list[OperandTypes]:
        """An overload that leaves its types to the vendor says nothing against a like one that names them."""
        own = [way for way in ways if operand in way.operands]
        checking = {way.overload for way in own if way.types.assertions or not way.types.known}
        alike = {self._outline(way.overload) for way in own if way.types.by_name}
        return [way for way in own if way.overload in checking or self._outline(way.overload) not in alike]

    def _outline(self, line: int) -> frozenset[str]:
        """What a call of an overload gives, in any order and with or without scratch space."""
        overload = next(each for each in self.overloads if each.place.line == line)
        given = (*overload.operands, *overload.template[: overload.explicit])
        return frozenset(self._main(each.name for each in given))

    def _judged(self, ways: Sequence[TypeVerdicts]) -> Answer:
        """The list may be about any way. So all must reject a type, and the most alike says what it lacks."""
        if not ways:
            return Answer(doubt=_UNRESTRICTED)
        listed, offered, is_denial = self.listed, self.offered, self.claim.kind == "denial"
        nearest = max(ways, key=lambda way: (_likeness(way, listed), way.by_name))
        rejected = [name for name in listed if all(way.on(name) == "rejected" for way in ways)]
        # A way that takes the list, and is not known to need more in it, may be the one that is meant.
        least = likeness - _FAR if (likeness := _likeness(nearest, listed)) > 1 / 2 else 0
        rivals = (w for w in ways if _likeness(w, listed) > least and "rejected" not in map(w.on, listed))
        is_fitting = any(set(way.picked) <= {*listed, *(offered or ())} for way in rivals)
        picked = [name for name in nearest.picked if not is_denial or all(name in way.picked for way in ways)]
        omitted = [name for name in picked if offered is not None and name not in offered]
        is_unknown = any(
            all(w.on(name) != "accepted" for w in ways) for name in listed if name not in rejected
        )
        doubt = "" if nearest.assertions else _UNRESTRICTED
        if is_unknown or (offered is not None and not nearest.known):
            doubt = _UNEVALUATED
        if omitted and is_fitting:
            omitted, doubt = [], "it may be about a form of the op whose types no assertion names"
        return Answer(rejected, picked, omitted, nearest.assertions, doubt=doubt)

    def _confirmed(self, found: Answer, way: OperandTypes, ways: Sequence[OperandTypes]) -> Answer:
        """Where a recipe makes the call, it has the last word on the types that would be reported."""
        agreed = [name for name in self.listed if name in way.types.accepted]
        names = (*found.omitted, *(name for name in found.rejected if name in way.types.assertions))
        if not (agreed and names and self._is_plain()):
            return found
        trial = try_types(self.facts, self.target, self.op, way.overload, agreed[0], names)
        if trial is None or not set(way.operands) <= set(trial.varied):
            return found
        found = replace(found, rejected=[name for name in found.rejected if name not in trial.passing])
        # The recipe also gives the type to other operands, which may have lists of their own.
        others = (each for each in ways if each.overload == way.overload and each.operands != way.operands)
        barred = (each.types.assertions for each in others if each.operands[0] in trial.varied)
        if set(found.omitted) <= set(trial.passing).union(*barred):
            return found
        # The assertion is then a helper's, which takes more than the op does.
        return replace(
            found, picked=[], omitted=[], doubt="an assertion names more types, but not all compile"
        )


def _ways_meant(ways: Sequence[OperandTypes], claim: DtypeClaim) -> list[OperandTypes]:
    """The ways through each overload whose enumerators the page names, and of those the usual ones."""
    words, meant = set(re.findall(r"\w+", claim.context, re.ASCII)), list[OperandTypes]()
    for overload in dict.fromkeys(way.overload for way in ways):
        own = [way for way in ways if way.overload == overload]
        named = {value for way in own for value in way.path if last_name(value) in words}
        own = [way for way in own if named.intersection(way.path) and _agrees(way.path, named)] or own
        meant += [way for way in own if way.usual and not claim.conditional] or own
    return meant


def _agrees(path: Sequence[str], named: set[str]) -> bool:
    """Whether a way takes a named value of each enum that both it and the page have values of."""

    def enums(values: Iterable[str]) -> set[str]:
        return {value.rpartition("::")[0] for value in values}

    return enums(path) & enums(named) <= enums(named.intersection(path))


def _likeness(verdicts: TypeVerdicts, listed: Sequence[str]) -> float:
    possible = {name for name, verdict in verdicts.dtypes.items() if verdict != "rejected"}
    return len(possible.intersection(listed)) / len(possible.union(listed))
