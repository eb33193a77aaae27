"""Which function each declaration on a page means."""

from collections import Counter
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.neighbours import Neighbours
from ptodoc.analysis.api.scopes import (
    is_class,
    is_deprecated,
    is_private,
    lies_in,
    names_in,
    overload_of,
)
from ptodoc.analysis.api.types import Types
from ptodoc.analysis.api.unseen import members_written, uncompiled_members, unmarked_overloads
from ptodoc.analysis.op_pages import nearest_namespace, ops_meant
from ptodoc.model.api import Op, Overload, last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Heading
from ptodoc.model.snippet import Shown
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.declarations import is_built_in
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page


class Meant(Struct, frozen=True):
    """A declaration that is, or may be, the library's. An example's own have none."""

    shown: Shown
    overloads: tuple[Overload, ...] = ()  # none if the function is not there
    # Functions of that name elsewhere. One can vouch for a declaration, but is not what a wrong one meant.
    namesakes: tuple[Overload, ...] = ()
    owners: tuple[str, ...] = ()  # the classes of which it is shown as a member
    is_stated: bool = True  # the page says which function it is, so a fix may rely on that
    is_loose: bool = False  # a heading names its class, but none names the function
    is_guess: bool = False  # only its name speaks for it, so it has to resemble an overload to be held to it
    doubt: str = ""  # why it is no fault if nothing matches


@fact(kept=False)
def meant_on(facts: Facts, path: str) -> tuple[Meant, ...]:
    snippets = read_snippets(facts, path)
    if not snippets.declarations and not snippets.unlabelled:
        return ()
    functions = _Functions(facts, path)
    # What need not be C++ is held only to a function that exists.
    unlabelled = (meant for meant in map(functions.meant, snippets.unlabelled) if meant and meant.overloads)
    return (
        *filter(None, map(functions.meant, snippets.declarations)),
        *map(functions.unless_foreign, unlabelled),
    )


def members_documented(facts: Facts, path: str) -> list[Op]:
    """The member functions that this is the page of, with the overloads that users are meant to call."""
    table, found = SymbolTable(facts), {}
    for meant in meant_on(facts, path):
        name = meant.shown.overload.name
        if len(meant.owners) == 1 and meant.is_stated and name in title_names(facts, path):
            own = (s for s in table.named(name) if s.scope == meant.owners[0] and s.access == "public")
            current = (overload for s in own if not is_deprecated(s) for overload in overload_of(s))
            overloads = tuple(o for o in current if not {"delete", "default"} & set(o.specifiers))
            found[name] = Op(name, meant.owners[0], overloads, ())
    return [op for op in found.values() if op.overloads and op.name != last_name(op.namespace)]


def title_names(facts: Facts, path: str) -> set[str]:
    """The one name that the page's title consists of, if it does."""
    title = next((block for block in read_page(facts, path).blocks if isinstance(block, Heading)), None)
    names = names_in(title) if title else []
    return {last_name(name) for name in names} if len(names) == 1 else set()


class _Functions(Listings):
    """Finds the functions that a page's declarations mean."""

    def meant(self, shown: Shown) -> Meant | None:
        overload = shown.overload
        name, line = overload.name, overload.place.line
        if shown.owner:
            owners = self.listed_class(shown.owner)
            return (
                self._member(replace(shown, renamed=self.renaming(shown.owner)), owners) if owners else None
            )
        if not (shown.is_evident or self._is_named(shown)):
            return None
        is_prototype = name in self.snippets.own and not shown.qualifier and not self._is_named(shown)
        if is_prototype and (shown.fence in self.snippets.examples or not self._neighbours.owners(name)):
            return None
        if not (overload.returns or name.startswith("operator") or (overload.marked and shown.flaw)):
            return self._constructor(shown)
        if overload.marked and not shown.qualifier and (free := self._free(shown)).overloads:
            return free
        if shown.qualifier and (owners := self.scopes.classes(overload.namespace)):
            return self._member(shown, owners)
        if overload.namespace and not overload.marked and not self.scopes.namespaces(overload.namespace):
            return None
        if self._uses_own_class(shown):
            return None
        if owners := self.topics.owners(line, name):
            return self._member(shown, owners)
        if shown.has_body and not overload.marked:
            return None
        topics = (scope for scope in self.topics.classes(line) if self._functions(scope, name))
        if owner := next(topics, ""):
            return replace(self._member(shown, [owner]), is_loose=not self._is_named(shown))
        meant = self._alone(shown)
        return replace(meant, doubt=meant.doubt or self._why_not_that(meant))

    def _why_not_that(self, meant: Meant) -> str:
        """Why a declaration that nothing ties to a scope need not be the function that has its name."""
        shown, page = meant.shown, meant.shown.overload
        if page.marked or page.namespace:
            return ""
        if any(map(self.scopes.has_unknown_base, self.topics.classes(page.place.line))):
            return "it may come from a base that is not known"
        if self.assumes_own:
            return ""
        if shown.fence in self.snippets.examples and not self._is_named(shown):
            return "it may be an example's own"
        return "it may be a member of another class" if meant.overloads and self._has_rival(meant) else ""

    def _has_rival(self, meant: Meant) -> bool:
        """Whether it is static and its namesakes are free, or a class that was not read has that name too."""
        page, reals = meant.shown.overload, meant.overloads
        if not any(is_class(self.table, real.namespace) for real in reals):
            is_static = any("static" in real.specifiers for real in reals)
            if "static" in page.specifiers and not is_static:
                return True
        read = {last_name(each.scope) for each in self.table.named(page.name)}
        return bool(read) and any(
            last_name(o.namespace) not in read for o in members_written(self.facts, page.name)
        )

    def unless_foreign(self, meant: Meant) -> Meant:
        """A library of queries or templates also documents the functions of its own language."""
        page = meant.shown.overload
        words = {word for real in meant.overloads for word in real.returns}
        words |= {parameter.name for parameter in page.template}
        result = (
            page.returns[0] if len(page.returns) == 1 and not page.marked and not meant.owners else "void"
        )
        is_type = any(symbol.kind in ("class", "enum", "alias") for symbol in self.table.named(result))
        if is_type or result in words or is_built_in(result):
            return meant
        return replace(meant, doubt=f"`{result}` is no known type, so it may not be C++")

    def _functions(self, owner: str, name: str) -> list[Overload]:
        found = self.scopes.functions(owner, name)
        if found or self.table.is_complete(owner, name):
            return found
        return [
            o
            for symbol in self.scopes.lineage(owner)[:1]
            for o in uncompiled_members(self.facts, symbol, name)
        ]

    def _member(self, shown: Shown, owners: list[str]) -> Meant:
        page = shown.overload
        is_constructor = not page.name.startswith(("~", "operator")) and (
            not page.returns or (bool(shown.owner) and page.name == last_name(page.namespace))
        )
        if is_constructor and shown.owner and page.name != last_name(page.namespace):
            return Meant(shown, doubt="it has no return type, and may be a macro")
        members = [
            overload
            for owner in owners
            for overload in (
                self.scopes.constructors(owner) if is_constructor else self._functions(owner, page.name)
            )
        ]
        # A class's page also shows the free functions that go with it.
        is_loose = (
            not shown.owner and not shown.qualifier and "const" not in page.qualifiers and not is_constructor
        )
        free = self._free_functions(shown) if is_loose or "friend" in page.specifiers else []
        if not members or page.name.startswith("operator"):
            members, free = [*members, *self._related(shown, free)], []
        # C++ derives the forms that a class does not declare.
        if page.name == "operator!=" and all(len(o.template) != len(page.template) for o in members):
            free = [overload for owner in owners for overload in self._functions(owner, "operator==")]
        meant = Meant(
            shown, tuple(dict.fromkeys(members)), tuple(free), tuple(owners), self._is_stated(shown, owners)
        )
        bringing = (s for owner in owners for s in self.table.members(owner) if s.kind == "using")
        unknown = [s.name for s in bringing if not any(map(self._is_known, s.refers_to))]
        if shown.owner and (doubt := self.doubt_about(page.namespace)):
            return replace(meant, doubt=doubt)
        if page.name in unknown or (unknown and is_constructor):
            return replace(meant, doubt="it may come from a base that is not known")
        return meant

    def _is_stated(self, shown: Shown, owners: list[str]) -> bool:
        """Whether the page names the one class of a member.

        An alias, for one instance of a template, does not.
        """
        written = {
            shown.overload.name,
            last_name(shown.overload.namespace),
            *self.topics.words(shown.overload.place.line),
        }
        return len(owners) == 1 and last_name(owners[0]) in written

    def _is_known(self, member: str) -> bool:
        return is_class(self.table, member.rpartition("::")[0])

    def _related(self, shown: Shown, functions: list[Overload]) -> list[Overload]:
        """Every class has operators of the same few names, so only those for the same types are compared."""
        if not shown.overload.name.startswith("operator") or '"' in shown.overload.name:
            return functions
        return [real for real in functions if self._types(shown.overload, real) & self._types(real, real)]

    def _types(self, overload: Overload, beside: Overload) -> set[str]:
        """The library's classes and enums among an overload's operands."""
        types = Types(self.table, beside.namespace)
        words = {word for operand in overload.operands for word in types.resolved(operand.type)}
        return {word for word in words if any(s.kind in ("class", "enum") for s in self.table.named(word))}

    def _constructor(self, shown: Shown) -> Meant | None:
        name = shown.overload.name.lstrip("~")
        owners = self.scopes.classes(name)
        if not owners or shown.has_body or (shown.qualifier and last_name(shown.qualifier) != name):
            return None
        words = (word for operand in shown.overload.operands for word in operand.type)
        if not shown.is_evident and any(word.islower() and not self.table.named(word) for word in words):
            return None  # `Path(size)` is a call
        topics = self.topics.classes(shown.overload.place.line)
        return self._member(shown, [owner for owner in owners if owner in topics] or owners)

    def _free(self, shown: Shown) -> Meant:
        page, api = shown.overload, self.facts.settings.api
        ops = () if page.name.startswith("operator") else ops_meant(self.facts, page.name, self.path)
        if not ops:
            functions = self._free_functions(shown)
            is_backend = self.facts.settings.backends.is_implementation(page.name)
            public = [
                o for o in self._related(shown, functions) if not is_private(o.namespace) and not is_backend
            ]
            # Shown as an op, it is likely a compiler's built-in, of which the library has only a stub.
            doubt = (
                "it is no op, but a function that the headers bring along" if page.marked and public else ""
            )
            is_guess = bool(api.macro) and not page.namespace
            return Meant(shown, tuple(public), tuple(functions), is_guess=is_guess, doubt=doubt)
        written = tuple(op for op in ops if page.namespace and lies_in(op.namespace, page.namespace))
        (likeliest,) = nearest_namespace(written or ops, self.path)
        others = [overload for op in ops if op is not likeliest for overload in op.overloads]
        # Outside a marked op's header, a function of the same name is a backend's.
        plain = (
            unmarked_overloads(self.facts, likeliest.overloads) if api.macro else self._free_functions(shown)
        )
        return Meant(shown, likeliest.overloads, (*others, *plain))

    def _free_functions(self, shown: Shown) -> list[Overload]:
        symbols = (s for s in self.table.named(shown.overload.name) if s.kind == "function")
        return [o for s in symbols if lies_in(s.scope, shown.overload.namespace) for o in overload_of(s)]

    def _alone(self, shown: Shown) -> Meant:
        """Nothing names a class that has it, so its neighbours in the fence have to tell."""
        page = shown.overload
        is_member = "const" in page.qualifiers or "virtual" in page.specifiers
        free = Meant(shown) if is_member else self._free(shown)
        is_free = page.namespace or (page.name.startswith("operator") and len(page.operands) == 2)
        owners = [] if is_free else self._neighbours.owners(page.name)
        support = self._neighbours.support(shown.fence) if owners else Counter()
        best = max((support[owner] for owner in owners), default=0)
        members = {
            owner: self.scopes.functions(owner, page.name)
            for owner in sorted(owners, key=lambda owner: -support[owner])
            if support[owner] >= min(best, 2)
        }
        is_unknown = not is_free and not self.table.named(page.name)
        if is_unknown and (written := members_written(self.facts, page.name)):
            return Meant(shown, tuple(written), is_stated=False, is_guess=True)
        if not members:
            is_claimed = free.overloads or (not free.namesakes and self._is_claimed(shown))
            return free if is_claimed else replace(free, doubt="it may be an example's own")
        overloads = [overload for found in members.values() for overload in found]
        # Users overload a free function, such as a serializer, for their own types.
        is_among_members = best > 1 and (
            not free.namesakes or self._neighbours.shows_member(shown.fence, members)
        )
        is_told = is_member or is_among_members
        others = (*free.overloads, *free.namesakes)
        if self.topics.is_about_class() and not free.overloads:
            return Meant(shown, tuple(overloads), others, doubt="the page is about another class")
        if not is_told and free.namesakes and not free.overloads:
            return Meant(shown, tuple(overloads), others, doubt="it may be an example's own")
        if is_told and self._neighbours.spans_classes(shown.fence, members):
            return Meant(shown, tuple(overloads), others, doubt="it may be an interface of several classes")
        if is_told:
            return Meant(shown, tuple(overloads), others, tuple(members), is_stated=False)
        return Meant(
            shown, (*free.overloads, *overloads), others, is_stated=False, is_guess=not self._is_named(shown)
        )

    def _is_claimed(self, shown: Shown) -> bool:
        """Whether a function that the library lacks is shown as the library's."""
        overload = shown.overload
        if shown.fence in self.snippets.examples and not overload.namespace:
            return False
        neighbours = self._neighbours.names_in(shown.fence) - {overload.name}
        known = [name for name in neighbours if self.table.named(name)]
        if overload.namespace or (neighbours and 2 * len(known) > len(neighbours)):
            return True
        # The first code under a heading that names a member of a class is about that class.
        headings = self.topics.headings(overload.place.line)
        earlier = (
            s for s in self.snippets.declarations if headings and headings[-1].line < s.fence < shown.fence
        )
        if self._is_named(shown):
            return bool(self.topics.classes(overload.place.line)) or self.topics.is_qualified(
                overload.place.line, overload.name
            )
        return not any(earlier) and self.topics.is_about_member(overload.place.line)

    def _is_named(self, shown: Shown) -> bool:
        return self.topics.mentions(shown.overload.place.line, shown.overload.name)

    def _uses_own_class(self, shown: Shown) -> bool:
        """As an example's `void to_json(json&, const person&);` does."""
        words = {word for operand in shown.overload.operands for word in operand.type}
        return not shown.overload.marked and not self._own_classes.isdisjoint(words)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self)

    @cached_property
    def _own_classes(self) -> set[str]:
        classes = (each for each in self.snippets.definitions if each.kind == "class" and each.body)
        return {each.name for each in classes if not self.table.named(each.name)}
