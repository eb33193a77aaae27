from collections import Counter

import pytest

from ptodoc.checks.link._addresses import addresses
from ptodoc.config.load import load_settings
from ptodoc.store.project import Project

PAGE = "# Add {#own}\n\n## 约束 (A5)\n\n## `pto.add_x` _now_\n\n## Use\n\n## Use\n\n<a name='old'></a>\n"


def is_broken(project, address, **files):
    project.write({"docs/add.md": PAGE, "docs/a b.png": "", "docs/page.md": f"[x]({address})\n", **files})
    found = project.findings("link/broken")
    assert found in ([], [("link/broken", "docs/page.md", 1)])
    return bool(found)


@pytest.mark.parametrize(
    "address",
    [
        "add.md#own",
        "add.md#约束-a5",
        "add.md#%E7%BA%A6%E6%9D%9F-a5",
        "add.md#ptoadd_x-now",
        "add.md#use-1",
        "add.md#old",
        "add.md#Use",
        "./add.md?plain=1#L3",
        "a%20b.png",
        "/docs/add.md",
        "../docs",
        "#",
        "../../issues",
        "https://example.invalid/a.md",
        "mailto:a@example.invalid",
        "{{base}}/x.md",
    ],
)
def test_links_that_resolve_or_cannot_be_judged(project, address):
    assert not is_broken(project, address)


@pytest.mark.parametrize(
    "address", ["Add.md", "add", "../add.md", "add.md#use-2", "add.md#use_1", "#use", "a%00.md"]
)
def test_links_that_do_not(project, address):
    assert is_broken(project, address)


def test_an_absent_submodule_is_unknown(project):
    (project.root / "empty").mkdir()
    assert not is_broken(project, "../empty/a.md")
    assert not is_broken(project, "../runtime/a.md", **{".gitmodules": "[submodule 'r']\n\tpath = runtime\n"})


def test_images_html_and_definitions_are_each_reported_once(project):
    project.write({"a.md": "![a](a.png)\n<img src='b.png'>\n[c] [c]\n\n[c]: c.md\n\n```\n[d](d.md)\n```\n"})
    assert [line for *_, line in project.findings("link/broken")] == [1, 2, 5]


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        ("[加法](./add.md 'add.md')", "[加法](./add_zh.md 'add.md')", 0),
        ("[`add.md`](add.md#tadd)", "[`add_zh.md`](add_zh.md#tadd)", 0),
        ("[加法][a]\n\n[a]: add.md", "[加法][a]\n\n[a]: add_zh.md", 0),
        ("[加法](add.md#use)", None, 1),
        ("[加法（英文）](add.md)", None, 0),
        ("[甲](add.md) / [乙](add_zh.md)", None, 0),
        ("[原文](page.md) [其他](only.md)", None, 0),
    ],
)
def test_links_into_the_other_language(project, before, after, left):
    project.write(
        {"add.md": "# TADD\n## Use\n", "add_zh.md": "# TADD\n## 用法\n", "only.md": "", "page.md": ""}
    )
    project.write({"page_zh.md": before})
    assert len(project.findings("parity/cross-link", "--fix")) == left
    assert project.read("page_zh.md") == (after or before)


@pytest.mark.parametrize(
    ("before", "after", "fix"),
    [
        ("[a](Add.md#use)", "[a](add.md#use)", "safe"),
        ("[`Add.md`](./Add.md 'Add.md')", "[`add.md`](./add.md 'Add.md')", "safe"),
        ("[a](add)", "[a](add.md)", "unsafe"),
        ("[a](02-tile_shapes.md)", "[a](03-tile-shapes.md)", "unsafe"),
        ("![a](img/flow%20chart.svg)", "![a](../art/img/flow%20chart.svg)", "unsafe"),
        ("<img src='flow chart.svg'>", "<img src='../art/img/flow%20chart.svg'>", "unsafe"),
        ("[a]\n\n[a]: /home/me/lib/cpu/add.h#L3", "[a]\n\n[a]: ../src/cpu/add.h#L3", "unsafe"),
        ("[old/cpu/add.h](old/cpu/add.h)", "[../src/cpu/add.h](../src/cpu/add.h)", "unsafe"),
        ("[a](add.md#pto-add-x-now)", "[a](add.md#ptoadd_x-now)", "unsafe"),
        ("[a](03-tile-shapes.md#1-rows)", "[a](03-tile-shapes.md#2-rows)", "unsafe"),
        ("[a](03-tile-shapes_zh.md#2-rows)", "[a](03-tile-shapes_zh.md#2-行)", "unsafe"),
        ("[a](add.h)", None, ""),
        ("[a](gone/README.md)", None, ""),
        ("[a](gone/page.md)", None, ""),
        ("[a](add.md#use-2)", None, ""),
    ],
)
def test_a_link_is_mended_only_if_its_target_is_evident(project, before, after, fix):
    project.write(
        dict.fromkeys(("art/img/flow chart.svg", "src/cpu/add.h", "src/npu/add.h", "README.md"), "")
    )
    project.write(
        {"docs/03-tile-shapes.md": "# Tiles\n## 2. Rows", "docs/03-tile-shapes_zh.md": "# 块\n## 2. 行"}
    )
    project.write({"docs/add.md": PAGE, "docs/page.md": before})
    assert len(project.findings("link/broken", "--fix")) == (fix != "safe")
    assert len(project.findings("link/broken", "--fix", "--unsafe-fixes")) == (not fix)
    assert project.read("docs/page.md") == (after or before)


def test_a_translation_elsewhere_goes_before_the_original(project):
    project.write(dict.fromkeys(("add.md", "ops/add_zh.md", "mul.md", "page.md"), ""))
    project.write({"page_zh.md": "[a](add_zh.md) [b](mul_zh.md)", "add.md": "[中文](add_zh.md)"})
    assert project.findings("link/broken", "--fix", "--unsafe-fixes") == [("link/broken", "add.md", 1)]
    assert project.read("page_zh.md") == "[a](ops/add_zh.md) [b](mul.md)"


def test_one_dead_target_is_one_cause(project):
    project.write(
        {"a.md": "[x](gone.md) [y](#use)", "sub/b.md": "![x](../gone.md) [y](../a.md#use) [z](#use)"}
    )
    with Project(str(project.root), load_settings(str(project.root)), jobs=1).facts() as facts:
        causes = Counter(finding.cause for page in ("a.md", "sub/b.md") for finding in addresses(facts, page))
    assert causes == {
        "gone.md does not exist": 2,
        "a.md has no anchor `#use`": 2,
        "sub/b.md has no anchor `#use`": 1,
    }


@pytest.mark.parametrize(
    ("files", "address", "reason"),
    [
        ({"make.sh": "cp -r art/img docs\n", "art/img/a.png": ""}, "img/a.png", "make.sh copies"),
        ({"make.sh": "cp -r art/img docs\n", "art/img/a.png": ""}, "img/b.png", ""),
        ({"docs/Makefile": "all:\n\t@cp ../art/*.gif img/ # art\n", "art/a.gif": ""}, "img/a.gif", "Makefile copies"),
        ({"package.json": '{"pre": "cp logo.svg docs/icon.svg"}', "logo.svg": ""}, "icon.svg", "package.json copies"),
        ({"docs/.gitignore": "/api/\n"}, "api/index.html", "git ignores"),
        ({".gitignore": "*.png\n"}, "a.png", ""),
        ({"docs/.vitepress/config.ts": ""}, "/img/a.png", "VitePress"),
        ({"docs/.vitepress/config.ts": ""}, "add.html", "VitePress"),
        ({"docs/.vitepress/config.ts": ""}, "add.md#pto-add-x-now", "VitePress"),
        ({"docs/.vitepress/config.ts": ""}, "add.md#gone", ""),
        ({"docs/.vitepress/config.ts": ""}, "gone.html", ""),
    ],
)  # fmt: skip
def test_what_a_build_may_supply_is_unchecked(project, files, address, reason):
    assert is_broken(project, address, **files) == (not reason)
    unchecked = project.report("--select", "link/broken", "--unchecked")["unchecked"]
    assert [reason in it["reason"] for it in unchecked] == [True] * bool(reason)


def test_the_table_of_contributors_has_placeholders(project):
    table = '<table><tr><td><a href="#infra-ann">x</a></td></tr></table>'
    marked = f"<!-- ALL-CONTRIBUTORS-LIST:START - keep -->\n{table}\n\n<!-- ALL-CONTRIBUTORS-LIST:END -->"
    project.write({"README.md": f"{marked}\n\n[x](#gone)\n".encode()})
    assert project.findings("link/broken") == [("link/broken", "README.md", 6)]


@pytest.mark.parametrize("configuration", ["tools/Doxyfile.in", "docs/doxygen.cfg"])
def test_doxygen_may_make_any_html_page(project, configuration):
    assert is_broken(project, "classes.html")
    assert not is_broken(project, "classes.html", **{configuration: ""})
    assert is_broken(project, "classes.md")
