"""Whole pages: which are missing, and their first text. Once written they are people's, but for regions."""

from collections.abc import Collection, Iterator

from ptodoc.analysis.chain import bare_chains
from ptodoc.analysis.link_targets import links_in
from ptodoc.analysis.twins.pairs import twin_path
from ptodoc.generate import layout
from ptodoc.generate.parts import has_compiler, marker_name, render_part
from ptodoc.generate.templating import render
from ptodoc.model.api import Op
from ptodoc.model.compiler import namespace
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.region import COMPILED_PART, PARTS, PARTS_OF_THE_PROJECT, region_text
from ptodoc.readers.cpp.header import read_api
from ptodoc.readers.markdown.page import read_page


def missing_op_pages(facts: Facts) -> Iterator[tuple[str, Op]]:
    """An op needs a page in a language if it has none there, or if links lead to where its page belongs."""
    linked = {
        path for found in facts.many(dangling_links, facts.files(facts.settings.pages)) for path in found
    }
    languages = layout.languages(facts)
    for op in read_api(facts).ops:
        usual = {language: layout.op_page(facts, op, language) for language in languages}
        present = {language: layout.pages_in(facts, op, language) for language in languages}
        others = [pages[0] for pages in present.values() if pages]
        wanted = not others or not linked.isdisjoint(usual.values())
        for language, path in usual.items():
            if path and wanted and path not in present[language]:
                yield path, op
            elif path and not present[language]:
                yield twin_path(facts, others[0]), op


@fact
def dangling_links(facts: Facts, path: str) -> tuple[str, ...]:
    links = (link for _, passage in read_page(facts, path).prose for link in links_in(facts, path, passage))
    return tuple(link.target for link in links if link.kind == "missing")


def missing_project_pages(facts: Facts, embedded: Collection[str]) -> Iterator[tuple[str, str]]:
    """The index and the backend matrix, unless some page embeds them already."""
    for part in PARTS_OF_THE_PROJECT:
        if part not in embedded and (english := layout.project_page(facts, part)):
            paths = [layout.in_language(facts, english, language) for language in layout.languages(facts)]
            if all(facts.kind(path) == "missing" for path in paths):
                yield from ((path, part) for path in paths)


def page_text(facts: Facts, path: str, subject: Op | str, new: Collection[str], compile: bool) -> str:
    """The page of an op, or of one of the project's parts."""
    names = [marker_name(facts, subject)] if isinstance(subject, Op) else []

    def region(part: str) -> str:
        if part not in PARTS:
            raise Failure(f"a template asks for the region `{part}`", f"The parts are {', '.join(PARTS)}.")
        own = [] if part in PARTS_OF_THE_PROJECT else names
        if part == COMPILED_PART and not compile:
            return region_text(part, own, None)
        fresh = render_part(facts, path, part, own, new)
        return region_text(part, own, None if fresh.unavailable or fresh.mistake else fresh.text)

    if isinstance(subject, str):
        return render(facts, f"{subject}-page", path, region=region) + "\n"
    settings = facts.settings
    has = {
        "backends": bool(settings.api.targets),
        "dtypes": bool(settings.dtypes.aliases),
        "compiler": has_compiler(facts),
    }
    return render(facts, "op-page", path, op=subject.name, has=has, region=region) + "\n"


def status_text(facts: Facts, path: str) -> str:
    """No region: people add notes and test ticks to its rows, and `check --fix` keeps the rest true."""
    settings = facts.settings
    levels = list(settings.matrix.frontends)
    rows = []
    for chain in bare_chains(facts).values():
        offered = [op for op in chain.ops if op.public or (op.registration and not settings.compiler.dsl)]
        rows.append(
            {
                "mnemonic": chain.mnemonic,
                "intrinsics": [op.name for op in chain.intrinsics],
                "available": chain.assembler is not None,
                "frontends": [any(namespace(op.name) == level for op in offered) for level in levels],
            }
        )
    return render(facts, "status-page", path, rows=rows, levels=levels) + "\n"
