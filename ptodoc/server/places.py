"""Between ptodoc's places and the editor's. Editors count columns in UTF-16, unless they agree otherwise."""

import os

from lsprotocol import types as lsp
from pygls import uris
from pygls.workspace import PositionCodec

from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place
from ptodoc.workspace.files import read_text
from ptodoc.workspace.names import as_text, on_disk


class Addresses:
    """The editor may know the root by a path with links in it, and files must be named as it names them."""

    def __init__(self, root: str, editors_folder: str) -> None:
        self._root = root
        from_folder = os.path.relpath(root, os.path.realpath(editors_folder))
        as_named = os.path.normpath(os.path.join(editors_folder, from_folder))
        self._editors_root = as_named if os.path.realpath(as_named) == root else root

    def path(self, uri: str) -> str:
        """A document's path in the project, or "" if it is outside."""
        name = uris.to_fs_path(uri) or ""
        below = os.path.realpath(name).removeprefix(self._root + os.sep) if name else ""
        return "" if os.path.isabs(below) else as_text(below).replace(os.sep, "/")

    def uri(self, path: str) -> str:
        return uris.from_fs_path(os.path.normpath(os.path.join(self._editors_root, on_disk(path)))) or ""


class Places:
    """For the files as they are at one moment."""

    def __init__(self, facts: Facts, addresses: Addresses, codec: PositionCodec) -> None:
        self.facts = facts
        self.addresses = addresses
        self._codec = codec
        self._lines: dict[str, list[str]] = {}

    def line(self, path: str, number: int) -> str:
        if path not in self._lines:
            is_ours = self.facts.kind(path) == "file"
            self._lines[path] = read_text(self.facts, path).text.split("\n") if is_ours else []
        return "".join(self._lines[path][number - 1 : number])

    def position(self, path: str, line: int, column: int) -> lsp.Position:
        before = self.line(path, line)[: column - 1] if column > 1 else ""
        return lsp.Position(line - 1, self._codec.client_num_units(before))

    def range(self, place: Place) -> lsp.Range:
        start = self.position(place.path, place.line, place.column)
        end = self.position(place.path, place.end_line, place.end_column) if place.end_line else start
        return lsp.Range(start, end)

    def location(self, place: Place) -> lsp.Location:
        return lsp.Location(self.addresses.uri(place.path), self.range(place))

    def place(self, path: str, position: lsp.Position) -> Place:
        line = self.line(path, position.line + 1)
        at = self._codec.position_from_client_units([line], lsp.Position(0, position.character))
        return Place(path, position.line + 1, at.character + 1)
