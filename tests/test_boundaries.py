"""Data flows one way: files, readers, facts, checks, findings, reports."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import pytest
from msgspec.inspect import type_info

from ptodoc.model.facts import Fact

PACKAGE = Path(__file__).parent.parent / "ptodoc"
MODULES = sorted(PACKAGE.rglob("*.py"))

FACTS = {"model", "workspace", "readers", "analysis"}
MAY_IMPORT = {
    "model": set(),
    "workspace": {"model"},
    "readers": FACTS,
    "analysis": FACTS,
    "generate": FACTS,
    "checks": {*FACTS, "generate"},
    "config": {*FACTS, "store"},
    "store": {"model", "workspace", "config"},
    "lint": {*FACTS, "config", "store", "checks"},
    "report": {*FACTS, "config", "lint"},
    "plugin": {*FACTS, "config", "store", "lint", "report"},
    "cli": {*FACTS, "config", "store", "lint", "generate", "report", "server"},
    "server": {*FACTS, "config", "store", "lint", "generate"},
}
ONLY_IN = {
    "clang": ("readers/cpp/",),
    "markdown_it": ("readers/markdown/",),
    "jinja2": ("generate/", "plugin/"),
    "markdown": ("readers/mkdocs/", "plugin/"),
    "pymdownx": ("readers/mkdocs/", "plugin/"),
    "mkdocs": ("readers/mkdocs/", "plugin/"),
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
    found = [(module.relative_to(PACKAGE).as_posix(), name) for module in modules for name in imports(module)]
    allowed = MAY_IMPORT[layer] | {layer}
    assert modules
    assert [
        (module, name) for module, name in found if name[0] == "ptodoc" and set(name[1:2]) - allowed
    ] == []
    assert [(module, name) for module, name in found if not module.startswith(ONLY_IN.get(name[0], ""))] == []
    if layer in ("checks", "analysis", "model"):
        assert [(module, name) for module, name in found if name[0] in OUTSIDE_WORLD] == []


def test_a_check_is_never_given_the_files():
    checks = [module for module in MODULES if module.relative_to(PACKAGE).parts[0] in ("checks", "analysis")]
    assert [module.name for module in checks if any(name[-1] == "Sources" for name in imports(module))] == []


def test_a_warm_run_loads_no_parser(sample):
    line = [sys.executable, "-X", "importtime", "-m", "ptodoc", "check", "--root", sample.root]
    subprocess.run(line, capture_output=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)$", subprocess.run(line, capture_output=True, text=True).stderr, re.M))
    assert "click" in loaded
    assert loaded & {"clang", "markdown_it", "jinja2", "yaml", "pathspec", "multiprocessing"} == set()


def test_no_fact_holds_a_set():
    """A set's order differs from run to run, so the fact would seem to have changed."""
    names = (".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in MODULES)
    texts = (path.read_text("utf-8") for path in MODULES)
    modules = [import_module(name) for name, text in zip(names, texts, strict=True) if "@fact" in text]
    facts = {each for module in modules for each in vars(module).values() if isinstance(each, Fact)}
    kept = (each for each in facts if each.kept)
    types = {each.name: repr(type_info(get_type_hints(each.derive)["return"])) for each in kept}
    assert len(types) > 100
    assert [name for name, text in types.items() if "SetType" in text] == []
