"""The items of a YAML or JSON file, as entries."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ptodoc.model.entry import NAME, EntryField, ListEntry
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place, line_starts
from ptodoc.model.page import is_markdown
from ptodoc.readers.yaml_nodes import compose


@fact
def data_entries(sources: Sources, path: str) -> tuple[ListEntry, ...]:
    return tuple(_Reader(path, sources.text(path)).entries(compose(sources, path), ()))


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.starts = line_starts(text)
        self.seen: set[int] = set()  # an alias may repeat a node, or lead back to it

    def entries(self, node: Node | None, section: tuple[str, ...]) -> Iterator[ListEntry]:
        if id(node) in self.seen:
            return
        self.seen.add(id(node))
        if isinstance(node, MappingNode):
            for key, value in node.value:
                yield from self.entries(value, (*section, str(key.value)))
        elif isinstance(node, SequenceNode):
            for index, item in enumerate(node.value):
                if id(item) not in self.seen and (entry := self.entry(node, index, section)):
                    yield entry
                yield from self.entries(item, (*section, *_title(item)))

    def entry(self, sequence: SequenceNode, index: int, section: tuple[str, ...]) -> ListEntry | None:
        start, end = self.start(item := sequence.value[index]), self.end(item)
        fields = tuple(self.fields(item, start))
        if not any(field.names for field in fields):
            return None
        line_start = self.text.rfind("\n", 0, start) + 1
        margin = self.text[line_start:start]
        if sequence.flow_style:
            separator, after = f",\n{margin}" if not margin.strip() else ", ", end
            others = sequence.value
            gone = (
                (self.end(others[index - 1]), end) if index else (start, self.start(others[1 % len(others)]))
            )
        else:
            if "-" not in margin:  # the dash has a line of its own
                line_start = self.text.rfind("\n", 0, self.text.rfind("-", 0, start)) + 1
            separator, after = f"\n{self.text[line_start:start]}", self.line_end(end)
            gone = (line_start - 1, after) if line_start else (0, after + 1)
        removal = self.place(*gone) if len(sequence.value) > 1 else None
        place, run = self.place(start, end), self.start(sequence)
        text = self.text[start:end]
        return ListEntry(place, text, fields, run, section, separator, self.place(after, after), removal)

    def fields(self, item: Node, origin: int) -> Iterator[EntryField]:
        pairs = item.value if isinstance(item, MappingNode) else []
        label, page = pairs[0] if len(pairs) == 1 else (None, item)
        if isinstance(page, ScalarNode) and is_markdown(page.value):
            source = self.text[origin : self.end(item)]
            yield EntryField(
                NAME, 0, len(source), source, "text", ((str(label.value) if label else "", page.value),)
            )
        elif isinstance(item, ScalarNode):
            yield self.scalar(NAME, item, origin)
        else:
            yield from self.values(pairs, "", origin)

    def values(self, pairs: list[tuple[Node, Node]], prefix: str, origin: int) -> Iterator[EntryField]:
        for key, value in pairs:
            name, colon = f"{prefix}{key.value}", self.text.find(":", self.end(key)) + 1
            if self.start(value) < colon:  # an alias, which has the place of its anchor
                continue
            if isinstance(value, MappingNode):
                yield from self.values(value.value, f"{name}.", origin)
            elif isinstance(value, ScalarNode) and self.start(value) < self.end(value):
                yield self.scalar(name, value, origin)
            else:
                empty = " []" if isinstance(value, SequenceNode) else ""
                yield EntryField(
                    name, colon - origin, self.end(value) - origin, "", "plain", before=" ", empty=empty
                )

    def scalar(self, key: str, node: ScalarNode, origin: int) -> EntryField:
        start, end, value = self.start(node) - origin, self.end(node) - origin, node.value.strip()
        if not node.tag.endswith(":str"):
            return EntryField(key, start, end, "", "quoted", empty="null")
        is_page = is_markdown(value)
        names = (("", value),) if is_page else ((value, ""),) if re.fullmatch(r"[\w:.]+", value) else ()
        return EntryField(
            key, start, end, value, "quoted" if node.style == '"' else "plain", names, empty='""'
        )

    def start(self, node: Node) -> int:
        return self.starts[node.start_mark.line] + node.start_mark.column

    def end(self, node: Node) -> int:
        """The parser ends a block only where the next token starts, after any comments."""
        while not isinstance(node, ScalarNode) and not getattr(node, "flow_style", True):
            last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
            if self.start(last) <= self.start(node):  # an alias
                break
            node = last
        start, end = self.start(node), self.starts[node.end_mark.line] + node.end_mark.column
        return start + len(self.text[start:end].rstrip())

    def line_end(self, offset: int) -> int:
        return self.starts[bisect_right(self.starts, offset)] - 1

    def place(self, start: int, end: int) -> Place:
        first, last = (bisect_right(self.starts, offset) for offset in (start, end))
        return Place(
            self.path, first, start - self.starts[first - 1] + 1, last, end - self.starts[last - 1] + 1
        )


def _title(item: Node) -> list[str]:
    """The title of a group that is written as `{name: Arithmetic, ops: [...]}`."""
    values = (value for _, value in item.value) if isinstance(item, MappingNode) else ()
    return [value.value for value in values if isinstance(value, ScalarNode)][:1]
