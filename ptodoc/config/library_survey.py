"""Which headers hold the API of a project without a configuration, for `ptodoc init`."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.scopes import is_private
from ptodoc.analysis.op_pages import documented_by, subjects_of
from ptodoc.config.twins import literal
from ptodoc.model.api import Op, Overload, last_name
from ptodoc.model.cpp_syntax import HEADER_SUFFIXES
from ptodoc.model.facts import Sources
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.problems import header_problems
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.library import included_by, includes_in
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.store.project import Project

VENDORED = ("third_party", "thirdparty", "3rdparty", "third-party", "external", "extern", "vendor", "deps")
# A word in the name of a folder, such as `demo_server`.
_BESIDE_LIBRARY = re.compile(
    r"(?:^|[/_.-])(?:(?:unit)?test(?:s|ing|bed)?|examples?|demos?|samples?|bench(?:marks?)?|docs?|tools|bindings"
    r"|extras?|contrib|fuzz\w*|tutorials?)[/_.-]",
    re.IGNORECASE,
)
_STANDARD = re.compile(r"(?:cxx_std_|CXX_STANDARD +|cpp_std=c\+\+)(\d\d)\b")
_ENDINGS = tuple(f"*{suffix}" for suffix in HEADER_SUFFIXES)
# Such macros stand for a keyword, and say nothing of what is public.
_SPECIFIER = re.compile("INLINE|CONSTEXPR|NODISCARD|NOEXCEPT|DEPRECATED|UNUSED")
_GUARD_START = re.compile("^INCLUDED?_")
_SOME, _HALF, _MOST = 0.25, 0.5, 0.8


class LibrarySurvey(Struct, frozen=True):
    """A field is the setting of `[api]` or `[names]` with that name, or empty where nothing was found."""

    headers: list[str] = []
    include: list[str] = []
    standard: str = ""
    marks: list[str] = []
    macro: str = ""
    op_pages: list[str] = []
    has_op_pages: bool = False  # for so many of its ops that the rest may be asked for


def up_to(path: str, names: Sequence[str]) -> str:
    """The outermost folder of the path that has one of the names, or ""."""
    parts = path.split("/")[:-1]
    return next(("/".join(parts[:depth]) for depth, part in enumerate(parts, 1) if part in names), "")


def survey_library(project: Project, pages: Sequence[str]) -> LibrarySurvey:
    with project.facts() as facts:
        headers = facts.files([*_ENDINGS, *(f"!**/{name}/**" for name in (*VENDORED, "detail", "internal"))])
        # Below `include`, any name may be the library's own.
        folders = {path: f"{up_to(path, ('include',)) or posixpath.dirname(path)}/" for path in headers}
        headers = tuple(path for path in headers if not _BESIDE_LIBRARY.search(folders[path]))
        headers = tuple(path for path in headers if up_to(path, ("include",))) or headers
        if not headers:
            return LibrarySurvey()
        include, standard = _include_folders(facts, headers), _standard(facts)
    if standard:
        api = replace(project.settings.api, standard=standard)
        project = replace(project, settings=replace(project.settings, api=api))
    with _with_api(project, include=tuple(include)).facts() as facts:
        headers = _outermost_first(facts, headers)
    with _with_api(project, optional_headers=headers, include=tuple(include)).facts() as facts:
        found = LibrarySurvey(_without_strays(facts, headers), include, standard, marks=_marks(facts))
        return _documented(facts, found, pages)


def _standard(facts: Sources) -> str:
    """The oldest that the build names, if that is newer than the default."""
    builds = facts.files(["/CMakeLists.txt", "/src/CMakeLists.txt", "/meson.build"])
    years = {year for path in builds for year in _STANDARD.findall(facts.text(path))}
    return "c++23" if years and years <= {"23", "26"} else ""


def _marks(facts: Sources) -> list[str]:
    """The word that most of the library's macros begin with."""
    names = (name for name in SymbolTable(facts).names() if name.isupper() and "_" in name.strip("_"))
    prefixes = Counter(_GUARD_START.sub("", name).partition("_")[0] for name in names)
    common = prefixes.most_common(1)
    return [word.lower() for word, count in common if word and count >= max(3, _HALF * prefixes.total())]


def _with_api(project: Project, **settings: tuple[str, ...]) -> Project:
    return replace(project, settings=replace(project.settings, api=replace(project.settings.api, **settings)))


def _include_folders(facts: Sources, headers: Sequence[str]) -> list[str]:
    """The usual ones, and those below them that the headers' own `#include`s need."""
    folders = sorted({up_to(path, ("include", "inc", "src")) or "." for path in headers})
    everything = set(facts.files(_ENDINGS))
    by_name: dict[str, list[str]] = {}
    for path in sorted(everything):
        by_name.setdefault(posixpath.basename(path), []).append(path)
    for path, names in zip(headers, facts.many(includes_in, headers), strict=True):
        for name in names:
            places = (
                posixpath.normpath(posixpath.join(top, name)) for top in (posixpath.dirname(path), *folders)
            )
            # A bare `time.h` is the system's, whatever else has that name.
            if everything.isdisjoint(places) and ("/" in name or not name.endswith(".h")):
                found = [
                    each for each in by_name.get(posixpath.basename(name), ()) if each.endswith(f"/{name}")
                ]
                folders += [each.removesuffix(f"/{name}") for each in found if len(found) == 1]
    return folders


def _outermost_first(facts: Sources, headers: Sequence[str]) -> tuple[str, ...]:
    """Users include a header that brings others along, and those need not compile before it."""
    return tuple(sorted(headers, key=lambda path: -len(included_by(facts, path))))


def _without_strays(facts: Sources, headers: Sequence[str]) -> list[str]:
    """Without those that no other includes, and that do not compile or need another library."""
    problems = (
        problem for target in facts.settings.api.target_names for problem in header_problems(facts, target)
    )
    largest = max(headers, key=lambda path: len(facts.read(path)))  # is no optional one
    broken = {
        problem.place.path
        for problem in problems
        if problem.kind == "error" or (problem.kind == "missing" and problem.place.path != largest)
    }
    used = {path for header in headers for path in included_by(facts, header)[1:]}
    return [path for path in headers if path not in broken or path in used] or list(headers)


def _documented(facts: Sources, candidates: LibrarySurvey, pages: Sequence[str]) -> LibrarySurvey:
    """The API is in the headers whose functions and types the pages are about or, failing that, name."""
    ops = read_api(facts).ops
    subjects = {
        path: found[0] for path, found in zip(pages, facts.many(subjects_of, pages), strict=True) if found
    }
    # One page in a large folder may share a function's name by chance.
    sizes, hits = (Counter(map(posixpath.dirname, paths)) for paths in (pages, subjects))
    folders = {folder for folder in hits if hits[folder] >= _SOME * sizes[folder]}
    documented = [op for path, op in subjects.items() if posixpath.dirname(path) in folders]
    shown = {name for names in facts.many(documented_by, pages) for name in names}
    words = {name for path in pages for name in re.findall(r"\b(\w+)[(<`]", facts.text(path))}
    types = _types_shown(facts, pages)
    documented += [op for op in ops if op.qualified in shown or (not documented and op.name in words)]
    documented = documented or ([] if types else list(ops))
    macro = _marker(facts, documented)
    if macro:
        documented += [op for op in ops if macro in _prefix(facts, op.overloads[0])]
    overloads = [o for op in documented for o in op.overloads if not macro or macro in _prefix(facts, o)]
    homes = {overload.place.path for overload in overloads}
    # With a macro, each header has to declare an op. Without, those that users include come first.
    reached = set() if macro else homes | {symbol.place.path for symbol in types}
    headers = _reaching(facts, candidates.headers, homes, reached)
    asked = [
        op
        for op in ops
        if op.place.path in headers and (not macro or macro in _prefix(facts, op.overloads[0]))
    ]
    having = shown | {op.qualified for op in subjects.values()}
    return replace(
        candidates,
        headers=headers,
        macro=macro,
        op_pages=sorted(posixpath.join("/", literal(folder), "*.md") for folder in folders),
        has_op_pages=bool(folders)
        and sum(op.qualified in having for op in asked) >= (_HALF if macro else _MOST) * len(asked),
    )


def _types_shown(facts: Sources, pages: Sequence[str]) -> list[Symbol]:
    """The types and constants that pages are named after, define or qualify, and the members shown."""
    names: set[str] = set()
    qualified = {name for path in pages for name in re.findall(r"`(?!std::)\w+::(\w+)", facts.text(path))}
    for path, snippets in zip(pages, facts.many(read_snippets, pages), strict=True):
        names.update(
            re.findall(r"\w+", path),
            re.findall(r"\w+", " ".join(re.findall(r"(?m)^#+ .*", facts.text(path)))),
        )
        names.update(each.name for each in snippets.definitions if each.fence not in snippets.examples)
        names.update(last_name(call.namespace) for call in snippets.calls)
        names.update(shown.overload.name for shown in snippets.declarations if shown.is_evident)
    table = SymbolTable(facts)
    symbols = (symbol for name in sorted(names.intersection(table.names())) for symbol in table.named(name))
    named = (symbol for name in sorted(qualified - names) for symbol in table.named(name))
    kinds = ("class", "enum", "alias", "method", "variable", "macro")
    return [
        s
        for s in (*symbols, *(symbol for symbol in named if symbol.kind == "class"))
        if (s.kind in kinds or s.name.startswith("operator"))
        and s.is_defined
        and s.access == "public"
        and not is_private(s.scope)
    ]


def _reaching(facts: Sources, candidates: Sequence[str], own: set[str], reached: Iterable[str]) -> list[str]:
    """The headers in `own`, and the outermost ones that bring along those in `reached`."""
    chosen = {path for path in candidates if path in own}
    left = set(reached)
    for path in candidates:
        if not left.isdisjoint(included_by(facts, path)):
            chosen.add(path)
            left.difference_update(included_by(facts, path))
    return [path for path in candidates if path in chosen]


def _marker(facts: Sources, ops: Sequence[Op]) -> str:
    """The macro that stands before most of these functions."""
    uses = Counter(word for op in ops for word in _prefix(facts, op.overloads[0]))
    return next((word for word, count in uses.most_common(1) if count >= _MOST * len(ops)), "")


def _prefix(facts: Sources, overload: Overload) -> list[str]:
    """The macros before the name. One that expands to nothing lies outside the declaration's extent."""
    at = overload.place
    lines = facts.text(at.path).split("\n", at.line)[overload.extent.line - 1 : at.line]
    text = "\n".join([*lines[:-1], lines[-1][: at.column - 1]])
    if overload.template and "template" not in text:  # a macro stands for the template head
        return []
    words = re.findall(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b", text)
    taken = {parameter.name for parameter in overload.template} | set(overload.returns[-1:])
    return [word for word in dict.fromkeys(words) if word not in taken and not _SPECIFIER.search(word)]
