"""The manual's tables of settings and options are those of the code."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

DOCS = Path(__file__).parents[1] / "docs"
tables = SimpleNamespace(**runpy.run_path(str(DOCS / "tables.py")))


@pytest.mark.parametrize("page", tables.HEADS)
def test_the_tables_are_current(page):
    assert (DOCS / page).read_text("utf-8") == tables.rewritten(page), "Run `python docs/tables.py`."


@pytest.mark.parametrize("page", tables.HEADS)
def test_every_row_has_its_meaning(page):
    rows = tables.rows_of(tables.rewritten(page))
    assert rows
    assert [row[0] for row in rows if not row[-1]] == []
