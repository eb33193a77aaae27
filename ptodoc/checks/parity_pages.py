"""parity/missing-page."""

from collections.abc import Iterator

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place
from ptodoc.model.twins import LANGUAGE_NAMES, language_of, twin_folders, twin_of, twin_path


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
            message = f"this page has no {wanted} twin"
            yield Finding("parity/missing-page", Place(path), message, help=f"translate it as {twin}")


def _translated(facts: Facts, pages: tuple[str, ...]) -> set[str]:
    parity = facts.settings.parity
    if parity.translated:
        return set(facts.files(parity.translated))
    suffixed = (
        path for path in pages if language_of(parity, path) == "zh" and not twin_folders(parity, path)
    )
    tops = tuple({path.partition("/")[0] + "/" for path in suffixed})
    return {path for path in pages if path.startswith(tops)}
