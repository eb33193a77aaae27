"""The classes, enums and aliases of any C++ text, found without a compiler.

The symbol table has what the API's targets compile. Pages also name the types of other files, and parsing all
those would take seconds. A search finds them, and only the ones that a page asks about are read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from ptodoc.model.cpp_syntax import COMMENT, HEADER_SUFFIXES, STRING
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Place
from ptodoc.readers.words import SHARDS, content_of, files_with, shard_files

_ENDINGS = (*HEADER_SUFFIXES, ".inc", ".inl", ".c", ".cc", ".cpp", ".cxx", ".cu")
_ATTRIBUTES = r"(?:(?:[A-Z][A-Z\d_]+|\[\[[^\]\n]*\]\]|\w+\([^()\n]*\))\s+){0,3}"
_HEAD = rf"\s+{_ATTRIBUTES}(?:\w+::)*(\w+)\s*(?=final\b|[:{{<])"
# Each starts with a fixed word, which makes the search several times faster.
_SEARCHES = [
    re.compile(pattern.encode())
    for pattern in (
        *(keyword + _HEAD for keyword in ("class", "struct", "union", "enum")),
        r"\nusing (\w+)\s*=",  # an indented one is a class's or a function's own
    )
]
_NAMESPACE = re.compile(rb"namespace ([\w:]+) *[{\r\n]")
_CLASS = re.compile(
    rf"(class|struct|union|enum)(?: class| struct)?{_HEAD}(?:final\b)?\s*(?::(?!:)([^;{{}}]{{0,2000}}))?\{{"
)
_ALIAS = re.compile(r"using\s+(\w+)\s*=([^;]{0,2000})")
_PARAMETER = re.compile(r"(?:typename|class)(?:\s*\.\.\.)?\s+(\w+)\s*[,>=]")
_NO_CODE = re.compile(rf"{COMMENT}|{STRING}?|(?<!\w)'(?:[^'\\\n]|\\.){{1,4}}'")
_POINTER = re.compile(r"(?:std::shared|std::unique|shared|unique)_ptr<\s*(?:const\s+)?([\w:]+)\s*>")
_ARGUMENTS = re.compile(r"<(?<=\w<)(?<!template<)(?:[^<>;{}&|]++|&(?!& ))*+>")
_PIECE = re.compile(r"[A-Za-z_]\w*|[(){};]")
_BRANCH = re.compile(r"#\s*(?:if|el)([^#]*)(?=#\s*el|#\s*endif)")
_COMPUTED = re.compile(r"\w +::|\bdecltype\b")  # `Select<T>::Type`, with spaces for its arguments
_WORD = re.compile(r"[A-Za-z_]\w*")
_MACRO = re.compile(r"[A-Z][A-Z\d]*_[A-Z\d_]+")
# The one standard base whose members a page could not mistake.
_SHARING = {"std::enable_shared_from_this": ("shared_from_this", "weak_from_this")}


class TypeText(Struct, frozen=True, array_like=True):
    name: str
    offset: int
    words: tuple[str, ...]  # every name that its body may declare, and some more
    bases: tuple[str, ...]  # or what an alias stands for. A pointer ends in `*`
    is_open: bool  # a macro, an included file or a template's argument may give it more members
    kind: Literal["class", "enum", "alias"]


@fact
def types_named(facts: Facts, name: str) -> tuple[tuple[Place, TypeText], ...]:
    """The definitions of this name in any scope and in every `#if` branch."""
    return tuple(
        each for path in _files_defining(facts).get(name, ()) for each in _types_of(facts, path, name)
    )


@fact
def is_defined(facts: Facts, name: str) -> bool:
    """Whether some file has a type or a namespace of this name."""
    return name in _files_defining(facts)


@fact
def has_namesake(sources: Sources, owner: str, member: str) -> bool:
    """Whether a test's own type has the member, or the source prints `owner::member` for another library."""
    printed = re.compile(rf'"[^"\n]*\b{owner}::{member}\b[^"\n]*"')
    defines = re.compile(rf"(?:class|struct|union|enum) {owner}\b")
    for path in files_with(sources, owner, member, endings=(*_ENDINGS, ".py")):
        text = sources.text(path)
        if f"{owner}::{member}" in text and printed.search(text):
            return True
        is_other = path.endswith(_ENDINGS) and path not in _described(sources) and defines.search(text)
        if is_other and any(member in each.words for each in types_in(text, owner)):
            return True
    return False


@fact
def is_in_macro(sources: Sources, word: str) -> bool:
    """Whether a macro stands for the word, and so may declare it anywhere."""
    value = re.compile(rf"#[ \t]*define[ \t]+\w+[ \t]+(?:\w+::)*{word}\b")
    return any(value.search(sources.text(path)) for path in files_with(sources, word, endings=_ENDINGS))


@fact
def is_in_class(sources: Sources, word: str) -> bool:
    """Whether the body of some class may declare the word."""
    texts = map(sources.text, files_with(sources, word, endings=_ENDINGS))
    types = (each for text in texts for name in _heads(plain_code(text)) for each in types_in(text, name))
    return any(each.kind == "class" and word in each.words for each in types)


def defined_names(facts: Facts) -> list[str]:
    return list(_files_defining(facts))


@fact
def _files_defining(facts: Facts) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = defaultdict(list)
    for shard in facts.many(_defined_in_shard, range(SHARDS)):
        for name, each in shard.items():
            paths[name] += each
    return {name: sorted(each) for name, each in paths.items() if name}


@fact
def _defined_in_shard(sources: Sources, shard: int) -> dict[str, list[str]]:
    """A namespace has no files."""
    paths: dict[str, list[str]] = {}
    for path in _described_in_shard(sources, shard):
        text = b"\n" + content_of(sources, path)
        for name in b"::".join(_NAMESPACE.findall(text)).decode().split("::"):
            paths.setdefault(name, [])
        for name in sorted({name.decode() for search in _SEARCHES for name in search.findall(text)}):
            paths.setdefault(name, []).append(path)
    return paths


@fact
def _described_in_shard(facts: Facts, shard: int) -> list[str]:
    described = _described(facts)
    return [path for path in shard_files(facts, shard) if path in described]


@fact
def _described(facts: Facts) -> dict[str, None]:
    return dict.fromkeys(path for path in facts.files(facts.settings.names.types) if path.endswith(_ENDINGS))


@fact
def _types_of(sources: Sources, path: str, name: str) -> list[tuple[Place, TypeText]]:
    text = sources.text(path)
    return [(Place(path, text.count("\n", 0, each.offset) + 1), each) for each in types_in(text, name)]


def types_in(text: str, name: str) -> Iterator[TypeText]:
    """The definitions of one name."""
    code, parameters = plain_code(text), template_parameters(text)
    for found in _heads(code).get(name, ()):
        if found.re is _CLASS:
            bases = () if found[1] == "enum" else _types(found[3] or "")
            words, is_open = _members(code, found.end())
            words += [word for base in bases for word in _SHARING.get(base, ())]
            bases = tuple(base for base in bases if base not in _SHARING)
            is_open |= any(base.partition("::")[0] in parameters for base in bases)
            is_open |= bool(_COMPUTED.search(found[3] or ""))
            kind: Literal["enum", "class"] = "enum" if found[1] == "enum" else "class"
            yield TypeText(name, found.start(2), tuple(dict.fromkeys(words)), bases, is_open, kind)
        else:
            bases = _types(found[2])
            is_open = len(bases) != 1 or bases[0].partition("::")[0] in parameters
            is_open |= bool(_COMPUTED.search(found[2]))
            yield TypeText(name, found.start(1), (), bases, is_open, "alias")


@lru_cache(maxsize=64)
def _heads(code: str) -> dict[str, list[re.Match[str]]]:
    """Of the classes and then the aliases, by name."""
    heads = defaultdict(list)
    for found in _CLASS.finditer(code):
        heads[found[2]].append(found)
    for found in _ALIAS.finditer(code):
        heads[found[1]].append(found)
    return heads


@lru_cache(maxsize=64)
def template_parameters(text: str) -> frozenset[str]:
    return frozenset(_PARAMETER.findall(plain_code(text)))


def without_comments(text: str) -> str:
    """The text with spaces for comments and strings."""
    return _NO_CODE.sub(_blank, text)


@lru_cache(maxsize=64)
def plain_code(text: str) -> str:
    """The text with spaces for comments, strings and template arguments, and `T*` for a smart pointer."""
    code = _POINTER.sub(lambda found: f"{found[1]}*".ljust(len(found[0])), without_comments(text))
    for _ in range(6):  # levels of brackets
        code, count = _ARGUMENTS.subn(_blank, code)
        if not count:
            break
    return code


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _types(text: str) -> tuple[str, ...]:
    """The types in a list of bases."""
    bare = re.sub(r"\b(?:public|protected|private|virtual|const)\b|\s", "", text)
    return tuple(filter(None, bare.split(",")))


def _members(code: str, start: int) -> tuple[list[str], bool]:
    """The words of the body that starts at an offset, less those of parameters and of functions' bodies."""
    words: list[str] = []
    depth = hidden_from = 0  # of brackets; and where the hidden part began, or 0
    is_function = is_open = False
    for piece in _PIECE.finditer(code, start):
        word = piece[0]
        if word in "({":
            depth += 1
            if not hidden_from and (word == "(" or is_function):
                # `void (*handler)(int)` has its name in brackets.
                hidden_from = 0 if code.startswith("*", piece.end()) else depth
                is_open |= word == "(" and bool(words and _MACRO.fullmatch(words[-1]))
                is_function = True
        elif word in ")}":
            if not depth:
                body = code[start : piece.start()]
                if any(branch.count("{") != branch.count("}") for branch in _BRANCH.findall(body)):
                    words = _WORD.findall(body)  # where the functions' bodies end depends on an `#if`
                is_macro = len(words) == 1 and _MACRO.fullmatch(words[0])
                return words, is_open or bool(is_macro or re.search(r"#\s*include", body))
            if depth == hidden_from:
                hidden_from, is_function = 0, word == ")"
            depth -= 1
        elif not hidden_from:
            is_function &= word != ";"
            words += [word] if word != ";" else []
    return words, True
