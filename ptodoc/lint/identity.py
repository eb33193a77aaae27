"""What makes two findings the same fault, when lines have moved and files have been edited."""

import re
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.finding import Finding

_SEPARATOR = re.compile(r"[,;] (?![^()<>]*[)>])")  # between the items of a list, and not between operands
_NAMES = re.compile(r"`[^`]*`(?:, `[^`]*`)*")
_WORD = re.compile(r"[\w./+-]+")
_TOKEN = re.compile(r"`[^`]*`|\w+(?:[./]\w+)*")
_WHOLE_LAYOUT = "the twins are laid out differently from here on"
_MOST_COMPARED = 100  # or a long table that was rewritten would take quadratic time


class Fault(Struct, frozen=True, order=True, array_like=True, gc=False):
    """One subject of a finding, without its position. Baselines store these."""

    path: str
    rule: str
    op: str
    subject: str
    line_checksum: int  # tells like faults apart; in decimal, because spell checkers "correct" hexadecimal
    by_message: bool = False  # `subject` is the message of a whole finding, which had no subjects


# What two faults must share to be one.
Likeness = Callable[[Fault], Hashable]


def faults_of(finding: Finding) -> list[Fault]:
    whole = as_worded(finding)
    path = finding.filed_under or whole.path
    subjects = (Fault(path, whole.rule, finding.op, s, whole.line_checksum) for s in finding.subjects)
    return list(subjects) or [whole]


def files_of(findings: Iterable[Finding]) -> set[str]:
    """The paths that the findings' faults can have."""
    return {path for finding in findings for path in (finding.place.path, finding.filed_under) if path}


def as_worded(finding: Finding) -> Fault:
    line = "".join(finding.excerpt.split())  # a table that is aligned anew still holds the same rows
    return Fault(finding.place.path, finding.rule, "", finding.message, zlib.crc32(line.encode()), True)


def identical(fault: Fault) -> Hashable:
    return fault


def same_subject(fault: Fault) -> Hashable:
    """The faulty line was edited, and not mended."""
    return fault.path, fault.rule, fault.op, fault.subject


def same_line(fault: Fault) -> Hashable:
    return fault.path, fault.rule, fault.line_checksum


def same_file(fault: Fault) -> Hashable:
    return fault.path, fault.rule


def in_any_folder(fault: Fault) -> Hashable:
    """The file has moved, and its line may have been adapted to that."""
    return fault.path.rpartition("/")[2], fault.rule, fault.op, fault.subject


def in_any_file(fault: Fault) -> Hashable:
    """The line is as it was, and files have moved. That changes the paths in a subject, and a page's op."""
    subject = _WORD.sub(lambda word: "" if re.search(r"/|\.\w", word[0]) else word[0], fault.subject)
    return fault.rule, subject, fault.line_checksum


class FaultMatcher:
    """Tells which findings are new. A known fault excuses at most one, the earliest first.

    A finding is old once each of its subjects is excused. So mending some of them is nothing new.
    """

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._open = {index: faults_of(finding) for index, finding in enumerate(findings)}

    def new(self) -> list[Finding]:
        return [self._findings[index] for index in self._open]

    def new_faults(self) -> list[Fault]:
        return [fault for faults in self._open.values() for fault in faults]

    def excuse(self, known: Iterable[Fault], *likenesses: Likeness) -> list[Fault]:
        """Try one likeness after another. Returns the known faults that excused nothing."""
        for likeness in likenesses:
            spare: dict[Hashable, deque[Fault]] = defaultdict(deque)
            for fault in known:
                spare[fault.by_message, likeness(fault)].append(fault)
            for index, faults in list(self._open.items()) if spare else ():
                left = [fault for fault in faults if not _take(spare, fault, likeness)]
                if left and not _take(spare, as_worded(self._findings[index]), likeness):
                    self._open[index] = left
                else:
                    del self._open[index]
            known = [fault for alike in spare.values() for fault in alike]
        return list(known)

    def excuse_by_wording(
        self, known: Iterable[Fault], near: Likeness, same: Callable[[Fault, Fault], bool]
    ) -> list[Fault]:
        """As `excuse`, for faults that are `near` and known by a message for which `same(new, old)` holds."""
        spare: dict[Hashable, list[Fault]] = defaultdict(list)
        for fault in known:
            spare[fault.by_message, near(fault)].append(fault)
        for index in list(self._open):
            new = as_worded(self._findings[index])
            alike = spare.get((True, near(new)), [])
            if old := next((old for old in islice(alike, _MOST_COMPARED) if same(new, old)), None):
                alike.remove(old)
                del self._open[index]
        return [fault for alike in spare.values() for fault in alike]

    def excuse_layouts(self, known: Iterable[Fault]) -> list[Fault]:
        """As `excuse`. One message stood for all the differences in layout that are now told one by one.

        Its line does not count: where the first difference is depends on how a release lines twins up.
        """
        of_page: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in self.new():
            for path in files_of([finding]):
                of_page[path, finding.rule].append(finding)
        unused, pairs = [], set()
        for fault in known:
            is_whole = fault.by_message and fault.subject == _WHOLE_LAYOUT
            if is_whole and (found := of_page[fault.path, fault.rule]):
                pairs.add((fault.rule, found[0].filed_under))
            else:
                unused.append(fault)
        for index in list(self._open):
            if (self._findings[index].rule, self._findings[index].filed_under) in pairs:
                del self._open[index]
        return unused

    def excuse_restated(self, known: Iterable[Fault], overlapping: Callable[[str], Iterable[str]]) -> None:
        """Excuse what a known message says of the same line, under a rule that sees the same faults."""
        named: dict[Hashable, set[str]] = defaultdict(set)
        for fault in known:
            if fault.by_message:
                named[same_line(fault)].update(_split(fault.subject)[0])
        for index in list(self._open) if named else ():
            new, subjects = as_worded(self._findings[index]), set(self._findings[index].subjects)
            lines = (same_line(replace(new, rule=rule)) for rule in overlapping(new.rule))
            if subjects and any(subjects <= named[line] for line in lines):
                del self._open[index]


def _take(spare: dict[Hashable, deque[Fault]], fault: Fault, likeness: Likeness) -> bool:
    alike = spare.get((fault.by_message, likeness(fault)))
    return bool(alike and alike.popleft())


def partly_mended(new: Fault, old: Fault) -> bool:
    """Whether the message lists fewer of the same things."""
    return _has_fewer_items(new.subject, old.subject) or _has_fewer_names(new.subject, old.subject)


def _has_fewer_names(message: str, earlier: str) -> bool:
    """The same words, around shorter lists in code type."""
    lists = zip(_NAMES.findall(message), _NAMES.findall(earlier), strict=False)
    are_shorter = (set(names[1:-1].split("`, `")) <= set(old[1:-1].split("`, `")) for names, old in lists)
    return _NAMES.split(message) == _NAMES.split(earlier) and all(are_shorter)


def _has_fewer_items(message: str, earlier: str) -> bool:
    (first, *rest), (old_first, *old_rest) = _SEPARATOR.split(message), _SEPARATOR.split(earlier)
    # The first item carries the words that open the message.
    leads = (first.removesuffix(item) for item in old_rest if first.endswith(f" {item}"))
    opens_alike = first == old_first or any(map(old_first.startswith, leads))
    return opens_alike and len(rest) < len(old_rest) and set(rest) <= set(old_rest)


def reworded(new: Fault, old: Fault) -> bool:
    """Whether the message names nothing new and keeps most of its words."""
    (names, words), (old_names, old_words) = _split(new.subject), _split(old.subject)
    if not names and not old_names:
        return True
    return names <= old_names and 2 * len(words & old_words) > len(words)


def has_other_nearest(new: Fault, old: Fault) -> bool:
    """Whether the same fault of a declaration is now told against another of its overloads."""
    (first, *rest), (old_first, *old_rest) = new.subject.split("; "), old.subject.split("; ")
    return (
        first == old_first and "nearest overload" in first and bool(old_rest) and {*rest}.isdisjoint(old_rest)
    )


def _split(message: str) -> tuple[Counter[str], set[str]]:
    """What a message names (code, numbers, ops, targets and paths), and its ordinary words."""
    tokens = _TOKEN.findall(message)
    words = {token for token in tokens if token.isalpha() and token.islower()}
    return Counter(token.strip("`") for token in tokens if token not in words), words


def after_moves(text: str, moved: dict[str, str]) -> str:
    """The text, with each moved file under its new path."""
    return _WORD.sub(lambda word: moved.get(word[0], word[0]), text) if moved else text
