"""The coverage page: a Markdown heading, and a body in HTML that no Markdown parser has to wade through."""

import os
from collections.abc import Callable
from functools import cache

import jinja2

from ptodoc.analysis.twins.pairs import Language
from ptodoc.model.finding import Place
from ptodoc.plugin.coverage.table import Coverage, Group

_SYMBOLS = {"yes": "✓", "no": "✗", "unknown": "?"}
_WORDS = {
    "title": ("Coverage", "覆盖情况"),
    "lead": (
        "Ops with no gap: {1} of {0}. Point at a mark to see its evidence.",
        "共 {} 条指令，其中 {} 条没有缺口。将指针移到标记上可查看依据。",
    ),
    "left_out": (
        "Left out, because nothing could be established: {}.",
        "以下各列完全无法确定，因此未列出：{}。",
    ),
    "comma": (", ", "、"),
    "gaps": ("Only ops with a gap", "只看有缺口的指令"),
    "op": ("Op", "指令"),
    "yes": ("present", "已有"),
    "no": ("missing", "缺失"),
    "unknown": ("could not be established", "无法确定"),
    "pages": ("Pages", "页面"),
    "en": ("English", "英文"),
    "zh": ("Chinese", "中文"),
    "backends": ("Backends", "后端"),
    "compiler": ("Compiler", "编译器"),
    "assembler": ("Assembler", "汇编器"),
    "lowering": ("Lowering", "代码生成"),
    "dsl": ("Python", "Python"),
}


def heading(language: Language) -> str:
    return f"---\nhide: [toc]\nsearch: {{exclude: true}}\n---\n\n# {_WORDS['title'][language == 'zh']}\n"


def body(coverage: Coverage, language: Language, address: Callable[[Place], str]) -> str:
    """`address` gives a place's URL as seen from the page, or "" where there is none."""
    words = {key: both[language == "zh"] for key, both in _WORDS.items()}

    def title(group: Group, name: str) -> str:
        return name if group == "backends" else words[name]

    columns = [
        {"name": title(group, name), "first": index == 0}
        for group, names in coverage.columns.items()
        for index, name in enumerate(names)
    ]
    return _template().render(
        coverage=coverage,
        columns=columns,
        unknown=[title(*column) for column in coverage.unknown],
        totals=[sum(row.cells[at].status == "yes" for row in coverage.rows) for at in range(len(columns))],
        whole={row.name for row in coverage.rows if all(cell.status != "no" for cell in row.cells)},
        words=words,
        symbols=_SYMBOLS,
        with_reasons=language == "en",
        address=lambda place: address(place) if place else "",
        where=_where,
    )


def _where(place: Place | None) -> str:
    """Where a sibling checkout lies on the building machine is not for publication."""
    if not place:
        return ""
    return f"{os.path.basename(place.path)}:{place.line}" if os.path.isabs(place.path) else str(place)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(os.path.dirname(__file__))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("page.html.jinja")
