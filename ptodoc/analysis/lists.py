"""The lists that are meant to name every op, and what they say of each."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.claims.support import op_named
from ptodoc.analysis.op_pages import stem
from ptodoc.analysis.twins.pairs import Language, language_of, twin_of
from ptodoc.model.api import Op
from ptodoc.model.entry import EntryField, ListEntry
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import is_markdown
from ptodoc.model.region import generated_lines
from ptodoc.model.settings.lists import ListSettings
from ptodoc.model.settings.section import says
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.lists.markdown import markdown_entries
from ptodoc.readers.markdown.page import read_page

_FEW = 20  # ops
_CHINESE_KEY = re.compile(r"(?:\b|_)(?:zh|cn)(?:\b|_)", re.IGNORECASE)


class Listed(Struct, frozen=True):
    """An entry that names an op, or that stands among those that do."""

    entry: ListEntry
    name: str  # as the entry has it
    link: str  # as written
    op: str  # qualified; "" if no header declares one of that name
    is_alone: bool  # the entry names nothing else
    group: tuple[str, ...]  # its category, or else its section


class OpList(Struct, frozen=True, dict=True):
    """One file of a list."""

    path: str
    settings: ListSettings
    entries: tuple[Listed, ...]
    is_generated: bool  # a region writes it

    @property
    def is_page(self) -> bool:
        return is_markdown(self.path)

    def wants(self, op: Op) -> bool:
        namespaces = self.settings.namespaces
        is_omitted = op.name in self.settings.omit or op.qualified in self.settings.omit
        return not is_omitted and (not namespaces or op.namespace in namespaces)

    def has(self, op: Op) -> bool:
        return op.qualified in self._named or op.name in self._named

    @cached_property
    def _named(self) -> set[str]:
        """The ops that the list names. Without a link, a name stands for each op that bears it."""
        return {each.op for each in self.entries} | {each.name for each in self.entries if not each.link}

    def is_category(self, field: EntryField) -> bool:
        return bool(says((self.settings.category,), field.key))

    def is_summary(self, field: EntryField) -> bool:
        return bool(says((self.settings.summary,), field.key))

    def language(self, facts: Facts, field: EntryField) -> Language:
        return "zh" if _CHINESE_KEY.search(field.key) else language_of(facts.settings.parity, self.path)


def list_path(settings: ListSettings) -> str:
    return posixpath.normpath(settings.path.lstrip("/")) if settings.path else ""


@fact
def read_list(facts: Facts, name: str) -> tuple[OpList, ...]:
    """The file that `[lists.NAME]` names, and its twin. Nothing if it is not there."""
    settings = facts.settings.lists[name]
    path = list_path(settings)
    if not path or facts.kind(path) != "file":
        return ()
    return tuple(_read(facts, each, settings) for each in (path, twin_of(facts, path)) if each)


def all_lists(facts: Facts) -> list[OpList]:
    """Manifests first, since the other lists follow them."""
    files = (file for name in facts.settings.lists for file in read_list(facts, name))
    return sorted(files, key=lambda file: not is_manifest(file))


def is_manifest(file: OpList) -> bool:
    return not file.is_page and any(len(each.entry.fields) > 1 for each in file.entries[:1])


def _read(facts: Facts, path: str, settings: ListSettings) -> OpList:
    if is_markdown(path):
        entries, generated = markdown_entries(facts, path), generated_lines(read_page(facts, path))
    else:
        from ptodoc.readers.lists.data import data_entries  # YAML is slow to import

        entries, generated = data_entries(facts, path), set()
    runs: dict[int, list[ListEntry]] = defaultdict(list)
    for entry in entries:
        runs[entry.run].append(entry)
    listed = [each for run in runs.values() for each in _listed(facts, path, settings, run)]
    listed.sort(key=lambda each: each.entry.place)
    file = OpList(path, settings, tuple(listed), any(each.entry.place.line in generated for each in listed))
    # A preset cannot know that a page has been rewritten into something else than a list.
    present = Counter(file.has(op) for op in read_api(facts).ops if file.wants(op))
    is_no_list = settings.optional and present[False] > max(present[True], _FEW)
    return replace(file, entries=()) if is_no_list else file


def _listed(facts: Facts, path: str, settings: ListSettings, run: Sequence[ListEntry]) -> list[Listed]:
    """The names are in the field that names the most ops. A run that names none is some other list."""
    # The one namespace that a list is for settles which of two namesakes it means.
    scope = settings.namespaces[0] if len(settings.namespaces) == 1 else ""
    fields = (field for entry in run for field in entry.fields)
    votes = Counter(f.key for f in fields for name in f.names[:1] if _resolve(facts, path, scope, *name)[1])
    if not votes:
        return []
    key, listed, category = votes.most_common(1)[0][0], [], ""
    for entry in run:
        # A table may state a category only in its first row.
        categories = [field.value for field in entry.fields if says((settings.category,), field.key)]
        category = next(iter(categories), "") or category
        names = field.names if (field := entry.field(key)) else ()
        for label, link in names:
            name, op = _resolve(facts, path, scope, label, link)
            listed.append(
                Listed(entry, name, link, op, len(names) == 1, (category,) if category else entry.section)
            )
    return listed


def _resolve(facts: Facts, path: str, scope: str, label: str, link: str) -> tuple[str, str]:
    """The name that an entry gives, and its op. A label that is no op's name yields to the page's."""
    op = op_named(facts, label if link or "::" in label or not scope else f"{scope}::{label}", path, link)
    if not op and link and not facts.settings.api.looks_like_op(label):
        page = stem(facts, link.partition("#")[0])
        if (op := op_named(facts, page, path, link)) or not label:
            label = page
    return re.split(r"::|\.", label.removesuffix("()"))[-1], op.qualified if op else ""


@fact
def _all_summaries(facts: Facts) -> dict[str, dict[Language, str]]:
    found: dict[str, dict[Language, str]] = defaultdict(dict)
    for file in (file for file in all_lists(facts) if not file.is_generated):
        for each in (each for each in file.entries if each.op and each.is_alone):
            for field in each.entry.fields:
                # A link would not work elsewhere.
                if field.value and file.is_summary(field) and "](" not in field.value:
                    found[each.op].setdefault(file.language(facts, field), " ".join(field.value.split()))
    return dict(found)


@fact
def listed_summaries(facts: Facts, op: str) -> dict[Language, str]:
    """By language, how the manifest, or else another list, sums up the op with this qualified name."""
    return _all_summaries(facts).get(op, {})
