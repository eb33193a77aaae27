"""How English and Chinese pages pair up: by folder (`en/`, `zh/`) or by suffix (`X.md`, `X_zh.md`)."""

import posixpath
from collections import Counter
from functools import lru_cache
from typing import Literal

from ptodoc.model.facts import Facts, fact
from ptodoc.model.settings.parity import ParitySettings

Language = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}


def language_of(parity: ParitySettings, path: str) -> Language:
    """By its name alone. Whatever is not named as Chinese is English."""
    return "zh" if _marked(parity, path)[1] else "en"


def english_path(parity: ParitySettings, path: str) -> str:
    """The path of the English twin, present or not; an English page's own."""
    return _marked(parity, path)[0]


def in_english(parity: ParitySettings, text: str) -> str:
    """Any text, with the Chinese pages and folders that it names replaced by their twins."""
    for suffix in parity.suffixes:
        text = text.replace(f"{suffix}.md", ".md")
    for english, *others in filter(None, parity.folders):
        for folder in sorted(others, key=len, reverse=True):
            text = text.replace(folder, english)
    return text


def twin_of(facts: Facts, path: str) -> str:
    """The page's twin, or "" if there is none."""
    return paired_with(facts, path) if path else ""


@fact
def paired_with(facts: Facts, path: str) -> str:
    """A slice of `twin_pairs`, so that a new pair of pages leaves the checks of the others alone."""
    return twin_pairs(facts).get(path, "")


def twin_path(facts: Facts, path: str) -> str:
    """Where the twin is or else belongs, going by the project's other pages. "" if it can have none."""
    parity = facts.settings.parity
    if twin := twin_of(facts, path):
        return twin
    if language_of(parity, path) == "zh":
        return english_path(parity, path)
    names = _chinese_paths(parity, path)
    used = usage(facts)
    return names[max(names, key=lambda mark: used.get(mark, 0))] if names else ""


def twin_folders(parity: ParitySettings, path: str) -> tuple[str, ...]:
    """The entry of `parity.folders` that holds the path, or ()."""
    return _holding(parity.folders, path)


def _holding(folders: tuple[tuple[str, ...], ...], path: str) -> tuple[str, ...]:
    entries = (tuple(posixpath.normpath(folder) for folder in entry) for entry in folders)
    return next((entry for entry in entries if any(path.startswith(f"{f}/") for f in entry)), ())


@fact
def twin_pairs(facts: Facts) -> dict[str, str]:
    pages = facts.files(facts.settings.pages)
    present = set(pages)
    twins: dict[str, str] = {}
    for path in pages:
        english, mark = _marked(facts.settings.parity, path)
        if mark and english in present:
            twins[path] = english
            twins.setdefault(english, path)
    return twins


@fact
def usage(facts: Facts) -> dict[str, int]:
    """How many pages each Chinese folder and suffix marks."""
    return dict(Counter(_marked(facts.settings.parity, p)[1] for p in facts.files(facts.settings.pages)))


def _marked(parity: ParitySettings, path: str) -> tuple[str, str]:
    """The English path, and the folder or suffix that marks this one as Chinese."""
    return _marked_by(parity.folders, parity.suffixes, path)


@lru_cache(maxsize=1 << 14)  # it is asked for each link
def _marked_by(entries: tuple[tuple[str, ...], ...], suffixes: tuple[str, ...], path: str) -> tuple[str, str]:
    folders = _holding(entries, path)
    for folder in folders[1:]:
        if path.startswith(f"{folder}/"):
            return folders[0] + path[len(folder) :], folder
    stem, extension = posixpath.splitext(path)
    for suffix in suffixes:
        if suffix and stem.lower().endswith(suffix.lower()):
            return stem[: -len(suffix)] + extension, suffix
    return path, ""


def _chinese_paths(parity: ParitySettings, path: str) -> dict[str, str]:
    if folders := twin_folders(parity, path):
        return {folder: folder + path[len(folders[0]) :] for folder in folders[1:]}
    stem, extension = posixpath.splitext(path)
    return {suffix: stem + suffix + extension for suffix in parity.suffixes}
