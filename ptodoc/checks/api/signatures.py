"""api/signature-mismatch and api/missing-overload."""

import re
from collections.abc import Iterator, Sequence

from ptodoc.analysis.link_targets import links_in
from ptodoc.analysis.op_pages import nearest_namespace, ops_meant, subjects_of
from ptodoc.analysis.overload_match import Difference, describe, differences, identity, nearest
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.model.api import Op, Overload
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Place
from ptodoc.model.page import Fence
from ptodoc.model.snippet import Shown
from ptodoc.model.wording import suggestion
from ptodoc.readers.cpp.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text


def signatures(facts: Facts, path: str) -> Iterator[Finding]:
    by_name: dict[str, list[Shown]] = {}
    for shown in read_snippets(facts, path).declarations:
        by_name.setdefault(shown.overload.name, []).append(shown)
    covered: set[object] = set()
    subjects = subjects_of(facts, path)
    misnamed = set()
    for name, declarations in by_name.items():
        if ops := ops_meant(facts, name, path):
            is_synopsis = all(op.name != name for op in subjects)
            (likeliest,) = nearest_namespace(ops, path)
            # A namesake in another namespace can vouch for a declaration, but is not what a wrong one meant.
            namesakes = [overload for op in ops if op is not likeliest for overload in op.overloads]
            own = [s for s in declarations if all(differences(s, o, is_synopsis) for o in namesakes)]
            yield from _mismatches(facts, own, list(likeliest.overloads), covered, is_synopsis)
        else:  # api/undeclared-op says so
            misnamed.add(suggestion(name, [op.name for op in subjects]))
    for op in subjects:
        absent = {identity(o): o for o in reversed(op.overloads) if (op.name, identity(o)) not in covered}
        if absent and op.name not in misnamed and (op.name in by_name or not _defers(facts, path, op)):
            in_order = sorted(absent.values(), key=lambda overload: overload.place)
            yield _missing(facts, path, op, in_order, by_name.get(op.name, []))


def _defers(facts: Facts, path: str, op: Op) -> bool:
    """A signpost has no code, names no header, and links to another page of its op."""
    page = read_page(facts, path)
    if any(isinstance(block, Fence) or op.place.path in block.body.text for block in page.blocks):
        return False
    links = (link for _, passage in page.prose for link in links_in(facts, path, passage))
    others = {link.target for link in links if link.to_page} - {path, twin_of(facts, path)}
    return any(op in subjects_of(facts, other) for other in sorted(others))


def _mismatches(
    facts: Facts,
    declarations: list[Shown],
    overloads: list[Overload],
    covered: set[object],
    is_synopsis: bool,
) -> Iterator[Finding]:
    name = overloads[0].name
    source = "the nearest overload" if len(set(map(identity, overloads))) > 1 else "the header"
    wrong = []
    for shown in declarations:
        ranked = nearest(shown, overloads, is_synopsis)
        covered.update((name, identity(overload)) for overload, found in ranked if not found)
        if ranked[0][1]:
            wrong.append((shown, ranked))
    meant = [_evidently_meant(shown, overloads, covered) for shown, _ in wrong]
    for (shown, ranked), evident in zip(wrong, meant, strict=True):
        # One cause, one finding: the overload that this was meant to be is not also missing.
        left = [pair for pair in ranked if (name, identity(pair[0])) not in covered] or ranked
        real, found = next((pair for pair in ranked if pair[0] is evident), ranked[0])
        covered.add((name, identity(evident or left[0][0])))
        can_fix = evident and meant.count(evident) == 1 and not shown.has_comment
        yield _mismatch(shown, real, source, found, _rewrite(facts, shown, real) if can_fix else ())


def _evidently_meant(shown: Shown, overloads: list[Overload], covered: set[object]) -> Overload | None:
    """The op's only overload, or the only one not yet shown that takes the same kinds of operand."""

    def kinds(overload: Overload) -> list[str]:
        return [o.kind.replace("enum", "") for o in overload.operands if not o.pack]

    distinct = {identity(overload): overload for overload in reversed(overloads)}
    free = [overload for key, overload in distinct.items() if (overload.name, key) not in covered]
    if len(distinct) > 1:
        free = [overload for overload in free if kinds(overload) == kinds(shown.overload)]
    return free[0] if len(free) == 1 else None


def _mismatch(
    shown: Shown, real: Overload, source: str, found: Sequence[Difference], edits: tuple[Edit, ...]
) -> Finding:
    # A template parameter that only types a differing operand is the same difference.
    told = {word for d in found if d.part == "operand" for p in (d.shown, d.real) if p for word in p.type}
    main = [
        d for d in found if d.part == "operand" or not any(p and p.name in told for p in (d.shown, d.real))
    ]
    described = [describe(difference, shown.overload, real, source) for difference in main]
    more = f"; and {len(described) - 3} more" if len(described) > 3 else ""
    return Finding(
        "api/signature-mismatch",
        described[0][1],
        f"{real.name} is not declared like this: {'; '.join(text for text, _ in described[:3])}{more}",
        op=real.name,
        related=(Note(real.place, f"the nearest overload is {real.brief}"),),
        edits=edits,
    )


def _indented(facts: Facts, text: str, like: Place) -> str:
    """Continuation lines get the indentation and quote markers that stand before `like`."""
    line = read_text(facts, like.path).text.split("\n")[like.line - 1]
    margin = re.sub(r"[^>\s]", " ", line[: like.column - 1])
    first, *rest = text.split("\n")
    return "\n".join([first, *((margin + row).rstrip() for row in rest)])


def _quotable(overload: Overload) -> bool:
    """One that a macro declares, or that has `#if` inside, has no text of its own to copy."""
    return f"{overload.name}(" in overload.source.replace(" (", "(") and "#" not in overload.source


def _rewrite(facts: Facts, shown: Shown, real: Overload) -> tuple[Edit, ...]:
    extent = shown.overload.extent
    # The body would still use the old operands.
    if shown.has_body or not _quotable(real):
        return ()
    return (Edit(extent, _indented(facts, real.source, extent)),)


def _told_apart(overload: Overload, op: Op) -> str:
    """Overloads often differ only in their template heads: in the values, or else in the types."""
    head = [p.brief for p in overload.template if p.type != ("typename",)]
    if not head and any(
        o.brief == overload.brief and identity(o) != identity(overload) for o in op.overloads
    ):
        head = [p.brief for p in overload.template if not p.pack]
    return overload.brief.replace("(", f"<{', '.join(head)}>(", 1) if head else overload.brief


def _missing(facts: Facts, path: str, op: Op, absent: list[Overload], shown: list[Shown]) -> Finding:
    count = len({identity(overload) for overload in op.overloads})
    edits: tuple[Edit, ...] = ()
    if shown:
        place = shown[0].overload.place
        label = f"{count - len(absent)} of the {count} overloads are shown"
        message = f"the page does not show {', '.join(_told_apart(overload, op) for overload in absent)}"
        if all(map(_quotable, absent)):
            text = "".join(f"\n\n{overload.source};" for overload in absent)
            edits = (Edit(shown[-1].end, _indented(facts, text, shown[-1].overload.extent)),)
    else:
        blocks = read_page(facts, path).blocks
        named = [block for block in blocks if op.place.path in block.body.text] or blocks[:1]
        place = Place(path, named[0].line if named else 1)
        message, label = f"the page shows no signature of {op.name}", ""
    notes = tuple(Note(overload.place, f"declared as {overload.brief}") for overload in absent)
    return Finding("api/missing-overload", place, message, op.name, label, related=notes, edits=edits)
