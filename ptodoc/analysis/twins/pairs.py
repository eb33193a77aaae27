"""How English and Chinese pages pair up: by folder (`en/`, `zh/`) or by suffix (`X.md`, `X_zh.md`).

Either language may go unmarked: its folder may hold the other's, and its pages may have no suffix.
"""

import posixpath
import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple

from ptodoc.model.facts import Facts, fact
from ptodoc.model.patterns import configured
from ptodoc.model.settings.parity import ParitySettings

Language = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
OTHER: dict[Language, Language] = {"en": "zh", "zh": "en"}
CHINESE = re.compile("[\u3400-\u9fff]")


class PageName(NamedTuple):
    """What a path says of its page. Folders end in a slash, and the root is ""."""

    language: Language
    shared: str  # the path in the English folder and without a suffix, which is the same for twins
    folders: tuple[str, ...]  # the entry of `parity.folders` that holds it, or ()
    folder: str  # the one of those that holds it
    suffix: str


def name_of(parity: ParitySettings, path: str) -> PageName:
    return _naming(parity.folders, parity.suffixes, parity.english_suffixes, parity.chinese).read(path)


def language_of(parity: ParitySettings, path: str) -> Language:
    """A page's language, by its name alone. Whatever is not named as Chinese is English."""
    return name_of(parity, path).language


def english_path(parity: ParitySettings, path: str) -> str:
    """The path that stands for both twins: in the English folder, and without either language's suffix."""
    return name_of(parity, path).shared


def in_english(parity: ParitySettings, text: str) -> str:
    """Any text, with the pages and folders that it names written as `english_path` has them."""
    return _naming(parity.folders, parity.suffixes, parity.english_suffixes, parity.chinese).unmark(text)


def twin_of(facts: Facts, path: str) -> str:
    """The page's twin, or "" if there is none."""
    return paired_with(facts, path) if path else ""


@fact
def paired_with(facts: Facts, path: str) -> str:
    """A slice of `twin_pairs`, so that a new pair of pages leaves the checks of the others alone."""
    return twin_pairs(facts).get(path, "")


@fact
def twin_pairs(facts: Facts) -> dict[str, str]:
    versions: dict[tuple[str, Language], list[str]] = defaultdict(list)
    for path in facts.files(facts.settings.pages):
        name = name_of(facts.settings.parity, path)
        versions[name.shared, name.language].append(path)
    return {
        path: shared if shared in others else others[0]
        for (shared, language), paths in versions.items()
        if (others := versions.get((shared, OTHER[language])))
        for path in paths
    }


def twin_path(facts: Facts, path: str) -> str:
    """Where the twin is or else belongs, going by the project's other pages. "" if it can have none."""
    return twin_of(facts, path) or path_in(facts, path, OTHER[language_of(facts.settings.parity, path)])


def path_in(facts: Facts, path: str, language: Language) -> str:
    """Where a page's version in a language is or else belongs. "" if it can have none."""
    parity = facts.settings.parity
    name = name_of(parity, path)
    stem, extension = posixpath.splitext(name.shared.removeprefix(name.folders[0] if name.folders else ""))
    suffixes = ("", *(parity.suffixes if language == "zh" else parity.english_suffixes))
    paths = (folder + stem + suffix + extension for suffix in suffixes for folder in name.folders or ("",))
    fitting = [each for each in paths if name_of(parity, each)[:2] == (language, name.shared)]
    used = usage(facts)
    return max(
        fitting,
        key=lambda each: (facts.kind(each) == "file", used.get(_style(name_of(parity, each)), 0)),
        default="",
    )


@fact
def usage(facts: Facts) -> dict[str, int]:
    """How many pages are named in each style. An English one counts only if it has a twin."""
    twins, parity = twin_pairs(facts), facts.settings.parity
    names = ((path, name_of(parity, path)) for path in facts.files(facts.settings.pages))
    return dict(Counter(_style(name) for path, name in names if name.language == "zh" or path in twins))


def _style(name: PageName) -> str:
    return f"{name.language}/{name.folder}*{name.suffix}"


class _Naming:
    def __init__(
        self,
        entries: tuple[tuple[str, ...], ...],
        suffixes: tuple[str, ...],
        english_suffixes: tuple[str, ...],
        chinese: tuple[str, ...],
    ) -> None:
        normal = [tuple(f"{posixpath.normpath(f)}/".removeprefix("./") for f in entry) for entry in entries]
        # The longest first, because one language's folder may be inside the other's.
        self._entries = dict(
            sorted(((f, e) for e in normal[::-1] for f in e), key=lambda item: -len(item[0]))
        )
        self._suffixes: dict[str, Language] = dict.fromkeys(filter(None, suffixes), "zh")
        self._suffixes |= dict.fromkeys(filter(None, english_suffixes), "en")
        self._chinese = configured(chinese) if chinese else None
        self._names: dict[str, PageName] = {}  # it is asked for each link
        folders = "|".join(re.escape(folder[:-1]) for folder in self._entries if folder) or "(?!)"
        endings = "|".join(map(re.escape, self._suffixes)) or "(?!)"
        self._marks = re.compile(rf"(?:{endings})(?=\.(?:md|markdown))|({folders})(/|(?![\w-]))")

    def read(self, path: str) -> PageName:
        if path not in self._names:
            self._names[path] = self._read(path)
        return self._names[path]

    def _read(self, path: str) -> PageName:
        folder = next((folder for folder in self._entries if path.startswith(folder)), "")
        entry = self._entries.get(folder, ())
        stem, extension = posixpath.splitext(path[len(folder) :])
        suffix = next((suffix for suffix in self._suffixes if stem.lower().endswith(suffix.lower())), "")
        is_chinese = folder != entry[0] if entry else bool(self._chinese and self._chinese.matches(path))
        language = self._suffixes.get(suffix) or ("zh" if is_chinese else "en")
        shared = (entry[0] if entry else "") + stem[: len(stem) - len(suffix)] + extension
        return PageName(language, shared, entry, folder, suffix)

    def unmark(self, text: str) -> str:
        def english(mark: re.Match[str]) -> str:
            folder = self._entries[f"{mark[1]}/"][0] if mark[1] else ""
            return folder if mark[2] else folder[:-1]

        return self._marks.sub(english, text)


_naming = lru_cache(maxsize=8)(_Naming)
