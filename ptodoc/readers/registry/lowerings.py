"""Backend entries, and the mnemonics that each one leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.compiler import Emit, Lowering, Lowerings, Mention, PrintedOperands
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.settings.section import says
from ptodoc.readers.registry import printing
from ptodoc.readers.registry.macros import read_expanded
from ptodoc.readers.registry.outline import EntrySite, Outline


class _Body(Struct, frozen=True, array_like=True):
    emits: tuple[Emit, ...]
    uses: tuple[str, ...]
    printed: tuple[PrintedOperands, ...]
    attributes: tuple[Mention, ...]
    attribute_parameters: tuple[int, ...]  # those that it prints as an attribute's name
    passed: tuple[tuple[str, int, Mention], ...]  # the plain words that it gives to a callee, by position
    reads_types: bool


class _Entry(Struct, frozen=True, array_like=True):
    op: Mention
    body: _Body
    word: str  # the one plain word that it passes on, which likely fills the gap in a mnemonic
    arity: int | None
    has_options: bool


class _File(Struct, frozen=True):
    entries: tuple[_Entry, ...] = ()
    helpers: dict[str, _Body] = {}
    emits: tuple[Emit, ...] = ()
    row_major: tuple[Mention, ...] = ()


@fact
def read_lowerings(sources: Sources) -> Lowerings:
    patterns = sources.settings.compiler.backends
    files = sources.many(read_file, sources.files(patterns))
    shared = {name: (file, body) for file in files for name, body in file.helpers.items()}
    lowerings = defaultdict(list)
    for file in files:
        for entry in file.entries:
            lowerings[entry.op.name].append(_lowering(entry, list(_bodies_by_distance(entry, file, shared))))
    if patterns and not lowerings:
        raise Failure(
            f"there is no backend entry in {', '.join(patterns)}",
            "Check `compiler.backends` and `compiler.calls.lower`.",
        )
    emits = tuple(emit for file in files for emit in file.emits)
    row_major = {op.name: op.place for file in files for op in file.row_major}
    return Lowerings({op: tuple(entries) for op, entries in lowerings.items()}, emits, row_major)


def _lowering(entry: _Entry, levels: list[dict[str, _Body]]) -> Lowering:
    emitted = ([_filled(e, entry.word) for body in level.values() for e in body.emits] for level in levels)
    nearest, *beyond = [emits for emits in emitted if emits] or [[]]
    bodies = {name: body for level in levels for name, body in level.items()}
    attributes = [attribute for body in bodies.values() for attribute in body.attributes]
    for callee, index, word in (passed for body in bodies.values() for passed in body.passed):
        if callee in bodies and index in bodies[callee].attribute_parameters:
            attributes.append(word)
    # Further away, a helper that prints for "its caller's mnemonic" may serve another helper's.
    near = [found for level in levels[:2] for body in level.values() for found in body.printed]
    return Lowering(
        entry.op.name,
        entry.op.place,
        tuple(nearest),
        tuple(emit for emits in beyond for emit in emits),
        entry.arity,
        tuple(dict.fromkeys(near)),
        tuple(dict.fromkeys(attributes)),
        entry.has_options,
        any(body.reads_types for level in levels[:2] for body in level.values()),
    )


def _bodies_by_distance(
    entry: _Entry, home: _File, shared: dict[str, tuple[_File, _Body]]
) -> Iterator[dict[str, _Body]]:
    level, seen = {"": (home, entry.body)}, set[str]()
    while level:
        yield {name: body for name, (_, body) in level.items()}
        used = {name: file for file, body in level.values() for name in body.uses if name not in seen}
        seen.update(used)
        level = {
            name: (file, file.helpers[name]) if name in file.helpers else shared[name]
            for name, file in used.items()
            if name in shared
        }


def _filled(emit: Emit, word: str) -> Emit:
    return replace(emit, mnemonic=emit.mnemonic.replace("*", word)) if word and not emit.certain else emit


@fact
def read_file(sources: Sources, path: str) -> _File:
    text, settings = read_expanded(sources, path), sources.settings
    if not any(word in text for word in (settings.api.ir_prefix, *settings.compiler.calls.lower)):
        return _File()
    outline = Outline(path, text, settings)
    calls = outline.sites(settings.compiler.calls.lower)
    inside = {at for call in calls for at in outline.literals_in(call.start, call.end)}
    sites = sorted([*calls, *(row for row in _table_rows(outline) if row.at not in inside)])
    helpers = {name: _body(outline, bodies) for name, bodies in outline.helpers.items()}
    entries = tuple(_entry(outline, site) for site in sites)
    return _File(entries, helpers, outline.emits_in(0, len(outline.words)), tuple(_row_major(outline, sites)))


def _row_major(outline: Outline, sites: list[EntrySite]) -> Iterator[Mention]:
    """The ops in a list that is named for the layout, and those whose entry or registering helper sets it."""
    if not (pattern := outline.settings.compiler.contracts.row_major):
        return
    marks = [at for at, word in enumerate(outline.words) if word[0] != '"' and says((pattern,), word)]
    lists = [body for name, bodies in outline.helpers.items() if says((pattern,), name) for body in bodies]
    literals = [at for extent in lists for at in outline.literals_in(*extent)]
    for site in sites:
        registrar = outline.helpers.get(outline.words[site.start], [])
        if any(start <= at < end for start, end in [(site.start, site.end), *registrar] for at in marks):
            literals.append(site.at)
    yield from (Mention(outline.op_at(at), outline.place(at)) for at in literals if outline.op_at(at))


def _table_rows(outline: Outline) -> Iterator[EntrySite]:
    """`{"tile.add", "pto.tadd", 2}`."""
    code = outline.code
    for at in outline.literals:
        is_row = code.word(at - 1) == "{" and code.word(at + 1) == "," and outline.op_at(at)
        if (
            is_row
            and outline.string(at + 2)
            and not outline.op_at(at + 2)
            and outline.emits_in(at + 2, at + 3)
        ):
            yield EntrySite(at, at, code.after(at - 1))


def _entry(outline: Outline, site: EntrySite) -> _Entry:
    strings = map(outline.string, outline.literals_in(site.start, site.end))
    words = [string for string in strings if re.fullmatch(r"[a-z]\w*", string)]
    op = Mention(outline.op_at(site.at), outline.place(site.at))
    number = outline.code.word(site.at + 4) if outline.emits_in(site.at + 2, site.at + 3) else ""
    body = _body(outline, [(site.start, site.end)])
    arity = int(number) if number.isdecimal() else None
    has_options = arity is not None and outline.code.word(site.at + 5) == ","
    return _Entry(op, body, words[0] if len(words) == 1 else "", arity, has_options)


def _body(outline: Outline, ranges: list[tuple[int, int]]) -> _Body:
    element = outline.settings.compiler.contracts.meanings.get("element", "")
    return _Body(
        tuple(emit for extent in ranges for emit in outline.emits_in(*extent)),
        tuple(name for extent in ranges for name in outline.names_in(*extent)),
        tuple(found for extent in ranges for found in printing.operands_in(outline, *extent)),
        tuple(found for extent in ranges for found in printing.attributes_in(outline, *extent)),
        tuple(index for extent in ranges for index in printing.attribute_parameters(outline, *extent)),
        tuple(found for extent in ranges for found in printing.passed_words(outline, *extent)),
        any(re.fullmatch(element, word) for start, end in ranges for word in set(outline.words[start:end])),
    )
