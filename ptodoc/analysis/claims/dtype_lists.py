"""Reads what a page says about element types, their sizes and layouts, in its sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ptodoc.analysis.claims.sentences import clauses, range_at, sentences
from ptodoc.model.dtype import COLUMN_MAJOR, ClaimKind, DtypeClaim, NamedType, dtypes_in, size_name
from ptodoc.model.page import Passage
from ptodoc.model.settings import Settings
from ptodoc.model.settings.dtypes import DtypeSettings
from ptodoc.model.settings.section import says
from ptodoc.model.strings import IN_BRACKETS

# Between two types of one list: separators, a remark on the first, or a type that is not in the vocabulary.
_JOINT = re.compile(
    r"(?:[\s`*,，、/|\\]|\b(?:or|and)\b|[或和与及者以]|\b(?:unsigned|signed|int|short|long|char|double|bool)\b)*",
    re.ASCII | re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"[\s`*]*(?:only\s+)?(?:[(（](?![^)）]*(?:一致|相同|same|like|as on))|(?:for|on)\b|仅?(?:适用于|用于))",
    re.IGNORECASE,
)
BRACKETED = re.compile(IN_BRACKETS)
_UNIT = r"[\s`-]*(?:(?:byte|bit)s?\b|字节|位)"
_NUMBER = r"(?<![\w.])(?:[1248]|16|32|64)(?![\d.])"
_SIZES = re.compile(rf"(?:{_NUMBER}(?:{_UNIT})?(?:[\s`,，、/或-]|or\b)+){{0,3}}{_NUMBER}({_UNIT})", re.ASCII)
_ARROW = re.compile(r"[\s`]*(?:\w+ )?(?:->|→)[\s`]*")
_JUST_TYPES = re.compile(r"(?:\W|the|data|element|d?types?|(?:数据|元素)?类型|以下|使用)*", re.IGNORECASE)
_THEN = re.compile(r"[`)）\s]*时?[,，:：]")
_TUPLE_HEAD = re.compile(r"\((\w+(?:, ?\w+)+)\)")
NEAR = 300  # characters: a very long line must not be read once for each list in it
_SOURCE, _DESTINATION = "source", "destination"  # of an arrow, in words that `dtypes.roles` knows


def type_lists(text: str, settings: DtypeSettings) -> list[list[NamedType]]:
    """The element types that a text names, by the list that they stand in."""
    runs: list[list[NamedType]] = []
    for named in dtypes_in(text, settings):
        between = text[runs[-1][-1].end : named.start] if runs else ""
        # An alias in brackets, as in "`half` (fp16), `float`".
        is_alias = bool(runs) and named.dtype == runs[-1][-1].dtype
        if runs and _JOINT.fullmatch(
            re.sub(r"[()（）]" if is_alias else r"^`?[)）](?![^(]*\()", "", between)
        ):
            runs[-1].append(named)
        else:
            runs.append([named])
    return runs


class ListReader:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.cues = settings.dtypes.cues
        self._tuple_head: list[str] = []  # the latest "(C, A, B)"
        self._last: DtypeClaim | None = None  # the latest complete list that says which operand it is about

    def sentences(self, passage: Passage, context: Sequence[str]) -> Iterator[DtypeClaim]:
        text = passage.text
        runs = type_lists(text, self.settings.dtypes)
        if head := _TUPLE_HEAD.search(text[:NEAR]):
            words = re.split(", ?", head[1])
            if all(says(tuple(self.settings.dtypes.roles), f"{word},") for word in words):
                self._tuple_head = [f"{word}," for word in words]
            elif f"`{head[0]}`" in text and not dtypes_in(head[1], self.settings.dtypes):  # operands' names
                self._tuple_head = [f"`{word}`" for word in words]
        has_arrows = any(_is_arrow(text, *pair) for pair in pairwise(runs))
        lists = (self._pairs if has_arrows else self._lists)(passage, runs, context[-1] if context else "")
        for claim in (*self._layout(passage), *self._sizes(passage), *lists):
            yield self._in_context(claim, context)
            if claim.kind == "closed" and not claim.conditional and not claim.given:
                self._last = claim if says(tuple(self.settings.dtypes.roles), claim.about[0]) else None

    def _in_context(self, claim: DtypeClaim, context: Sequence[str]) -> DtypeClaim:
        near = "\n".join(context[-2:])
        conditional = claim.conditional or bool(says(self.cues.conditions, near))
        is_aside = (says(self.cues.aside, near) and not claim.given) or (
            conditional and claim.kind == "denial"
        )
        return replace(
            claim,
            kind="aside" if is_aside and claim.kind != "mention" else claim.kind,
            targets=claim.targets or next(filter(None, map(self._targets, reversed(context))), ()),
            context="\n".join((*context, claim.context)),
            conditional=conditional,
        )

    def _layout(self, passage: Passage) -> Iterator[DtypeClaim]:
        text, cues = passage.text, self.cues
        layout = says(cues.any_layout, text[:NEAR])
        narrowing = (*cues.aside, *cues.conditions, *cues.denials, *self.settings.dtypes.roles)
        if layout and not says(narrowing, text):
            run = (NamedType(COLUMN_MAJOR, *layout.span()),)
            yield DtypeClaim("open", self._targets(text), passage, run, context=text[:NEAR])

    def _sizes(self, passage: Passage) -> Iterator[DtypeClaim]:
        text = passage.text
        for found in _SIZES.finditer(text):
            lead = _before(text, found.start(), 0)
            bits = 8 if re.search("bit|位", found[1]) else 1
            numbers = list(re.compile(r"\d+").finditer(text, *found.span()))
            if says(self.cues.sizes, lead) and all(int(each[0]) / bits in (1, 2, 4, 8) for each in numbers):
                run = tuple(NamedType(size_name(int(each[0]) // bits), *each.span()) for each in numbers)
                conditional = bool(says(self.cues.conditions, lead))
                yield DtypeClaim("closed", self._targets(lead), passage, run, (lead,), (), lead, conditional)

    def _lists(self, passage: Passage, runs: list[list[NamedType]], parent: str) -> Iterator[DtypeClaim]:
        text, cues = passage.text, self.cues
        is_introduced = bool(says(cues.lists, BRACKETED.sub("", parent)))
        start, last = 0, None
        kind: ClaimKind | None
        for before, run, following in zip([[], *runs], runs, [*runs[1:], None], strict=False):
            whole_lead, lead = _before(text, run[0].start, 0), _before(text, run[0].start, start)
            if range_at(sentences(text), run[0].start)[0] >= start:
                last = None
            end = min(range_at(clauses(text), run[-1].start)[1], run[-1].end + NEAR)
            tail = text[run[-1].end : min(end, following[0].start) if following else end].rstrip(".。;；")
            if following and not _QUALIFIER.match(tail):
                tail = ""  # it leads up to the next list
            start = run[-1].end + len(tail)
            targets = (self._targets(tail) if _QUALIFIER.match(tail) else ()) or self._targets(lead)
            is_bare = bool(targets) and self._is_bare(lead)
            if last and last.kind in ("closed", "open") and is_bare and not says(cues.denials, lead + tail):
                kind, about = last.kind, last.about  # "a and b on X; c on Y"
            else:
                is_item = is_introduced and run is runs[0] and len(lead) < 40
                kind, about = self._kind(lead, tail, is_item, is_bare), (lead, *[parent] * is_introduced)
            conditional = bool(says(cues.conditions, whole_lead) or says(cues.conditions, tail))
            context = text[max(run[0].start - NEAR, 0) : run[0].start]
            adds = bool(says(cues.additions, lead + tail))
            claim = DtypeClaim(
                kind or "mention", targets, passage, tuple(run), about, (), context, conditional, adds
            )
            if combination := self._tuple(claim):
                yield combination
            elif kind in ("closed", "open") and (cases := self._cases(claim, before)):
                yield from cases
            elif kind or adds:
                yield (
                    last := replace(claim, kind="aside") if kind and says(cues.aside, whole_lead) else claim
                )

    def _kind(self, lead: str, tail: str, is_item: bool, is_bare: bool) -> ClaimKind | None:
        """An item stands under a lead-in that introduces lists. A bare lead only names targets."""
        cues = self.cues
        introduced = says(cues.lists, BRACKETED.sub("", lead))
        if denied := says(cues.denials, lead[-40:]) or (not introduced and says(cues.denials, tail)):
            # Anything more than a target may narrow it, as in "not supported with a column-major source".
            between = lead.rpartition(denied[0])[2] if denied[0] in lead else ""
            is_plain = self._is_bare(tail.replace(denied[0], "")) and _JUST_TYPES.fullmatch(between)
            return "denial" if is_plain else "aside"
        if not (introduced or is_item):
            return None
        if says(cues.aside, tail):
            return "aside"
        is_open = says(cues.open, lead) or says(cues.open, tail) or not (introduced or is_bare)
        return "open" if is_open else "closed"

    def _cases(self, claim: DtypeClaim, premise: list[NamedType]) -> list[DtypeClaim]:
        """A list after "If the source is `a` or `b`," holds for each. "If `a`:" takes up the last list."""
        text, cues, first, last = claim.passage.text, self.cues, claim.run[0].start, claim.run[-1].end
        start, end = range_at(sentences(text), first)
        then = _THEN.match(text, premise[-1].end) if premise and premise[0].start >= start else None
        if not (then and claim.conditional):
            return []
        words, between = _before(text, premise[0].start, 0), text[then.end() : first]
        if not says(cues.premises, words) or says(cues.aside, words + between):
            return []
        if not says(tuple(self.settings.dtypes.roles), words):
            if not (self._last and premise[0].dtype in self._last.dtypes and len(words) < 10):
                return []
            words = self._last.about[0]
        is_partial = re.search(r"\w", text[last : min(end, last + NEAR)]) or says(cues.conditions, between)
        claim = replace(claim, conditional=bool(is_partial))
        return [replace(claim, given=((words, each.dtype),)) for each in premise]

    def _tuple(self, claim: DtypeClaim) -> DtypeClaim | None:
        """Types in brackets, such as "(`float`, `half`, `half`)", after a head such as "(C, A, B)"."""
        text, run, head = claim.passage.text, claim.run, self._tuple_head
        is_bracketed = (
            re.search(r"(?<!\w)(?<!\w )\(`?$", claim.context) and text[run[-1].end :].lstrip("`")[:1] == ")"
        )
        if not is_bracketed or len(run) != len(head) or says(self.cues.denials, text[: 2 * NEAR]):
            return None
        given = tuple(zip(head[:-1], (each.dtype for each in run), strict=False))
        targets = self._targets(claim.context)
        return replace(claim, kind="open", targets=targets, run=run[-1:], about=(head[-1],), given=given)

    def _pairs(self, passage: Passage, runs: list[list[NamedType]], parent: str) -> Iterator[DtypeClaim]:
        """Conversions such as "`float` -> `half`", alone or after the words that introduce a list."""
        text, cues = passage.text, self.cues
        lead = _before(text, runs[0][0].start, 0)
        is_alone = not re.search(r"\w", text[: runs[0][0].start] + text[runs[-1][-1].end :][:NEAR])
        is_listed = is_alone or says(cues.lists, lead)
        is_denied = says(cues.denials, text[: 2 * NEAR]) or says(cues.denials, parent)
        for (before, run), following in zip(pairwise(runs), [*runs[2:], None], strict=True):
            if _is_arrow(text, before, run) and (is_listed or is_denied):
                # In "a -> b, c -> d", the c belongs to the next pair.
                own = tuple(run[:-1] if following and _is_arrow(text, run, following) else run) or (run[0],)
                given = ((_SOURCE, before[-1].dtype),)
                kind: ClaimKind = "aside" if is_denied else "open"
                yield DtypeClaim(kind, self._targets(lead), passage, own, (_DESTINATION,), given, lead)

    def _is_bare(self, text: str) -> bool:
        """Whether the text holds little but names of targets."""
        if self._targets(text):
            text = re.sub(r"[(（].*?[)）]", "", text)
            while word := says(self.settings.backends.target_words, text):
                text = text[: word.start()] + text[max(word.end(), word.start() + 1) :]
        return len(re.findall(r"[A-Za-z]{4,}|[^\W\0-\x7f]{3,}", text)) <= bool(self._targets(text))

    def _targets(self, text: str) -> tuple[str, ...]:
        return tuple(name for name, target in self.settings.api.targets.items() if says(target.names, text))


def _is_arrow(text: str, before: list[NamedType], after: list[NamedType]) -> bool:
    return bool(_ARROW.fullmatch(text, before[-1].end, after[0].start))


def _before(text: str, offset: int, start: int) -> str:
    """The near part of the sentence before an offset, from `start` on."""
    return text[max(start, range_at(sentences(text), offset)[0], offset - NEAR) : offset]
