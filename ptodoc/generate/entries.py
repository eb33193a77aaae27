"""New entries for the lists. Each is a copy of a neighbour, with what is known of the op filled in."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from ptodoc.analysis.claims.support_tables import StatusWords
from ptodoc.analysis.claims.target_names import targets_named
from ptodoc.analysis.list_groups import group_for
from ptodoc.analysis.lists import Listed, OpList, all_lists, listed_summaries, read_list
from ptodoc.analysis.op_pages import loose, pages_of, stem
from ptodoc.analysis.twins.pairs import language_of
from ptodoc.generate.support import calls_to_try, failing_calls, status_on
from ptodoc.model.api import Op, last_name
from ptodoc.model.entry import EntryField
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Note, Place
from ptodoc.model.page import Passage, Table
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.markdown.page import read_page

_SORTED = 0.9  # of the pairs of neighbours in a list that is meant to be in order
_PLAIN_YAML = re.compile(r"(?!(?i:null|true|false|yes|no|on|off|y|n)$)[^\W\d](?:[\w ./()<>=+-]|:\S)*")
# What an entry says of its own op, as marks that no text holds.
_LINK, _NAME, _LOWER = "\0", "\1", "\2"


class Addition(NamedTuple):
    edits: tuple[Edit, ...]  # one for each twin that lacks the op; none if it cannot be entered
    doubt: str = ""  # why the group is a guess, or why there are no edits
    is_proven: bool = False


def enter(
    facts: Facts, pages: Mapping[str, Op], summaries: Mapping[tuple[str, str], str], compile: bool
) -> tuple[list[Edit], list[Note]]:
    """Enter the ops whose `pages` are about to be written in every list. The notes say what to look at.

    `summaries`, by qualified name and language, serve where no list has one.
    """
    writer = EntryWriter(facts, compile, pages, summaries)
    edits: list[Edit] = []
    notes: list[Note] = []
    for name in facts.settings.lists:
        for op in {op.qualified: op for op in pages.values()}.values():
            if files := writer.lacking(name, op):
                addition = writer.addition(files, op)
                edits += addition.edits
                if addition.doubt:
                    done = "check the group of" if addition.edits else "add an entry for"
                    at = addition.edits[0].place if addition.edits else Place(files[0].path)
                    notes.append(Note(at, f"{done} {op.name}: {addition.doubt}"))
    return merged(edits), notes


def merged(edits: Iterable[Edit]) -> list[Edit]:
    """Insertions at one place, as one."""
    texts: dict[Place, list[str]] = defaultdict(list)
    for edit in edits:
        texts[edit.place].append(edit.text)
    return [Edit(place, "".join(sorted(each))) for place, each in texts.items()]


def written(field: EntryField, value: str) -> str:
    """A value as the field's file spells it."""
    if not value:
        return field.empty
    if field.style == "cell":
        value = re.sub(r"(?<!\\)\|", r"\\|", value)
    elif field.style == "quoted" or (field.style == "plain" and not _PLAIN_YAML.fullmatch(value)):
        value = json.dumps(value, ensure_ascii=False)
    return field.before + value + field.after


class EntryWriter:
    def __init__(
        self,
        facts: Facts,
        compile: bool,
        new_pages: Mapping[str, Op] | None = None,
        summaries: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        self.facts = facts
        self.compile = compile
        self.ops = read_api(facts).ops
        self.lists = all_lists(facts)
        self.summaries = summaries or {}
        self.pages = {op: list(paths) for op, paths in pages_of(facts).items()}
        for path, op in (new_pages or {}).items():
            self.pages.setdefault(op.qualified, []).append(path)
        self._formats = {file.path: _Format(facts, file, compile) for file in self.lists}

    def lacking(self, name: str, op: Op) -> list[OpList]:
        """The files of a list that should name an op and do not."""
        files = (file for file in read_list(self.facts, name) if file.entries and not file.is_generated)
        return [file for file in files if file.wants(op) and not file.has(op) and not self._in_nav(file, op)]

    def _in_nav(self, file: OpList, op: Op) -> bool:
        """A nav lists pages, and an op may be documented on the page of another."""
        pages = self.pages.get(op.qualified, ())
        if file.is_page or any(self._is_own(path, op) for path in pages):
            return False
        return any(
            each.link and f"/{path}".endswith(f"/{each.link}") for each in file.entries for path in pages
        )

    def _is_own(self, path: str, op: Op) -> bool:
        return loose(stem(self.facts, path)) == loose(op.name)

    def addition(self, files: Sequence[OpList], op: Op) -> Addition:
        """Twins get the entry together or not at all."""
        each = [self._addition(file, op) for file in files]
        if failed := next((addition for addition in each if not addition.edits), None):
            return failed
        doubt = max(addition.doubt for addition in each)
        edits = tuple(addition.edits[0] for addition in each)
        return Addition(edits, doubt, not doubt and not self._lacks_call(files, op))

    def _lacks_call(self, files: Sequence[OpList], op: Op) -> bool:
        """Whether the entry says "Yes" where a call could tell, and this run compiles none."""
        settings = self.facts.settings
        if self.compile or not settings.dtypes.recipes:
            return False
        heads = {f.key for file in files for f in file.entries[0].entry.fields if f.style == "cell"}
        targets = {target for head in heads for target in targets_named(settings, head)}
        return bool(targets) and any(target in targets for target, _ in calls_to_try(self.facts, [op]))

    def _addition(self, file: OpList, op: Op) -> Addition:
        group, doubt = group_for(op, file, self.lists, self.ops)
        if not group:
            return Addition((), doubt)
        form, at = self._formats[file.path], _position(group, op)
        models = [each for each in (*reversed(group[:at]), *group[at:]) if each.is_alone]
        # An entry such as `[name]()` is no model for one whose op has a page.
        model = max(models, key=lambda each: (bool(each.link), len(each.entry.fields)), default=None)
        if not model or not form.can_copy(model):
            return Addition((), "its entries have no form in common")
        link = self._link(file, model, op) if model.link else ""
        if model.link and not link:
            return Addition((), "the op has no page that it could link to")
        summaries = {key[1]: text for key, text in self.summaries.items() if key[0] == op.qualified}
        summaries.update(listed_summaries(self.facts, op.qualified).items())
        text = form.entry(model, op, link, summaries)
        neighbour = group[max(at - 1, 0)].entry
        if at:
            return Addition((Edit(neighbour.end, neighbour.separator + text),), doubt)
        start = Place(file.path, neighbour.place.line, neighbour.place.column)
        return Addition((Edit(start, text + neighbour.separator),), doubt)

    def summaries_for(self, file: OpList, each: Listed) -> Iterator[Edit]:
        """Fills in an entry's empty summaries from the other lists."""
        at = each.entry.place
        passage = Passage(each.entry.text, at.line, (at.column, *[1] * (at.end_line - at.line)))
        for field in (field for field in each.entry.fields if file.is_summary(field) and not field.value):
            summary = listed_summaries(self.facts, each.op).get(file.language(self.facts, field), "")
            if summary and (text := self._formats[file.path].summary(field, summary)):
                yield Edit(passage.place(file.path, field.start, field.end), text)

    def _link(self, file: OpList, model: Listed, op: Op) -> str:
        """A link to the op's page that lies nearest to its neighbour's, written in the same manner."""
        facts, folder, link = self.facts, posixpath.dirname(file.path), model.link.partition("#")[0]
        target = posixpath.normpath(posixpath.join(folder, link))
        from_folder = file.is_page and not link.startswith("/")
        if not from_folder:  # a nav's paths start in the site's folder
            theirs = (
                path for path in self.pages.get(model.op, ()) if f"/{path}".endswith(f"/{link.lstrip('/')}")
            )
            target = next(theirs, "")
        base = folder if from_folder else target.removesuffix(link.lstrip("/"))
        language = language_of(facts.settings.parity, file.path if file.is_page else target)

        def fitness(path: str) -> tuple[bool, bool, int, int]:
            shared = len(posixpath.commonprefix([posixpath.dirname(path), posixpath.dirname(target)]))
            is_in_language = language_of(facts.settings.parity, path) == language
            return is_in_language, self._is_own(path, op), shared, -len(path)

        pages = [path for path in self.pages.get(op.qualified, ()) if from_folder or path.startswith(base)]
        if not link or not target or not pages:
            return ""
        path = posixpath.relpath(f"/{max(pages, key=fitness)}", f"/{base}")
        return (
            path
            if path.startswith("../")
            else link[: len(link) - len(link.removeprefix("./").lstrip("/"))] + path
        )


def _position(group: Sequence[Listed], op: Op) -> int:
    """How many entries come before the op's: all, unless the group is in alphabetical order."""
    names = [each.name.upper() for each in group]
    if len(names) < 2 or sum(a <= b for a, b in pairwise(names)) < _SORTED * (len(names) - 1):
        return len(names)
    # The place with the fewest entries on its wrong side, since a few may be out of order.
    scores = list(accumulate((1 if name <= op.name.upper() else -1 for name in names), initial=0))
    return scores.index(max(scores))


class _Format:
    """What the entries of one file have in common."""

    def __init__(self, facts: Facts, file: OpList, compile: bool) -> None:
        self.facts = facts
        self.compile = compile
        self.file = file
        self._status_words: dict[int, StatusWords] = {}  # by table

    @cached_property
    def patterns(self) -> dict[str, str]:
        """By key, what most entries have there, if it follows from the op's name and page."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for each in (each for each in self.file.entries if each.op and each.is_alone):
            name = last_name(each.op)
            marks = {name.lower(): _LOWER, each.name: _NAME, name: _NAME, each.link: _LINK}
            if each.name != name and each.name.islower():
                marks[each.name] = _LOWER
            words = re.compile(
                "|".join(rf"(?<!\w){re.escape(word)}(?!\w)" for word in reversed(marks) if word)
            )
            for field in each.entry.fields:
                seen[field.key][words.sub(lambda found: marks[found[0]], field.value)] += 1  # noqa: B023
        usual = {key: (*counts.most_common(1)[0], counts.total()) for key, counts in seen.items()}
        return {
            key: pattern
            for key, (pattern, count, total) in usual.items()
            if 2 * count >= total and any(mark in pattern for mark in (_LINK, _NAME, _LOWER))
        }

    def can_copy(self, model: Listed) -> bool:
        patterns = "".join(self.patterns.get(field.key, "") for field in model.entry.fields)
        return bool(patterns) and (_LINK in patterns) == bool(model.link)

    def entry(self, model: Listed, op: Op, link: str, summaries: Mapping[str, str]) -> str:
        source, pieces, done = model.entry.text, [], 0
        widths = {len(each.entry.text) for each in self.file.entries if each.entry.run == model.entry.run}
        is_aligned = len(widths) == 1 and "  " in source
        for field in model.entry.fields:
            if self.file.is_category(field):
                continue
            if self.file.is_summary(field):
                text = self.summary(field, summaries.get(self.file.language(self.facts, field), ""))
            elif pattern := self.patterns.get(field.key):
                text = written(field, pattern.translate({0: link, 1: op.name, 2: op.name.lower()}))
            else:
                text = written(field, self._status(model, field, op))
            width = field.end - field.start if is_aligned and field.style == "cell" else 0
            pieces += [source[done : field.start], text.ljust(width)]
            done = field.end
        return "".join(pieces) + source[done:]

    def summary(self, field: EntryField, text: str) -> str:
        """An item's summary is set off as the others are. If none has one, this gets none."""
        if field.style != "text":
            return written(field, text)
        others = (each.entry.field(field.key) for each in self.file.entries)
        marks = Counter(other.before for other in others if other and other.value and other.before.strip())
        return marks.most_common(1)[0][0] + text if marks and text else ""

    def _status(self, model: Listed, field: EntryField, op: Op) -> str:
        """In a column for a backend, what the source proves, in the table's own words."""
        targets = targets_named(self.facts.settings, field.key) if field.style == "cell" else ()
        failing = failing_calls(self.facts, [op], self.compile) if targets else ()
        statuses = {status_on(self.facts, target, op, failing) for target in targets}
        if len(statuses) != 1 or (status := statuses.pop()) == "unknown":
            return ""
        page = read_page(self.facts, self.file.path)
        table = page.blocks[page.index_at(model.entry.run)]
        assert isinstance(table, Table)
        words = self._status_words.setdefault(table.line, StatusWords(self.facts, table))
        return words.word_for(status) if field.value.casefold() in (*words.meaning, "") else ""
