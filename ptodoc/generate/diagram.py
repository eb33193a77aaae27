"""An op's figure: the project's own, or else a drawing of its operands and their shapes."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from ptodoc.generate.example import Example
from ptodoc.model.api import Op
from ptodoc.model.dtype import dtypes_in
from ptodoc.model.region import checksum
from ptodoc.model.settings import Settings

_SEAL = re.compile(r"<!-- ptodoc:diagram (\w+) -->")
_NUMBERS = re.compile(r"(?:\b\d+, )*\b(\d+), (\d+)\b")  # the last two of a run are the rows and the columns
_CELL, _MOST_CELLS = 10, 8
_SLOT = 140  # the height that an operand takes
_LETTER, _MARGIN, _ARROW = 9, 20, 70
_INK, _READ, _WRITTEN, _SCRATCH = "#334155", "#dbeafe", "#dcfce7", "#f1f5f9"


class _Operand(NamedTuple):
    name: str
    caption: str
    cells: tuple[int, int]  # rows and columns; none where the shape is not known
    fill: str


def is_drawable(settings: Settings, op: Op) -> bool:
    """A picture of nothing but numbers says no more than the signature does."""
    kinds = {operand.kind for operand in op.overloads[0].operands}
    return bool(kinds.intersection(settings.api.kinds) - {"scalar", settings.api.event_kind})


def is_untouched(svg: str) -> bool:
    """Whether it is a drawing of ptodoc's that nobody has edited."""
    seal = _SEAL.search(svg)
    return seal is not None and seal[1] == checksum(_SEAL.sub("", svg))


def resealed(svg: str) -> str:
    return _SEAL.sub(f"<!-- ptodoc:diagram {checksum(_SEAL.sub('', svg))} -->", svg)


def drawing(settings: Settings, op: Op, example: Example | None) -> str:
    """An op as SVG. It has no words of either language, and its own background for dark themes."""
    declared = [(each.name, each.kind, "") for each in op.overloads[0].operands if each.required]
    operands = [_operand(settings, *each) for each in (example.operands if example else declared)]
    written = [each for each in operands if each.fill == _WRITTEN]
    read = [each for each in operands if each.fill != _WRITTEN]
    column = max([120, *(_LETTER * len(text) for each in operands for text in each[:2])])
    box = _LETTER * len(op.name) + 50
    left = _MARGIN + column + _ARROW if read else _MARGIN
    width = left + box + (_ARROW + column if written else 0) + _MARGIN
    height = _SLOT * max(len(read), len(written), 1) + _MARGIN
    middle = height // 2 - 14
    shapes = [f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>']
    for x, side in ((_MARGIN + column // 2, read), (width - _MARGIN - column // 2, written)):
        for at, operand in enumerate(side):
            y = middle + _SLOT * (2 * at + 1 - len(side)) // 2
            edge = middle + 32 * (2 * at + 1 - len(side)) // (2 * len(side))
            ends = (x + 52, y, left - 4, edge) if side is read else (left + box + 4, edge, x - 52, y)
            shapes += [*_operand_shapes(operand, x, y), _arrow(ends, dashed=operand.fill == _SCRATCH)]
    shapes += [
        f'<rect x="{left}" y="{middle - 24}" width="{box}" height="48" rx="8" fill="{_INK}"/>',
        _text(op.name, left + box // 2, middle + 5, 'font-size="15" font-weight="bold" fill="#fff"'),
    ]
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" text-anchor="middle" role="img">',
        f"<title>{escape(op.name)}</title>",
        '<marker id="tip" markerWidth="7" markerHeight="7" refX="6" refY="3.5" orient="auto">'
        f'<path d="M0 0L7 3.5L0 7z" fill="{_INK}"/></marker>',
        *shapes,
        "</svg>\n",
    ]
    svg = "\n".join(lines)
    return f"{svg}<!-- ptodoc:diagram {checksum(svg)} -->\n"


def _operand(settings: Settings, name: str, kind: str, text: str) -> _Operand:
    is_scratch, is_output = settings.api.is_scratch(name), settings.compiler.is_output(name)
    fill = _SCRATCH if is_scratch else _WRITTEN if is_output else _READ
    dtypes = [each.dtype for each in dtypes_in(text, settings.dtypes)]
    if kind and dtypes and (shape := _NUMBERS.search(text)):
        rows, columns = int(shape[1]), int(shape[2])
        cells = (
            min(side, _MOST_CELLS, -(-side * _MOST_CELLS // max(rows, columns, 1)))
            for side in (rows, columns)
        )
        return _Operand(name, f"{rows}×{columns} {dtypes[0]}", (next(cells), next(cells)), fill)
    return _Operand(name, text.partition("<")[0], (0, 0), fill)


def _operand_shapes(operand: _Operand, x: int, y: int) -> list[str]:
    rows, columns = operand.cells
    width, height = (columns * _CELL, rows * _CELL) if rows else (56, 28)
    left, top = x - width // 2, y - height // 2
    grid = [f"M{left} {top + _CELL * row}h{width}" for row in range(1, rows)]
    grid += [f"M{left + _CELL * column} {top}v{height}" for column in range(1, columns)]
    return [
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="{0 if rows else 14}" '
        f'fill="{operand.fill}" stroke="{_INK}"/>',
        *([f'<path d="{"".join(grid)}" stroke="{_INK}" stroke-opacity=".3"/>'] if grid else []),
        _text(operand.name, x, top + height + 18, f'font-size="14" font-weight="bold" fill="{_INK}"'),
        _text(operand.caption, x, top + height + 35, f'font-size="12" fill="{_INK}"'),
    ]


def _arrow(ends: Sequence[int], dashed: bool) -> str:
    dashes = ' stroke-dasharray="4 4"' if dashed else ""
    line = "M{} {}L{} {}".format(*ends)
    return f'<path d="{line}" stroke="{_INK}" stroke-width="1.5" marker-end="url(#tip)"{dashes}/>'


def _text(text: str, x: int, y: int, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'
