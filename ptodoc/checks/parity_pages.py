"""parity/missing-page and parity/english-only."""

import posixpath
import re
from collections.abc import Iterator

from ptodoc.checks.twin_code import CHINESE
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.page import PAGE, TEXT
from ptodoc.model.twins import LANGUAGE_NAMES, language_of, twin_folders, twin_of, twin_path

# Greek and accented Latin letters are at home in English text: in formulas and in names.
_FOREIGN = re.compile(
    "[\u0400-\u06ff\u0900-\u0eff"  # Cyrillic to Arabic; Indic scripts, Thai and Lao
    "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese, Japanese, Korean
    "\ufe30-\ufe4f\uff01-\uffe6]+"  # full-width forms
)
_LATIN = re.compile("[\0-\xff]+")
_LANGUAGE_SWITCH = re.compile(r"[\[>](?:简体)?中文版?[\]<]")


def missing_twins(facts: Facts) -> Iterator[Finding]:
    parity = facts.settings.parity
    pages = facts.files(facts.settings.pages)
    translated = _translated(facts, pages)
    for path in pages:
        is_chinese = language_of(parity, path) == "zh"
        if twin_of(facts, path) or not (is_chinese or path in translated or twin_folders(parity, path)):
            continue
        # A twin that is left out of `pages` is there all the same.
        if (twin := twin_path(facts, path)) and facts.kind(twin) != "file":
            wanted = LANGUAGE_NAMES["en" if is_chinese else "zh"]
            message, remedy = f"this page has no {wanted} twin", f"translate it as {twin}"
            if not is_chinese and CHINESE.search(facts.get(PAGE, path).title):
                message = "this page has a Chinese title but an English page's name, and no twin"
                remedy = f"move it to {twin}, and put the English here"
            yield Finding("parity/missing-page", Place(path), message, help=remedy)


def _translated(facts: Facts, pages: tuple[str, ...]) -> set[str]:
    parity = facts.settings.parity
    if parity.translated:
        return set(facts.files(parity.translated))
    suffixed = (
        path for path in pages if language_of(parity, path) == "zh" and not twin_folders(parity, path)
    )
    tops = tuple({path.partition("/")[0] + "/" for path in suffixed})
    return {path for path in pages if path.startswith(tops)}


def english_only(facts: Facts, path: str) -> Iterator[Finding]:
    text = facts.get(TEXT, path).text
    if text.isascii() or language_of(facts.settings.parity, path) == "zh":
        return
    if not _FOREIGN.search(_LATIN.sub("", text)):  # several times faster than searching all of it
        return
    twin = posixpath.basename(twin_of(facts, path))
    for number, line in enumerate(text.split("\n"), 1):
        if twin and twin in line:
            line = _LANGUAGE_SWITCH.sub(lambda link: " " * len(link[0]), line)
        if found := _FOREIGN.search(line):
            place = Place(path, number, found.start() + 1, number, found.end() + 1)
            message = f"`{found[0][:20]}` is not English, and this file is to be in English only"
            yield Finding("parity/english-only", place, message)
