"""Which tests reach which op.

Tests are by far the most Python in a compiler, and some hold their kernels in strings. So they are searched
for dotted names, not parsed.
"""

import re
from collections import defaultdict
from typing import Literal

from msgspec import Struct

from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.model.dsl import TestUse
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Place
from ptodoc.readers.python.skipped_tests import skipped_lines
from ptodoc.readers.registry.registry import read_registry

_IMPORT = re.compile(r"\n[ \t]*(?:from|import) ([\w.]+)")
_QUOTED_WORD = re.compile(r"""["'](\w+)["']""")


class _Names(Struct, frozen=True, array_like=True):
    lines: dict[str, int]  # where each dotted name first stands
    imports: tuple[str, ...]
    skipped: tuple[str, ...]  # the names that only skipped tests reach


@fact
def read_tests(facts: Facts, kind: Literal["system", "unit"]) -> dict[str, tuple[TestUse, ...]]:
    """The "system" or "unit" tests that name each op or call a wrapper of it."""
    settings = facts.settings.compiler
    paths = facts.files(settings.system_tests if kind == "system" else settings.unit_tests)
    files = dict(zip(paths, facts.many(read_names, paths), strict=True))
    if kind == "system":
        files |= _imported(facts, files)
    meanings = _meanings(facts)
    found: dict[str, dict[str, tuple[tuple[bool, int], TestUse]]] = defaultdict(dict)
    for path, names in files.items():
        for name, line in names.lines.items():
            for op in meanings.get(name, ()):
                use = TestUse(kind, Place(path, line), name, name in names.skipped)
                ranked = (use.skipped, len(meanings[name])), use
                found[op][path] = min(found[op].get(path, ranked), ranked, key=lambda pair: pair[0])
    # A name that can only mean this op is better evidence than one that dispatches.
    return {
        op: tuple(test for _, test in sorted(tests.values(), key=lambda pair: pair[0]))
        for op, tests in found.items()
    }


def _imported(facts: Facts, files: dict[str, _Names]) -> dict[str, _Names]:
    """A system test may run a kernel that it imports from elsewhere in the project."""
    found: dict[str, _Names] = {}
    pending = list(files.values())
    for names in pending:
        for module in names.imports:
            path = module.replace(".", "/") + ".py"
            if path not in files and path not in found and facts.kind(path) == "file":
                found[path] = read_names(facts, path)
                pending.append(found[path])
    return found


def _meanings(facts: Facts) -> dict[str, tuple[str, ...]]:
    meanings: dict[str, tuple[str, ...]] = {op: (op,) for op in read_registry(facts)}
    for wrapper in read_dsl(facts).wrappers:
        for name in wrapper.names:
            meanings[name] = wrapper.ops
            meanings.setdefault(name.partition(".")[2], wrapper.ops)  # the IR's `tile.and_`
    return meanings


@fact
def first_words(facts: Facts) -> tuple[str, ...]:
    return tuple(
        sorted({*facts.settings.compiler.dsl, *(op.partition(".")[0] for op in read_registry(facts))})
    )


@fact
def read_names(sources: Sources, path: str) -> _Names:
    text = "\n" + sources.text(path)
    heads = "|".join(map(re.escape, first_words(sources)))
    lines: dict[str, int] = {}
    in_skipped: dict[str, int] = {}
    taken: dict[str, int] = {}
    never_run = skipped_lines(text[1:])
    line = offset = 0
    for found in re.finditer(rf"(?:{heads})(?:\.\w+)+", text):
        start = found.start()
        if found[0] in lines or text[start - 1].isalnum() or text[start - 1] in "_`":
            continue
        if "#" not in text[max(start - 200, text.rfind("\n", 0, start)) : start]:
            line, offset = line + text.count("\n", offset, start), start
            (in_skipped if line in never_run else lines).setdefault(found[0], line)
    # A test may go through a list of names, and take each from a namespace.
    for found in re.finditer(rf"getattr\(\s*((?:{heads})(?:\.\w+)*)\s*,", text) if "getattr" in text else ():
        taken.setdefault(found[1], found.start())
    for space, start in taken.items():
        names = (f"{space}.{word}" for word in _QUOTED_WORD.findall(text))
        lines = dict.fromkeys(names, text.count("\n", 0, start)) | lines
    skipped = tuple(name for name in in_skipped if name not in lines)
    return _Names(in_skipped | lines, tuple(dict.fromkeys(_IMPORT.findall(text))), skipped)
