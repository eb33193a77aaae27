"""How a project without a configuration keeps its twins, for `ptodoc init`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.twins.pairs import CHINESE, Language, name_of
from ptodoc.model.settings.parity import ParitySettings

_CODE = r"(?:(?P<zh>zh(?:[-_](?:cn|hans))?|cn|chs|chinese)|en(?:[-_](?:us|gb))?|english)"
_FOLDER = re.compile(rf"(?:^|(?<=/)|[._-]){_CODE}(?=/)", re.IGNORECASE)
_SUFFIX = re.compile(rf"[._-]{_CODE}(?=\.\w+$)", re.IGNORECASE)
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|\]\([^()]*\)|<[^<>]*>|\[[^\[\]\n]{0,8}\]", re.DOTALL)


class Twins(Struct, frozen=True):
    """Every field is the setting of `[parity]` with that name, or empty where nothing was found."""

    folders: list[list[str]]
    suffixes: list[str]
    english_suffixes: list[str]
    chinese: list[str]

    def applied_to(self, parity: ParitySettings) -> ParitySettings:
        return replace(
            parity,
            folders=tuple(map(tuple, self.folders)) or parity.folders,
            suffixes=tuple(self.suffixes) or parity.suffixes,
            english_suffixes=tuple(self.english_suffixes) or parity.english_suffixes,
            chinese=tuple(self.chinese) or parity.chinese,
        )

    def settings(self) -> list[tuple[str, str, object]]:
        """The comment, key and value of each line of `[parity]`."""
        return [
            ("An English folder, then its Chinese twin.", "folders", self.folders),
            ('What marks a Chinese twin, before ".md".', "suffixes", self.suffixes),
            ('What marks an English twin, before ".md".', "english-suffixes", self.english_suffixes),
            ("Pages that are Chinese although no folder or suffix says so.", "chinese", self.chinese),
        ]


def survey_twins(pages: Sequence[str], text_of: Callable[[str], str]) -> Twins:
    """A language code in a name says what that page is. An unmarked twin must prove to be the other one."""

    def language(path: str) -> Language:
        prose = _NOT_PROSE.sub(" ", text_of(path)[:20_000])
        return "zh" if 2 * len(CHINESE.findall(prose)) > len(re.findall("[A-Za-z]+", prose)) else "en"

    marks = ((path, _SUFFIX.search(path)) for path in pages)
    stems = [(path, _without(found) if found else path) for path, found in marks]
    folders = _folders(stems, language)
    by_folder = ParitySettings(folders=tuple(map(tuple, folders)))
    versions = defaultdict(list)
    for path, stem in stems:
        versions[name_of(by_folder, stem).shared].append(path)
    suffixes: dict[Language, set[str]] = {"en": set(), "zh": set()}
    unmarked = set()
    for paths in (paths for paths in versions.values() if len(paths) > 1):
        named = [(path, _SUFFIX.search(path)) for path in paths]
        languages = [_language_in(found) if found else language(path) for path, found in named]
        for (path, found), own in zip(named, languages, strict=True):
            if found and len(set(languages)) > 1:
                suffixes[own].add(found[0])
            elif own == "zh" and "en" in languages and not name_of(by_folder, path).folders:
                unmarked.add(path)
    bare = [path for path, stem in stems if path == stem and not name_of(by_folder, path).folders]
    return Twins(
        folders, sorted(suffixes["zh"]), sorted(suffixes["en"]), [*_patterns(unmarked, bare, language)]
    )


def _language_in(mark: re.Match[str]) -> Language:
    return "zh" if mark["zh"] else "en"


def _without(mark: re.Match[str]) -> str:
    return posixpath.normpath(f"./{mark.string[: mark.start()]}{mark.string[mark.end() :]}")


def _folders(stems: list[tuple[str, str]], language: Callable[[str], Language]) -> list[list[str]]:
    """Two marked folders that hold the same pages, or else a marked one and the one without the mark."""
    paths = {stem: path for path, stem in stems}
    marked = defaultdict(list)
    for stem in paths:
        for mark in _FOLDER.finditer(stem):
            marked[_without(mark)].append(mark)
    siblings, nested = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for bare, marks in marked.items():
        folders = [(_language_in(mark), mark.string[: mark.end()]) for mark in marks]
        siblings.update((one, other) for a, one in folders for b, other in folders if (a, b) == ("en", "zh"))
        for mark, (own, folder) in zip(marks, folders, strict=True):
            if bare in paths and language(paths[bare]) != own:
                outer = bare.removesuffix(mark.string[mark.end() + 1 :]).rstrip("/") or "."
                nested[(folder, outer) if own == "en" else (outer, folder)] += 1
    entries: list[list[str]] = []
    for pair, _ in (*siblings.most_common(), *nested.most_common()):
        if not any(folder in entry for entry in entries for folder in pair):
            entries.append(list(pair))
    return sorted(entries)


def _patterns(twins: set[str], bare: list[str], language: Callable[[str], Language]) -> Iterator[str]:
    """For the unmarked Chinese `twins`: their top-level folder if it is mostly Chinese, or else each page."""
    for top in sorted({_top(path) for path in twins}):
        near = [path for path in bare if top and _top(path) == top]
        english = [path for path in near if language(path) == "en"]
        if 2 * len(english) < len(near):
            yield f"/{literal(top)}/"
            yield from (f"!/{literal(path)}" for path in english)
        else:
            yield from (f"/{literal(path)}" for path in sorted(twins) if _top(path) == top)


def _top(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


def literal(path: str) -> str:
    """As a pattern that matches this path alone."""
    return re.sub(r"[\\*?\[\]]", r"\\\g<0>", path)
