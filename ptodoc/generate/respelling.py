"""Where a file names an op that is being renamed, and what to write there."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from ptodoc.analysis.op_pages import is_op_page, loose, names_by_key, nearest_namespace, stem
from ptodoc.analysis.renames import pages_by_key
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Note, Place, line_starts
from ptodoc.model.page import is_markdown
from ptodoc.model.strings import any_of, beside
from ptodoc.readers.markdown.page import read_page

_NEAR = 200  # characters on either side that are looked at
_PATH_BEFORE = re.compile(r"[\w./:%~-]*", re.ASCII)  # matched backwards
_PATH_AFTER = re.compile(r"[\w/%~-]*(?:\.\w[\w/%~-]*)*", re.ASCII)
_QUALIFIER = re.compile(r"(?:(?:::|\.|>-)(?:\w+|[>)]))*", re.ASCII)  # matched backwards
_REST_OF_LABEL = re.compile(r"[^\[\]\n]*\]\([^()\n]*\)")
_ASSEMBLY = re.compile(r"(?:\.\w+)* +(?:[%#]\w|ins\b)")  # after a mnemonic
_SOURCE = (".h", ".hh", ".hpp", ".c", ".cc", ".cpp", ".py")
_HISTORY = re.compile(r"change-?log|changes|releases?(?:[-_]?notes?)?|history|news", re.IGNORECASE)

_OURS, _OTHER = "ours", "other"


class Renaming(NamedTuple):
    old: Op  # only its name and its namespace
    new: str
    namesakes: tuple[Op, ...]
    named_files: tuple[str, ...]  # the pages and figures that bear the name, also those of namesakes
    moves: Mapping[str, str]  # of this op's files, whether or not they have moved yet

    def pattern(self) -> str:
        """The name in any case, and with any separators."""
        return r"(?:\\?_|[.-])?".join(map(re.escape, filter(None, self.old.name.split("_")))) or "_+"

    def nearest(self, path: str) -> Op:
        """This op or a namesake, whichever a file's folders point to."""
        return nearest_namespace((self.old, *self.namesakes), path)[0]


class _Path(NamedTuple):
    """A file name in the text."""

    start: int
    end: int
    new: str  # "" if that file stays


class Respelling:
    """One file. A mention that may mean something else is left, and told of in a note."""

    def __init__(self, facts: Facts, renaming: Renaming, path: str, text: str, entry_lines: set[int]) -> None:
        self.facts = facts
        self.renaming = renaming
        self.path = path
        self.entry_lines = entry_lines  # on which a list names the op
        self.text = text
        self.starts = line_starts(self.text)
        self.paths = list(self._paths())
        self._stems = {stem(facts, each) for each in renaming.moves}
        self._is_own = path in renaming.moves or path in renaming.moves.values()
        new = re.finditer(rf"\b{renaming.new}\b", text, re.ASCII)
        self._title_line = self._line(text.find("# "))
        self._tells_of_both = {self._line(found.start()) for found in new}

    def outcomes(self) -> Iterator[Edit | Note]:
        yield from (Edit(self._place(each.start, each.end), each.new) for each in self.paths if each.new)
        name = self.renaming.old.name
        edges = ("_" * (len(name) - len(name.lstrip("_"))), "_" * (len(name) - len(name.rstrip("_"))))
        words = re.compile(rf"(?<!\w){edges[0]}{self.renaming.pattern()}{edges[1]}(?!\w)", re.A | re.I)
        previous = 0
        for found in words.finditer(self.text):
            if self._paths_in(found.start(), found.start() + 1):
                continue
            line = self._line(found.start())
            verdict, previous = self._verdict(found, is_first=line != previous), line
            if verdict == _OURS and (new := self._respelt(found[0])) != found[0]:
                yield Edit(self._place(*found.span()), new)
            elif verdict not in (_OURS, _OTHER):
                yield Note(self._place(*found.span()), verdict)

    def _paths(self) -> Iterator[_Path]:
        files = self.renaming.named_files
        names = any_of(sorted({re.escape(posixpath.basename(path)) for path in files}))
        for found in re.finditer(rf"(?<![\w.-]){names}(?![\w-])", self.text, re.ASCII):
            written = self._before(_PATH_BEFORE, found.start()) + found[0]
            target = beside(self.path, written)
            if "//" in written:
                continue
            # Otherwise it starts in the root, or in the site's folder.
            if self.facts.kind(target.lstrip("/")) != "file":
                tail = "/" + re.sub(r"^(?:.*:|\.{0,2}/)+", "", written)
                target = min((path for path in files if f"/{path}".endswith(tail)), key=len, default="")
            if target in files:
                yield _Path(*found.span(), posixpath.basename(self.renaming.moves.get(target, "")))

    def _verdict(self, found: re.Match[str], is_first: bool) -> str:
        """Ours, another's, or why that is not known."""
        word, (start, end) = found[0], found.span()
        before, after = self.text[max(0, start - _NEAR) : start], self.text[end : end + _NEAR]
        qualifier, line = self._before(_QUALIFIER, start), self._line(start)
        owner = self._by_qualifier(qualifier)
        if owner == _OTHER or self._is_longer(word, before, after):
            return _OTHER
        is_own_form = self._is_own and word.islower() and _ASSEMBLY.match(after)  # as `tmov.m2r %tile`
        if not is_own_form and (path := self._path_around(start, end, qualifier)):
            return _OTHER if path.endswith(_SOURCE) or self._is_there(path) else f"it is part of {path}"
        is_title = self._is_own and line == self._title_line and line not in self._tells_of_both
        is_label = before.rstrip("`*").endswith("[") and self._label_of(end)
        is_entry = is_first and (is_title or line in self.entry_lines)
        if not (qualifier or is_entry or is_label or self._is_name(word, before, after)):
            return _OTHER if self._is_plain_word(word) else "it is spelt in another way"
        if _HISTORY.fullmatch(stem(self.facts, self.path)) or (line in self._tells_of_both and not is_entry):
            return "it may tell of the past"
        return owner or self._by_context(end, line)

    def _is_longer(self, word: str, before: str, after: str) -> bool:
        """As `tadd-acc`, `pto.tadd.acc`, `TADD*.hpp` and `TADD\\_ACC` are. An anchor is seen to later."""
        is_wildcard = re.match(r"\*[A-Za-z.]", after) and not before.endswith("*")
        if is_wildcard or "\\_" in (before[-2:], after[:2]) or re.search(r"[(\w{]#$", before[-2:]):
            return True
        joined = re.match(r"[.-]([A-Za-z]\w*)", after)
        key = loose(word + joined[1]) if joined else ""
        if key in names_by_key(self.facts) or key in pages_by_key(self.facts):
            return True
        return word.islower() and bool(re.match(r"-\w", after) or re.search(r"\w-$", before[-2:]))

    def _path_around(self, start: int, end: int, qualifier: str) -> str:
        """`TADD/TSUB` is two names, and `kernels/TADD/` or `TADD.hpp` is none."""
        rest = _PATH_AFTER.match(self.text, end, end + _NEAR)
        after = rest[0] if rest else ""
        written = self._before(_PATH_BEFORE, start) + self.text[start:end] + after
        if after.startswith(".") or "://" in written:
            return written
        if "/" not in written or qualifier or self.text[start - 2 : start] == "//":
            return ""
        return written if self._is_there(written) or re.search(r"/$|^\.+/|\.\w+$", written) else ""

    def _is_there(self, path: str) -> bool:
        return self.facts.kind(posixpath.normpath(path).lstrip("/")) in ("file", "folder")

    def _by_qualifier(self, qualifier: str) -> Literal["ours", "other", ""]:
        """The prefix of assembly is the same in every namespace, and so settles nothing."""
        prefix = self.facts.settings.api.ir_prefix
        is_assembly = bool(prefix) and qualifier.startswith(prefix)
        written = qualifier.removeprefix(prefix) if is_assembly else qualifier
        if not written:
            return ""
        scope = "::" + (written.replace(".", "::") if is_assembly else written)
        ops = (self.renaming.old, *self.renaming.namesakes)
        meant = [op for op in ops if f"::{op.namespace}::".endswith(scope)]
        meant = meant or [op for op in ops if scope in f"::{op.namespace}::"]
        return "ours" if meant and meant[0] is self.renaming.old else "other"

    def _is_name(self, word: str, before: str, after: str) -> bool:
        """Whether an unqualified word, in this spelling and this place, is an op's name."""
        is_code = before.endswith("`") and after.startswith(("`", " ", "(", "<"))
        is_own_spelling = not word.islower() and (self._is_own or word in self._stems)  # as `TSort32`
        if is_own_spelling or word.replace("\\", "") == self.renaming.old.name:
            is_marker = bool(re.search(r"<!--\s*ptodoc:[^>\n]*$", before))
            return not self._is_plain_word(word) or is_code or is_marker or after.startswith(("(", "<"))
        if not word.islower() or not self.facts.settings.api.ir_prefix:
            return False
        return bool(_ASSEMBLY.match(after)) or (is_code and is_op_page(self.facts, self.path))

    def _is_plain_word(self, word: str) -> bool:
        """A name such as `add` is also a word of the prose."""
        name = self.renaming.old.name
        if name.isalpha() and name[1:].islower():
            return True
        return word[1:].islower() and word.isalpha() and not self.facts.settings.api.ir_prefix

    def _by_context(self, end: int, line: int) -> str:
        """Between namesakes: the link that it labels decides, then the page, then a link on its line."""
        renaming = self.renaming
        if not renaming.namesakes:
            return _OURS
        is_own_page = self._is_own or self.path in renaming.named_files
        on_line = [] if is_own_page else self._paths_in(self.starts[line - 1], self.starts[line])
        if len(moved := {bool(each.new) for each in self._label_of(end) or on_line}) == 1:
            return _OURS if moved.pop() else _OTHER
        nearest = renaming.nearest(self.path)
        if not is_own_page and (rival := self._rivals.get(line)):
            return f"it may mean {nearest.qualified} or {rival.qualified}"
        return _OURS if nearest is renaming.old else _OTHER

    def _respelt(self, word: str) -> str:
        old, new = self.renaming.old.name, self.renaming.new
        if word == old or not word.islower():
            return new
        separator = re.search(r"[.-]", word)
        return new.lower().replace("_", separator[0] if separator else "_")

    @cached_property
    def _rivals(self) -> dict[int, Op]:
        """By line: a namesake in an inner namespace, which that section of a page speaks of."""
        if not is_markdown(self.path):
            return {}
        rivals: dict[int, Op] = {}
        depth = len(self.renaming.nearest(self.path).namespace)
        inner = [op for op in (self.renaming.old, *self.renaming.namesakes) if len(op.namespace) > depth]
        for section, op in product(read_page(self.facts, self.path).sections, inner):
            first, last = section.blocks[0].line, section.blocks[-1].end_line
            titles = " ".join([self.path, *(heading.body.text for heading in section.above)])
            # The namespace may be short for a word, but not for a folder.
            word = rf"\b{op.namespace.rpartition('::')[2]}(?:\b|\w+\b(?!/))"
            if re.search(word, f"{titles} {self.text[self.starts[first - 1] : self.starts[last]]}", re.I):
                rivals |= dict.fromkeys(range(first, last + 1), op)
        return rivals

    def _label_of(self, end: int) -> list[_Path]:
        link = _REST_OF_LABEL.match(self.text, end, end + 2 * _NEAR)
        return self._paths_in(*link.span()) if link else []

    def _paths_in(self, start: int, end: int) -> list[_Path]:
        first = bisect_right(self.paths, start, key=lambda each: each.end)
        return self.paths[first : bisect_left(self.paths, end, key=lambda each: each.start)]

    def _before(self, pattern: re.Pattern[str], offset: int) -> str:
        found = pattern.match(self.text[max(0, offset - _NEAR) : offset][::-1])
        return found[0][::-1] if found else ""

    def _line(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def _place(self, start: int, end: int) -> Place:
        line = self._line(start)
        column = start - self.starts[line - 1] + 1
        return Place(self.path, line, column, line, column + end - start)
