"""The names that a guide makes up, in order to show how an op is added."""

import re

from ptodoc.model.page import Fence, Page
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

ADDED = "the page shows how to add it"

# A function behind its type or `def`, and an op's name in a registration.
_DEFINED = re.compile(r'(?<=[\w>] )(?<!return )(\w+)\(|\("(?:\w+\.)+(\w+)"')


def names_added(page: Page, settings: Settings) -> set[str]:
    """What the code under a heading such as "Adding an op" defines, without its scope."""
    cues = settings.claims.adding_headings
    guides = (section for section in page.sections if any(says(cues, h.body.text) for h in section.above))
    codes = (block.body.text for section in guides for block in section.blocks if isinstance(block, Fence))
    return {function or op for code in codes for function, op in _DEFINED.findall(code)}
