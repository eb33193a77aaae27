"""The baseline: the faults that a project had when it adopted ptodoc.

The file is JSON Lines: a header with the version of the format, then one sorted `Fault` a line. It holds no
line numbers and no counts, so two branches change different lines of it. A fault that is known by its message
has no op in its line. In version 1, all were.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import msgspec

from ptodoc.config.catalogue import read_rules
from ptodoc.lint.identity import (
    Fault,
    FaultMatcher,
    faults_of,
    files_of,
    has_other_nearest,
    identical,
    in_any_file,
    in_any_folder,
    partly_mended,
    reworded,
    same_file,
    same_line,
    same_subject,
)
from ptodoc.lint.overlap import overlapping, said_once
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Report, Unchecked

FILE = "ptodoc-baseline.jsonl"
VERSION = 2

_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}")


class _Header(msgspec.Struct):
    version: int = msgspec.field(name="ptodoc-baseline")


class Update(msgspec.Struct, frozen=True):
    old: bytes | None
    new: bytes
    findings: int  # as `check` counts them
    added: int  # findings
    removed: int  # entries
    kept: int  # entries of the rules that did not run whole


def exists(sources: Sources) -> bool:
    return sources.kind(FILE) == "file"


def parse(text: str, merging: bool = False) -> list[Fault]:
    """The entries of a baseline. With `merging`, both sides of a conflict count."""
    decoder = msgspec.json.Decoder(list[str | int] | _Header)
    entries: list[Fault] = []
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
        match item:
            case _Header(version):
                _require_known(version)
                versioned = True
            case _ if not versioned:
                raise _damaged(number, "the line with the version is missing")
            case [str(path), str(rule), str(op), str(subject), int(checksum)]:
                entries.append(Fault(path, rule, op, subject, checksum))
            case [str(path), str(rule), str(message), int(checksum)]:
                entries.append(Fault(path, rule, "", message, checksum, by_message=True))
            case _:
                raise _damaged(number, "not an entry")
    return entries


def _damaged(line: int, problem: str) -> Failure:
    return Failure(f"{FILE}:{line}: {problem}", "Restore the file, or delete it and run `ptodoc baseline`.")


def _require_known(version: int) -> None:
    if not 1 <= version <= VERSION:
        raise Failure(
            f"{FILE} is in format {version}, and this ptodoc reads formats up to {VERSION}", "Upgrade ptodoc."
        )


def render(entries: Iterable[Fault]) -> bytes:
    """The baseline's text. It is ASCII, so that an English-only check accepts entries that quote Chinese."""
    import json

    rows = (
        (
            entry.path,
            entry.rule,
            *(() if entry.by_message else (entry.op,)),
            entry.subject,
            entry.line_checksum,
        )
        for entry in sorted(entries)
    )
    lines = [msgspec.to_builtins(_Header(VERSION)), *rows]
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


@fact
def read_entries(sources: Sources) -> list[Fault]:
    return parse(sources.text(FILE))


def _excuse(sources: Sources, matcher: FaultMatcher, entries: Sequence[Fault]) -> list[Fault]:
    """Returns the entries that no finding has."""
    faulty = files_of(matcher.new())
    near = matcher.excuse((entry for entry in entries if entry.path in faulty), identical, same_subject)
    near = matcher.excuse_by_wording(near, same_file, partly_mended)
    near = matcher.excuse_by_wording(matcher.excuse_layouts(near), same_line, reworded)
    unused = matcher.excuse_by_wording(near, same_line, has_other_nearest)
    # Version 1 has no entries for the rules that came later, some of which see the same faults.
    matcher.excuse_restated(entries, lambda rule: overlapping(rule, read_rules(sources)))
    far = [entry for entry in entries if entry.path not in faulty]
    paths = sorted({entry.path for entry in far}) if matcher.new() else ()
    gone = {path for path in paths if sources.kind(path) == "missing"}
    settled = {entry.path for entry in entries} - gone  # a file with entries of its own did not move here
    not_moved = matcher.excuse(
        (entry for entry in far if entry.path in gone),
        lambda fault: (fault.path in settled, in_any_file(fault)),
        lambda fault: (fault.path in settled, in_any_folder(fault)),
    )
    return [*unused, *(entry for entry in far if entry.path not in gone), *not_moved]


def subtract(
    sources: Sources, findings: Sequence[Finding], suspects: Container[Finding] = ()
) -> tuple[list[Finding], list[Fault]]:
    """The findings without an entry, and the entries without a finding. `suspects` are excused last."""
    matcher = FaultMatcher(sorted(findings, key=suspects.__contains__) if suspects else findings)
    unused = _excuse(sources, matcher, read_entries(sources))
    return matcher.new(), unused


def fixed(sources: Sources, report: Report, compiling: bool, unused: Iterable[Fault]) -> list[Fault]:
    """The unused entries whose rules ran whole. Nothing is known of the others."""
    rules = read_rules(sources)
    whole = {name for name in report.rules if compiling or not rules[name].partly_compiles}
    return [entry for entry in unused if entry.rule in whole]


def update(sources: Sources, report: Report, compiling: bool, prune: bool) -> Update:
    """Record the report or, with `prune`, only its recorded part. Rules that did not run keep theirs."""
    old = sources.read(FILE) if exists(sources) else None
    if prune and old is None:
        raise Failure(f"there is no {FILE} to prune", "`ptodoc baseline` writes one.")
    matcher = FaultMatcher(report.findings)
    unused = _excuse(sources, matcher, parse(sources.text(FILE), merging=True) if old else [])
    removed = fixed(sources, report, compiling, unused)
    kept = Counter(unused) - Counter(removed)
    entries = kept + Counter(fault for finding in report.findings for fault in faults_of(finding))
    entries.subtract(matcher.new_faults() if prune else ())
    data = render(entries.elements())
    if old and b"\r\n" in old:
        data = data.replace(b"\n", b"\r\n")
    total, new = (len(said_once(some, read_rules(sources))) for some in (report.findings, matcher.new()))
    recorded, added = (total - new, 0) if prune else (total, new)
    return Update(old, data, recorded, added, len(removed), kept.total())


def coarsely_excused(sources: Sources, excused: Iterable[Finding]) -> list[Unchecked]:
    """The findings with several faults for which the baseline has only a message, as version 1 does."""
    by_message = {(entry.path, entry.rule) for entry in read_entries(sources) if entry.by_message}
    reason = (
        "a version 1 entry of the baseline covers all its faults, old or new: run `ptodoc baseline --prune`"
    )
    coarse = (f for f in excused if len(f.subjects) > 1 and (f.place.path, f.rule) in by_message)
    return [Unchecked(finding.place, finding.rule, reason) for finding in coarse]
