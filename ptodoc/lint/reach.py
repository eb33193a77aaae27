"""`check --since`: which checks a change of documents can reach. The others can say nothing new."""

from msgspec.structs import replace

from ptodoc.analysis.claims.python_code import directives
from ptodoc.analysis.links.anchors import anchors_of
from ptodoc.analysis.op_pages import documented_by, stem, subjects_of
from ptodoc.analysis.renames import is_gone
from ptodoc.config.catalogue import read_rules
from ptodoc.lint.changes import changed_documents
from ptodoc.lint.collect import Scope
from ptodoc.lint.paths import with_twins
from ptodoc.model.facts import Facts
from ptodoc.model.page import Heading, Verbatim
from ptodoc.model.rule import Rule
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.includes import included_by, includers
from ptodoc.store.project import ProjectStore

_MOST_COMPARED = 30  # edited pages; comparing the outlines of more would save no time


def needed_today(now: ProjectStore, commit: str, scope: Scope) -> Scope:
    """Leave out the checks that can say nothing new.

    While the source is as it was, compiling says nothing new of the pages that did not change. If pages were
    only edited, and none came or went, then neither does a rule that reads no changed part of another page.
    """
    documents = changed_documents(now, commit)
    if documents is None:
        return scope
    pages = set(now.files(now.settings.pages))
    touched = with_twins(now, pages.intersection(documents))
    scope = replace(scope, touched=tuple(p for p in touched if scope.files is None or p in scope.files))
    if not all(is_edited and path in pages for path, is_edited in documents.items()):
        return scope
    rules = {name: read_rules(now)[name] for name in scope.rules}
    readers = [rule for rule in rules.values() if rule.reads_other_pages == "outline"]
    needs = {need for rule in readers for need in rule.needs}
    unchanged = ("", "outline") if readers and _keep_outlines(now, commit, list(documents), needs) else ("",)
    local = (name for name, rule in rules.items() if rule.reads_other_pages in unchanged and _has_files(rule))
    return replace(scope, local=tuple(local))


def _has_files(rule: Rule) -> bool:
    """A rule about the project that names no files may report anywhere."""
    return rule.scope in ("page", "file") or bool(rule.files)


def _keep_outlines(now: ProjectStore, commit: str, pages: list[str], needs: set[str]) -> bool:
    if not pages:
        return True
    if len(pages) > _MOST_COMPARED or any(page in includers(now, whole=False) for page in pages):
        return False  # a part is named by its lines, which any edit may move
    outlines = [_outline(now, page, needs) for page in pages]  # first, so that the base shares their facts
    with now.at(commit, read_rules) as base:
        return outlines == [_outline(base, page, needs) for page in pages]


def _outline(facts: Facts, path: str, needs: set[str]) -> list[object]:
    """What the checks of other files read of a page, for rules that have these `needs`."""
    page = read_page(facts, path)
    outline: list[object] = [page.title, anchors_of(facts, path), included_by(facts, path)]
    outline += ((each.body.text, each.tight) for each in page.blocks if isinstance(each, Heading))
    outline.append(any(isinstance(each, Verbatim) and each.kind == "front-matter" for each in page.blocks))
    if "api.headers" in needs:
        is_orphan = not subjects_of(facts, path) and is_gone(facts, stem(facts, path))
        outline += (documented_by(facts, path), is_orphan)
    if "python.roots" in needs:
        outline.append(directives(facts, path))
    return outline
