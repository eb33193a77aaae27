"""The ops that the compiler registers, with their arguments and attributes."""

from collections.abc import Collection, Iterator

from ptodoc.model.api import spell
from ptodoc.model.compiler import Attribute, OpArgument, Registration
from ptodoc.model.cpp_syntax import SOURCE_FILES
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.registry.lowerings import read_lowerings
from ptodoc.readers.registry.macros import read_expanded
from ptodoc.readers.registry.outline import Outline


@fact
def read_registry(sources: Sources) -> dict[str, Registration]:
    patterns = sources.settings.compiler.registry
    found = {entry.op: entry for file in sources.many(read_file, sources.files(patterns)) for entry in file}
    if patterns and not found:
        raise Failure(
            f"no op is registered in {', '.join(patterns)}",
            "Check `compiler.registry` and `compiler.calls.register`, or pass the right --root.",
        )
    return found | {entry.op: entry for entry in _elsewhere(sources, found)} if patterns else found


def _elsewhere(sources: Sources, known: Collection[str]) -> Iterator[Registration]:
    """The ops of each file that the patterns miss, if the backend lowers one of them."""
    compiler = sources.settings.compiler
    named = set(sources.files(compiler.registry))
    for path in sources.files(SOURCE_FILES) if compiler.backends else ():
        if path not in named and any(
            macro.encode() in sources.read(path) for macro in compiler.calls.register
        ):
            new = [entry for entry in read_file(sources, path) if entry.op not in known]
            if new and any(entry.op in read_lowerings(sources).entries for entry in new):
                yield from new


@fact
def read_file(sources: Sources, path: str) -> tuple[Registration, ...]:
    text, macros = read_expanded(sources, path), sources.settings.compiler.calls.register
    if not any(macro in text for macro in macros):
        return ()
    outline = Outline(path, text, sources.settings)
    for at, word in enumerate(outline.words, 1):
        if word in macros and outline.op_at(at + 1) and at not in outline.code.closer:
            problem = f"{path}:{outline.place(at + 1).line}: the bracket behind {word} is never closed"
            raise Failure(problem, "Close it: the op cannot be read.")
    return tuple(_registration(outline, at) for at in outline.calls(macros) if outline.op_at(at + 1))


def _registration(outline: Outline, opener: int) -> Registration:
    calls = outline.settings.compiler.calls
    chained = list(_chained(outline, opener))

    def given(methods: tuple[str, ...]) -> list[tuple[str, list[str]]]:
        return [(type_, [*strings, "", ""]) for method, type_, strings in chained if method in methods]

    return Registration(
        outline.op_at(opener + 1),
        outline.place(opener + 1),
        next((strings[0] for _, strings in given(calls.category)), ""),
        next((strings[0] for _, strings in given(calls.description)), ""),
        tuple(OpArgument(strings[0], strings[1]) for _, strings in given(calls.argument)),
        tuple(Attribute(strings[0], type_) for type_, strings in given(calls.attribute)),
    )


def chained_calls(outline: Outline, opener: int) -> Iterator[tuple[int, int]]:
    """The name and the opening bracket of each `.method<type>(...)` behind a call."""
    code = outline.code
    at = code.after(opener)
    while code.word(at) == "." and (opener := code.applied(at + 1)):
        yield at + 1, opener
        at = code.after(opener)


def _chained(outline: Outline, opener: int) -> Iterator[tuple[str, str, list[str]]]:
    """Each method with its template argument and its strings."""
    code = outline.code
    for name, bracket in chained_calls(outline, opener):
        strings = [outline.string(start) for start, _ in code.items(bracket)]
        yield code.word(name), spell(code.slice(name + 2, bracket - 1)), strings
