"""Which rule speaks of a link in a site, and what it says. test_links_as_built.py compares with MkDocs."""

import pytest

RULES = "link/broken,link/dead-in-site"
FILES = {
    "README.md": "# Outside\n",
    "docs/index.md": "# Home\n",
    "docs/add.md": "# Add {#own}\n\n## 约束 (A5)\n\n## Use\n\n## Use\n",
    "docs/ops/README.md": "# Ops\n",
    "docs/flow.png": "",
}
SNIPPETS = "markdown_extensions: [pymdownx.snippets: {url_download: true, restrict_base_path: false}]"


def outcome(project, site, text, **files):
    project.write({**FILES, "mkdocs.yml": site, "docs/page.md": text, **files})
    report = project.report("--select", RULES, "--unchecked")
    said = [f"{it['rule'][5:]}: {it['message']}" for it in report["findings"]]
    return "; ".join(said + [f"unchecked: {it['reason']}" for it in report["unchecked"]])


@pytest.mark.parametrize(
    ("site", "text", "expected"),
    [
        ("", "[x](add.md#use_1) [x](add.md#a5) [x](../add/#use) <img src='../flow.png'>", ""),
        ("", "[x](add.md#use-1)", "dead-in-site: docs/add.md has no anchor `#use-1` in the site"),
        ("", "[x](add.md#own)", "broken: docs/add.md has no anchor `#own`"),
        ("", "[x](../gone/)", "broken: this link leads to gone, which does not exist"),
        ("", "[x](../README.md)", "dead-in-site: this link is dead in the site: README.md is outside docs"),
        ("", "[x](ops)", "dead-in-site: this link is dead in the site: docs/ops is a folder"),
        ("", "<img src=flow.png>", "dead-in-site: this image is dead in the site: MkDocs does not adjust flow.png in HTML"),
        ("", "[x](/docs/add.md)", "dead-in-site: this link is dead in the site: MkDocs leaves the absolute address /docs/add.md as it is"),
        ("", "![x](../flow.png)", "dead-in-site: this image fails a strict build: ../flow.png names no file in docs"),
        ("", "[x](/doxygen/)", "unchecked: /doxygen/ depends on where the site is served"),
        ("site_url: https://example.invalid/tiles", "[x](/tiles/add/) [x](/)", ""),
        ("validation: {absolute_links: relative_to_docs}", "[x](/add.md#use)", ""),
        ("use_directory_urls: false", "<img src=flow.png> <a href='add.html#use'>x</a>", ""),
        ("exclude_docs: add.md", "[x](add.md)", "dead-in-site: this link is dead in the site: the configuration excludes docs/add.md"),
        ("exclude_docs: page.md", "[x](../README.md) [x](add.md#use-1)", ""),
        ("plugins: [ptodoc, ptodoc: {coverage: more.md}]", "[x](more_zh.md)", "unchecked: the site's build may make docs/more_zh.md"),
        ("plugins: {ptodoc: {coverage: ''}}", "[x](coverage.md)", "broken: this link leads to docs/coverage.md, which does not exist"),
        ("plugins: [gen-files]", "[x](made.md)", "unchecked: the site's build may make docs/made.md"),
        ("plugins: [redirects: {redirect_maps: {old.md: add.md}}]", "[x](../old/)", "unchecked: the site's build may make old"),
        ("markdown_extensions: [pymdownx.highlight: {line_anchors: L}]", "[x](add.md#L-0-3)", ""),
        ("markdown_extensions: [toc: {slugify: !!python/name:own.slug ''}]", "[x](#any)", "unchecked: ptodoc cannot set up the site's Markdown extensions: it does not run `own.slug`"),
        ("markdown_extensions: [own]", "[x](#any) [x](add.md#use)", "unchecked: ptodoc does not run the site's extension `own`"),
        ("plugins: [mkdocstrings]", "[x](#tiles.add)\n\n::: tiles", "unchecked: a build step fills in part of docs/page.md"),
    ],
)  # fmt: skip
def test_what_is_said(project, site, text, expected):
    assert outcome(project, site, text) == expected


def test_a_hook_is_read_and_never_run(project):
    hook = f"open('{project.root}/ran', 'w')\ndef on_page_markdown(): add(f'rules/{{name}}.md')"
    said = outcome(
        project, "hooks: [hook.py]", "[x](../README.md) [x](rules/a.md) [x](b.md)", **{"hook.py": hook}
    )
    assert said.split("; ") == [
        "broken: this link leads to docs/b.md, which does not exist",
        "unchecked: a script may change this link, which would be dead in the site",
        "unchecked: the site's build may make docs/rules/a.md",
    ]
    assert not (project.root / "ran").exists()


def test_a_snippet_is_read_through_the_store(project):
    assert outcome(project, SNIPPETS, '[x](#outside)\n\n--8<-- "README.md"') == ""
    project.write({"README.md": "# Renamed\n"})
    assert project.findings(RULES) == [("link/broken", "docs/page.md", 1)]


def test_a_snippet_outside_the_project_is_not_read(project):
    (project.root.parent / "other.md").write_text("# Other\n")
    unread = "unchecked: docs/page.md includes a snippet that ptodoc cannot read"
    for path in ("../other.md", project.root.parent / "other.md"):
        assert outcome(project, SNIPPETS, f'[x](#other)\n\n--8<-- "{path}"') == unread
    in_listing = outcome(project, SNIPPETS, '[x](#other)\n\n```\n--8<-- "built.cpp"\n```')
    assert in_listing == "broken: this page has no anchor `#other`"


def test_snippets_that_multiply_come_to_an_end(project):
    parts = {f"part{depth}.txt": f'--8<-- "part{depth + 1}.txt"\n' * 9 for depth in range(12)}
    assert outcome(project, SNIPPETS, '[x](#a)\n\n--8<-- "part0.txt"', **parts).startswith("unchecked")


def test_a_fix_keeps_the_link_working_where_it_did(project):
    outcome(project, "", "[a](ops/) [b](add.md#Use) [c](/docs/add.md) [d](add.md#约束-a5)")
    assert len(project.findings(RULES, "--fix")) == 1
    assert (
        project.read("docs/page.md") == "[a](ops/README.md) [b](add.md#use) [c](add.md) [d](add.md#约束-a5)"
    )


def test_a_link_without_a_suffix_stays_in_its_language(project):
    site = "plugins: [i18n: {languages: [{locale: en, default: true}, locale: zh]}]"
    files = {"docs/add.zh.md": "# Plus\n", "docs/index.zh.md": "[x](add.md#plus)\n"}
    said = outcome(project, site, "[x](add.md#use)", **files)
    assert (
        said == "dead-in-site: docs/add.zh.md has no anchor `#use` in the site"
    )  # page.md stands in for Chinese
    assert project.findings("parity/cross-link") == []


def test_files_that_the_build_copies_into_the_site(project):
    files = {
        "ptodoc.toml": "links.site-roots = ['.']",
        "ops/mul.md": "[x](#约束) [x](../LICENSE)\n\n## 约束\n",
    }
    text = "[x](ops/mul.md) [x](../ops/mul.md) <a href='ops/mul.md'>x</a>"
    assert outcome(project, "exclude_docs: LICENSE", text, LICENSE="", **files).split("; ") == [
        "dead-in-site: this link is dead in the site: MkDocs does not adjust ops/mul.md in HTML",
        "dead-in-site: this page has no anchor `#约束` in the site",
        *["unchecked: a script may change this link, which would be dead in the site"] * 2,
    ]


def test_the_links_of_a_snippet_are_followed_from_the_page_that_includes_it(project):
    readme = "[a](add.md#use) [b](#page) [c](docs/add.md) [d](gone.md)\n"
    assert outcome(project, SNIPPETS, '# Page\n\n--8<-- "README.md"', **{"README.md": readme}).split(
        "; "
    ) == [
        "dead-in-site: this link is dead in the site: "
        "docs/page.md includes this page, and docs/add.md leads nowhere from there",
        "broken: this link leads to gone.md, which does not exist",
    ]


def test_a_link_in_a_page_that_is_included_in_part_may_be_meant_for_there(project):
    readme = "[a](add.md) [b](#page) [d](gone.md)\n"
    doubt = "unchecked: docs/page.md includes a part of this page, and the link may be meant for there"
    said = outcome(project, SNIPPETS, '# Page\n\n--8<-- "README.md:1:1"', **{"README.md": readme})
    assert said.split("; ") == ["broken: this link leads to gone.md, which does not exist", doubt, doubt]
