"""A parsed translation unit, in the child: whose each of its files is, and what went wrong in them."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from ptodoc.readers.cpp.parser import libclang
from ptodoc.readers.cpp.parser.includes import relative
from ptodoc.readers.cpp.parser.toolchain import Toolchain
from ptodoc.workspace.names import as_text, on_disk

NOT_FOUND = re.compile(r"'(.*)' file not found")
_LINE_NUMBERS = re.compile(r"(\.[a-z]{1,3})(?::\d+)+")
_QUOTED = re.compile(r"""['"].*['"]|(?<=: ).+""")

_Owner = Literal["given", "project", "toolchain", "vendor", "refused"]


class Unit:
    def __init__(
        self,
        raw: Any,
        root: str,
        main: str,
        texts: dict[str, bytes],
        given: set[str],
        toolchain: Toolchain,
        vendors: tuple[str, ...],
        private: tuple[str, ...],
    ) -> None:
        """`texts` stand in for files, and those that are `given` are ptodoc's own.

        `vendors` are include folders outside the project. The project's `private` files are refused.
        """
        self.raw = raw  # the bindings' TranslationUnit
        self.root = root
        self.main = main
        self._texts = texts
        self._given = given
        self._toolchain = toolchain
        self._private = private
        self._vendors = tuple(os.path.join(os.path.realpath(folder), "") for folder in vendors)
        self._known: dict[str, tuple[_Owner, str]] = {}
        self._by_handle: dict[int, str] = {}
        self._preferred: dict[str, str] = {}
        self._read: dict[str, bytes] = {}
        self._real_folder = lru_cache(maxsize=None)(os.path.realpath)
        self.files: dict[str, Any] = {}  # the project's and the vendors', by path
        self.refused: dict[str, Any] = {}  # by name: the location of the include
        for file, included_at in libclang.inclusions(raw):
            name = libclang.file_name(file)
            owner, path = self._whose(name)
            if owner == "refused":
                self.refused[name] = included_at
            elif owner in ("project", "vendor"):
                self.files[path] = file

    def path(self, file: Any) -> str:
        """The path of a file of the project, and "" for any other or none."""
        if isinstance(file, int) and file in self._by_handle:
            return self._by_handle[file]
        owner, path = self._whose(libclang.file_name(file)) if file else ("given", "")
        path = self._preferred.get(path, path) if owner == "project" else ""
        if isinstance(file, int):
            self._by_handle[file] = path
        return path

    @property
    def own_files(self) -> list[str]:
        return [path for path in self.files if not os.path.isabs(path)]

    def prefer(self, paths: Iterable[str]) -> None:
        """Know these files by these paths, also where they were included through a link."""
        wanted = {os.path.realpath(os.path.join(self.root, on_disk(path))): path for path in paths}
        for path in list(self.files):
            other = wanted.get(self._real(os.path.join(self.root, on_disk(path))), path)
            if other != path:
                self._preferred[path] = other
                self.files[other] = self.files.pop(path)

    def text(self, path: str) -> bytes:
        """A file of the project as clang read it. Offsets count its bytes."""
        if path not in self._read:
            name = os.path.normpath(os.path.join(self.root, on_disk(path)))
            self._read[path] = self._texts[name] if name in self._texts else Path(name).read_bytes()
        return self._read[path]

    def errors(self) -> Iterator[Any]:
        return (each for each in self.raw.diagnostics if each.severity >= libclang.ERROR)

    @cached_property
    def missing(self) -> list[str]:
        """The names in the includes that were not found."""
        found = (NOT_FOUND.match(libclang.message_of(error)) for error in self.errors())
        return sorted({each[1] for each in found if each})

    def portable(self, message: str) -> str:
        """A message without the checkout's path, line numbers, or anything of a vendor's that it quotes."""
        message = " ".join(_LINE_NUMBERS.sub(r"\1", message.replace(self.root + os.sep, "")).split())
        return _QUOTED.sub("'…'", message) if self.reads_vendor else message

    @cached_property
    def reads_vendor(self) -> bool:
        return any(map(os.path.isabs, self.files))

    def _whose(self, name: str) -> tuple[_Owner, str]:
        if name not in self._known:
            self._known[name] = self._find_owner(name)
        return self._known[name]

    def _find_owner(self, name: str) -> tuple[_Owner, str]:
        if name in self._given:
            return "given", ""
        plain, own = os.path.normpath(name), os.path.join(self.root, "")
        if plain == name and self._toolchain.holds(name) and not name.startswith(own):
            return "toolchain", ""
        real = self._real(name)
        # A link keeps the name that the project gives it, unless `..` then leads elsewhere.
        path = plain if plain.startswith(own) and self._real(plain) == real else real
        if ".git" in real.removeprefix(own).casefold().split(os.sep):
            return "refused", ""
        if real.startswith(own):
            path = as_text(relative(self.root, path))
            return ("refused", "") if path in self._private else ("project", path)
        if self._toolchain.holds(real):
            return "toolchain", ""
        return ("vendor", real) if real.startswith(self._vendors) else ("refused", "")

    def _real(self, name: str) -> str:
        folder, last = os.path.split(name)
        return (
            os.path.realpath(name) if os.path.islink(name) else os.path.join(self._real_folder(folder), last)
        )
