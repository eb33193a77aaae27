"""api/undeclared-op."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from ptodoc.analysis.api.excuses import Excuses, unless_misread
from ptodoc.analysis.api.meant import Meant, meant_on
from ptodoc.analysis.api.overload_match import is_implicit
from ptodoc.analysis.api.scopes import Scopes, is_own_namespace, is_shared_namespace, lies_in
from ptodoc.analysis.api.unseen import may_be_written
from ptodoc.analysis.claims.additions import ADDED, names_added
from ptodoc.analysis.claims.header_claims import HeaderClaim, header_claims, planned_marks, said_undeclared
from ptodoc.analysis.op_pages import is_op_page, loose, stem, subjects_of, title_word
from ptodoc.analysis.renames import rename_advice
from ptodoc.model.api import Overload, last_name, qualify
from ptodoc.model.example import library_includes
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.snippet import Call
from ptodoc.model.wording import closest, respelling, suggestion
from ptodoc.readers.cpp.headers.header import all_op_names, ops_named
from ptodoc.readers.cpp.text.library import applied_in, included_by, library_has, library_index
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_RULE = "api/undeclared-op"
_DISTINCTIVE = 7  # letters: a name this long is not nearly an op's by chance
_LONGEST_STAND_IN = 2  # characters, as in `T` and `R1`
_TYPE_PARAMETER = re.compile(r"\b(?:typename|class)[\s.]+(\w+)\s*[,=>]")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

AHEAD = library_index


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    for outcome in _Check(facts, path).outcomes():
        yield unless_misread(facts, outcome) if isinstance(outcome, Finding) else outcome


class _Check:
    def __init__(self, facts: Facts, path: str) -> None:
        self.facts = facts
        self.api = facts.settings.api
        self.page = read_page(facts, path)
        self.snippets = read_snippets(facts, path)
        self.scopes = Scopes(facts)
        self.excuses = Excuses(facts, path)

    def outcomes(self) -> Iterator[Finding | Unchecked]:
        facts, api, path = self.facts, self.api, self.page.path
        shown = [s.overload for s in self.snippets.declarations if s.overload.returns and not s.owner]
        shown = [overload for overload in shown if overload.name not in self.snippets.own]
        ops = [o for o in shown if o.marked or api.is_written_like_op(o.name) or ops_named(facts, o.name)]
        reported = set()
        for finding in self._false_claims(ops):
            reported.add(finding.op)
            yield finding
        on_op_page = bool(ops and api.op_pages) and is_op_page(facts, path)
        as_ops = {o.place: o for o in ops if (o.marked and on_op_page) or api.looks_like_op(o.name)}
        outcomes = [self._unknown_op(overload.name, place, place) for place, overload in as_ops.items()]
        gone = (m for m in meant_on(facts, path) if not m.overloads and m.shown.overload.name not in reported)
        outcomes += [
            self._unknown_function(meant) for meant in gone if meant.shown.overload.place not in as_ops
        ]
        for call in self.snippets.calls:
            is_op = self._passes_for_op(call)
            outcomes.append(
                self._unknown_op(call.name, call.place, call) if is_op else self._unknown_call(call)
            )
        yield from (o for o in outcomes if o and not (isinstance(o, Finding) and o.op in reported))

    def _unknown_op(self, name: str, place: Place, thing: Call | Place) -> Finding | Unchecked | None:
        if ops_named(self.facts, name) or self.api.is_placeholder(name) or library_has(self.facts, name):
            return None
        return self._judged(
            self._finding(name, place, f"{name} is not declared in the API headers"), name, thing
        )

    def _unknown_function(self, meant: Meant) -> Finding | Unchecked | None:
        overload, owners = meant.shown.overload, meant.owners
        name, place = overload.name, overload.place
        if self.api.is_placeholder(name) or (owners and is_implicit(overload, owners[0], ())):
            return None
        scopes = owners or self.scopes.namespaces(overload.namespace)
        doubt = meant.doubt or (self._stand_in(meant.shown.qualifier) if owners else "")
        if not self.facts.settings.claims.assume_own and self.scopes.classes(name):
            doubt = "it may be a constructor of the class of that name"
        if not overload.marked and self.excuses.is_contract(place):
            doubt = "the page shows what users have to implement"
        if doubt := doubt or self._doubt(name, scopes, bool(owners)):
            return Unchecked(place, _RULE, f"{name} is not compared: {doubt}")
        return self._judged(self._lacking(name, place, scopes), name, overload.extent)

    def _unknown_call(self, call: Call) -> Finding | Unchecked | None:
        """A call that names its scope."""
        if not call.namespace or self.api.is_placeholder(call.name):
            return None
        # `using json = nlohmann::json;` only shortens the library's name.
        own = {each.name for each in self.snippets.definitions if each.type[-1:] != (each.name,)}
        namespaces = self.scopes.namespaces(call.namespace, outermost=True)
        owners = [] if namespaces else self.scopes.classes(call.namespace)
        namespaces = [name for name in namespaces if is_own_namespace(self.facts, name.partition("::")[0])]
        scopes = namespaces or owners
        if not own.isdisjoint(call.namespace.split("::")) or not scopes:
            return None
        if call.name == last_name(call.namespace) or any(
            self.scopes.table.lookup(s, call.name) for s in scopes
        ):
            return None
        doubt = self._stand_in(call.namespace) if owners else ""
        if is_shared_namespace(self.facts, call.namespace) or self._includes_other_library(call.namespace):
            doubt = "other libraries may share that namespace"
        if doubt := doubt or self._doubt(call.name, scopes, bool(owners)):
            return Unchecked(call.place, _RULE, f"{qualify(call.namespace, call.name)} is not found: {doubt}")
        return self._judged(self._lacking(call.name, call.place, scopes), call.name, call)

    def _includes_other_library(self, namespace: str) -> bool:
        """Whether the page includes, from outside the project, a folder that is named after a namespace."""
        if self.facts.settings.claims.assume_own:
            return False
        include = re.compile(rf"#\s*include\s*<{re.escape(namespace.partition('::')[0])}\w*/.*")
        lines = (line for block in self.page.blocks for line in include.findall(block.body.text))
        return any(not list(library_includes(line, self.facts)) for line in lines)

    def _stand_in(self, written: str) -> str:
        """Why a name before `::` need not be the library's class of that name."""
        name = written.partition("::")[0]
        if name and (len(name) <= _LONGEST_STAND_IN or name in self._template_parameters):
            return f"{name} may stand for any class"
        return ""

    @cached_property
    def _template_parameters(self) -> set[str]:
        return {name for block in self.page.blocks for name in _TYPE_PARAMETER.findall(block.body.text)}

    def _doubt(self, name: str, scopes: Sequence[str], is_member: bool) -> str:
        """Why a function that the symbol table lacks in its scope may exist all the same."""
        table = self.scopes.table
        if not all(table.is_complete(scope, name) for scope in scopes):
            return f"{scopes[0]} may have members that were not read"
        if not is_member:
            namespace = scopes[0] if scopes else ""
            others = (symbol for symbol in table.named(name) if symbol.kind not in ("method", "field"))
            is_elsewhere = any(lies_in(s.scope, namespace) or s.kind == "macro" for s in others)
            return (
                "a header declares that name"
                if is_elsewhere or may_be_written(self.facts, name, namespace)
                else ""
            )
        if any(table.lookup(scope, name) for scope in scopes):
            return "it is no function there"
        members = (member for scope in scopes for member in table.member_names(scope))
        if name.startswith("operator") and any(_may_stand_for(member, name) for member in members):
            return "another operator may provide it"
        return ""

    def _lacking(self, name: str, place: Place, scopes: Sequence[str]) -> Finding:
        if not scopes or not scopes[0]:
            return self._finding(name, place, f"{name} is not declared in the API headers")
        table, owner = self.scopes.table, last_name(scopes[0])
        close = suggestion(name, {each for scope in scopes for each in table.member_names(scope)})
        homes = (s.place for s in table.named(owner) if s.qualified == scopes[0] and s.kind == "class")
        related = tuple(Note(home, f"{owner} is declared") for home in list(homes)[:1])
        return Finding(
            _RULE,
            place,
            f"{scopes[0]} declares no {name}",
            qualify(owner, name) if related else name,
            related=related,
            help=f"Did you mean {close}?" if close else "",
            subjects=(name,),
        )

    def _judged(self, finding: Finding, name: str, thing: Call | Place) -> Finding | Unchecked:
        if loose(name) in self._planned:
            return Unchecked(finding.place, _RULE, f"the page marks {name} as planned")
        if name in self._added:
            return Unchecked(finding.place, _RULE, ADDED)
        if self._is_said_undeclared(name):
            return Unchecked(finding.place, _RULE, f"the page says that the headers lack {name}")
        return self.excuses.judged(finding, thing)

    @cached_property
    def _is_said_undeclared(self) -> Callable[[str], bool]:
        return said_undeclared(self.page, self.facts.settings)

    @cached_property
    def _added(self) -> set[str]:
        return names_added(self.page, self.facts.settings)

    @cached_property
    def _planned(self) -> set[str]:
        own = [stem(self.facts, self.page.path), title_word(self.page)]
        return {loose(name) for names in planned_marks(self.page) for name in names or own}

    def _passes_for_op(self, call: Call) -> bool:
        """Other libraries have such names too: an op's call is given data, or is a slip of the pen."""
        api, name = self.api, call.name
        if not api.is_written_like_op(name) or ops_named(self.facts, name):
            return False
        if call.elided or (call.namespace and not call.namespace.islower()):
            return False
        has_data = any(api.is_data(a.text) or a.kind in set(api.kinds) - {"scalar"} for a in call.arguments)
        signs = has_data + api.looks_like_op(name) + (call.setting == "cell")
        if signs > 1:
            return True
        ops = all_op_names(self.facts)
        if not signs:
            return len(name) >= _DISTINCTIVE and _is_slip(name, ops)
        return (
            any(name.startswith(f"{op}_") for op in ops)
            or _is_slip(name, ops)
            or bool(closest(name, ops, 0.85))
        )

    def _false_claims(self, shown: Sequence[Overload]) -> Iterator[Finding]:
        for claim in header_claims(self.page, self.facts.settings):
            below = [o for o in shown if claim.place.line < o.place.line <= claim.last_line]
            implied = self._page_op(claim)
            if all(self._is_in(claim, name) for name in {*(o.name for o in below), *claim.names, *implied}):
                continue  # as most are, and looking for excuses is slow
            under = {o.name: o for o in reversed(below) if not self.excuses.of(o.place)}
            for name in dict.fromkeys((*under, *claim.names) or implied):
                if finding := self._false_claim(claim, name, under.get(name)):
                    yield finding

    def _is_in(self, claim: HeaderClaim, name: str) -> bool:
        """Whether one of the claim's headers declares an op of that name."""
        return any(o.place.path in claim.headers for op in ops_named(self.facts, name) for o in op.overloads)

    def _page_op(self, claim: HeaderClaim) -> list[str]:
        """The op that the page is about, whether or not it exists."""
        facts, page = self.facts, self.page
        if not claim.bare or not (self.api.op_case or self.api.op_names or self.api.op_pages):
            return []
        if ops := subjects_of(facts, page.path):
            return [ops[0].name]
        word = title_word(page)
        if not word or loose(word) != loose(stem(facts, page.path)):
            return []
        word = word.replace(".", "_")
        if self.scopes.table.named(word):  # no op, but what the include brings along
            return []
        fits_in_capitals = self.api.looks_like_op(word.upper()) and not self.api.looks_like_op(word)
        spelt = word.upper() if self.api.op_case == "upper" or fits_in_capitals else word
        name = next((name for name in all_op_names(facts) if loose(name) == loose(word)), spelt)
        # A topic page says where the ops that it goes on to call are declared.
        calls = (c for c in self.snippets.calls if claim.place.line < c.place.line <= claim.last_line)
        return [] if any(c.name != name and not c.namespace for c in calls) else [name]

    def _false_claim(self, claim: HeaderClaim, name: str, shown: Overload | None) -> Finding | None:
        facts, where = self.facts, " or ".join(claim.headers)
        places = [overload.place for op in ops_named(facts, name) for overload in op.overloads]
        if places:
            if claim.shared or self._is_in(claim, name):
                return None
            if not self.api.macro and self._includes(claim.headers, places):
                return None
            message = f"{name} is not declared in {where}, but in {places[0].path}"
            related = (Note(places[0], "declared"),)
            return Finding(_RULE, claim.place, message, name, related=related, subjects=(f"in {where}",))
        if shown and shown.marked and not claim.shared:  # shown as an op of this very header
            exists = any(facts.kind(h) == "file" and name in applied_in(facts, h) for h in claim.headers)
        else:
            exists = library_has(self.facts, name)
        if exists or self.api.is_placeholder(name) or self._is_reached(name):
            return None
        if shown:
            finding = self._finding(
                name, shown.place, f"this shows {name} from {where}, which has no such op"
            )
            return replace(finding, subjects=(f"{name} signature",))
        return self._finding(name, claim.place, f"{name} is said to be declared in {where}, and is not")

    def _is_reached(self, name: str) -> bool:
        """Whether including the API brings a function along that is no op, nor an op's name misspelt."""
        copies = {path for target in self.api.targets.values() for path in target.headers}
        symbols = (s for s in self.scopes.table.named(name) if s.kind in ("function", "macro"))
        is_misspelt = bool(respelling(name, all_op_names(self.facts)))
        return not is_misspelt and any(symbol.place.path not in copies for symbol in symbols)

    def _includes(self, headers: Sequence[str], places: Sequence[Place]) -> bool:
        """Pages name the header that users include, and it may get the function from another."""
        reached = {path for header in headers for path in included_by(self.facts, header)}
        return any(place.path in reached for place in places)

    def _finding(self, name: str, place: Place, message: str) -> Finding:
        close = suggestion(name, all_op_names(self.facts))
        marker = f"`<!-- ptodoc: planned {name} -->`"
        planned = f"If it is still to come, mark the page with {marker} and name no header."
        advice = rename_advice(self.facts, name) or (f"Did you mean {close}?" if close else planned)
        return Finding(_RULE, place, message, name, help=advice, subjects=(name,))


def _may_stand_for(member: str, name: str) -> bool:
    """C++ derives comparisons from `==` and `<=>`, and a conversion's type may have another name."""
    if name.startswith("operator "):
        return member.startswith("operator ")
    return (member, name) == ("operator==", "operator!=") or (
        member == "operator<=>" and name[8:] in _COMPARISONS
    )


def _is_slip(name: str, ops: Sequence[str]) -> bool:
    """One letter added, dropped, changed or out of place. But another first one marks another family."""
    near = (op for op in ops if op[0] == name[0] and abs(len(op) - len(name)) <= 1)
    return any(_cut_once(name) & _cut_once(op) for op in near)


def _cut_once(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
