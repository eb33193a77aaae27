import pytest

PAGE = "# Add {#own}\n\n## 约束 (A5)\n\n## `pto.add_x` _now_\n\n## Use\n\n## Use\n\n<a name='old'></a>\n"
UNICODE = "markdown_extensions:\n- toc: {slugify: !!python/name:markdown.extensions.toc.slugify_unicode ''}\n"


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
    "address", ["Add.md", "add", "../add.md", "add.md#Use", "add.md#use-2", "add.md#use_1", "#use", "a%00.md"]
)
def test_links_that_do_not(project, address):
    assert is_broken(project, address)


@pytest.mark.parametrize(
    ("site", "address", "broken"),
    [
        ("site_name: a", "add.md#use_1", False),
        ("site_name: a", "add.md#a5", False),
        ("site_name: a", "add.md#约束-a5", False),
        ("site_name: a", "../add/", False),
        ("site_name: a", "../gone/", True),
        (UNICODE, "add.md#约束-a5", False),
        (UNICODE, "add.md#use-1", True),
        ("markdown_extensions: [toc: {slugify: !!python/name:own.slug ''}]", "add.md#any", False),
        ("plugins: [ptodoc, ptodoc: {coverage: more.md}]", "zh/coverage.md", False),
        ("plugins: [ptodoc, ptodoc: {coverage: more.md}]", "more_zh.md", False),
        ("plugins: {ptodoc: {coverage: ''}}", "coverage.md", True),
        ("plugins: [gen-files]", "made.md", False),
    ],
)
def test_a_site_has_its_own_addresses(project, site, address, broken):
    assert is_broken(project, address, **{"mkdocs.yml": site}) == broken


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
