"""Claims about backends in prose. Only a clause that is wholly about the op counts, not one about a mode."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Literal

from ptodoc.analysis.claims.sentences import clauses
from ptodoc.analysis.claims.support import SupportClaim, op_named
from ptodoc.analysis.claims.target_names import plain, target_lists
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.page import Passage
from ptodoc.model.settings.section import says
from ptodoc.model.strings import any_of

_PRONOUN = re.compile(r"\b[Ii]t\b|它")
_NAME = re.compile(r"(?<![\w.:])(?:\w+::|[a-z]+\.)*[A-Za-z]\w+", re.ASCII)
_LABEL = re.compile(
    r"(?:{targets}[- ]only|note|status|implementation status|availability|注意?|说明|状态) ?: ?", re.I
)
# What may follow a claim without narrowing it. After a comma or "for", a mode or a type often does.
_END = (
    r"\)? ?(?:$|[—–]| - |\((?:see|参?见|not on)"
    r"|, ?(?:not on|(?:and )?(?:is )?not (?:available|supported) on) {targets}$)"
)


def sentence_claims(
    facts: Facts, path: str, passage: Passage, subject: Op | None, general: bool, label: tuple[str, ...] = ()
) -> Iterator[SupportClaim]:
    """`general`: a first clause that names no op is about `subject`. `label`: the targets it stands under."""
    about: Op | None = None  # what "It" stands for
    has_pronoun = _PRONOUN.search(passage.text)
    for index, (start, end) in enumerate(clauses(passage.text)):
        text = clause = passage.text[start:end].rstrip(".;!?。；！？*_")
        if len(clause) > 600 or not (has_pronoun or facts.settings.backends.may_claim(clause)):
            about = None
            continue
        runs = list(target_lists(facts.settings, clause))
        if not (runs or label or has_pronoun):
            continue
        for run in reversed(runs):
            text = f"{text[: run.start]}{{targets}}{text[run.end :]}"
        text, named = _with_op(facts, path, text, subject, about)
        about = named if text.startswith("{op}") else None
        op = named or (subject if general and index == 0 else None)
        if op and runs:
            place = passage.place(path, start + runs[0].start, start + runs[0].end)
            if said := _meaning(facts, text):
                yield SupportClaim(op, said, runs[0].targets, place)
        elif op and label and index == 0 and (said := _meaning(facts, f"{{targets}}: {text}")):
            yield SupportClaim(op, said, label, passage.place(path, start, start + len(clause)))


def _with_op(
    facts: Facts, path: str, text: str, subject: Op | None, about: Op | None
) -> tuple[str, Op | None]:
    """The clause in a normal form, with `{op}` in place of its first op."""
    text = plain(unicodedata.normalize("NFKC", text))
    text = text[found.end() :] if (found := _LABEL.match(text)) and text[found.end() :] else text
    if about and (found := _PRONOUN.match(text)):
        return f"{{op}}{text[found.end() :]}", about
    if subject and (found := says(facts.settings.backends.op_words, text)):
        return f"{text[: found.start()]}{{op}}{text[found.end() :]}", subject
    for found in _NAME.finditer(text):
        name = found[0]
        for suffix in facts.settings.backends.suffixes:
            name = name.removesuffix(suffix)
        op = op_named(facts, name, path)
        if op and (name.endswith(op.name) or "." in name):
            return f"{text[: found.start()]}{{op}}{text[found.end() :]}", op
    return text, None


def _meaning(facts: Facts, text: str) -> Literal["implemented", "missing", "only"] | None:
    backends = facts.settings.backends
    if _whole(backends.only_cues).match(text):
        return "only"
    if _whole(backends.missing_cues).match(text):
        return "missing"
    return "implemented" if _whole(backends.implemented_cues).match(text) else None


@cache
def _whole(cues: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f"{any_of(cues)}{_END}", re.IGNORECASE)
