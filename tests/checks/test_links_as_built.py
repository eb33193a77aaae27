"""Random sites are built with MkDocs, and ptodoc must report just the links that fail there."""

import logging
import posixpath
import random
import re
from urllib.parse import quote, unquote

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

SLUGIFY = "!!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}"
EXTENSIONS = [
    [
        "toc: {separator: _}",
        "markdown.extensions.toc: {separator: !ENV [NO_SUCH_VARIABLE, '_']}",
        "toc: {slugify: !!python/name:markdown.extensions.toc.slugify_unicode ''}",
        f"toc: {{slugify: {SLUGIFY}, permalink: true}}",
    ],
    ["attr_list: {}", "markdown.extensions.attr_list: {}", "extra: {}"],
    ["pymdownx.tabbed: {alternate_style: true}", f"pymdownx.tabbed: {{alternate_style: true, slugify: {SLUGIFY}}}"],
    ["pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji '', emoji_generator: !!python/name:material.extensions.emoji.to_svg ''}"],
    ["pymdownx.snippets: {base_path: !relative $config_dir}"],
    ["def_list: {}"],
    ["footnotes: {}"],
    ["pymdownx.superfences: {}", "pymdownx.saneheaders: {}"],
]  # fmt: skip
# Each with the anchors that somebody might expect of it.
BLOCKS = {
    "## Loads & stores": "loads-stores loads--stores loads_stores Loads-stores",
    "## Use\n\n## Use": "use use_1 use-1",
    "## 约束 (A5)": "a5 约束-a5 约束_a5",
    "## 示例": "_1 示例",
    "## Own {#mine}": "mine own own-mine",
    '## Wide {: .wide id="broad" }': "broad wide",
    "A sentence.\n{#said}": "said",
    "## :rocket: Fast :material-check:": "fast rocket-fast-material-check -fast-",
    '=== "First tab"\n\n    ## Inside': "first-tab __tabbed_1_1 inside",
    "##Tight": "tight",
    '--8<-- "parts/shared.md"': "shared",
    "Term\n:   Meaning.\n\n    ## Defined": "defined",
    '<a name="old"></a> and `<a id="quoted">`': "old quoted",
    "Noted[^n].\n\n[^n]: A note.": "fn:n fnref:n",
    "- item\n\n    ```\n    # Comment\n    ```": "comment",
    "## `op<T>` and *more*": "opt-and-more op-and-more",
}
PAGES = ["index.md", "a.md", "b c.md", "d.markdown", "sub/README.md", "sub/e.md", "drafts/f.md"]
FILES = ["pic.png", "sub/pic.png"]
I18N = "plugins: [i18n: {docs_structure: %s, fallback_to_default: %s, languages: [{locale: en, name: E, default: true}, {locale: zh, name: Z}]}]\n"


def versions(chance, structure, name):
    stem, extension = posixpath.splitext(name)
    if not structure:
        return [name]
    if structure == "folder":
        english, chinese = f"en/{name}", f"zh/{name}"
    else:
        english, chinese = chance.choice([name, f"{stem}.en{extension}"]), f"{stem}.zh{extension}"
    return [english, chinese] if chance.random() < 0.7 or name == "index.md" else [english]


def address(chance, page, target, anchors):
    relative = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page)}") if target[:2] != ".." else "../" * page.count("/") + target  # fmt: skip
    stem = re.sub(r"(?:index|README)?\.(?:md|markdown)$", "", relative)
    written = chance.choice(
        [relative] * 6 + [f"../{relative}", f"{stem or '.'}/", f"../{stem}", f"{stem}.html", ""]
    )
    written = chance.choice([written, quote(written)])
    has_anchor = not written or (chance.random() < 0.6 and not target.endswith(".png"))
    return f"{written}#{chance.choice(anchors)}" if has_anchor else written


def random_site(seed):
    """The files, and the links as (path, line, address) by their number."""
    chance = random.Random(seed)
    structure = ["", "folder", "", "suffix"][seed % 4]
    extensions = [chance.choice(group) for group in EXTENSIONS if chance.random() < 0.6]
    half = len(extensions) // 2
    base, own = ("markdown_extensions:\n  admonition: {}\n" + "".join(f"  {it}\n" for it in part) for part in (extensions[:half], extensions[half:]))  # fmt: skip
    own += "INHERIT: base.yml\nsite_name: Random\ntheme: {name: null, custom_dir: theme}\nexclude_docs: drafts/\n"
    own += f"use_directory_urls: {chance.random() < 0.7}\n"
    own += f"validation: {{unrecognized_links: {chance.choice(['warn', 'info'])}}}\n"
    own += I18N % (structure, chance.random() < 0.7) if structure else "plugins: []\n"
    files = {"mkdocs.yml": own, "base.yml": base, "theme/main.html": "{{ page.content }}"}
    files |= {"parts/shared.md": "## Shared\n", "README.md": "# Outside\n"}
    pages = [page for name in PAGES for page in versions(chance, structure, name)]
    pictures = [picture for name in FILES for picture in versions(chance, structure, name)]
    files |= {f"docs/{picture}": "" for picture in pictures}
    blocks = chance.sample(sorted(BLOCKS), 6)
    anchors = [anchor for block in blocks for anchor in BLOCKS[block].split()]
    links = []
    for page in pages:
        folder = page[:3] if structure == "folder" else ""
        targets = [
            *pages,
            *pictures,
            *(folder + name for name in (*PAGES, *FILES, "gone.md")),
            "../README.md",
        ]
        text, written = "# Title\n\n", set()
        for _ in range(0 if "drafts" in page else 12):
            where = address(chance, page, chance.choice(targets), anchors)
            if where not in written and (" " not in where or ".md" in where):
                written.add(where)
                form = chance.choice(["[L%d](%s)"] * 3 + ['<a title="L%d" href="%s">x</a>'])
                links.append((f"docs/{page}", text.count("\n") + 1, where))
                text += form % (len(links) - 1, where) + "\n\n"
        files[f"docs/{page}"] = text + "\n\n".join(chance.sample(blocks, 5)) + "\n"
    return files, links


def failing_when_built(project, links, caplog):
    caplog.clear()
    with caplog.at_level(logging.WARNING, "mkdocs"):
        config = load_config(str(project.root / "mkdocs.yml"), site_dir=str(project.root.parent / "built"))
        build(config)
    warned = set(re.findall(r"Doc file '(.*?)' contains an? [\w ]*link '(.*?)'", caplog.text))
    failing = {(path, line) for path, line, where in links if (path.removeprefix("docs/"), where) in warned}
    top = project.root.parent / "built"
    built = {
        path.relative_to(top).as_posix(): path.read_text("utf-8", "replace") for path in top.rglob("*.*")
    }
    for page, html in built.items():
        found = re.findall(r'<a href="([^"]*)">L(\d+)<', html)
        found += [(href, number) for number, href in re.findall(r'<a title="L(\d+)" href="([^"]*)"', html)]
        for href, number in found:
            path, _, anchor = unquote(href).partition("#")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
            target = built.get(path, built.get(posixpath.normpath(f"{path}/index.html")))
            if target is None or (
                anchor and not re.search(rf'<[^<>]* (?:id|name)="{re.escape(anchor)}"', target)
            ):
                failing.add(links[int(number)][:2])
    return failing


@pytest.mark.parametrize("seed", range(8))
def test_a_link_is_reported_just_where_it_fails(project, caplog, seed):
    files, links = random_site(seed)
    project.write({name: text.encode() for name, text in files.items()})
    failing = failing_when_built(project, links, caplog)
    report = project.report("--select", "link/broken,link/dead-in-site", "--unchecked")
    reported = {(finding["path"], finding["line"]) for finding in report["findings"]}
    # Only an address that leaves the site cannot be judged: the server may have more than the site.
    assert all(re.search("is served|outside the project", it["reason"]) for it in report["unchecked"])
    failing -= {(it["path"], it["line"]) for it in report["unchecked"]}
    assert 0 < len(failing) < len(links)
    assert [(link, link[:2] in failing) for link in links if link[:2] in failing ^ reported] == []

    project.run("check", "--select", "link/broken,link/dead-in-site", "--fix", "--unsafe-fixes")
    assert failing_when_built(project, [(*link[:2], "") for link in links], caplog) <= reported | {
        (it["path"], it["line"]) for it in report["unchecked"]
    }
