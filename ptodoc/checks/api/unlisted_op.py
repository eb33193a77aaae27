"""api/unlisted-op."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ptodoc.analysis.lists import Listed, OpList, list_path, read_list
from ptodoc.analysis.op_pages import are_op_pages_wanted, loose, pages_of
from ptodoc.analysis.renames import is_gone, rename_advice
from ptodoc.generate.entries import Addition, EntryWriter, merged
from ptodoc.model.api import Op, last_name
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Outcome, Place, Skipped, Unchecked
from ptodoc.readers.cpp.headers.problems import why_ops_unknown

RULE = "api/unlisted-op"

# Insertions at one place take a pass of `--fix` each. So more than these are entered together.
_MOST_SINGLY = 10


def check_by_compiling(facts: Facts) -> Iterator[Outcome]:
    """Compiling changes only the fixes."""
    return _check(facts, compiling=True)


def check_without_compiling(facts: Facts) -> Iterator[Outcome]:
    return _check(facts, compiling=False)


def _check(facts: Facts, compiling: bool) -> Iterator[Outcome]:
    if reason := why_ops_unknown(facts):
        yield Skipped(RULE, reason)
        return
    writer = EntryWriter(facts, compiling)
    for name, settings in facts.settings.lists.items():
        files = read_list(facts, name)
        if not files and settings.path and not settings.optional:
            yield Skipped(RULE, f"there is no {list_path(settings)}: correct `lists.{name}.path`")
        for file in (file for file in files if not file.entries):
            if settings.optional:
                yield Unchecked(Place(file.path), RULE, "it names too few ops to be taken for a list")
            else:
                yield Skipped(
                    RULE, f"no row, item or entry of {file.path} names an op: write the first by hand"
                )
        yield from _missing(facts, writer, name)
        written = [file for file in files if not file.is_generated]
        yield from _gone(facts, written)
        yield from _without_summary(writer, written)


def _missing(facts: Facts, writer: EntryWriter, name: str) -> Iterator[Finding]:
    # An op without a page is `api/missing-page`'s, and `generate` enters it with its page.
    waits = are_op_pages_wanted(facts.settings)
    ops = (op for op in writer.ops if op.qualified in pages_of(facts) or not waits)
    lacking = [(op, files, writer.addition(files, op)) for op in ops if (files := writer.lacking(name, op))]
    counts = Counter(_where(addition) for _, _, addition in lacking)
    together = {
        point: tuple(merged(edit for *_, each in lacking if _where(each) == point for edit in each.edits))
        for point, count in counts.items()
        if count > _MOST_SINGLY
    }
    for op, files, addition in lacking:
        yield _unlisted(op, files, addition._replace(edits=together.get(_where(addition), addition.edits)))


def _where(addition: Addition) -> object:
    return tuple(edit.place for edit in addition.edits), addition.is_proven


def _unlisted(op: Op, files: Sequence[OpList], addition: Addition) -> Finding:
    first, advice = files[0], ""
    if addition.doubt:
        advice = f"{'The fix guesses its group' if addition.edits else 'Add it by hand'}: {addition.doubt}."
    has_namesake = any(each.name == op.name for each in first.entries)
    return Finding(
        RULE,
        Place(
            first.path, addition.edits[0].place.line if addition.edits else first.entries[0].entry.place.line
        ),
        f"{op.qualified if has_namesake else op.name} is missing from this list",
        op.name,
        related=(Note(op.place, "declared"), *(Note(Place(f.path), "and from its twin") for f in files[1:])),
        help=advice,
        edits=addition.edits,
        unsafe=bool(addition.edits) and not addition.is_proven,
        subjects=(op.qualified,),
        cause=f"{op.name} is missing from lists",
    )


def _gone(facts: Facts, files: Sequence[OpList]) -> Iterator[Finding]:
    entries: dict[str, list[Listed]] = {}
    for file in files:
        for each in file.entries:
            if not each.op and each.name not in file.settings.omit and _reads_as_op(facts, file, each):
                entries.setdefault(each.name, []).append(each)
    for name, found in entries.items():
        if not is_gone(facts, name):
            continue
        advice = rename_advice(facts, name)
        removals = [each.entry.removal for each in found if each.is_alone and each.entry.removal]
        edits = (
            tuple(Edit(place, "") for place in removals) if len(removals) == len(found) and not advice else ()
        )
        yield Finding(
            RULE,
            found[0].entry.place,
            f"this list names {name}, which no header declares",
            name,
            related=tuple(Note(each.entry.place, "and again") for each in found[1:]),
            help=advice,
            edits=edits,
            unsafe=bool(edits),  # a summary goes with the entry
            subjects=(f"{name} gone",),
            cause=f"{name} is gone, and still in lists",
        )


def _reads_as_op(facts: Facts, file: OpList, each: Listed) -> bool:
    """Lists also have rows such as "Total", and links to other pages."""
    api = facts.settings.api
    if each.link:
        return each.name.isidentifier() and loose(each.name) in loose(each.link.rpartition("/")[2])
    return api.is_written_like_op(each.name) or f"`{each.name}" in each.entry.text or not file.is_page


def _without_summary(writer: EntryWriter, files: Sequence[OpList]) -> Iterator[Finding]:
    """A new op is entered before anybody has said what it computes."""
    edits: dict[str, list[Edit]] = {}
    for file in files:
        for each in (each for each in file.entries if each.op and each.is_alone):
            edits.setdefault(each.op, []).extend(writer.summaries_for(file, each))
    for op, found in edits.items():
        if found:
            name = last_name(op)
            message = f"the entry of {name} lacks the summary that another list has"
            yield Finding(
                RULE, found[0].place, message, name, edits=tuple(found), subjects=(f"{op} summary",)
            )
