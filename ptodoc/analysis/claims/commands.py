"""The shell commands that a page shows."""

import re
from collections.abc import Iterator

from ptodoc.model.compiler import Mention
from ptodoc.model.page import Fence, Page, Passage

SHELL_LANGUAGES = frozenset({"bash", "sh", "shell", "console", "zsh"})
INTERPRETER = re.compile(r"python[\d.]*|(?:ba|z)?sh|source")

_TOKEN = re.compile(
    r"""(?P<end>(?<!\\)\n|&&|\|\|?|;|\d?>+|(?<!\S)\#.*) | (?:"[^"\n]*"|'[^'\n]*'|<[^<>\s]+>|[^\s;&|>\\])+""",
    re.VERBOSE,
)
_PREFIX = re.compile(r"\$|sudo|time|env|\w+=.*")


def commands(page: Page) -> Iterator[list[list[Mention]]]:
    """For each shell fence and each code span with a space: its commands, as lists of words."""
    for block in page.blocks:
        if isinstance(block, Fence) and block.language in SHELL_LANGUAGES:
            yield list(_split(page.path, block.body, 0, len(block.body.text)))
    for _, passage in page.prose:
        for span in passage.of("code") if " --" in passage.text else ():
            if " --" in span.value:
                yield list(_split(page.path, passage, span.start, span.end))


def _split(path: str, passage: Passage, start: int, end: int) -> Iterator[list[Mention]]:
    words: list[Mention] = []
    for found in _TOKEN.finditer(passage.text, start, end):
        if found["end"] and words:
            yield words
            words = []
        if found["end"] and ">" in found[0]:  # what follows is written, as by a command of its own
            words = [Mention(">", passage.place(path, *found.span()))]
        elif not found["end"] and (words or not _PREFIX.fullmatch(found[0])):
            words.append(Mention(found[0], passage.place(path, *found.span())))
    if words:
        yield words
