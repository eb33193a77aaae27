"""The ops that the compiler registers, with their arguments and attributes."""

from collections.abc import Iterator

from ptodoc.model.api import spell
from ptodoc.model.compiler import Attribute, OpArgument, Registration
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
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
    return found


@fact
def read_file(sources: Sources, path: str) -> tuple[Registration, ...]:
    text, macros = read_expanded(sources, path), sources.settings.compiler.calls.register
    if not any(macro in text for macro in macros):
        return ()
    outline = Outline(path, text, sources.settings)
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
