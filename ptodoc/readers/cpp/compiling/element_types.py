"""The element types that a target has, and the conditions that hold for each, as clang evaluates them."""

import re
from collections.abc import Mapping, Sequence
from string import Template

from msgspec import Struct

from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.compiling.compiler import run
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.parser.parse import Job
from ptodoc.readers.cpp.parser.precompiled import library_flags

# An unlisted type is like a real one in all but its name. An op that takes one does not go by names.
UNLISTED_TEMPLATE = (
    "template <class T> struct ptodoc_unlisted { T bits; ptodoc_unlisted(double = 0); operator T() const; };"
)
UNLISTED_TYPES = {f"ptodoc_unlisted<char[{size}]>": size for size in (1, 2, 4, 8, 16)}
UNLISTED_TYPES |= {"char16_t": 2, "char32_t": 4}  # integers, for what asks only for that

_SECONDS = 60
# Each answer is an error that quotes it, so silence is never taken for one.
_HEAD = "template <class T> struct ptodoc_unlisted { T bits; }; template <class, int> struct ptodoc_answer;"
_ANSWER = re.compile(r"implicit instantiation of undefined template 'ptodoc_answer<(.*), (\d+)>'")


class ElementType(Struct, frozen=True, array_like=True):
    canonical: str  # the same for two names of one type
    size: int


@fact(slow=True)  # it precompiles the library
def read_types(sources: Sources, target: str) -> dict[str, ElementType]:
    """The keys of `dtypes.aliases` that the target declares."""
    names = list(sources.settings.dtypes.aliases)
    answers = _ask(sources, target, [(name, f"sizeof({name})") for name in names])
    return {name: ElementType(*answer) for name, answer in zip(names, answers, strict=True) if answer}


def synonyms_in(types: Mapping[str, ElementType]) -> tuple[str, ...]:
    """The types that only rename an earlier one."""
    firsts = {each.canonical: name for name, each in reversed(list(types.items()))}
    return tuple(name for name, each in types.items() if firsts[each.canonical] != name)


@fact
def types_where(sources: Sources, target: str, condition: str) -> tuple[str, ...] | None:
    """The types, unlisted ones too, for which C++ with `$dtype` in it is true. None if unknown."""
    names = [*read_types(sources, target), *UNLISTED_TYPES]
    questions = [("void", f"bool({Template(condition).safe_substitute(dtype=name)})") for name in names]
    distinct = list(dict.fromkeys(questions))  # only one, for a constant
    answers = dict(zip(distinct, _ask(sources, target, distinct), strict=True))
    if not any(answers.values()):
        return None
    return tuple(name for name, each in zip(names, questions, strict=True) if (answers[each] or ("", 0))[1])


def using_directive(namespace: str) -> str:
    return f"using namespace {namespace.partition('::')[0]};" if namespace else ""


def _ask(sources: Sources, target: str, questions: Sequence[tuple[str, str]]) -> list[tuple[str, int] | None]:
    """clang's spelling of each type, and the value of the expression beside it."""
    lines = [_HEAD + _directives(sources)]
    lines += [f"static_assert(sizeof(ptodoc_answer<{name}, ({value})>));" for name, value in questions]
    result = run(sources, Job("\n".join(lines), library_flags(sources, target)), _SECONDS)
    said = {c.line: _ANSWER.match(c.message) for c in reversed(result.complaints)} if result else {}
    return [
        (found[1], int(found[2])) if (found := said.get(line)) else None for line in range(2, len(lines) + 1)
    ]


@fact
def _directives(sources: Sources) -> str:
    return "".join(sorted({using_directive(op.namespace) for op in read_api(sources).ops}))
