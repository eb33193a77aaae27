"""What makes two findings the same fault, when lines have moved and files have been edited."""

import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from ptodoc.engine.tree import digest
from ptodoc.model.finding import Finding


class Identity(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A finding without its position. Baselines store these: the fields and the checksum are fixed."""

    path: str
    rule: str
    message: str
    line_checksum: int  # in decimal, because spell checkers "correct" hexadecimal


# What two identities must share to be one fault.
Likeness = Callable[[Identity], Hashable]


def identify(finding: Finding) -> Identity:
    line = "".join(finding.excerpt.split())  # a table that is aligned anew still holds the same rows
    return Identity(finding.place.path, finding.rule, finding.message, zlib.crc32(line.encode()))


def identical(identity: Identity) -> Hashable:
    return identity


def same_message(identity: Identity) -> Hashable:
    """The faulty line was edited, and not mended."""
    return identity.path, identity.rule, identity.message


def same_line(identity: Identity) -> Hashable:
    """The line is as it was, and what is said about it changed."""
    return identity.path, identity.rule, identity.line_checksum


def in_any_file(identity: Identity) -> Hashable:
    return identity.rule, identity.message, identity.line_checksum


def cancel(
    findings: Sequence[Finding], known: Sequence[Identity], *likenesses: Likeness
) -> tuple[list[Finding], list[Identity]]:
    """What is left of both sides once each known fault has excused at most one finding, earliest first."""
    new = [(identify(finding), finding) for finding in findings] if known else []
    if not new:
        return list(findings), list(known)
    for likeness in likenesses:
        spare: dict[Hashable, deque[Identity]] = defaultdict(deque)
        for identity in known:
            spare[likeness(identity)].append(identity)
        unmatched = []
        for pair in new:
            if alike := spare.get(likeness(pair[0])):
                alike.popleft()
            else:
                unmatched.append(pair)
        new, known = unmatched, [identity for alike in spare.values() for identity in alike]
    return [finding for _, finding in new], list(known)


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """One for each finding, all different, and the same for as long as the faulty line is."""
    seen: Counter[Identity] = Counter()
    prints = []
    for identity in map(identify, findings):
        seen[identity] += 1
        parts = (*astuple(identity), seen[identity])
        prints.append(digest("\0".join(map(str, parts)).encode(errors="replace")))
    return prints
