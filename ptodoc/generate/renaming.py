"""Everything that `ptodoc rename` would change, worked out before anything is written."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from urllib.parse import unquote

from msgspec.structs import replace

from ptodoc.analysis.links.anchors import anchors_of
from ptodoc.analysis.links.link_targets import links_on
from ptodoc.analysis.lists import all_lists
from ptodoc.analysis.op_pages import is_op_page, loose, nearest_namespace, op_page_paths, stem
from ptodoc.analysis.renames import pages_by_key
from ptodoc.generate import layout
from ptodoc.generate.diagram import is_untouched, resealed
from ptodoc.generate.parts import read_part
from ptodoc.generate.regions import WrittenRegion, read_regions
from ptodoc.generate.respelling import Renaming, Respelling
from ptodoc.model.api import Op, last_name, qualify
from ptodoc.model.facts import Facts, Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Edit, Note, Place
from ptodoc.model.page import is_markdown
from ptodoc.model.region import checksum
from ptodoc.readers.cpp.headers.header import ops_named
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.mkdocs.site import read_site
from ptodoc.readers.words import users_of
from ptodoc.workspace.edits import with_edits
from ptodoc.workspace.files import read_text
from ptodoc.workspace.tree import decode
from ptodoc.workspace.write import Change

_NAME = re.compile(r"(?:((?:\w+::)*\w+)::)?([A-Za-z_]\w*)", re.ASCII)
_FIGURES = ("*.svg", "*.png", "*.jpg", "*.jpeg", "*.gif", "*.webp", "*.drawio")


def renaming_of(facts: Facts, old: str, new: str) -> Renaming:
    """The headers may have either name."""
    (scope, old), (new_scope, new) = _parse(facts, old), _parse(facts, new)
    if old == new or (scope and new_scope and scope != new_scope):
        raise Failure("rename changes an op's name, and not its namespace", "Give two different names.")
    olds = ops_named(facts, old)
    op = Op(old, _namespace(olds, ops_named(facts, new), scope or new_scope, old), (), ())
    named = {path: _moved(facts, path, old, new) for path in _files_named(facts, old, new)}
    # Links may still lead to where a file was before somebody moved it.
    named = {_moved(facts, path, new, old): path for path in _files_named(facts, new, old)} | named
    # A member of that name is a namesake too, if it has a page in its class's folder.
    folders = {folder for path in named for folder in path.split("/")[:-1]}
    members = (s.scope for s in SymbolTable(facts).named(old) if last_name(s.scope) in folders)
    scopes = sorted({*(each.namespace for each in olds), *members} - {op.namespace})
    namesakes = tuple(replace(op, namespace=scope) for scope in scopes)
    moves = {path: to for path, to in named.items() if nearest_namespace((op, *namesakes), path)[0] is op}
    for page in [path for path in moves if is_markdown(path)]:
        # A drawing may have the namespace in its name.
        path, to = (layout.figure(facts, each, page) for each in (op, replace(op, name=new)))
        if path and "file" in (facts.kind(path), facts.kind(to)):
            moves.setdefault(path, to)
    return Renaming(op, new, namesakes, tuple(named | moves), moves)


def _files_named(facts: Facts, name: str, other: str) -> list[str]:
    """An op's pages and figures. `Add.md` is not the page of `add` where both are ops."""
    pages = pages_by_key(facts).get(loose(name), [])
    figures = [path for path in facts.files(_FIGURES) if loose(stem(facts, path)) == loose(name)]
    files = [*([path for path in pages if is_op_page(facts, path)] or pages), *figures]
    return [
        path for path in files if (word := stem(facts, path)) in (name, other) or not ops_named(facts, word)
    ]


def _parse(facts: Facts, text: str) -> tuple[str, str]:
    api = facts.settings.api
    if not (found := _NAME.fullmatch(text.removeprefix(api.ir_prefix))):
        raise Failure(f"`{text}` is not the name of an op", "Write it as NAME or NAMESPACE::NAME.")
    is_mnemonic = api.op_case == "upper" and found[2].islower() and not ops_named(facts, found[2])
    return found[1] or "", found[2].upper() if is_mnemonic else found[2]


def _namespace(olds: Iterable[Op], news: Iterable[Op], scope: str, name: str) -> str:
    had, has = {op.namespace for op in olds}, {op.namespace for op in news}
    found = {each for each in had | has if f"::{each}".endswith(f"::{scope}")} if scope else has - had or had
    if len(found) > 1:
        choices = " or ".join(qualify(each, name) for each in sorted(found))
        raise Failure(f"several ops are called {name}", f"Write {choices}.")
    if scope and not found:
        raise Failure(f"the namespace {scope} has neither op", "Rename the op in the header first.")
    return found.pop() if found else ""


def _moved(facts: Facts, path: str, old: str, new: str) -> str:
    """A file that is named in lower case stays so, with the separator that such pages use."""
    word = stem(facts, path)
    if word != old and word.islower():
        alike = [word] if re.search("[-_]", word) else (stem(facts, each) for each in op_page_paths(facts))
        stems = "".join(each for each in alike if each.islower())
        new = new.lower().replace("_", "-" if stems.count("-") > stems.count("_") else "_")
    folder, name = posixpath.split(path)
    return posixpath.join(folder, name.replace(word, new, 1))


def _pending(facts: Facts, moves: Mapping[str, str]) -> dict[str, str]:
    pending = {
        path: target for path, target in moves.items() if path != target and facts.kind(path) == "file"
    }
    for path, target in pending.items():
        if facts.kind(target) != "missing" or list(pending.values()).count(target) > 1:
            remedy = "Nothing was changed. Delete that file if it is a stub, or else merge the two by hand."
            raise Failure(f"{path} would replace {target}", remedy)
    return pending


class RenamePlan:
    """Files are rewritten where they are, and moved last. So a run that is cut short can be repeated."""

    def __init__(
        self, sources: Sources, renaming: Renaming, overlay: Callable[[Mapping[str, bytes]], None]
    ) -> None:
        """`overlay` makes `sources` answer as if files had these contents."""
        self.sources = sources
        self.renaming = renaming
        self.moves = _pending(sources, renaming.moves)
        pages = set(sources.files(sources.settings.pages))
        self._mention = re.compile(renaming.pattern(), re.IGNORECASE | re.ASCII)
        entry_lines = self._entry_lines()
        own = [path for pair in renaming.moves.items() for path in pair if sources.kind(path) == "file"]
        paths = {*pages, *entry_lines, *(path for path in own if path.endswith((".svg", ".drawio")))}
        paths |= {site.configuration} if (site := read_site(sources)) else set()
        self.notes = list(self._uses_in_source(paths))
        self._old = {
            path: sources.read(path)
            for path in sorted(paths)
            if path in own or self._mention.search(read_text(sources, path).text)
        }
        regions = {path: read_regions(sources, path)[0] for path in self._old if path in pages}
        new = {path: self._respelt(path, entry_lines.get(path, set())) for path in self._old}
        if new != self._old:
            self._refuse_merging(set(own) - renaming.moves.keys())
        # Anchors and generated text follow from the pages as they will be.
        moved = {path: renaming.moves.get(path, path) for path in new}
        overlay(dict.fromkeys(new, b"") | {moved[path]: data for path, data in new.items()})
        for path, before in regions.items():
            edits = [*self._regions(moved[path], before), *self._anchors(moved[path])]
            new[path] = with_edits(new[path], edits)
        self.changes = [Change(path, old, new[path]) for path, old in self._old.items() if new[path] != old]

    def _refuse_merging(self, pages_of_new: set[str]) -> None:
        old, new = self.renaming.old, self.renaming.new
        if pages_of_new and any(op.qualified == old.qualified for op in ops_named(self.sources, old.name)):
            problem = f"{old.name} is still declared, and {min(pages_of_new)} is the page of {new}"
            raise Failure(problem, "Nothing was changed. Choose a name that no op has.")

    def _entry_lines(self) -> dict[str, set[int]]:
        """By file, the lines on which its list names the op."""
        key = loose(self.renaming.old.name)
        return {
            file.path: {
                each.entry.place.line + each.entry.text.count("\n", 0, each.entry.text.find(each.name))
                for each in file.entries
                if loose(each.name) == key
            }
            for file in all_lists(self.sources)
        }

    def _respelt(self, path: str, entry_lines: set[int]) -> bytes:
        outcomes = list(
            Respelling(self.sources, self.renaming, path, decode(self._old[path]), entry_lines).outcomes()
        )
        edits = [each for each in outcomes if isinstance(each, Edit)]
        if edits and read_text(self.sources, path).first_bad_byte is not None:
            raise Failure(f"{path} is not UTF-8", "Nothing was changed. Convert it and run again.")
        now = self.renaming.moves.get(path, path)
        self.notes += [
            Note(Place(now, each.place.line), each.message) for each in outcomes if isinstance(each, Note)
        ]
        new = with_edits(self._old[path], edits)
        is_drawn = edits and path.endswith(".svg") and is_untouched(self._old[path].decode())
        return resealed(new.decode()).encode() if is_drawn else new

    def _regions(self, path: str, before: list[WrittenRegion]) -> Iterator[Edit]:
        """A region that was as generated stays so. One that was edited by hand stays that."""
        for old, new in zip(before, read_regions(self.sources, path)[0], strict=False):
            if (old.text, old.ops) == (new.text, new.ops) or old.state(old.text) != "current":
                continue
            fresh = (
                read_part(self.sources, *new.key(compile=True))
                if ops_named(self.sources, self.renaming.new)
                else None
            )
            if fresh and not (fresh.unavailable or fresh.mistake or fresh.unsure):
                yield new.refreshed(fresh.text)
            else:
                yield Edit(new.region.end.place, f"<!-- ptodoc:end {checksum(new.text)} -->")

    def _anchors(self, path: str) -> Iterator[Edit]:
        """Links to a heading that had the old name in it."""
        for link in links_on(self.sources, path):
            if not (link.to_page and self._mention.search(link.anchor)):
                continue
            names, written = (
                anchors_of(self.sources, link.target).names,
                link.span.value.strip().partition("#")[2],
            )
            at = link.source.rfind(f"#{written}") + 1
            fitting = (anchor for anchor in self._respelt_anchors(written) if unquote(anchor) in names)
            if at and link.anchor not in names and (anchor := next(fitting, "")):
                start = link.span.start + at
                yield Edit(link.passage.place(path, start, start + len(written)), anchor)

    def _respelt_anchors(self, anchor: str) -> Iterator[str]:
        new = self.renaming.new
        for spelling in (new.lower(), new.lower().replace("_", ""), new):
            yield self._mention.sub(spelling, anchor)
            for found in self._mention.finditer(anchor):  # the heading may have a longer name too
                yield anchor[: found.start()] + spelling + anchor[found.end() :]

    def _uses_in_source(self, paths: set[str]) -> Iterator[Note]:
        """Scripts that name a file which moves. `paths` are rewritten."""
        sources, moves = self.sources, self.moves
        words = {word for path in moves for word in re.findall(r"\w+", posixpath.basename(path))[:1]}
        for path in sorted({path for word in words for path in users_of(sources, word)} - paths):
            for number, line in enumerate(read_text(sources, path).text.split("\n"), 1):
                if old := next((old for old in moves if old in line), ""):
                    yield Note(Place(path, number), f"this is no page, and names {old}")
