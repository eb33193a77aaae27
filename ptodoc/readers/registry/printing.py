"""What a backend prints beside a mnemonic: how many operands, and which attributes."""

import re
from collections.abc import Iterator

from ptodoc.model.compiler import Mention, PrintedOperands
from ptodoc.readers.registry.outline import Outline

_ATTRIBUTE = re.compile(r"(?:\{|^, |>, |\d, )([A-Za-z_]\w*) = ")
_LIST_END = re.compile(r" ?[:)]|, \{")  # the types, the bracket or the attributes
_JOINS = ("<<", "+")


def attributes_in(outline: Outline, start: int, end: int) -> Iterator[Mention]:
    """`{mode = ` and `, mode = `. The keywords of a custom syntax look alike, and come along."""
    for at in outline.literals_in(start, end):
        origin = outline.code.tokens[at].start + 1
        for found in _ATTRIBUTE.finditer(outline.words[at][1:-1]):
            if not outline.is_inert(at):
                yield Mention(found[1], outline.source.place(origin + found.start(1), origin + found.end(1)))


def attribute_parameters(outline: Outline, start: int, end: int) -> tuple[int, ...]:
    """Which parameters of a helper it prints as an attribute's name: `"{" + key + " = "`."""
    code, opener = outline.code, outline.opener_before(start)
    if opener < 0:
        return ()
    keys = {
        code.word(at - 2)
        for at in outline.literals_in(start, end)
        if outline.string(at).startswith(" = ")
        and any(outline.string(before).endswith("{") for before in (at - 4, at - 5))
    }
    return tuple(index for index, (_, last) in enumerate(code.items(opener)) if code.word(last - 1) in keys)


def passed_words(outline: Outline, start: int, end: int) -> Iterator[tuple[str, int, Mention]]:
    """Each plain word that is an argument of a call, with the callee and its position."""
    for at in outline.literals_in(start, end):
        opener = outline.enclosing(at)
        if (
            outline.string(at).isidentifier()
            and outline.code.word(opener) == "("
            and opener in outline.code.closer
        ):
            for index, extent in enumerate(outline.code.items(opener)):
                if extent == (at, at + 1):
                    yield outline.code.word(opener - 1), index, Mention(outline.string(at), outline.place(at))


def operands_in(outline: Outline, start: int, end: int) -> Iterator[PrintedOperands]:
    calls, code = outline.settings.compiler.calls, outline.code
    for at in range(start, end):
        word = outline.words[at]
        if word in calls.print_arguments and code.word(at + 1) == "(":
            counts: tuple[int, int | None] | None = None
        elif word in calls.print_list and at + 1 in code.closer:
            first, last = code.items(at + 1)[-1] if code.items(at + 1) else (0, 0)
            if code.word(first) != "{" or code.after(first) != last:
                continue
            counts = (len(code.items(first)), len(code.items(first)))
        elif word.endswith(' ins("') and not outline.is_inert(at):
            counts = _streamed(outline, at, start, end)
        else:
            continue
        emits = outline.emits_in(outline.clause(at)[0], outline.statement_end(at))
        if len(emits) == 1 and emits[0].certain:
            yield PrintedOperands(emits[0].mnemonic, emits[0].place, counts)
        elif not emits and _is_unconditional(outline, at, start):
            yield PrintedOperands("", outline.place(at), counts)


def _streamed(outline: Outline, at: int, start: int, end: int) -> tuple[int, int | None]:
    """The values behind `ins(`. There may be more, unless each is known to be one and the list ends."""
    code, count, single = outline.code, 0, True
    while code.word(at + 1) in _JOINS and not outline.string(at + 2):
        value = at + 2
        at = next((i for i in code.top(value, end) if code.word(i) in (*_JOINS, ";", ")", ",")), end) - 1
        count, single = count + 1, single and _is_one_operand(outline, value, at + 1, start)
        if code.word(at + 1) not in _JOINS or outline.string(at + 2) != ", ":
            break
        at += 2
    following = (outline.string(i) for i in outline.literals_in(at + 1, end) if not outline.is_inert(i))
    return count, count if count and single and _LIST_END.match(next(following, "")) else None


def _is_one_operand(outline: Outline, first: int, last: int, start: int) -> bool:
    """A call that spells one operand, or a variable that starts as one and is never added to."""
    words, spellers = outline.words, set(outline.settings.compiler.calls.print_operand)
    if last > first + 1:
        return not spellers.isdisjoint(words[first:last])
    writes = [at for at in range(start, first) if words[at] == words[first] and words[at + 1] in ("=", "+=")]
    values = ([words[i] for i in outline.code.top(at + 1, outline.statement_end(at))] for at in writes)
    return bool(writes) and all(not spellers.isdisjoint(v) and {"+", "+="}.isdisjoint(v) for v in values)


def _is_unconditional(outline: Outline, at: int, start: int) -> bool:
    """A helper serves many mnemonics, and what it prints under a condition may be for some of them only."""
    while at > start:
        if outline.words[outline.clause(at)[0]] in ("if", "else", "for", "while", "case"):
            return False
        at = outline.enclosing(at)
    return True
