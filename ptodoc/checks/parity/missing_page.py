"""parity/missing-page."""

from collections.abc import Iterator

from ptodoc.analysis.twins.code import CHINESE
from ptodoc.analysis.twins.pairs import LANGUAGE_NAMES, language_of, twin_folders, twin_of, twin_path
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.readers.markdown.page import read_page


def check(facts: Facts) -> Iterator[Finding]:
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
            if not is_chinese and CHINESE.search(read_page(facts, path).title):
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
