"""The manual's tables and its examples of settings agree with the code."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from ptodoc.config.load import load_settings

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


def test_every_example_of_a_configuration_loads(project):
    pages = [page for page in DOCS.glob("*/*.md") if page.name != "architecture.md"]  # its TOML is a rule
    examples = {
        text for page in pages for text in re.findall(r"```toml\n(.*?)```", page.read_text("utf-8"), re.S)
    }
    assert examples
    for text in examples:
        load_settings(str(project.write({"ptodoc.toml": text}).root))
