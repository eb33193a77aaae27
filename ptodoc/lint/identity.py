"""What makes two findings the same fault, when lines have moved and files have been edited."""

import hashlib
import re
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import astuple

from ptodoc.model.finding import Finding

_SEPARATOR = re.compile(r"[,;] (?![^()<>]*[)>])")  # between the items of a list, and not between operands
_MOST_COMPARED = 100  # or a long table that was rewritten would take quadratic time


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


def cancel_partly_mended(
    findings: Sequence[Finding], known: Sequence[Identity]
) -> tuple[list[Finding], list[Identity]]:
    """As `cancel`, for messages that list fewer things than before: mending some of them is no new fault."""
    spare: dict[tuple[str, str], list[Identity]] = defaultdict(list)
    for identity in known:
        spare[identity.path, identity.rule].append(identity)
    new = []
    for finding in findings:
        alike = spare.get((finding.place.path, finding.rule), [])
        near = islice(alike, _MOST_COMPARED)
        if longer := next((old for old in near if _lists_fewer(finding.message, old.message)), None):
            alike.remove(longer)
        else:
            new.append(finding)
    return new, [identity for alike in spare.values() for identity in alike]


def _lists_fewer(message: str, earlier: str) -> bool:
    (first, *rest), (old_first, *old_rest) = _SEPARATOR.split(message), _SEPARATOR.split(earlier)
    # The first item carries the words that open the message.
    leads = (first.removesuffix(item) for item in old_rest if first.endswith(f" {item}"))
    opens_alike = first == old_first or any(map(old_first.startswith, leads))
    return opens_alike and len(rest) < len(old_rest) and set(rest) <= set(old_rest)


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """One for each finding, all different, and the same for as long as the faulty line is."""
    seen: Counter[Identity] = Counter()
    prints = []
    for identity in map(identify, findings):
        seen[identity] += 1
        parts = (*astuple(identity), seen[identity])
        data = "\0".join(map(str, parts)).encode(errors="replace")
        prints.append(hashlib.blake2b(data, digest_size=12).hexdigest())  # fixed: CI services store them
    return prints
