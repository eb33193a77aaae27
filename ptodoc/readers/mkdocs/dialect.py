"""The site's Markdown extensions, and which of them may run."""

from typing import Any

from ptodoc.model.facts import Sources, fact
from ptodoc.model.site import Dialect, Extension
from ptodoc.readers.mkdocs.configuration import Tagged, configuration_path, listed, load, mapping, named, text

# These run, with the options that are plain values. None opens a file or a connection.
_MARKDOWN = """abbr admonition attr_list def_list extra fenced_code footnotes legacy_attrs legacy_em
    md_in_html nl2br sane_lists smarty tables toc"""
_PYMDOWN = """arithmatex betterem blocks.admonition blocks.caption blocks.definition blocks.details
    blocks.html blocks.tab bracketspan caret critic details emoji escapeall extra fancylists keys magiclink
    mark progressbar quotes saneheaders smartsymbols snippets superfences tabbed tasklist tilde"""
_RUN = {f"markdown.extensions.{name}" for name in _MARKDOWN.split()} | {
    f"pymdownx.{name}" for name in _PYMDOWN.split()
}
# These are left out, and change no anchor but those of numbered lines.
_IDLE = """codehilite meta wikilinks pymdownx.b64 pymdownx.highlight pymdownx.inlinehilite
    pymdownx.pathconverter callouts github-callouts markdown_captions markdown_katex mdx_math
    mdx_truly_sane_lists plantuml_markdown"""
SNIPPETS = "pymdownx.snippets"


@fact
def read_dialect(sources: Sources) -> Dialect:
    keys = load(sources, configuration_path(sources))
    configured = [("toc", {}), ("tables", {}), ("fenced_code", {}), *named(keys.get("markdown_extensions"))]
    extensions, prefixes, doubt = {}, ["__codelineno", "__span"], ""
    for written, options in configured:
        name = written.partition(":")[0].removeprefix("markdown.extensions.")
        module = name if "." in name else f"markdown.extensions.{name}"
        if module in _RUN:
            extensions[module] = _extension(options)
        elif name not in _IDLE.split():
            doubt = f"ptodoc does not run the site's extension `{written}`"
        prefixes += filter(None, (text(options.get(key)) for key in ("line_anchors", "line_spans")))
    return Dialect(extensions, tuple(prefixes), doubt)


def _extension(options: dict[str, Any]) -> Extension:
    plain = _plain(options)
    for key in options.keys() & {"base_path", "auto_append"}:  # of snippets
        plain[str(key)] = [text(it) or _placeholder(it) for it in listed(options[key])]
    if not isinstance(function := options.get("slugify"), Tagged):
        return Extension(plain)
    if arguments := _plain(mapping(mapping(function.value).get("kwds"))):
        plain["slugify"] = arguments
    return Extension(plain, function.tag.partition(":")[2])


def _plain(options: dict[str, Any]) -> dict[str, Any]:
    values = {text(key): text(value) if isinstance(value, str) else value for key, value in options.items()}
    return {key: value for key, value in values.items() if isinstance(value, str | int)}


def _placeholder(value: object) -> str:
    """`!relative $docs_dir/x` gives `$docs_dir/x`, and `!relative` alone stands for the page's folder."""
    return (text(value.value) or "$page_dir") if isinstance(value, Tagged) else ""
