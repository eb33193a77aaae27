import tomllib
from pathlib import Path

import pytest

from ptodoc.config.catalogue import rules_folder
from ptodoc.config.errors import validate
from ptodoc.config.load import find_root, load_settings


@pytest.mark.parametrize(
    ("text", "problem", "remedy"),
    [
        ('pages = []\n[api]\nheader = ["a"]\n', "ptodoc.toml:3: unknown key `api.header`", "`headers`?"),
        ('\n[api]\nheaders = "a"\n', "ptodoc.toml:3: `api.headers` has the wrong value", "type"),
        ("api.wrong-cues = ['(']\n", "ptodoc.toml:1: `(` is not a regular expression", "Escape"),
        ('pages = ["nowhere/*.md"]\n', "`pages` matches no file", "--root"),
        ("pages = [\n", "ptodoc.toml: ", "valid TOML"),
        ('extends = "pto_isa"\n', "no preset `pto_isa`", "`pto-isa`?"),
        ('extends = "ptodoc.toml"\n', "goes round in a circle", "Remove"),
        ('rules."text/eoff" = "off"\n', "no rule or group `text/eoff`", "`text/eof`?"),
    ],
)
def test_a_bad_configuration_gets_its_place_and_a_remedy(project, text, problem, remedy):
    result = project.write({"ptodoc.toml": text.encode()}).run("check")
    said, advised = result.stderr.splitlines()
    assert (result.exit_code, problem in said, remedy in advised) == (2, True, True), result.stderr


def test_pyproject_with_a_byte_order_mark_extends_a_list(scratch):
    project = scratch("p").write(
        {"pyproject.toml": '[tool.ptodoc]\r\npages = ["...", "*.txt"]\r\n'.encode("utf-8-sig")}
    )
    assert load_settings(str(project.root)).pages == ("*.md", "*.markdown", "*.txt")


def test_a_known_tree_needs_no_configuration_and_is_found_from_below(scratch):
    project = scratch("p").write({"include/pto/pto-inst.hpp": "", "docs/a.md": ""})
    assert find_root(str(project.root / "docs")) == str(project.root)
    assert load_settings(str(project.root)).api.macro == "PTO_INST"


def test_a_rule_overrides_its_group(project):
    project.write({"ptodoc.toml": 'rules = {"text/eof" = "warning", text = "off"}', "a.md": "# A \n\n"})
    assert [(f["rule"], f["severity"]) for f in project.report()["findings"]] == [("text/eof", "warning")]
    assert (project.run("check").exit_code, project.run("check", "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize("preset", ["default", "pto", "pto-isa", "pypto"])
def test_the_presets_are_valid(project, preset):
    for path in Path(rules_folder(), "presets", preset).iterdir():
        table = tomllib.loads(path.read_text("utf-8"))
        table.pop("extends", None)
        validate(table, str(path))
    project.write({"ptodoc.toml": f'extends = "{preset}"'})
    assert load_settings(str(project.root)).pages[0] == "*.md"
