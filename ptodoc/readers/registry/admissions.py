"""What the compiler's type checks and the assembler's verifiers admit, found by trying operands on them."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations

from msgspec.structs import replace

from ptodoc.model.admission import BROADCAST, MIXED, TRAITS, UNSIGNED, Admission, is_unsigned
from ptodoc.model.assembler import AssemblerOp, Field
from ptodoc.model.compiler import OpArgument, Registration
from ptodoc.model.dtype import COLUMN_MAJOR, Verdict
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.settings import Settings
from ptodoc.readers.registry.outline import Outline
from ptodoc.readers.registry.registry import chained_calls, read_file
from ptodoc.readers.registry.syntax import Syntax
from ptodoc.readers.registry.trial import TrialResult, Trials
from ptodoc.readers.registry.values import (
    FREE,
    LAYOUT,
    ContractWords,
    Element,
    Enumerator,
    Extent,
    Operand,
    Record,
)
from ptodoc.workspace.files import read_text

_WHOLE, _ONE_ROW = (Extent(16), Extent(64)), (Extent(1), Extent(64))
_TILE, _SCALAR = Operand("tile"), Operand("scalar")

# Runs the check on tiles: those that the op reads, in order, and then those that it writes.
Run = Callable[[Sequence[Operand]], TrialResult]
# An op, with the tiles that it reads and those that it writes.
VerifiedOp = tuple[AssemblerOp, tuple[str, ...], tuple[str, ...]]


@fact(slow=True)
def compiler_admissions(sources: Sources, path: str, ops: tuple[str, ...]) -> dict[str, Admission]:
    """What the compiler admits for those of a file's ops that have a type check and take a tile."""
    settings = sources.settings
    outline, vocabulary = Outline(path, sources.text(path), settings), ContractWords(settings)
    trials = Trials(Syntax(outline.code), vocabulary)
    registrations = {entry.op: entry for entry in read_file(sources, path)}
    found = {}
    for opener in outline.calls(settings.compiler.calls.register):
        op = outline.op_at(opener + 1)
        checks = [
            at
            for name, at in chained_calls(outline, opener)
            if outline.words[name] in vocabulary.words.deduce
        ]
        if op in ops and checks and tile_arguments(registrations[op], settings):
            found[op] = _of_registration(outline, trials, registrations[op], checks[0] + 1)
    return found


def tile_arguments(registration: Registration, settings: Settings) -> list[OpArgument]:
    """The tiles that every call gives, without scratch space."""
    given = (argument for argument in registration.arguments if not argument.optional)
    return [a for a in given if _kind(a, settings) == "tile" and not settings.api.is_scratch(a.name)]


def _kind(argument: OpArgument, settings: Settings) -> str:
    """The registry has no types for arguments: their descriptions name a class, or use the word."""
    classes = settings.compiler.contracts.classes
    kinds = [kind for kind, pattern in classes.items() if re.search(pattern, argument.description)]
    kinds = kinds or [
        kind for kind in classes if re.search(rf"\b{kind}\b", argument.description, re.IGNORECASE)
    ]
    return kinds[0] if len(kinds) == 1 else ""


def _of_registration(outline: Outline, trials: Trials, registration: Registration, check: int) -> Admission:
    settings, function = outline.settings, trials.syntax.expression_at(check)
    tried = tile_arguments(registration, settings)
    kinds = {
        argument: _kind(argument, settings) for argument in registration.arguments if not argument.optional
    }
    free = {
        argument: Operand(kind) if kind in ("tile", "scalar") else FREE for argument, kind in kinds.items()
    }

    def run(tiles: Sequence[Operand], scalar: Operand | None = None) -> TrialResult:
        given = free | dict(zip(tried, tiles, strict=True))
        return trials.run(
            function, (tuple(scalar if scalar and each == _SCALAR else each for each in given.values()), FREE)
        )

    admission = _admission(run, len(tried), len(tried), outline, registration.place)
    unsigned = next(filter(is_unsigned, settings.compiler.contracts.widths), "")
    if _SCALAR in free.values() and unsigned:
        scalar = Operand("scalar", Element(unsigned))
        tiles = (
            [Operand("tile", Element(name))] * len(tried)
            for name in admission.having("accepted")
            if name not in TRAITS
        )
        results = [run(each, scalar) for each in tiles]
        passing = [result for result in results if result.refused_at is None]
        is_sure = any("type" not in result.doubts for result in passing)
        admission.verdicts[UNSIGNED] = (
            "accepted" if is_sure else "unknown" if passing or not results else "rejected"
        )
    if helper := run([_TILE] * len(tried)).helper:
        return replace(admission, place=outline.token_place(helper.at), function=outline.words[helper.at])
    return admission


@fact
def files_with(sources: Sources, patterns: tuple[str, ...], words: tuple[str, ...]) -> tuple[str, ...]:
    wanted = re.compile("|".join(map(re.escape, words)))
    return tuple(path for path in sources.files(patterns) if words and wanted.search(sources.text(path)))


@fact
def verifier_admissions(
    facts: Facts, source: str, ops: tuple[VerifiedOp, ...]
) -> dict[str, dict[str, Admission]]:
    return admitted_by_verifiers(facts.settings, facts, source, ops)


def admitted_by_verifiers(
    settings: Settings, facts: Facts, source: str, ops: Sequence[VerifiedOp]
) -> dict[str, dict[str, Admission]]:
    """What the verifiers admit, by mnemonic and target. The settings are always the compiler's."""
    found: dict[str, dict[str, Admission]] = {}
    vocabulary, names = ContractWords(settings), tuple(f"{op.record}::verify" for op, _, _ in ops)
    for path in files_with(facts, settings.compiler.assembler_code, names, source=source):
        outline = Outline(path, read_text(facts, path, source=source).text, settings)
        syntax = Syntax(outline.code)
        for target, pattern in (vocabulary.words.targets or {"": ""}).items():
            trials = Trials(syntax, vocabulary, pattern)
            for op, read, written in ops:
                if f"{op.record}::verify" in syntax.functions:
                    found.setdefault(op.mnemonic, {})[target] = _of_verifier(
                        outline, trials, op, read, written
                    )
    return found


def _of_verifier(
    outline: Outline, trials: Trials, op: AssemblerOp, read: tuple[str, ...], written: tuple[str, ...]
) -> Admission:
    verify = trials.syntax.functions[f"{op.record}::verify"][0]

    def run(tiles: Sequence[Operand]) -> TrialResult:
        tried = dict(zip((*read, *written), tiles, strict=True))
        members = ((_getter(f), tried.get(f.name, None if f.optional else FREE)) for f in op.operands)
        return trials.run(verify, (), Record(tuple(members)))

    return _admission(run, len(read), len(read) + len(written), outline, outline.token_place(verify.at))


def _getter(field: Field) -> str:
    """As mlir-tblgen names it."""
    return "get" + "".join(part[:1].upper() + part[1:] for part in field.name.split("_"))


def _admission(run: Run, read: int, count: int, outline: Outline, place: Place) -> Admission:
    words = outline.settings.compiler.contracts
    verdicts: dict[str, Verdict] = {}
    proofs: dict[str, Place] = {}

    def judge(case: str, aspect: str, result: TrialResult | None) -> None:
        if result and result.refused_at is not None:
            verdicts[case], proofs[case] = "rejected", outline.token_place(result.refused_at)
        else:
            verdicts[case] = "accepted" if result and aspect not in result.doubts else "unknown"

    def varied(usual: Operand, index: int, other: Operand) -> TrialResult | None:
        """Runs the check with one tile unlike the rest. None if it refuses even tiles that are alike."""
        if run([usual] * count).refused_at is not None:
            return None
        return run([other if at == index else usual for at in range(count)])

    if run([_TILE] * count).refused_at is not None:  # for a reason that was misread
        return Admission(dict.fromkeys(words.widths, "unknown"), {}, place)
    typed = {name: Operand("tile", Element(name)) for name in words.widths}
    alike = {name: run([tile] * count) for name, tile in typed.items()}
    # Types of one family, since a check may tell only integers from floats.
    passing = [name for name, result in alike.items() if result.refused_at is None]
    pair = next(((a, b) for a, b in combinations(passing, 2) if ("int" in a) == ("int" in b)), None)
    mixed = [varied(typed[pair[0]], at, typed[pair[1]]) if pair else None for at in range(1, count)]
    are_tied = all(result and result.refused_at is not None for result in mixed)

    def with_other_types(name: str, refusal: TrialResult) -> TrialResult | None:
        """A refusal of tiles that are alike may be about another tile, such as one of indexes."""
        if (alone := run([typed[name], *[_TILE] * (count - 1)])).refused_at is not None:
            return alone
        results = (run([typed[name], *[other] * (count - 1)]) for other in typed.values())
        return next((each for each in results if each.refused_at is None), refusal if are_tied else None)

    for name, result in alike.items():
        judge(name, "type", result if result.refused_at is None else with_other_types(name, result))
    if read > 1:
        judge(MIXED, "type", mixed[0])
        judge(BROADCAST, "shape", varied(Operand("tile", shape=_WHOLE), 1, Operand("tile", shape=_ONE_ROW)))
    if len(words.layouts) == 2:
        rows, columns = (Operand("tile", layout=Enumerator("", name, LAYOUT)) for name in words.layouts)
        judge(COLUMN_MAJOR, "layout", varied(rows, 0, columns))
    results = [(alike[name].value, typed[name].element) for name in passing]
    keeps_type = bool(results) and all(
        isinstance(value, Operand) and value.element == element for value, element in results
    )
    return Admission(verdicts, proofs, place, keeps_type=keeps_type)
