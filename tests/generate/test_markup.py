import html
import random
import re

import markdown
import pytest
from markdown_it import MarkdownIt

from ptodoc.generate import markup

PIECES = [
    *"\\`*_[](){}<>&|$~#!-+=.: \n",
    *("<script>", "<!-- ptodoc:end -->", "&amp;", "1.", "a_b", "中文", "```", "!!! note", "{#id}", "word"),
]
RENDERERS = [
    lambda text: markdown.markdown(text, extensions=["tables", "admonition", "attr_list", "fenced_code"]),
    MarkdownIt().enable(["table", "strikethrough"]).render,
]


def samples():
    chance = random.Random(1)
    texts = (" ".join("".join(chance.choices(PIECES, k=6)).split()) for _ in range(300))
    return list(filter(None, texts))


def only_text(markup_, wrapper):
    inside = re.search(rf"(?s)<{wrapper}>(.*)</{wrapper}>", markup_)[1]
    assert "<" not in inside
    return html.unescape(inside)


@pytest.mark.parametrize("render", RENDERERS)
def test_escaped_text_is_shown_as_it_is(render):
    for text in samples():
        assert only_text(render(markup.escape(text)), "p") == text
        assert only_text(render(f"| h |\n| - |\n| {markup.escape(text)} |"), "td") == text


@pytest.mark.parametrize("render", RENDERERS)
@pytest.mark.parametrize("text", ["a | b", "T<`x`>&", "A || B<C>"])
def test_code_survives_a_table(render, text):
    assert only_text(render(f"| h |\n| - |\n| {markup.cell(text)} |"), "code") == text


def test_a_fence_outlasts_the_backticks_in_it():
    assert markup.fence("a\n```\nb", "cpp") == "````cpp\na\n```\nb\n````"


@pytest.mark.parametrize("render", RENDERERS)
def test_prose_gives_no_markup_but_code(render):
    for text in samples():
        assert set(re.findall(r"<(\w+)", render(markup.prose(text)))) <= {"p", "code"}
