"""What a project without a configuration holds, for `ptodoc init`."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.op_pages import loose, stem, title_word
from ptodoc.model.api import Op, Overload
from ptodoc.model.facts import Sources
from ptodoc.readers.cpp.header import read_api
from ptodoc.readers.markdown.page import read_page
from ptodoc.store.project import Project

_VENDORED = ("third_party", "thirdparty", "3rdparty", "third-party", "external", "extern", "vendor", "deps")
_NOT_PUBLIC = (
    "test",
    "tests",
    "example",
    "examples",
    "benchmark",
    "benchmarks",
    "docs",
    "detail",
    "internal",
)
_HEADERS = ("*.h", "*.hh", "*.hpp", "*.hxx", "*.cuh", *(f"!**/{n}/**" for n in (*_VENDORED, *_NOT_PUBLIC)))
_CHINESE_FOLDER = re.compile(r"(?:^|/)(?:zh(?:[-_](?:cn|hans))?|cn)/", re.IGNORECASE)
_CHINESE_SUFFIX = re.compile(r"[._-](?:zh(?:[-_](?:cn|hans))?|cn)(?=\.md$)", re.IGNORECASE)
# Such macros stand for a keyword, and say nothing of what is public.
_SPECIFIER = re.compile("INLINE|CONSTEXPR|NODISCARD|NOEXCEPT|DEPRECATED|UNUSED")
# A change log rightly shows an API that is no more.
_HISTORY = re.compile(r"(?:^|/)(?:change-?log|changes|history|release[-_]?notes)[^/]*\.md$", re.IGNORECASE)
_SOME, _MOST = 0.25, 0.8


class Survey(Struct, frozen=True):
    """Every field is the setting of that name, or empty where nothing was found."""

    pages: list[str]
    exclude: list[str]
    folders: list[list[str]]
    suffixes: list[str]
    headers: list[str] = []
    include: list[str] = []
    macro: str = ""
    op_pages: list[str] = []


def survey(project: Project) -> Survey:
    with project.facts() as facts:
        pages = facts.files(project.settings.pages)
        vendored = {_up_to(path, _VENDORED) for path in pages} - {""}
        history = [path for path in pages if _HISTORY.search(path) and not _up_to(path, _VENDORED)]
        pages = tuple(path for path in pages if path not in history and not _up_to(path, _VENDORED))
        headers = facts.files(_HEADERS)
    found = Survey(
        ["*.md", *(f"!/{_literal(path)}" for path in history)],
        [f"/{_literal(folder)}/" for folder in sorted(vendored)],
        _twin_folders(pages),
        _twin_suffixes(pages),
    )
    headers = tuple(path for path in headers if _up_to(path, ("include",))) or headers
    if not headers:
        return found
    include = sorted({_up_to(path, ("include", "inc", "src")) or "." for path in headers})
    api = replace(project.settings.api, optional_headers=headers, include=tuple(include))
    parity = replace(project.settings.parity, suffixes=tuple(found.suffixes))
    with replace(project, settings=replace(project.settings, api=api, parity=parity)).facts() as facts:
        return _with_api(replace(found, include=include), facts, pages)


def _literal(path: str) -> str:
    """As a pattern that matches this path alone."""
    return re.sub(r"[\\*?\[\]]", r"\\\g<0>", path)


def _up_to(path: str, names: Sequence[str]) -> str:
    """The outermost folder of the path that has one of the names, or ""."""
    parts = path.split("/")[:-1]
    return next(("/".join(parts[:depth]) for depth, part in enumerate(parts, 1) if part in names), "")


def _twin_folders(pages: Sequence[str]) -> list[list[str]]:
    pairs = set()
    for path in pages:
        if found := _CHINESE_FOLDER.search(path):
            chinese = path[: found.end() - 1]
            names = (posixpath.join(posixpath.dirname(chinese), name) for name in ("en", "en-us", "en_US"))
            pairs |= {(name, chinese) for name in names if f"{name}/{path[found.end() :]}" in pages}
    return [list(pair) for pair in sorted(pairs)]


def _twin_suffixes(pages: Sequence[str]) -> list[str]:
    marked = filter(None, map(_CHINESE_SUFFIX.search, pages))
    return sorted({found[0] for found in marked if f"{found.string[: found.start()]}.md" in pages})


def _with_api(found: Survey, facts: Sources, pages: Sequence[str]) -> Survey:
    """The API is in the headers whose functions the pages are about or, failing that, name."""
    ops = read_api(facts).ops
    by_key = {loose(op.name): op for op in ops}
    subjects = {
        page.path: op
        for page in facts.many(read_page, pages)
        if (op := by_key.get(loose(stem(facts, page.path))) or by_key.get(loose(title_word(page))))
    }
    # One page in a large folder may share a function's name by chance.
    sizes, hits = (Counter(map(posixpath.dirname, paths)) for paths in (pages, subjects))
    folders = {folder for folder in hits if hits[folder] >= _SOME * sizes[folder]}
    subjects = {path: op for path, op in subjects.items() if posixpath.dirname(path) in folders}
    called = {name for path in pages for name in re.findall(r"\b(\w+)[(<`]", facts.text(path))}
    documented = list(subjects.values()) or [op for op in ops if op.name in called] or list(ops)
    macro = _marker(facts, documented)
    if macro:
        documented += [op for op in ops if macro in _prefix(facts, op.overloads[0])]
    marked = (o for op in documented for o in op.overloads if not macro or macro in _prefix(facts, o))
    return replace(
        found,
        headers=sorted({overload.place.path for overload in marked}),
        macro=macro,
        op_pages=sorted(posixpath.join("/", _literal(folder), "*.md") for folder in folders),
    )


def _marker(facts: Sources, ops: Sequence[Op]) -> str:
    """The macro that stands before most of these functions."""
    uses = Counter(word for op in ops for word in _prefix(facts, op.overloads[0]))
    return next((word for word, count in uses.most_common(1) if count >= _MOST * len(ops)), "")


def _prefix(facts: Sources, overload: Overload) -> list[str]:
    """The macros before the name. One that expands to nothing lies outside the declaration's extent."""
    at = overload.place
    lines = facts.text(at.path).split("\n", at.line)[overload.extent.line - 1 : at.line]
    words = re.findall(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b", "\n".join([*lines[:-1], lines[-1][: at.column - 1]]))
    taken = {parameter.name for parameter in overload.template} | set(overload.returns[-1:])
    return [word for word in dict.fromkeys(words) if word not in taken and not _SPECIFIER.search(word)]
