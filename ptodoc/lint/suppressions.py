"""Findings that the project has chosen not to hear: by a comment in a page, or by `per-path-ignores`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from ptodoc.config.catalogue import expand, read_rules
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Place, place_at
from ptodoc.model.page import Block, Container, Table, Verbatim, is_markdown
from ptodoc.workspace.files import read_text

UNUSED = "text/unused-suppression"

_COMMENT = re.compile(
    r"ptodoc\s*[:：]\s*ignore(?P<page>-page)?(?![\w-])[\s:：]*"
    r"(?P<names>(?:\s*[,，]\s*|(?a:\w+(?:[/-]\w+)*/?))*)(?P<reason>.*)",
    re.IGNORECASE | re.DOTALL,
)
_CONFIGURATIONS = ("ptodoc.toml", "pyproject.toml")
_MOST_STACKED = 50  # comments above one block, or a page of nothing else would take quadratic time
_WHOLE_PAGE = 0  # in place of a line


class Suppression(Struct, frozen=True, tag=True):
    place: Place  # of the comment
    names: tuple[str, ...]  # rules or groups
    has_reason: bool
    first: int  # the lines that it covers
    last: int


def comments_of(facts: Facts, path: str) -> Iterator[Suppression]:
    if not is_markdown(path) or "<!--" not in read_text(facts, path).text:
        return
    from ptodoc.readers.markdown.page import read_page  # a warm run loads no parser

    page = read_page(facts, path)
    positions = {id(block): index for index, block in enumerate(page.blocks)}
    for block, place, text in page.comments():
        if found := _COMMENT.match(text):
            names = tuple(re.findall(r"[\w/-]+", found["names"].lower()))
            lines = (_WHOLE_PAGE,) * 2 if found["page"] else _reach(page.blocks, positions[id(block)], place)
            yield Suppression(place, names, bool(re.search(r"\w", found["reason"])), *lines)


def _reach(blocks: Sequence[Block], at: int, comment: Place) -> tuple[int, int]:
    """Inside a block, that block or table row. On its own, the next block: a list or admonition is one."""
    if isinstance(blocks[at], Table):
        return comment.line, comment.line
    if not isinstance(blocks[at], Verbatim):
        return blocks[at].line, blocks[at].end_line
    depth = len(blocks[at].containers)
    rest = (blocks[index] for index in range(at + 1, len(blocks)))
    near = islice(rest, _MOST_STACKED)
    opener = next((b for b in near if not (isinstance(b, Verbatim) and b.kind == "comment")), blocks[at])
    last = opener.end_line
    for block in rest:
        if not _share_container(opener.containers[depth:], block.containers[depth:]):
            break
        last = block.end_line
    return comment.line, last


def _share_container(one: tuple[Container, ...], other: tuple[Container, ...]) -> bool:
    """The items of a list count as one container."""
    return bool(one and other) and (one[0] == other[0] or one[0].kind == other[0].kind == "item")


class Suppressions:
    """Hides findings, and remembers which suppressions did so."""

    def __init__(self, facts: Facts, comments: Iterable[Suppression]) -> None:
        self._rules = read_rules(facts)
        self._comments = list(comments)
        self._covering: dict[tuple[str, int], list[Suppression]] = defaultdict(list)
        for comment in self._comments:
            for line in range(comment.first, comment.last + 1) if comment.has_reason else ():
                self._covering[comment.place.path, line].append(comment)
        self._ignores = facts.settings.per_path_ignores
        for names in self._ignores.values():
            expand(names, self._rules, "[per-path-ignores]")
        self._ignored = {pattern: set(facts.files([pattern])) for pattern in self._ignores}
        self._used: set[tuple[Place | str, str]] = set()

    def hide(self, finding: Finding) -> bool:
        if not (self._covering or self._ignores):
            return False
        at = finding.place
        active: list[tuple[Place | str, tuple[str, ...]]] = [
            (comment.place, comment.names)
            for line in (_WHOLE_PAGE, at.line)
            for comment in self._covering.get((at.path, line), ())
        ]
        active += [
            (pattern, names) for pattern, names in self._ignores.items() if at.path in self._ignored[pattern]
        ]
        covering = (finding.rule, finding.rule.partition("/")[0])
        used = {(key, name) for key, names in active for name in names if name.rstrip("/") in covering}
        self._used |= used
        return bool(used)

    def faults(self, facts: Facts, ran: Sequence[str]) -> Iterator[Finding]:
        """Comments that are malformed, and suppressions that hid nothing although their rules ran."""
        for comment in self._comments:
            if not comment.names or not comment.has_reason:
                message = f"this suppression {'gives no reason' if comment.names else 'names no rule'}"
                remedy = "write `<!-- ptodoc: ignore RULE: reason -->`"
                yield Finding(
                    UNUSED,
                    comment.place,
                    f"{message}, so it has no effect",
                    help=remedy,
                    subjects=comment.names or ("no rule",),
                )
            else:
                yield from self._idle(comment.place, comment.names, comment.place, ran)
        for pattern, names in self._ignores.items():
            if place := _configured_at(facts, pattern):
                yield from self._idle(pattern, names, place, ran)

    def _idle(
        self, key: Place | str, names: Sequence[str], at: Place, ran: Sequence[str]
    ) -> Iterator[Finding]:
        for name in names:
            try:
                members = expand([name], self._rules, "this suppression has no effect")
            except Failure as failure:
                yield Finding(UNUSED, at, failure.problem, help=failure.remedy, subjects=(name,))
                continue
            # What the engine itself reports is not seen here, so nothing can be said about it.
            checked = [rule for rule in members if self._rules[rule].scope != "run"]
            if checked and (key, name) not in self._used and all(rule in ran for rule in checked):
                yield Finding(
                    UNUSED,
                    at,
                    f"there is no `{name}` finding here to suppress",
                    help="remove it",
                    subjects=(name,),
                )


def _configured_at(facts: Facts, pattern: str) -> Place | None:
    """Where the project's own configuration has the pattern. One that it inherits is not its to remove."""
    path = next((name for name in _CONFIGURATIONS if facts.kind(name) == "file"), "")
    text = read_text(facts, path).text if path else ""
    table = text.find("per-path-ignores")
    key = re.compile(rf"""["']{re.escape(pattern)}["']\s*=""").search(text, table) if table >= 0 else None
    return place_at(path, text, key.start()) if key else None
