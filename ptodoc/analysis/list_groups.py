"""In which group of a list an op belongs."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ptodoc.analysis.lists import Listed, OpList, is_manifest
from ptodoc.analysis.op_pages import loose
from ptodoc.model.api import Op

_MOST = 0.8  # of an op's peers: lists that group alike still differ in a few ops
_TELLING = 4  # letters that two names start with


class Group(NamedTuple):
    entries: list[Listed]  # none if the list lacks the op's group
    doubt: str = ""  # why it is only a guess, or why there is none


def group_for(op: Op, file: OpList, lists: Sequence[OpList], ops: Sequence[Op]) -> Group:
    """Where the other lists have the op, this one has it too. Without them, it follows a relative."""
    own = _main_entries(file)
    listed = {each.op: each.group for each in own}
    neighbours = [each for each in ops if each.namespace == op.namespace and each.qualified in listed]
    if known := _known_group(op, own, lists):
        # The list may be meant for one namespace only.
        doubt = "" if neighbours else f"it has no other op of `{op.namespace}`"
        if any(each.name == op.name for each in own):
            doubt = "it has another op of that name, and a reader could not tell the two apart"
        return known._replace(doubt=known.doubt or doubt)
    group = _members(own, listed[neighbours[0].qualified]) if neighbours else []
    if group and {each.op for each in group} == {each.qualified for each in neighbours}:
        return Group(group)  # it holds one whole namespace, and nothing else
    # Every list follows the same relative, even one that lacks it.
    relatives = (each for each in ops if each != op and any(other.has(each) for other in lists))
    for relative in sorted(relatives, key=lambda each: _likeness(op, each), reverse=True):
        if relative.qualified in listed:
            group = _members(own, listed[relative.qualified])
        else:
            group = known.entries if (known := _known_group(relative, own, lists)) else []
        if group:
            return Group(group, f"no list gives it a group, and {relative.name} is most like it")
    return Group([], "no list gives it a group")


def _known_group(op: Op, own: list[Listed], lists: Sequence[OpList]) -> Group | None:
    witnesses = [(other, peers) for other in lists if (peers := _peers(op, other))]
    # One group holds all, unless the other lists know it as one group of several.
    rivals = {_title(each.group) for other, _ in witnesses for each in other.entries}
    if len({each.group for each in own}) == 1 and _title(own[0].group) not in rivals:
        return Group(own)
    answers = [(other, found) for other, peers in witnesses if (found := _group_of(peers, other, own))]
    if answers:
        other, (group, is_clear) = answers[0]
        is_clear &= is_manifest(other) or all(found[0] == group for _, found in answers)
        return Group(_members(own, group), "" if is_clear else "the other lists group it in another way")
    if witnesses:
        other, peers = witnesses[0]
        return Group([], f"it has no group like `{peers[0].group[-1]}` of {other.path}")
    return None


def _main_entries(file: OpList) -> list[Listed]:
    """The entries of the one table or list that has all its ops, if the page goes on to name some again."""
    entries = [each for each in file.entries if each.op]
    run = Counter(each.entry.run for each in entries).most_common(1)[0][0]
    main = [each for each in entries if each.entry.run == run]
    return main if {each.op for each in main} == {each.op for each in entries} else entries


def _members(entries: Sequence[Listed], group: tuple[str, ...]) -> list[Listed]:
    return [each for each in entries if each.group == group]


def _title(group: tuple[str, ...]) -> str:
    return loose(group[-1]) if group else ""


def _peers(op: Op, file: OpList) -> list[Listed]:
    """The op's group in another list. A list without groups says nothing."""
    if op.qualified not in {each.op for each in file.entries}:
        return []
    entries = _main_entries(file)
    own = next(each for each in entries if each.op == op.qualified)
    has_category = any(file.is_category(field) and field.value for field in own.entry.fields)
    is_grouped = has_category or any(each.group != own.group for each in entries)
    return _members(entries, own.group) if is_grouped and own.group else []


def _group_of(
    peers: Sequence[Listed], other: OpList, own: Sequence[Listed]
) -> tuple[tuple[str, ...], bool] | None:
    """The group of the same name, or else the one with most of the peers; and whether that is clear."""
    named = {each.group for each in own if _title(each.group) == _title(peers[0].group)}
    if len(named) == 1:
        return named.pop(), True
    wanted = {each.op for each in peers}
    votes = Counter(each.group for each in own if each.op in wanted)
    if not votes or 2 * votes.total() < len(wanted) - 1:  # a few strays are no sign of the group
        return None
    group, count = votes.most_common(1)[0]
    # It is the same group under another name only if each has most of the other's ops.
    elsewhere = {each.op for each in other.entries} - wanted
    non_peers = sum(each.op in elsewhere for each in _members(own, group))
    return group, count >= _MOST * (votes.total() + non_peers)


def _likeness(op: Op, other: Op) -> tuple[bool, int, int]:
    """How alike two ops are: by namespace, by the start of the name and the operands, then by nearness."""
    starts_alike = op.name[:_TELLING].lower() == other.name[:_TELLING].lower()
    kinds, other_kinds = ([operand.kind for operand in each.overloads[0].operands] for each in (op, other))
    distance = abs(op.place.line - other.place.line)
    return op.namespace == other.namespace, starts_alike + (kinds == other_kinds), -distance
