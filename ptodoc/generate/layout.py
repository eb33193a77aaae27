"""Where the project's layout puts each page."""

import posixpath
import re
from collections import Counter

from ptodoc.analysis.op_pages import loose, pages_of, stem
from ptodoc.analysis.twins.pairs import Language, english_path, language_of, path_in
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.mkdocs.site import read_submodules


def languages(facts: Facts) -> tuple[Language, ...]:
    settings = facts.settings
    chinese = any(language_of(settings.parity, path) == "zh" for path in facts.files(settings.pages))
    return settings.generate.languages or (("en", "zh") if chinese else ("en",))


def in_language(facts: Facts, path: str, language: Language) -> str:
    return path_in(facts, path, language) if path else ""


def op_page(facts: Facts, op: Op, language: Language) -> str:
    """Where an op's page belongs, whether or not it is there. "" if ops get no pages."""
    return in_language(facts, _inside(_filled(op_pattern(facts), op), "op-page"), language)


def figure(facts: Facts, op: Op, page: str) -> str:
    """Where the figure that a page shows of an op is, in any letter case, or else belongs. "" for none."""
    pattern = facts.settings.generate.figure
    if pattern is None:
        return posixpath.join(posixpath.dirname(page), "figures", f"{op.inner_name.replace('::', '-')}.svg")
    path = _inside(_filled(_for_each_op(pattern, "figure"), op), "figure", suffix="")
    present = facts.files([f"/{posixpath.dirname(path)}/*".replace("//", "/")]) if path else ()
    return next((each for each in (path, *present) if each in present and each.lower() == path.lower()), path)


def is_vacant(facts: Facts, path: str) -> bool:
    """Whether a new file may go there. An empty folder may also be a submodule that is not checked out."""
    folder = posixpath.dirname(path)
    if facts.kind(path) != "unknown" or not folder:
        return facts.kind(path) == "missing"
    if facts.kind(folder) != "folder":
        return is_vacant(facts, folder)
    is_empty = facts.kind(f"{folder}/?") == "unknown"
    return is_empty and folder not in read_submodules(facts)


def _filled(pattern: str, op: Op) -> str:
    inner = "/".join(op.namespace.split("::")[1:])
    named = pattern.replace("{op}", op.name).replace("{op_lower}", op.name.lower())
    return named.replace("{namespace}", inner).replace("//", "/")


def _for_each_op(pattern: str, setting: str) -> str:
    if pattern and "{op}" not in pattern and "{op_lower}" not in pattern:
        raise Failure(f"`generate.{setting}` names one file for all ops", "Put {op} or {op_lower} in it.")
    return pattern


def pages_in(facts: Facts, op: Op, language: Language) -> list[str]:
    """The pages that document an op, the most fitting first."""
    pages = pages_of(facts).get(op.qualified, [])
    usual = op_page(facts, op, language)
    own = (path for path in pages if language_of(facts.settings.parity, path) == language)
    return sorted(own, key=lambda path: (path != usual, loose(stem(facts, path)) != loose(op.name), path))


@fact
def op_pattern(facts: Facts) -> str:
    """The pattern of op pages' paths: the configured one, or that of most pages that bear an op's name."""
    if (configured := facts.settings.generate.op_page) is not None:
        return _for_each_op(configured, "op-page")
    seen: Counter[str] = Counter()
    for op in read_api(facts).ops:
        for path in pages_of(facts).get(op.qualified, []):
            folder, name = posixpath.split(english_path(facts.settings.parity, path))
            for spelling, key in ((op.name, "{op}"), (op.name.lower(), "{op_lower}")):
                seen[posixpath.join(folder, "{namespace}", f"{key}.md")] += name == f"{spelling}.md"
    return next(
        (pattern for pattern, _ in (+seen).most_common(1)), f"{_docs(facts)}/ops/{{namespace}}/{{op}}.md"
    )


def project_page(facts: Facts, part: str) -> str:
    """The English path of the op index or of the backend matrix; "" if none is wanted."""
    generate = facts.settings.generate
    return _inside(generate.index if part == "index" else generate.backend_matrix, part)


def status_page(facts: Facts) -> str:
    """The English path of the status matrix, if the project has a compiler and wants one."""
    settings = facts.settings
    if not settings.compiler.registry:
        return ""
    if settings.generate.status_matrix is not None:
        return _inside(settings.generate.status_matrix, "status-matrix")
    # The plainest English path that a pattern of `matrix.pages` matches.
    named = (re.sub(r"/\*+/", "/en/", pattern).replace("*", "") for pattern in settings.matrix.pages)
    literal = (path for path in named if re.fullmatch(r"[^?\[!]*\w\.md", path))
    return _inside(next(literal, ""), "status-matrix")


def _docs(facts: Facts) -> str:
    english = (posixpath.normpath(entry[0]) for entry in facts.settings.parity.folders if entry)
    return next((folder for folder in english if facts.kind(folder) == "folder"), "docs")


def _inside(path: str, setting: str, suffix: str = ".md") -> str:
    normal = posixpath.normpath(path.lstrip("/")) if path else ""
    if normal and (normal.startswith("../") or not normal.endswith(suffix)):
        what = "a Markdown page" if suffix else "a file"
        raise Failure(f"{path} is not {what} inside the project", f"Correct `generate.{setting}`.")
    return normal
