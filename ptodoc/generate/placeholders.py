"""The marks that stand where a person has still to write or to translate."""

import re

from ptodoc.model.settings.generate import Phrase

_TO_WRITE = Phrase("**To write:**", "**待补充：**")
TO_TRANSLATE = Phrase("**To translate:** this section.", "**待翻译：** 本节。")
PLACEHOLDER = re.compile(
    r"\*\*(?:(?P<write>To write|待补充)|To translate|待翻译)(?:[:：]\*\*|\*\*[:：])", re.IGNORECASE
)


def to_write(what: Phrase, language: str) -> str:
    return f"{_TO_WRITE.of(language)} {what.of(language)}"
