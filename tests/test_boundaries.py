"""Data flows one way: files, readers, facts, checks, findings, reports."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ptodoc.engine.store import named_function

PACKAGE = Path(__file__).parent.parent / "ptodoc"
MODULES = sorted(PACKAGE.rglob("*.py"))

MAY_IMPORT = {
    "model": set(),
    "markdown": {"model"},
    "cpp": {"model"},
    "derived": {"model"},
    "compiler": {"model", "derived", "cpp"},
    "generate": {"model", "derived"},
    "checks": {"model", "derived", "generate"},
    "engine": {"model", "derived", "generate", "checks"},
    "report": {"model", "engine"},
    "coverage": {"model", "derived", "engine", "report"},
    "cli": {"model", "engine", "report"},
    "mkdocs_plugin": {"model", "engine", "report", "coverage"},
}
ONLY_IN = {
    "clang": {"cpp"},
    "markdown_it": {"markdown"},
    "jinja2": {"generate", "coverage"},
    "mkdocs": {"mkdocs_plugin", "coverage"},
}
OUTSIDE_WORLD = {"os", "pathlib", "subprocess", "shutil", "glob", "io", "ast", "yaml", "tomllib"}


def imports(module):
    for node in ast.walk(ast.parse(module.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_what_it_may(layer):
    modules = [
        module for module in MODULES if module.relative_to(PACKAGE).parts[0].removesuffix(".py") == layer
    ]
    found = [(module.name, name) for module in modules for name in imports(module)]
    allowed = MAY_IMPORT[layer] | {layer}
    assert modules
    assert [
        (module, name) for module, name in found if name[0] == "ptodoc" and set(name[1:2]) - allowed
    ] == []
    assert [(module, name) for module, name in found if layer not in ONLY_IN.get(name[0], {layer})] == []
    if layer in ("checks", "derived", "model"):
        assert [(module, name) for module, name in found if name[0] in OUTSIDE_WORLD] == []


def test_a_check_is_never_given_the_files():
    checks = [module for module in MODULES if module.parent.name in ("checks", "derived")]
    assert [module.name for module in checks if any(name[-1] == "Sources" for name in imports(module))] == []


def test_every_fact_names_a_reader():
    readers = {
        name for module in MODULES for name in re.findall(r'Fact\(\s*"([\w.:]+)"', module.read_text("utf-8"))
    }
    assert len(readers) > 20
    assert all(callable(named_function(reader)) for reader in readers)


def test_a_warm_run_loads_no_parser(sample):
    line = [sys.executable, "-X", "importtime", "-m", "ptodoc", "check", "--root", sample.root]
    subprocess.run(line, capture_output=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)$", subprocess.run(line, capture_output=True, text=True).stderr, re.M))
    assert "click" in loaded
    assert loaded & {"clang", "markdown_it", "jinja2", "yaml", "pathspec", "multiprocessing"} == set()
