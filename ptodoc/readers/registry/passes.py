"""Conversions, and the passes and code generators that consume or insert an op."""

import re
from collections import defaultdict

from msgspec import Struct

from ptodoc.model.compiler import OP_NAME, Conversion, Emit, Mention, Passes, namespace
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.settings.section import says
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.macros import read_expanded
from ptodoc.readers.registry.outline import EntrySite, Outline, Range
from ptodoc.readers.registry.registry import read_registry

_UNREGISTERED = re.compile(r"nregistered[^;]*")  # with either case of "u", to the end of the statement


class _File(Struct, frozen=True):
    conversions: tuple[Conversion, ...] = ()
    sought: tuple[Mention, ...] = ()
    dispatched: tuple[str, ...] = ()
    built: tuple[str, ...] = ()
    emits: tuple[Emit, ...] = ()
    pending: tuple[str, ...] = ()


@fact
def read_passes(sources: Sources) -> Passes:
    files = sources.many(read_file, sources.files(sources.settings.compiler.passes))
    registry = read_registry(sources)
    conversions: dict[str, list[Conversion]] = defaultdict(list)
    rewrites: dict[str, dict[str, Place]] = defaultdict(dict)
    for file in files:
        for conversion in file.conversions:
            conversions[conversion.op].append(conversion)
        for mention in file.sought:
            if mention.name in registry:
                rewrites[mention.name].setdefault(mention.place.path, mention.place)
    return Passes(
        {op: tuple(found) for op, found in conversions.items()},
        {op: tuple(places.values()) for op, places in rewrites.items()},
        tuple(sorted({op for file in files for op in file.dispatched if op in registry})),
        tuple(sorted({op for file in files for op in file.built if op in registry})),
        tuple(emit for file in files for emit in file.emits),
        tuple(sorted({op for file in files for op in file.pending})),
    )


@fact
def lowered_namespaces(sources: Sources) -> tuple[str, ...]:
    """The namespaces in which some op is lowered or converted. Others hold fixtures or host-side helpers."""
    lowered = {*read_lowerings(sources).entries, *read_passes(sources).conversions}
    return tuple(sorted({namespace(op) for op in lowered} & set(map(namespace, read_registry(sources)))))


@fact
def read_file(sources: Sources, path: str) -> _File:
    text, settings = read_expanded(sources, path), sources.settings
    calls = settings.compiler.calls
    if not any(name in text for name in calls.convert):
        text = _lines_that_matter(text, settings.api.ir_prefix)
    if not text.strip():
        return _File()
    outline = Outline(path, text, settings)
    conversions, converting = [], set[int]()
    sites = outline.sites(calls.convert)
    # By way of a singleton's constructor, any conversion would reach all the others.
    helpers = {
        name: [body for body in bodies if not any(body[0] < site.at < body[1] for site in sites)]
        for name, bodies in (outline.helpers if sites else {}).items()
    }
    for site in sites:
        literals = _literals_reached(outline, site, helpers)
        converting.update(literals)
        op = outline.op_at(site.at)
        targets = {outline.op_at(at): None for at in literals if not outline.is_inert(at)}
        conversions.append(Conversion(op, outline.place(site.at), tuple(t for t in targets if t != op)))
    sought, dispatched, built = [], [], []
    for at in outline.literals:
        if (op := outline.op_at(at)) and at not in converting and not outline.is_diagnostic(at):
            if says(calls.build, outline.code.word(outline.enclosing(at) - 1)):
                built.append(op)
            elif not _is_classified(outline, at):
                sought.append(Mention(op, outline.place(at)))
                dispatched += [op] if _is_dispatched(outline, at) else []
    emits = outline.emits_in(0, len(outline.words))
    quoted = (name for statement in _UNREGISTERED.findall(text) for name in statement.split('"'))
    pending = tuple(filter(OP_NAME.fullmatch, quoted))
    return _File(tuple(conversions), tuple(sought), tuple(dispatched), tuple(built), emits, pending)


def _is_dispatched(outline: Outline, at: int) -> bool:
    """`{"tile.sin", &LowerSin}`, `rules["tile.sin"] = ...` or a macro that registers a handler."""
    word = outline.code.word
    is_row = (word(at - 1), word(at + 1)) == ("{", ",") and not outline.op_at(at + 2)
    return is_row or (word(at + 1), word(at + 2)) == ("]", "=") or word(outline.enclosing(at) - 1).isupper()


def _is_classified(outline: Outline, at: int) -> bool:
    """Code that names an op in one breath with two others sorts ops into kinds, and rewrites none."""
    start, end = outline.clause(at)
    return sum(bool(outline.op_at(other)) for other in outline.literals_in(start, end)) >= 3


def _lines_that_matter(text: str, prefix: str) -> str:
    """Passes are most of a compiler: blank all but the lines with an op or a mnemonic, and their lead-in."""
    lines = text.split("\n")
    kept = [""] * len(lines)
    line = offset = 0
    for found in re.finditer(rf'"(?:{OP_NAME.pattern}"|(?: = )?{re.escape(prefix)}[a-z])', text):
        line += text.count("\n", offset, found.start())
        offset = found.start()
        for at in range(max(0, line - 1), line + 1):
            if not lines[at].lstrip().startswith(("* ", "/*", "*/", "#")):
                kept[at] = lines[at]
        kept[line] += "" if kept[line].rstrip().endswith((",", "(", "||", "&&")) else " ;"
    return "\n".join(kept)


def _literals_reached(outline: Outline, site: EntrySite, helpers: dict[str, list[Range]]) -> list[int]:
    """The op literals of a conversion and of the local helpers that it uses."""
    ranges: list[Range] = [(site.start + 1, site.end)]
    seen: set[str] = set()
    for extent in ranges:
        for name in outline.names_in(*extent):
            if name not in seen:
                seen.add(name)
                # Lambdas of one name recur from function to function: the last one above is meant.
                bodies = helpers.get(name, [])
                ranges += [body for body in bodies if body[0] < extent[1]][-1:] or bodies
    return [at for extent in ranges for at in outline.literals_in(*extent) if outline.op_at(at)]
