"""The coverage page: a Markdown heading, and a body in HTML that no Markdown parser has to wade through."""

import os
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import jinja2

from ptodoc.analysis.twins.pairs import Language
from ptodoc.model.finding import Place
from ptodoc.plugin.coverage.checked import Checked
from ptodoc.plugin.coverage.table import Cell, Coverage, Group

_SYMBOLS = {"yes": "✓", "no": "✗", "unknown": "?"}
_WORDS = {
    "title": ("Coverage", "覆盖情况"),
    "lead": (
        "This table shows what each op has and what it lacks. Select a name or a mark for the details.",
        "下表列出每条指令已有和缺失的部分。选择指令名称或标记即可查看详情。",
    ),
    "total": ("Ops with no gap: {1} of {0}.", "共 {} 条指令，其中 {} 条没有缺口。"),
    "left_out": (
        "Left out, because nothing could be established: {}.",
        "以下各列完全无法确定，因此未列出：{}。",
    ),
    "other_language": ("中文", "English"),
    "comma": (", ", "、"),
    "colon": (": ", "："),
    "find": ("Find an op", "查找指令"),
    "lacks": ("Missing from", "缺失于"),
    "no_filter": ("(no filter)", "（不限）"),
    "gaps": ("Only ops with a gap", "只看有缺口的指令"),
    "shown": ("Ops shown", "显示的指令数"),
    "close": ("Close", "关闭"),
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
    "declared": ("Declared at", "声明位于"),
    "types": ("Element types", "元素类型"),
    "sizes": ("only the size in bytes is asserted: {}", "仅断言了字节数：{}"),
    "others_unknown": ("(others unknown)", "（其他类型未知）"),
    "check": ("Check", "检查"),
    "checked": ("What was checked (rules that ran: {})", "检查情况（已运行 {} 条规则）"),
    "declarations": ("declarations", "声明"),
    "calls": ("calls", "调用"),
    "examples": ("examples", "示例"),
    "code": ("Code read", "读取的代码"),
    "findings": ("Findings", "问题"),
    "unchecked": ("Not judged", "未判定"),
}
# The reasons of the marks that are not a backend's, by column and status.
_REASONS = {
    ("en", "no"): ("no English page documents it", "没有介绍该指令的英文页面"),
    ("zh", "no"): ("no Chinese page documents it", "没有介绍该指令的中文页面"),
    ("assembler", "no"): ("the assembler has no such op", "汇编器中没有该指令"),
    ("assembler", "unknown"): ("the assembler's ops could not be read", "无法读取汇编器的指令"),
    ("lowering", "no"): ("the compiler does not lower it", "编译器没有为它生成代码"),
    ("dsl", "no"): ("no Python function wraps it", "没有封装它的 Python 函数"),
}


class Content(NamedTuple):
    coverage: Coverage
    checked: dict[str, Checked]  # by page
    rules: int  # that ran


class _Column(NamedTuple):
    key: str
    title: str
    first: bool  # of its group


def heading(language: Language) -> str:
    title, lead = (_WORDS[key][language == "zh"] for key in ("title", "lead"))
    return f"---\nhide: [toc]\n---\n\n# {title}\n\n{lead}\n"


def body(content: Content, language: Language, address: Callable[[Place], str], twin: str) -> str:
    """`address` gives a place's URL as seen from the page, or "". `twin` is that of the other language."""
    coverage, words = content.coverage, {key: both[language == "zh"] for key, both in _WORDS.items()}

    def title(group: Group, name: str) -> str:
        return name if group == "backends" else words[name]

    def reason(column: _Column, cell: Cell) -> str:
        if cell.reason:
            return cell.reason.text(language)
        wording = _REASONS.get((column.key, cell.status))
        return wording[language == "zh"] if wording else cell.name

    columns = [
        _Column(name, title(group, name), index == 0)
        for group, names in coverage.columns.items()
        for index, name in enumerate(names)
    ]
    return _template().render(
        **content._asdict(),
        columns=columns,
        unknown=[title(*column) for column in coverage.unknown],
        totals=[sum(row.cells[at].status == "yes" for row in coverage.rows) for at in range(len(columns))],
        whole={row.name for row in coverage.rows if all(cell.status != "no" for cell in row.cells)},
        language=language,
        twin=twin,
        words=words,
        symbols=_SYMBOLS,
        reason=reason,
        count=lambda kind, paths: sum(getattr(content.checked[path], kind).total() for path in paths),
        address=address,
        where=_where,
        Place=Place,
    )


def _where(place: Place) -> str:
    """Where a sibling checkout lies on the building machine is not for publication."""
    if place.path.endswith(".md"):
        return place.path
    return f"{os.path.basename(place.path)}:{place.line}" if os.path.isabs(place.path) else str(place)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(os.path.dirname(__file__))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("page.html.jinja")
