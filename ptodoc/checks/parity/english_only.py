"""parity/english-only."""

import posixpath
import re
from collections.abc import Iterator

from ptodoc.analysis.twins.pairs import language_of, twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.strings import blanked
from ptodoc.workspace.files import read_text

# Greek and accented Latin letters are at home in English text: in formulas and in names.
_FOREIGN = re.compile(
    "[\u0400-\u06ff\u0900-\u0eff"  # Cyrillic to Arabic; Indic scripts, Thai and Lao
    "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese, Japanese, Korean
    "\ufe30-\ufe4f\uff01-\uffe6]+"  # full-width forms
)
_LATIN = re.compile("[\0-\xff]+")
_LANGUAGE_SWITCH = re.compile(r"[\[>](?:简体)?中文版?[\]<]")


def check(facts: Facts, path: str) -> Iterator[Finding]:
    text = read_text(facts, path).text
    if text.isascii() or language_of(facts.settings.parity, path) == "zh":
        return
    if not _FOREIGN.search(_LATIN.sub("", text)):  # several times faster than searching all of it
        return
    twin = posixpath.basename(twin_of(facts, path))
    for number, line in enumerate(text.split("\n"), 1):
        if twin and twin in line:
            line = blanked(_LANGUAGE_SWITCH, line)
        if found := _FOREIGN.search(line):
            place = Place(path, number, found.start() + 1, number, found.end() + 1)
            message = f"`{found[0][:20]}` is not English, and this file is to be in English only"
            yield Finding(
                "parity/english-only",
                place,
                message,
                subjects=tuple(run[:20] for run in _FOREIGN.findall(line)),
            )
