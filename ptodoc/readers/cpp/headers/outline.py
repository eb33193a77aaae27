"""One parse of the headers for each target, reduced to an outline. All but the fact runs in the child."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.symbol import Headers
from ptodoc.readers.cpp.headers.cursors import Walk
from ptodoc.readers.cpp.headers.entries import Entry, FileOutline, Range, TargetOutline, Use
from ptodoc.readers.cpp.headers.errors import Errors
from ptodoc.readers.cpp.headers.expansion import Macros
from ptodoc.readers.cpp.headers.spelling import functions_by_tokens
from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.jobs import target_job
from ptodoc.readers.cpp.parser.parse import inspect
from ptodoc.readers.cpp.parser.targets import api_headers
from ptodoc.readers.cpp.parser.unit import Unit
from ptodoc.readers.cpp.text.source import source_file
from ptodoc.workspace.tree import decode

_MOST_SHARED = 200_000  # characters of one expansion, over all the entries that it writes
_NO_BOUNDARY = re.compile(rb"(?:[^;{}/]+|//[^\n]*|/\*.*?\*/|/)*+", re.DOTALL)
_SCOPES = ("namespace", "class", "enum")


class _Task(Struct, frozen=True):
    api: ApiSettings
    headers: tuple[str, ...]  # in which functions are looked for by their tokens, should clang stumble


@fact(slow=True)
def read_outline(sources: Sources, key: tuple[Headers, str]) -> TargetOutline:
    """The key is the headers and the target."""
    headers, target = key
    api = sources.settings.api
    task = _Task(api, headers.paths or (*api_headers(sources), *api.target(target).headers))
    return inspect(sources, target_job(sources, target, headers=headers), _outline, task).value


def outlines(facts: Facts, headers: Headers) -> dict[str, TargetOutline]:
    targets = facts.settings.api.target_names
    return dict(zip(targets, facts.many(read_outline, [(headers, each) for each in targets]), strict=True))


def _outline(unit: Unit, task: _Task) -> TargetOutline:
    unit.prefer(task.headers)
    top = libclang.children(unit.raw.cursor)
    errors = Errors(unit, top)
    offsets: dict[str, list[int]] = defaultdict(list)
    for offset, error in errors.all:
        offsets[error.place.path].append(offset)
    walk = Walk(unit, {path: sorted(each) for path, each in offsets.items()})
    walk.visit(top)
    damaged = set(offsets if errors.reached_end else unit.files)
    if not errors.reached_end:  # behind an open brace clang's scopes are wrong, and the tokens know better
        for path in walk.entries.keys() & task.headers:
            walk.entries[path] = [each for each in walk.entries[path] if each.kind != "function"]
    assembly = _Assembly(unit, task, walk, Macros(unit, top, task.api.macro), damaged)
    return TargetOutline({path: assembly.file(path) for path in unit.own_files}, errors.telling())


class _Assembly:
    """Gives each entry its macros and gaps, and offsets in code points."""

    def __init__(self, unit: Unit, task: _Task, walk: Walk, macros: Macros, damaged: set[str]) -> None:
        self.unit = unit
        self.task = task
        self.damaged = damaged
        self.macros = macros
        self.entries = {path: sorted(each, key=_start) for path, each in walk.entries.items()}
        self._heads = {path: self._head_ranges(path) for path in self.entries}
        self.uses = macros.expand(self._is_wanted, task.api.standard)
        self._converters: dict[str, Callable[[int], int]] = {}

    def _head_end(self, path: str, entry: Entry) -> int:
        brace = self.unit.text(path).find(b"{", entry.at, entry.end) if entry.kind in _SCOPES else -1
        return entry.end if brace < 0 else brace

    def _head_ranges(self, path: str) -> tuple[list[int], list[int]]:
        """Where each entry starts, and how far the entries up to it reach without their members."""
        entries = self.entries[path]
        ends = accumulate((self._head_end(path, entry) for entry in entries), max)
        return [entry.start for entry in entries], list(ends)

    def _is_wanted(self, path: str, offset: int) -> bool:
        """Whether a macro stands in a declaration or just before one, and not in a function's body."""
        if path in self.damaged and path in self.task.headers:
            return True
        starts, ends = self._heads.get(path, ([], []))
        index = bisect_right(starts, offset)
        if index and offset <= ends[index - 1]:
            return True
        return index < len(starts) and bool(
            _NO_BOUNDARY.fullmatch(self.unit.text(path), offset, starts[index])
        )

    def file(self, path: str) -> FileOutline:
        to_text = self._converter(path)
        uses = [(to_text(start), to_text(end), text) for start, end, text in self.uses.get(path, ())]
        gaps = sorted(
            (to_text(a), to_text(b)) for a, b in libclang.skipped(self.unit.raw, self.unit.files[path])
        )
        entries: list[Entry] = []
        starts = {use[0] for use in uses}
        before = 0  # where the last declaration ended, or the macro that wrote it began
        for entry in self.entries.get(path, ()):
            start, reach = to_text(entry.start), to_text(self._head_end(path, entry))
            if entry.first or to_text is not int:
                first = entry.first and (entry.first[0], self._converter(entry.first[0])(entry.first[1]))
                entry = replace(entry, start=start, at=to_text(entry.at), end=to_text(entry.end), first=first)
            entries.append(
                _with_context(entry, min(before, start), reach, uses, gaps) if uses or gaps else entry
            )
            before = entry.at if entry.at in starts or entry.kind in _SCOPES else reach
        if path in self.damaged and path in self.task.headers:
            entries = self._recovered(path, entries, uses, gaps)
        entries = list(_with_short_uses(entries))
        for macro in self.macros.entries.get(path, ()):
            entries.append(
                replace(macro, start=to_text(macro.at), at=to_text(macro.at), end=to_text(macro.end))
            )
        whole = [(0, to_text(len(self.unit.text(path))))]
        return FileOutline(entries, whole if path in self.damaged else gaps)

    def _recovered(self, path: str, entries: list[Entry], uses: list[Use], gaps: list[Range]) -> list[Entry]:
        """clang drops or misreads a function whose types it does not know. Its tokens still tell."""
        source = source_file(path, decode(self.unit.text(path)))
        found = functions_by_tokens(source, uses, gaps, self.task.api)
        known = {(entry.at, entry.name) for entry in entries if entry.kind in ("function", "method")}
        new = [entry for entry in found if (entry.at, entry.name) not in known]
        starts = [entry.start for entry in new]

        def is_misread(entry: Entry) -> bool:
            index = bisect_right(starts, entry.at) - 1
            return entry.kind == "variable" and index >= 0 and entry.at < new[index].end

        added = (_with_context(entry, entry.start, entry.end, uses, gaps) for entry in new)
        return sorted([*(entry for entry in entries if not is_misread(entry)), *added], key=_start)

    def _converter(self, path: str) -> Callable[[int], int]:
        if path not in self._converters:
            self._converters[path] = _code_points(self.unit.text(path))
        return self._converters[path]


def _start(entry: Entry) -> int:
    return entry.start


def _with_context(entry: Entry, start: int, end: int, uses: list[Use], gaps: list[Range]) -> Entry:
    own_uses = uses[bisect_left(uses, start, key=itemgetter(0)) : bisect_right(uses, end, key=itemgetter(0))]
    own_gaps = gaps[bisect_right(gaps, start, key=itemgetter(1)) : bisect_left(gaps, end, key=itemgetter(0))]
    return replace(entry, uses=tuple(own_uses), gaps=tuple(own_gaps)) if own_uses or own_gaps else entry


def _with_short_uses(entries: list[Entry]) -> Iterator[Entry]:
    """One macro may write thousands of names. Each then keeps only the statements that mention it."""
    for at, group in groupby(entries, attrgetter("at")):
        written = list(group)
        use = next((use for use in written[0].uses if use[0] == at), None) if len(written) > 1 else None
        if use is None or len(written) * len(use[2]) < _MOST_SHARED:
            yield from written
            continue
        statements, items = _by_word(use[2], "[;{}]"), _by_word(use[2], "[;{},]")
        for entry in written:
            pieces = (items if entry.kind == "enumerator" else statements).get(entry.name, ())
            text = ", ".join(pieces) if entry.kind == "enumerator" else "; ".join(pieces) + ";"
            yield replace(entry, uses=((at, use[1], text),))


def _by_word(text: str, separator: str) -> dict[str, list[str]]:
    pieces = defaultdict(list)
    for piece in re.split(separator, text):
        for word in set(re.findall(r"\w+", piece)):
            pieces[word].append(piece)
    return pieces


@lru_cache(maxsize=256)  # the targets share most files
def _code_points(data: bytes) -> Callable[[int], int]:
    """Maps an offset in bytes to one in the text, which has no byte-order mark and no carriage returns."""
    if data.isascii() and b"\r" not in data:
        return int
    ends = [0, *(found.end() for found in re.finditer(rb"\r\n|[\x80-\xff]+", data))]
    lengths = list(accumulate(_lengths(data, pairwise(ends)), initial=0))

    def convert(offset: int) -> int:
        index = bisect_right(ends, offset) - 1
        return lengths[index] + offset - ends[index]

    return convert


def _lengths(data: bytes, pieces: Iterable[Range]) -> Iterator[int]:
    for start, end in pieces:
        piece = data[start:end].decode("utf-8" if start else "utf-8-sig", "replace")
        yield len(piece) - piece.endswith("\r\n")
