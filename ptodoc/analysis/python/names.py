"""Follows a dotted name from module to module, to where it is defined."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ptodoc.model.facts import Facts
from ptodoc.model.python import Binding, Module
from ptodoc.readers.python.modules import package_of, read_interface, root_prefixes

_ENDINGS = (
    "/__init__.py",
    "/__init__.pyi",
    ".py",
    ".pyi",
)  # a module is what runs, so it comes before its stub


class PythonName(NamedTuple):
    path: str  # of a file, or of a folder without `__init__.py`, which ends in "/"
    name: str = ""  # dotted within a class; "" for the module itself

    def child(self, name: str) -> "PythonName":
        return PythonName(self.path, f"{self.name}.{name}" if self.name else name)

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]


class Modules:
    """Reads a module when a name leads into it. None always means that a name cannot be followed."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.file_of = cache(self._file_of)
        self.module = cache(self._module)
        self._members: dict[tuple[str, str], PythonName | None] = {}

    def _module(self, path: str) -> Module:
        return Module() if path.endswith("/") else read_interface(self.facts, path)

    def _file_of(self, module: str) -> str:
        """The file of an absolute module name, or ""."""
        parent, _, name = module.rpartition(".")
        if parent:
            return self.submodule(self.file_of(parent), name)
        roots = root_prefixes(self.facts)
        # Only a folder that is set aside for packages may hold one without `__init__.py`.
        found = (self.submodule(root, name) if root else self._file_at(name) for root in roots)
        return next(filter(None, found), "") if name else ""

    def _file_at(self, stem: str) -> str:
        return next((stem + end for end in _ENDINGS if self.facts.kind(stem + end) == "file"), "")

    def submodule(self, path: str, name: str) -> str:
        if not (folder := _folder(path)):
            return ""
        stem = folder + name
        return self._file_at(stem) or (f"{stem}/" if self.facts.kind(stem) == "folder" else "")

    def module_name(self, path: str) -> str:
        stem = path.rpartition("/")[2].partition(".")[0]
        return ".".join([*package_of(self.facts, path), *([] if _folder(path) else [stem])])

    def binding(self, target: PythonName) -> Binding:
        first, *others = target.name.split(".")
        binding = self.module(target.path).bindings[first]
        for name in others:
            binding = binding.members[name]
        return binding

    def _providers(self, path: str) -> Iterator[tuple[str, frozenset[str] | None]]:
        """The files whose names a module has: itself and those of its star imports, with what each lets out.

        A file is "" where it is not the project's.
        """
        pending: list[tuple[str, frozenset[str] | None]] = [(file, None) for file in self._with_stub(path)]
        seen = {path}
        for file, allowed in pending:
            yield file, allowed
            for other in map(self.file_of, reversed(self.module(file).stars)) if file else ():
                if other not in seen:
                    seen.add(other)
                    exports = self.module(other).exports if other else None
                    listed = None if exports is None else frozenset(entry.name for entry in exports)
                    pending.append((other, listed if allowed is None else allowed & (listed or allowed)))

    def _with_stub(self, path: str) -> list[str]:
        return (
            [path, f"{path}i"] if path.endswith(".py") and self.facts.kind(f"{path}i") == "file" else [path]
        )

    def _binders(self, path: str, name: str) -> Iterator[str]:
        """The files that give a module a name."""
        for file, allowed in self._providers(path):
            if file and name in self.module(file).bindings and _lets_out(path, file, allowed, name):
                yield file

    def has(self, path: str, name: str) -> bool:
        return any(self._binders(path, name)) or bool(self.submodule(path, name))

    def is_closed(self, path: str) -> bool:
        """Whether every name of the module is known."""
        if path.endswith("/"):
            return False  # other distributions may add to a namespace package
        described = self._with_stub(path)[-1]
        return all(file and not self.module(file).dynamic for file, _ in self._providers(described))

    def is_compiled(self, path: str) -> bool:
        """Whether some of its names are known from a stub alone."""
        return any(file.endswith(".pyi") for file, _ in self._providers(path))

    def bindings(self, path: str) -> dict[str, Binding]:
        """A module's names, with what its star imports bring."""
        found: dict[str, Binding] = {}
        for file, allowed in self._providers(path):
            for name, binding in self.module(file).bindings.items() if file else ():
                if _lets_out(path, file, allowed, name):
                    found.setdefault(name, binding)
        return found

    def members(self, path: str) -> list[str]:
        """A module's names and, of a package, its submodules."""
        folder = _folder(path)
        inside = [f"/{folder}{pattern}" for pattern in ("*.py", "*.pyi", "*/__init__.py*")] if folder else []
        files = (file[len(folder) :].partition("/")[0] for file in self.facts.files(inside))
        return sorted({*self.bindings(path), *(file.partition(".")[0] for file in files)} - {"__init__"})

    def public(self, path: str) -> list[str]:
        """The members that are meant for users: not those that a plain module imports for its own use."""
        listed = {entry.name for entry in self.module(path).exports or ()}
        imported = {name for name, binding in self.bindings(path).items() if binding.kind == "import"}
        incidental = {name for name in imported if not _folder(path) or not self.member(path, name)} - listed
        return [name for name in self.members(path) if name not in incidental and not name.startswith("_")]

    def member(self, path: str, name: str) -> PythonName | None:
        """What a module's name is in the end."""
        if (path, name) not in self._members:
            self._members[path, name] = None  # imports may go round in a circle
            found = next(filter(None, (self._follow(file, name) for file in self._binders(path, name))), None)
            self._members[path, name] = found or (
                PythonName(at) if (at := self.submodule(path, name)) else None
            )
        return self._members[path, name]

    def _follow(self, file: str, name: str) -> PythonName | None:
        binding = self.module(file).bindings[name]
        if binding.kind != "import":
            return (binding.target and self.resolve(file, binding.target)) or PythonName(file, name)
        owner, _, last = binding.target.rpartition(".")
        found = self.member(holder, last) if owner and (holder := self.file_of(owner)) else None
        return found or (PythonName(module) if (module := self.file_of(binding.target)) else None)

    def resolve(self, path: str, dotted: str) -> PythonName | None:
        """What a dotted name, written in a module, is in the end."""
        target: PythonName | None = PythonName(path)
        for name in dotted.split("."):
            if target and target.name:
                target = target.child(name) if name in self.binding(target).members else None
            elif target:
                target = self.member(target.path, name)
        return target

    def absolute(self, dotted: str) -> PythonName | None:
        first, _, rest = dotted.partition(".")
        if not (path := self.file_of(first)):
            return None
        return self.resolve(path, rest) if rest else PythonName(path)


def _folder(path: str) -> str:
    """A package's folder, with its last slash; "" for a plain module."""
    folder, slash, name = path.rpartition("/")
    return folder + slash if name in ("", "__init__.py", "__init__.pyi") else ""


def _lets_out(path: str, file: str, allowed: frozenset[str] | None, name: str) -> bool:
    if allowed is not None:
        return name in allowed
    return path in (file, file[:-1]) or not name.startswith("_")
