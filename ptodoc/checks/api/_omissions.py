"""The part of the comparison of signatures that finds what a page leaves out."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.excuses import Excuses, unless_misread
from ptodoc.analysis.api.meant import Meant
from ptodoc.analysis.api.overload_match import (
    identity,
)
from ptodoc.analysis.api.scopes import is_class
from ptodoc.analysis.links.link_targets import links_in
from ptodoc.analysis.op_pages import loose, subjects_of, title_word
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.checks.api._rewriting import Rewriter
from ptodoc.model.api import Op, Overload, last_name
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Note, Place, Unchecked
from ptodoc.model.page import Fence, Heading
from ptodoc.model.wording import closest
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.markdown.page import read_page

MISSING = "api/missing-overload"


class Coverage(Struct, frozen=True):
    """What a page's declarations stand for. Overloads go by `key_of`."""

    fences: dict[object, set[int]] = {}  # those that show each overload
    spanned: set[object] = set()  # shown by way of defaults, even if one default is too many
    misdeclared: set[str] = set()  # names


def key_of(overload: Overload) -> object:
    return overload.name, identity(overload)


def title_of(table: SymbolTable, real: Overload) -> str:
    is_member = "friend" not in real.specifiers and not real.marked and is_class(table, real.namespace)
    return f"{last_name(real.namespace)}::{real.name}" if is_member else real.name


class Omissions:
    def __init__(self, facts: Facts, path: str, meanings: Sequence[Meant], coverage: Coverage) -> None:
        self.facts = facts
        self.path = path
        self.assumes_own = facts.settings.claims.assume_own
        self.meanings = meanings
        self.subjects = subjects_of(facts, path)
        self.coverage = coverage

    def outcomes(self, documented: Sequence[Op]) -> Iterator[Finding | Unchecked]:
        unknown = {m.shown.overload.name for m in self.meanings if m.doubt or not m.overloads}
        misnamed = {closest(name, [op.name for op in self.subjects], 0.7) for name in unknown}
        present = self.coverage.fences.keys() | self.coverage.spanned
        for op in documented:
            shown = [m for m in self.meanings if m.overloads and m.overloads[0].name == op.name]
            absent = {identity(o): o for o in reversed(op.overloads) if key_of(o) not in present}
            if shown and not self.assumes_own:
                if any(m.shown.has_comment for m in shown):
                    continue  # it cannot be told which overloads those stand for
                # One in another header may only share the name.
                homes = {o.place.path for o in op.overloads if key_of(o) in self.coverage.fences}
                absent = {key: o for key, o in absent.items() if o.place.path in homes}
            if absent and op.name not in misnamed and (shown or self._owes_signature(op)):
                in_order = sorted(absent.values(), key=lambda overload: overload.place)
                finding = self._missing(op, in_order, shown)
                # What carries the macro is an overload, whatever else an error has garbled.
                yield finding if all(o.marked for o in in_order) else unless_misread(self.facts, finding)

    def _owes_signature(self, op: Op) -> bool:
        """A signpost does not: it has no code, names no header, and links to another page."""
        facts, path = self.facts, self.path
        page = read_page(facts, path)
        if not self.assumes_own and not op.overloads[0].marked:
            return False  # a guide may have the name of a function
        if not facts.settings.api.op_pages and not op.overloads[0].marked and title_word(page) != op.name:
            return False  # its file may have the op's name by chance
        if not self.assumes_own and sum(isinstance(b, Heading) and b.level == 1 for b in page.blocks) > 1:
            return False  # the first of several sections is no title
        if any(isinstance(block, Fence) or op.place.path in block.body.text for block in page.blocks):
            return True
        links = (link for _, passage in page.prose for link in links_in(facts, path, passage))
        others = sorted({link.target for link in links if link.to_page} - {path, twin_of(facts, path)})
        return not any(loose(op.name) in loose(other) or op in subjects_of(facts, other) for other in others)

    def _missing(self, op: Op, absent: list[Overload], shown: list[Meant]) -> Finding:
        count = len({identity(overload) for overload in op.overloads})
        forms = [_told_apart(overload, op) for overload in absent]
        edits: tuple[Edit, ...] = ()
        if shown:
            place = shown[0].shown.overload.place
            label = f"{count - len(absent)} of the {count} overloads are shown"
            message = f"the page does not show {', '.join(forms)}"
            last = shown[-1].shown
            # True declarations beside a false one would make it look true as well.
            is_sound = op.name not in self.coverage.misdeclared and not Excuses(self.facts, self.path).of(
                last.overload.place
            )
            if is_sound and not why_ops_unknown(self.facts):
                edits = Rewriter(self.facts, self.path).append(last, absent)
        else:
            blocks = read_page(self.facts, self.path).blocks
            named = [block for block in blocks if op.place.path in block.body.text] or blocks[:1]
            place = Place(self.path, named[0].line if named else 1)
            message, label = f"the page shows no signature of {op.name}", ""
        notes = tuple(Note(overload.place, f"declared as {overload.brief}") for overload in absent)
        title = title_of(SymbolTable(self.facts), op.overloads[0])
        finding = Finding(MISSING, place, message, title, label, notes, edits=edits, subjects=tuple(forms))
        # A library may leave an overload undocumented on purpose.
        return replace(finding, unsafe=bool(edits) and not (self.assumes_own or absent[0].marked))


def _told_apart(overload: Overload, op: Op) -> str:
    """Overloads often differ only in their template heads: in the values, or else in the types."""
    head = [p.brief for p in overload.template if p.type != ("typename",)]
    if not head and any(
        o.brief == overload.brief and identity(o) != identity(overload) for o in op.overloads
    ):
        head = [p.brief for p in overload.template if not p.pack]
    brief = overload.brief.replace("(", f"<{', '.join(head)}>(", 1) if head else overload.brief
    return " ".join([brief, *(word for word in overload.qualifiers if not word.startswith("noexcept"))])
