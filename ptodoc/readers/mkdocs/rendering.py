"""Runs Python-Markdown on a page, as far as its anchors need."""

import importlib
import re
from functools import cache
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import toc
from markdown.inlinepatterns import SimpleTagInlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

from ptodoc.model.facts import Sources
from ptodoc.model.site import Anchors, Dialect, Extension
from ptodoc.readers.mkdocs.dialect import SNIPPETS
from ptodoc.readers.mkdocs.snippets import UNREAD, SnippetFiles

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:\.\.\.|---)[ \t]*\n", re.DOTALL)
# Material adds these icons to the emoji. They leave no text in a heading.
_ICON = r"():(?:material|fontawesome|octicons|simple)-[\w-]+:()"
# Only attributes, HTML (which may have been put aside under a control character) and footnotes make anchors.
_MAY_ANCHOR = re.compile(r"\{(?::| *[#.]| *[\w-]+=)|<[^<>]*(?:id|name) *=|\x02|\[\^", re.IGNORECASE)
_TITLES = ("h1", "h2", "h3", "h4", "h5", "h6", "label")  # a label is a tab's


def render_anchors(sources: Sources, path: str, markdown: str, dialect: Dialect) -> Anchors:
    try:
        renderer = _renderer(dialect)
    except Exception as error:  # each extension has its own way to reject an option
        return Anchors(doubt=f"ptodoc cannot set up the site's Markdown extensions: {error}")
    if snippets := dialect.extensions.get(SNIPPETS):
        renderer.preprocessors.register(SnippetFiles(sources, path, snippets, renderer), "snippet", 32)
    ids = _Ids()
    try:
        ids.feed(renderer.convert(_FRONT_MATTER.sub("", markdown)))
    except (RecursionError, AssertionError, TypeError, ValueError, AttributeError) as error:
        return Anchors(doubt=f"Python-Markdown cannot render {path}: {error}")
    doubt = f"{path} includes a snippet that ptodoc cannot read" if UNREAD in ids.names else ""
    return Anchors(tuple(name for name in ids.names if name != UNREAD), doubt)


def _renderer(dialect: Dialect) -> Markdown:
    wanted = dict(dialect.extensions)
    wanted.pop(SNIPPETS, None)
    if wanted.keys() & {"pymdownx.superfences", "pymdownx.extra"}:  # colouring is most of the time
        wanted["pymdownx.highlight"] = Extension({"use_pygments": False})
    extensions = [
        importlib.import_module(name).makeExtension(**_options(name, it)) for name, it in wanted.items()
    ]
    renderer = Markdown(extensions=extensions)
    renderer.treeprocessors.register(_DropProse(), "drop-prose", 21)  # just before the inline patterns
    if "pymdownx.emoji" in wanted:
        renderer.inlinePatterns.register(SimpleTagInlineProcessor(_ICON, "span"), "icon", 75)
    return renderer


def _options(name: str, extension: Extension) -> dict[str, Any]:
    options = dict(extension.options)
    if name == "pymdownx.emoji":
        return {"emoji_index": lambda options, renderer: _emoji()}
    match extension.slugify:
        case "":
            pass
        case "markdown.extensions.toc.slugify":
            options["slugify"] = toc.slugify
        case "markdown.extensions.toc.slugify_unicode":
            options["slugify"] = toc.slugify_unicode
        case "pymdownx.slugs.slugify":
            from pymdownx.slugs import slugify

            options["slugify"] = slugify(**options.get("slugify", {}))
        case other:
            raise ValueError(f"it does not run `{other}`")
    return options


@cache
def _emoji() -> Any:
    """PyMdown would copy its whole index for each page."""
    from pymdownx.emoji import twemoji

    return twemoji({}, None)


class _DropProse(Treeprocessor):
    """Inline markup takes most of the time, so text that can make no anchor is spared it."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.text and element.tag not in _TITLES and not _MAY_ANCHOR.search(element.text):
                element.text = AtomicString("x")


class _Ids(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.names += [
            value for key, value in attrs if value and (key == "id" or (tag, key) == ("a", "name"))
        ]
