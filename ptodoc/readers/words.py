"""An index of every word in the project's source, in any language."""

import re
import string
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from ptodoc.model.cpp_syntax import COMMENT
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.model.wording import folded

SHARDS = 64  # an edit has only the files of one shard read again
_IN_WORDS = (string.ascii_letters + string.digits + "_").encode()
_SEPARATORS = bytes(byte if byte in _IN_WORDS else ord(" ") for byte in range(256))
_INCLUDE = re.compile(rb"#include\s*[<\"][^\r\n]*")
_STRING = rb"(\"(?:[^\"\\\n]|\\.)*\"?|'(?:[^'\\\n]|\\.)*'?)"
_SLASH_COMMENT = re.compile(_STRING + b"|" + COMMENT.encode())
_HASH_COMMENT = re.compile(
    rb"(?<=:\n)\s*r?\"\"\"(?s:.*?)\"\"\"|^r?\"\"\"(?s:.*?)\"\"\"|" + _STRING + rb"|(?<!\S)#[^\n]*", re.M
)
_CODE = (".h", ".hh", ".hpp", ".c", ".cc", ".cpp", ".cxx", ".td", ".py", ".pyi", ".sh", "CMakeLists.txt")
_WITH_HASH_COMMENTS = (
    ".py",
    ".pyi",
    ".sh",
    ".bash",
    ".cmake",
    ".txt",
    ".yml",
    ".yaml",
    ".toml",
    ".cfg",
    ".env",
)


class Words(Struct, frozen=True, dict=True):
    """`word in words` tells whether the source has it, if only in a comment or a string."""

    in_files: dict[str, None]

    def __contains__(self, word: str) -> bool:
        return word in self.in_files

    def spellings(self, word: str) -> list[str]:
        """The words that equal it but for case and underscores."""
        return self._by_letters.get(folded(word), [])

    @cached_property
    def families(self) -> set[str]:
        """`TILE` for `TILE_ROWS`."""
        return {word.partition("_")[0] for word in self.in_files if "_" in word and word.isupper()}

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in self.in_files:
            groups[folded(word)].append(word)
        return groups


@fact
def source_files(facts: Facts) -> tuple[str, ...]:
    pages = set(facts.files(facts.settings.pages))
    return tuple(path for path in facts.files(facts.settings.names.source) if path not in pages)


@fact
def has_code(facts: Facts) -> bool:
    """A repository that holds only pages documents code that is elsewhere."""
    return any(path.endswith(_CODE) for path in source_files(facts))


@fact
def read_words(facts: Facts) -> Words:
    """It stays the same through any edit that neither brings a new word nor removes the last use of one."""
    words: set[str] = set()
    for text in facts.many(shard_words, range(SHARDS)):
        words.update(text.split())
    return Words(dict.fromkeys(sorted(words)))


@fact
def _path_words(facts: Facts) -> dict[str, None]:
    return dict.fromkeys(_words_in([" ".join(facts.files(("*",))).encode(errors="replace")]))


@fact
def is_in_path(facts: Facts, word: str) -> bool:
    """Whether a word is part of the name of some file or folder."""
    return word in _path_words(facts)


@fact
def is_in_source(facts: Facts, word: str) -> bool:
    """Whether the source has a word.

    A check that asks this need not run again when the source gains another.
    """
    return word in read_words(facts)


@fact
def users_of(sources: Sources, word: str) -> tuple[str, ...]:
    """The files that have a word outside their comments and docstrings."""
    return tuple(path for path in files_with(sources, word) if word in code_words(sources, path))


def files_with(sources: Sources, *words: str, endings: tuple[str, ...] = ("",)) -> list[str]:
    """The files that have the letters of all these words."""
    texts = sources.many(shard_words, range(SHARDS))
    holding = (shard for shard, text in enumerate(texts) if all(f" {word} " in text for word in words))
    return sorted(path for shard in holding for path in _shard_files_with(sources, shard, words, endings))


@fact
def _shard_files_with(
    sources: Sources, shard: int, words: tuple[str, ...], endings: tuple[str, ...]
) -> list[str]:
    paths = (path for path in shard_files(sources, shard) if path.endswith(endings))
    contents = ((path, content_of(sources, path)) for path in paths)
    return [path for path, content in contents if all(word.encode() in content for word in words)]


@fact
def first_use(sources: Sources, word: str) -> Place | None:
    """Where the project's own code first has a word."""
    for path in users_of(sources, word):
        text = sources.text(path)
        if found := re.search(rf"\b{word}\b", text, re.ASCII):
            return Place(path, text.count("\n", 0, found.start()) + 1)
    return None


@fact
def code_words(sources: Sources, path: str) -> tuple[str, ...]:
    """The words of a file, less those of its comments and docstrings."""
    comment = _HASH_COMMENT if path.endswith(_WITH_HASH_COMMENTS) else _SLASH_COMMENT
    return tuple(_words_in([comment.sub(rb" \1", content_of(sources, path).replace(b"\r", b"\n"))]))


@fact
def shards(facts: Facts) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(SHARDS)]
    for path in source_files(facts):
        found[zlib.crc32(path.encode(errors="replace")) % SHARDS].append(path)
    return found


@fact
def shard_files(facts: Facts, shard: int) -> list[str]:
    return shards(facts)[shard]


@fact
def shard_words(sources: Sources, shard: int) -> str:
    """With a space on either side of each."""
    words = _words_in(content_of(sources, path) for path in shard_files(sources, shard))
    return f" {' '.join(words)} "


def content_of(sources: Sources, path: str) -> bytes:
    """A file's bytes, without the names of included files, which are no names in the code."""
    try:
        data = sources.read(path)
    except Failure:  # too large to be source
        return b""
    return b"" if b"\0" in data else _INCLUDE.sub(b"", data)


def _words_in(contents: Iterable[bytes]) -> list[str]:
    """Sorted, and each once."""
    words: set[str] = set()
    for content in contents:
        words.update(content.translate(_SEPARATORS).decode().split())
    return sorted(word for word in words if not word[0].isdigit())
