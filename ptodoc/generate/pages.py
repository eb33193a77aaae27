"""Whole pages: which are missing, and their first text. Once written they are people's, but for regions."""

from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from ptodoc.analysis.compiler.chain import bare_chains
from ptodoc.analysis.links.link_targets import links_in
from ptodoc.analysis.op_pages import subjects_of
from ptodoc.analysis.twins.pairs import language_of, twin_path
from ptodoc.generate import layout
from ptodoc.generate.part_values import has_compiler
from ptodoc.generate.parts import marker_name, render_if_known
from ptodoc.generate.placeholders import to_write
from ptodoc.generate.templating import render
from ptodoc.generate.twins import Twin
from ptodoc.model.api import Op
from ptodoc.model.compiler import namespace
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.region import PARTS, PARTS_OF_THE_PROJECT, Rendered, region_text
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.registry.siblings import read_assembler


def missing_op_pages(facts: Facts, ops: Sequence[Op]) -> Iterator[tuple[str, Op | Twin]]:
    """An op needs a page if none documents it, or if links lead to where its page belongs.

    A page of its own needs a twin too. One that it shares with other ops is not its to translate.
    """
    pages = facts.files(facts.settings.pages) if ops else ()
    linked = {path for found in facts.many(dangling_links, pages) for path in found}
    languages = layout.languages(facts)
    for op in ops:
        usual = {language: layout.op_page(facts, op, language) for language in languages}
        present = {language: layout.pages_in(facts, op, language) for language in languages}
        documenting = [path for paths in present.values() for path in paths]
        is_wanted = not documenting or not linked.isdisjoint(usual.values())
        own = [path for path in documenting if op in subjects_of(facts, path)]
        for language, path in usual.items():
            if path and is_wanted and path not in present[language]:
                yield path, next((Twin(other) for other in own if other in usual.values()), op)
            elif path and own and not present[language]:
                yield twin_path(facts, own[0]), Twin(own[0])


@fact
def dangling_links(facts: Facts, path: str) -> tuple[str, ...]:
    links = (link for _, passage in read_page(facts, path).prose for link in links_in(facts, path, passage))
    return tuple(link.target for link in links if link.kind == "missing")


def missing_project_pages(facts: Facts, embedded: Collection[str]) -> Iterator[tuple[str, str]]:
    """The index and the backend matrix, unless some page embeds them already."""
    for part in PARTS_OF_THE_PROJECT:
        if part not in embedded and (english := layout.project_page(facts, part)):
            paths = [layout.in_language(facts, english, language) for language in layout.languages(facts)]
            if all(layout.is_vacant(facts, path) for path in paths):
                yield from ((path, part) for path in paths)


def halves_of_project_pages(facts: Facts) -> Iterator[tuple[str, str, str]]:
    """Each missing page of a project's part whose twin is there, with that twin and the part."""
    for part in PARTS_OF_THE_PROJECT:
        english = layout.project_page(facts, part)
        paths = [layout.in_language(facts, english, language) for language in layout.languages(facts)]
        for path, other in permutations(filter(None, paths), 2):
            if layout.is_vacant(facts, path) and facts.kind(other) == "file":
                yield path, other, part


def page_text(facts: Facts, path: str, subject: Op | str, new: Collection[str], compile: bool) -> str:
    """The page of an op, or of one of the project's parts."""
    names = [marker_name(facts, subject)] if isinstance(subject, Op) else []
    language = language_of(facts.settings.parity, path)

    def rendered(part: str) -> tuple[str, Rendered | None]:
        if part not in PARTS:
            remedy = f"The parts are {', '.join(PARTS)}."
            raise Failure(f"a template or `generate.sections` asks for the part `{part}`", remedy)
        own = [] if part in PARTS_OF_THE_PROJECT else names
        fresh = render_if_known(facts, path, part, own, new, compile)
        return region_text(part, own, fresh.text if fresh else None), fresh

    def region(part: str) -> str:
        return rendered(part)[0]

    def sections() -> Iterator[dict[str, object]]:
        """A part that this run cannot fill is an empty region, for a later one."""
        for section in facts.settings.generate.sections:
            parts = (rendered(part) for part in section.parts if has.get(part, True))
            is_table = section.parts == ("operands",)  # beside a signature, it must add something to it
            shown = {
                text: fresh
                for text, fresh in parts
                if not fresh or (fresh.text and (is_table or not fresh.is_filler))
            }
            is_unwritten = all(fresh and fresh.is_untranslated for fresh in shown.values())
            asked = to_write(section.to_write, language) if section.to_write and is_unwritten else ""
            if shown or asked:
                title = section.title.of(language) if section.title else ""
                yield {"title": title, "regions": list(shown), "to_write": asked}

    if isinstance(subject, str):
        return render(facts, f"{subject}-page", path, region=region) + "\n"
    settings = facts.settings
    has = {
        "backends": bool(settings.api.targets),
        "dtypes": bool(settings.dtypes.aliases),
        "example": bool(settings.generate.recipes or settings.dtypes.recipes),
        "assembly": bool(read_assembler(facts).ops),
        "compiler": has_compiler(facts),
    }
    return render(facts, "op-page", path, op=subject.name, has=has, region=region, sections=sections) + "\n"


def status_text(facts: Facts, path: str) -> str:
    """A new status matrix. It is no region: people add notes to it, and `check --fix` keeps the rest true."""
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
