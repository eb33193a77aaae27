"""The baseline: the faults that a project had when it adopted ptodoc.

The file is JSON Lines: a header with the version of the format, then one sorted `Identity` a line. It holds
no line numbers and no counts, so two branches change different lines of it.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import msgspec
from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules
from ptodoc.lint.identity import (
    Identity,
    cancel,
    cancel_partly_mended,
    identical,
    identify,
    in_any_file,
    same_line,
    same_message,
)
from ptodoc.model.facts import Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Report

FILE = "ptodoc-baseline.jsonl"
VERSION = 1

_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}")


class _Header(msgspec.Struct):
    version: int = msgspec.field(name="ptodoc-baseline")


class Update(msgspec.Struct, frozen=True):
    old: bytes | None
    new: bytes
    entries: int
    added: int
    removed: int


def exists(sources: Sources) -> bool:
    return sources.kind(FILE) == "file"


def parse(text: str, merging: bool = False) -> list[Identity]:
    """With `merging`, both sides of a conflict count."""
    decoder = msgspec.json.Decoder(tuple[str, str, str, int] | _Header)
    entries: list[Identity] = []
    versioned = False
    for number, line in enumerate(text.split("\n"), 1):
        conflict = _CONFLICT_MARKER.match(line)
        if conflict and not merging:
            raise Failure(f"{FILE}:{number}: a merge conflict", "`ptodoc baseline --prune` resolves it.")
        if conflict or not line.strip():
            continue
        try:
            item = decoder.decode(line)
        except msgspec.DecodeError as error:
            raise _damaged(number, f"not an entry ({error})") from error
        if isinstance(item, _Header):
            _require_known(item.version)
            versioned = True
        elif versioned:
            entries.append(Identity(*item))
        else:
            raise _damaged(number, "the line with the version is missing")
    return entries


def _damaged(line: int, problem: str) -> Failure:
    return Failure(f"{FILE}:{line}: {problem}", "Restore the file, or delete it and run `ptodoc baseline`.")


def _require_known(version: int) -> None:
    if not 1 <= version <= VERSION:
        raise Failure(
            f"{FILE} is in format {version}, and this ptodoc reads formats up to {VERSION}", "Upgrade ptodoc."
        )


def render(entries: Iterable[Identity]) -> bytes:
    """In ASCII, so that a project's own English-only check accepts messages that quote Chinese pages."""
    import json

    lines = [msgspec.to_builtins(item) for item in (_Header(VERSION), *sorted(entries))]
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def _compare(
    sources: Sources, findings: Sequence[Finding], entries: Sequence[Identity]
) -> tuple[list[Finding], list[Identity]]:
    """The findings without an entry, and the entries without a finding."""
    new, unused = cancel_partly_mended(*cancel(findings, entries, identical, same_message, same_line))
    gone = {path for path in sorted({entry.path for entry in unused}) if sources.kind(path) == "missing"}
    new, not_moved = cancel(new, [entry for entry in unused if entry.path in gone], in_any_file)
    return new, [*(entry for entry in unused if entry.path not in gone), *not_moved]


def subtract(sources: Sources, report: Report, suspects: Container[Finding] = ()) -> Report:
    """The report without the recorded faults. Of identical findings, `suspects` are excused last."""
    ordered = sorted(report.findings, key=suspects.__contains__) if suspects else report.findings
    new, unused = _compare(sources, ordered, parse(sources.text(FILE)))
    tallies = {
        "in_baseline": len(ordered) - len(new),
        "fixed_since_baseline": _count_fixed(sources, report, unused),
    }
    return replace(report, findings=tuple(new), tallies=report.tallies | tallies)


def _count_fixed(sources: Sources, report: Report, unused: Iterable[Identity]) -> int:
    """An entry may be unused only because, in this run, its finding yields to another rule's."""
    rules = read_rules(sources)
    found = {(finding.rule, finding.place.path) for finding in report.findings}
    return sum(
        entry.rule in report.rules
        and all((rule, entry.path) not in found for rule in rules[entry.rule].yields_to)
        for entry in unused
    )


def update(sources: Sources, report: Report, prune: bool) -> Update:
    """Record the report or, with `prune`, only its recorded part. Rules that did not run keep theirs."""
    old = sources.read(FILE) if exists(sources) else None
    if prune and old is None:
        raise Failure(f"there is no {FILE} to prune", "`ptodoc baseline` writes one.")
    before = parse(sources.text(FILE), merging=True) if old else []
    new, unused = _compare(sources, report.findings, before)
    entries = Counter(map(identify, report.findings))
    entries.subtract(map(identify, new if prune else ()))
    kept = [entry for entry in unused if entry.rule not in report.rules]
    entries.update(kept)
    data = render(entries.elements())
    if old and b"\r\n" in old:
        data = data.replace(b"\n", b"\r\n")
    return Update(old, data, entries.total(), 0 if prune else len(new), len(unused) - len(kept))
