"""Compares the code of two fences, without what a translator may change."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile
from operator import eq

from ptodoc.analysis.twins.alignment import landmarks
from ptodoc.analysis.twins.pairs import CHINESE, in_english
from ptodoc.model.cpp_syntax import COMMENT, STRING
from ptodoc.model.page import Fence, Passage
from ptodoc.model.settings.parity import ParitySettings

_TO_ASCII = {0xFF01 + i: 0x21 + i for i in range(94)} | str.maketrans("、。“”‘’【】×", ",.\"\"''[]x")
_TOKEN = rf"{STRING}|\.\.\.|\d+|\w+|\S"
# Comments and docstrings match outside the group, and so leave no token.
_LEXERS = {
    "slashes": re.compile(rf"{COMMENT}|({_TOKEN})"),
    "hash": re.compile(rf"""#.*|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|('[^'\n]*'|{_TOKEN})"""),
    "either": re.compile(rf"(?<!:){COMMENT}|(?<!\S)(?:#(?![A-Za-z])|;[ ;]|-- ).*|({_TOKEN})"),
}
_LANGUAGES = {
    "slashes": "cpp c++ cxx cc hpp c h cuda rust java go js ts tablegen",
    "hash": "python py pycon bash sh shell console powershell cmake yaml yml toml ini make makefile",
}
_LEXER_OF = {language: lexer for lexer, languages in _LANGUAGES.items() for language in languages.split()}
_SCRIPTS = frozenset({"bash", "sh", "shell", "console", "powershell", "cmake", "make", "makefile"})
_PICTURES = frozenset({"mermaid", "plantuml", "dot", "graphviz", "markdown", "md", "math", "latex"})
_DRAWING = re.compile("[\u2190-\u21ff\u2500-\u25ff]|[+|]--|--[+>]")
_LAYOUT = frozenset("{};\\")
_PLAIN = frozenset({"", "text", "txt"})
_PHRASE = re.compile(r"(?<![\w%.!])[a-z]{2,} [a-z]{2,}(?![\w(])| \([a-z][a-z ]+\)")
_COINED = re.compile(
    r"\b(?:void|def) ([a-z_][a-z_\d]*) \((?=[^;{]{0,400}\) [{:])|% (\w+) (?=(?:, % \w+ ){0,7}= )"
)
_WORDING = re.compile(r"\b[a-z]{2,} (?:of|the|all|each|per|to|from) [a-z\d]")
_PLAIN_WORD = re.compile(r"(?<![%\w])[A-Za-z][a-z]*\b|[ !.,]")
_SENTENCE = re.compile(r"[a-z]{2}[:,]? [a-z]{2}")
_STAND_IN = re.compile(
    r"(?:^|_)(?:my|some|your|foo|bar|do|compute|process)(?:_|$|thing)|compute$", re.IGNORECASE
)
_PREAMBLE = re.compile(r"(?:#include ?[<\"][^>\"\n]+[>\"]\s*|using namespace [\w:]+;\s*)+")
_MAX_TOKENS = 1500  # of the differing middle; beyond it, differences are found more coarsely


class TwinCode:
    def __init__(self, fence: Fence) -> None:
        self.fence = fence
        self.text = fence.body.text if fence.body.text.isascii() else fence.body.text.translate(_TO_ASCII)
        self.family = "picture" if fence.language in _PICTURES else _LEXER_OF.get(fence.language, "either")
        self._lexer = _LEXERS.get(self.family, _LEXERS["either"])

    @cached_property
    def tokens(self) -> list[str]:
        return list(filter(None, self._lexer.findall(self.text)))

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(self.tokens)

    @cached_property
    def coined(self) -> list[str]:
        """The names of its IR results and of the functions that it defines. One in capitals may be an op."""
        return ["".join(groups) for groups in _COINED.findall(" ".join(self.tokens))]

    @cached_property
    def variables(self) -> list[str]:
        """The lower-case names that it introduces and then uses, in order."""
        uses, first = self.uses, dict[str, bool]()
        padded = ["", *self.tokens, ""]
        depth = 0
        for before, token, after in zip(padded, padded[1:], padded[2:], strict=False):
            depth += (token == "(") - (token == ")")
            if uses[token] > 1 and token[0].islower() and token not in first:
                is_declared = (before.isidentifier() or before in (">", "&", "*")) and after in ",;=)["
                is_assigned = after == "=" and not depth and before != "."
                first[token] = is_declared if self.family == "slashes" else is_assigned
        return [name for name, is_introduced in first.items() if is_introduced]

    def by_line(self, piece: Passage) -> list[str]:
        """The tokens of a piece of it, joined for each line."""
        lines = (self._lexer.findall(line) for line in piece.text.translate(_TO_ASCII).split("\n"))
        return list(filter(None, (" ".join(t for t in line if t and t not in _LAYOUT) for line in lines)))

    @cached_property
    def _starts(self) -> list[int]:
        return [found.start() for found in self._lexer.finditer(self.text) if found[1]]

    def extent(self, first: int, end: int) -> tuple[int, int]:
        """The offsets of a run of tokens. An empty run stands before the token that follows it."""
        if first == end:
            return (self._starts[min(first, len(self._starts) - 1)],) * 2
        return self._starts[first], self._starts[end - 1] + len(self.tokens[end - 1])

    def lines_around(self, start: int, end: int) -> str:
        stop = self.text.find("\n", end)
        return self.text[self.text.rfind("\n", 0, start) + 1 : stop if stop >= 0 else None]

    def has_placeholder(self, start: int, end: int) -> bool:
        """Chinese outside strings and comments, on the lines of these offsets."""
        tokens = self._lexer.findall(self.lines_around(start, end))
        return any(CHINESE.search(token) for token in tokens if not token.startswith(('"', "'")))


def differences(
    english: TwinCode, chinese: TwinCode, parity: ParitySettings
) -> Iterator[tuple[Passage, Passage]]:
    left, right = english.tokens, chinese.tokens
    if left == right or not left or not right or not _is_code(english, chinese):
        return
    right = _renamed(chinese, english)
    for i, end_i, j, end_j in _changes(left, right):
        here, there = english.extent(i, end_i), chinese.extent(j, end_j)
        # A placeholder may reorder its line when translated. A translated string excuses only itself.
        beside = there if j < end_j else (chinese.extent(max(0, j - 1), j)[0], there[1])
        if (
            not _LAYOUT.issuperset(left[i:end_i] + right[j:end_j])
            and not _is_last_comma(left[i : end_i + 1], right[j : end_j + 1])
            and not _are_stand_ins(left[i : end_i + 1], right[j : end_j + 1])
            and not _are_own_names(english, left[i:end_i], chinese, chinese.tokens[j:end_j])
            and not _is_elided(left[i:end_i], right[j:end_j])
            and not _is_trimming(english, here, chinese, there)
            and not _is_wording(english, left[i:end_i], english.lines_around(*here))
            and not _are_messages(left[i:end_i], right[j:end_j])
            and not chinese.has_placeholder(*beside)
            and not _names_twins(english.lines_around(*here), chinese.lines_around(*there), parity)
        ):
            yield english.fence.body.part(*here), chinese.fence.body.part(*there)


def only_adds_steps(code: TwinCode, found: list[tuple[Passage, Passage]]) -> bool:
    """A script with a further command or option does not contradict its twin."""
    return code.fence.language in _SCRIPTS and not any(left.text and right.text for left, right in found)


def _renamed(code: TwinCode, twin: TwinCode) -> list[str]:
    """A listing's tokens, with the twin's names for the functions and variables that both make up."""
    used, taken = code.uses, twin.uses
    names: dict[str, str] = {}
    for own, theirs in ((code.coined, twin.coined), (code.variables, twin.variables)):
        if len(own) == len(theirs):
            names |= {a: b for a, b in zip(own, theirs, strict=True) if a not in taken and b not in used}
    return [names.get(token, token) for token in code.tokens]


def _are_own_names(english: TwinCode, left: list[str], chinese: TwinCode, right: list[str]) -> bool:
    """Whether each twin has a name here that it makes up, and the two are not merely swapped."""
    if len(left) != 1 or len(right) != 1:
        return False
    is_taken = left[0] in chinese.uses and right[0] in english.uses
    return not is_taken and left[0] in english.coined and right[0] in chinese.coined


def _is_last_comma(english: list[str], chinese: list[str]) -> bool:
    """Each side is a change with the token after it."""
    short, long = sorted((english, chinese), key=len)
    return long == [",", *short] and short in ([")"], ["]"], ["}"])


def _are_stand_ins(english: list[str], chinese: list[str]) -> bool:
    """Whether both call a function that only stands for the reader's own, such as `my_kernel`."""
    return all(side[1:] == ["("] and _STAND_IN.search(side[0]) for side in (english, chinese))


def _is_elided(english: list[str], chinese: list[str]) -> bool:
    """`...` in place of something. In place of nothing, it is a parameter pack that one twin lost."""
    return bool(english and chinese) and ["..."] in (english, chinese)


def _is_trimming(english: TwinCode, here: tuple[int, int], chinese: TwinCode, there: tuple[int, int]) -> bool:
    """What one twin adds is the usual preamble, a line of dots, or a remark at the end of a plain line."""
    added = [(code, *at) for code, at in ((english, here), (chinese, there)) if at[0] < at[1]]
    if len(added) != 1:
        return False
    code, start, end = added[0]
    if code.lines_around(start, end).strip() == "...":
        return True
    if code.fence.language not in _PLAIN:
        return bool(_PREAMBLE.fullmatch(code.text, start, end))
    text = code.text[start:end]
    return text.startswith("(") and code.lines_around(start, end).rstrip().endswith(f"  {text}")


def _is_wording(english: TwinCode, changed: list[str], lines: str) -> bool:
    """A fence may explain a formula in words, which the twin is free to put otherwise."""
    if "\n" in lines or not any(token.isalpha() and token.islower() for token in changed):
        return False
    if english.fence.language in _PLAIN and _PHRASE.search(lines):
        return True
    return english.family != "hash" and bool(_WORDING.search(" ".join(changed)))


def _are_messages(english: list[str], chinese: list[str]) -> bool:
    """Whether the tokens differ only by strings, which are translated or say the same in other words."""
    code = [[token for token in side if token[0] not in "\"'"] for side in (english, chinese)]
    if code[0] != code[1] or any(map(CHINESE.search, chinese)):
        return code[0] == code[1]
    # Of a message in English, what is not a plain word counts: a number, a name, a format.
    kept = [[_PLAIN_WORD.sub("", token) for token in side] for side in (english, chinese)]
    return kept[0] == kept[1] and all(map(_SENTENCE.search, set(english) ^ set(chinese)))


def _names_twins(english: str, chinese: str, parity: ParitySettings) -> bool:
    """`cat a.md` may become `cat a_zh.md`."""
    renamed = in_english(parity, chinese)
    return renamed != chinese and renamed.split("#")[0].split() == english.split("#")[0].split()


def _is_code(english: TwinCode, chinese: TwinCode) -> bool:
    """A fence of no programming language that draws something, or whose words were translated, is prose.

    So may be the rest of one that is never closed.
    """
    languages = {english.fence.language, chinese.fence.language}
    if languages & _PICTURES or not (english.fence.is_whole and chinese.fence.is_whole):
        return False
    if languages & _LEXER_OF.keys():
        return True
    is_drawing = _DRAWING.search("".join(english.tokens + chinese.tokens))
    return not (is_drawing or chinese.has_placeholder(0, len(chinese.text)))


def _changes(
    left: list[str], right: list[str], may_divide: bool = True
) -> Iterator[tuple[int, int, int, int]]:
    head = _shared_start(left, right)
    tail = _shared_start(left[head:][::-1], right[head:][::-1])
    a, b = left[head : len(left) - tail], right[head : len(right) - tail]
    if max(len(a), len(b)) <= _MAX_TOKENS:
        from difflib import SequenceMatcher  # most twins never need it

        for tag, i, end_i, j, end_j in SequenceMatcher(None, a, b).get_opcodes():
            if tag != "equal":
                yield head + i, head + end_i, head + j, head + end_j
    elif may_divide:
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *landmarks(a, b), (len(a), len(b))]):
            x, y = head + i + 1, head + j + 1
            found = _changes(a[i + 1 : next_i], b[j + 1 : next_j], may_divide=False)
            yield from ((x + at, x + end, y + other, y + other_end) for at, end, other, other_end in found)
    else:
        yield head, head + bool(a), head, head + bool(b)


def _shared_start(left: list[str], right: list[str]) -> int:
    return sum(takewhile(bool, map(eq, left, right)))
