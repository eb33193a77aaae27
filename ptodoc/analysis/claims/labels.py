"""Decides whether one heading, lead-in or comment calls a piece of code wrong, right, or neither."""

import re

from msgspec import Struct

from ptodoc.analysis.claims.denials import denial_between, failure_in
from ptodoc.analysis.claims.sentences import clauses
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says

_LISTING = (
    r"(?:example|listing|snippet|sample|fragment|block|code|call|line|statement|expression|program|kernel|form"
    r"|version|variant|usage|spelling|syntax|pattern|attempt|declaration|signature|one)s?\b"
)
_LISTING_ZH = r"(?:示例|例子|代码|片段|调用|语句|程序|写法|用法|形式|方式|声明|行|例|写)"
_BELOW = re.compile(
    rf"\b(?:the )?(?:following|next)(?:(?: [\w+-]+){{0,2}}? {_LISTING})+|\b(?:the following|what follows)\b"
    rf"|\b(?:(?:the|this) (?:[\w+-]+ )?)?{_LISTING} (?:shown )?(?:below|that follows)\b"
    rf"|(?:下面|以下|如下|下列|下述|下方)(?:[^，。；：]{{0,8}}?{_LISTING_ZH}+|这样)?|下例",
    re.IGNORECASE,
)
_ABOVE = re.compile(
    rf"\b(?:the )?(?:above|previous|preceding) {_LISTING}|\bthe above\b"
    rf"|\b(?:the )?{_LISTING} (?:shown )?above\b"
    rf"|(?:上面|以上|上述|上方)[^，。；：]{{0,8}}?{_LISTING_ZH}+|上例",
    re.IGNORECASE,
)
# These may point either way.
_THIS = re.compile(
    rf"\b(?:this|these)(?:(?: [\w+-]+)?? {_LISTING}|(?= (?:is|are|was|does|do|will|would|won|can|no"
    rf"|never|fails|gives|raises|throws|triggers|causes|produces|results)|\W*$|,))|\bhere(?: is|'s| are)\b"
    rf"|(?:这[种样个些段类一]?|该|此|本){_LISTING_ZH}+|这样|这[会是将]",
    re.IGNORECASE,
)
_THAT = re.compile(r"^that\b", re.IGNORECASE)
_COMPILER_ERROR = re.compile(r"^\S+:\d+: error\b|^Traceback\b|^error: (.*)", re.MULTILINE)
_CONDITION = re.compile(
    r"\b(?:if|unless|when(?:ever)?)\b(?! (?:you |it is )?(?:try|buil[dt]|compile|r[au]n|instantiate))"
    r"|如果|若|(?<!编译)(?<!运行)时",
    re.IGNORECASE,
)
_AS_IN = re.compile(r"\b(?:as(?: shown)?(?: in)?|like)\s*$|[如像]\s*$", re.IGNORECASE)
_REMEDY = re.compile(r", so\b|，(?:因此|所以)", re.IGNORECASE)
# These introduce what to do in a case, or what may be done: "If the index is invalid:".
_CASE = re.compile(r"^\W*(?:if|when|如果|若|当)[^,，]*$|\b(?:can|may|must|should) be \w+\W*$", re.IGNORECASE)
_FOR_EXAMPLE = re.compile(
    r"\W*(?:for (?:example|instance)|e\.g\.|(?:an )?example|like so|as in|例如|比如|示例|如)\W*", re.I
)


class LabelVerdict(Struct, frozen=True):
    wrong: bool
    words: str


def of_label(text: str, settings: Settings) -> LabelVerdict | None:
    """The verdict of a heading, a title or a comment, which need not point at its code."""
    found = failure_in(text, settings)
    if found and (_is_label(found) or not _CONDITION.search(text)):
        is_fixed = found.start() and says(settings.claims.right_cues, text[: found.start()])
        return LabelVerdict(not is_fixed, found[0])
    if said := _pointed_at(text, _BELOW, settings) or _pointed_at(text, _THIS, settings):
        return LabelVerdict(True, said)
    if said := denial_between("", f" {text}".partition(",")[0], settings):
        return LabelVerdict(True, said)
    return _right(text, settings)


def of_lead_in(text: str, introduces: bool, settings: Settings) -> LabelVerdict | None:
    """The verdict of the paragraph before the code.

    Unless it `introduces` the code, it has to point at it.
    """
    parts = [text[start:end] for start, end in clauses(text)][-6:]
    if said := next(filter(None, (_pointed_at(part, _BELOW, settings) for part in parts)), ""):
        return LabelVerdict(True, said)
    if not parts:
        return None
    last = parts[-2] if len(parts) > 1 and _FOR_EXAMPLE.fullmatch(parts[-1]) else parts[-1]
    opening = failure_in(parts[0], settings)
    is_label = opening is not None and _is_label(opening)
    if not (is_label and len(parts) == 1) and (right := _right(last, settings)):
        return right
    if said := next(filter(None, (_pointed_at(part, _THIS, settings) for part in parts)), ""):
        return LabelVerdict(True, said)
    if opening and is_label:
        return LabelVerdict(True, opening[0])
    if introduces and not any(pointer.search(last) for pointer in (_ABOVE, _BELOW, _THIS)):
        found = failure_in(last, settings)
        if found and _REMEDY.search(last, found.end()):
            return LabelVerdict(False, "")
        said = found[0] if found else denial_between(f"{last} ", "", settings)
        if said and not _CASE.search(last):
            return LabelVerdict(True, said)
    return _right(parts[0], settings)


def of_sequel(text: str, introduces: bool, settings: Settings) -> LabelVerdict | None:
    """The verdict of the paragraph after the code. If it `introduces` more code, "this" may mean that."""
    first = text[: clauses(text)[0][1]] if text.strip() else ""
    said = _pointed_at(first, _ABOVE, settings)
    if not said and (not introduces or (_THIS.match(first) and _right(text, settings))):
        said = _pointed_at(_THAT.sub("this", first), _THIS, settings)
    return LabelVerdict(True, said) if said else None


def of_output(text: str, settings: Settings) -> LabelVerdict | None:
    """The verdict of the fence after the code, if that shows a compiler's error or a traceback."""
    found = _COMPILER_ERROR.search(text)
    is_compilers = found and (found[1] is None or failure_in(found[1], settings))
    return LabelVerdict(True, found[0]) if found and is_compilers else None


def _pointed_at(clause: str, pointer: re.Pattern[str], settings: Settings) -> str:
    """The words with which a clause that points at the code calls it wrong."""
    found = pointer.search(clause)
    if not found:
        return ""
    if pointer is not _ABOVE and (other := _ABOVE.search(clause, 0, found.start())):
        # "Unlike the one above, this ..."
        rest = re.split("[,，]", clause[other.end() :], maxsplit=1)[1:]
        return _pointed_at(rest[0], pointer, settings) if rest else ""
    before, after = clause[: found.start()], clause[found.end() :]
    if _CONDITION.search(clause) and not _AS_IN.search(before):
        return ""
    failure = failure_in(clause, settings)
    if failure and not says(settings.claims.right_cues, clause[: failure.start()]):
        return failure[0]
    return denial_between(before, after, settings)


def _is_label(cue: re.Match[str]) -> bool:
    """Whether a cue opens its text and stands apart from the rest, as in "Wrong: ..."."""
    rest = cue.string[cue.end() :]
    return not cue.start() and not (cue[0][-1:].isalnum() and re.match(r"[a-z]*+\s*\w", rest))


def _right(text: str, settings: Settings) -> LabelVerdict | None:
    found = says(settings.claims.right_cues, text)
    return LabelVerdict(False, found[0]) if found else None
