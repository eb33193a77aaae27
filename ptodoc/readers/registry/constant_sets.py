"""The sets of enumerators that the compiler's C++ defines as constants, such as a pass's properties."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ptodoc.model.api import last_name
from ptodoc.model.constant_set import ConstantSet
from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.text.code import Code
from ptodoc.readers.registry.outline import Outline


@fact
def read_constant_sets(sources: Sources) -> dict[str, ConstantSet]:
    """The sets by name. A name that is defined twice is left out, since a page may mean either."""
    by_name = defaultdict(list)
    for found in sources.many(read_file, sources.files(sources.settings.compiler.sets.files)):
        for each in found:
            by_name[each.name].append(each)
    return {name: found[0] for name, found in by_name.items() if len(found) == 1}


@fact
def read_file(sources: Sources, path: str) -> tuple[ConstantSet, ...]:
    text, types = sources.text(path), sources.settings.compiler.sets.types
    # Lexing every pass would cost seconds.
    if not types or not re.search(rf"const(?:expr)?\s+(?:\w+::)*(?:{types})\s+\w+\s*=?\s*\{{", text):
        return ()
    outline = Outline(path, text, sources.settings)
    return tuple(
        found
        for at, word in enumerate(outline.words)
        if re.fullmatch(types, word)
        for found in _set_at(outline, at)
    )


def _set_at(outline: Outline, at: int) -> Iterator[ConstantSet]:
    """`const Type name{Enum::A, Enum::B}`, or `const Type name{.field = {Enum::A}}`."""
    code, name = outline.code, at + 1
    brace = name + 1 + (code.word(name + 1) == "=")
    is_constant = not {"const", "constexpr"}.isdisjoint(code.words[outline.clause(at)[0] : at])
    if not is_constant or not code.is_name(name) or code.word(brace) != "{" or brace not in code.closer:
        return
    items = code.items(brace)
    if all(code.word(start) == "." for start, _ in items):
        fields = {
            code.word(start + 1): _members(code, start + 2 + (code.word(start + 2) == "="))
            for start, _ in items
        }
    else:
        fields = {"": _members(code, brace)}
    # A function that only returns its own constant gives it its name.
    body = outline.enclosing(at)
    if code.slice(code.after(brace), code.after(brace) + 3) == (";", "return", code.word(name)) and body >= 0:
        name = max(outline.opener_before(body) - 1, 0) or name
    yield ConstantSet(code.word(name), outline.token_place(name), fields)


def _members(code: Code, brace: int) -> tuple[str, ...] | None:
    if code.word(brace) != "{" or brace not in code.closer:
        return None
    items = ["".join(code.words[start:end]) for start, end in code.items(brace)]
    is_plain = all(re.fullmatch(r"(?:\w+::)+\w+", item) for item in items)
    return tuple(last_name(item) for item in items) if is_plain else None
