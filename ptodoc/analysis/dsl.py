"""Follows Python names from module to module, to the ops that each wrapper builds."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from ptodoc.model.dsl import Binding, Dsl, Module, Wrapper
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place
from ptodoc.readers.python.modules import read_module
from ptodoc.readers.registry.registry import read_registry

_MAX_HOPS = 30  # imports may go round in a circle


class Target(NamedTuple):
    path: str
    name: str = ""  # "" for the module itself


class Modules:
    """Only wrapper modules and packages are read: the rest of a compiler's Python cannot matter."""

    def __init__(self, facts: Facts) -> None:
        settings = facts.settings.compiler
        self.facts = facts
        self.layers: dict[str, Literal["ir", "dsl"]] = dict.fromkeys(facts.files(settings.ir_wrappers), "ir")
        self.layers |= dict.fromkeys(facts.files(settings.dsl_wrappers), "dsl")
        self.file_of = cache(self._file_of)
        files = {package: self.file_of(package) for package in settings.dsl.values()}
        for package, path in files.items():
            # A part of the DSL may be younger than this revision.
            if not path and not files.get(package.rpartition(".")[0]):
                raise Failure(
                    f"the package {package} is not in {settings.python_root or '.'}",
                    "Check `compiler.dsl` and `compiler.python-root`.",
                )
        self.packages = {alias: files[package] for alias, package in settings.dsl.items() if files[package]}

    def __getitem__(self, path: str) -> Module:
        return read_module(self.facts, path)

    def _file_of(self, module: str) -> str:
        stem = posixpath.normpath(
            posixpath.join(self.facts.settings.compiler.python_root, *module.split("."))
        )
        return next((at for at in (f"{stem}/__init__.py", f"{stem}.py") if self.facts.kind(at) == "file"), "")

    def is_read(self, path: str) -> bool:
        return path in self.layers or path in self.packages.values() or path.endswith("/__init__.py")

    def bindings(self, path: str, hops: int = 0) -> dict[str, Binding]:
        """With what its star imports bring."""
        module, starred = self[path], {}
        for star in module.stars:
            if hops < 3 and (other := self.file_of(star)):
                exports = self[other].exports
                public = [name for name in self.bindings(other, hops + 1) if not name.startswith("_")]
                for name in public if exports is None else [export.name for export in exports]:
                    starred[name] = Binding("import", Place(path), f"{star}.{name}")
        return starred | module.bindings if starred else module.bindings

    def is_closed(self, path: str) -> bool:
        """Whether every name of the module is known."""
        return not self[path].dynamic and all(map(self.file_of, self[path].stars))

    def members(self, path: str) -> list[str]:
        """Its names and, of a package, its submodules."""
        folder, _, name = path.rpartition("/")
        inside = (f"/{folder}/*.py", f"/{folder}/*/__init__.py") if name == "__init__.py" else ()
        files = (file[len(folder) + 1 :].partition("/")[0] for file in self.facts.files(inside))
        return sorted({*self.bindings(path), *(file.removesuffix(".py") for file in files)})

    def resolve(self, path: str, dotted: str, hops: int = 0) -> Target | None:
        """What a dotted name, written in a module, is in the end."""
        target: Target | None = Target(path)
        for name in dotted.split("."):
            if target is None or target.name or not self.is_read(target.path) or hops > _MAX_HOPS:
                return None
            target = self._member(target.path, name, hops + 1)
        return target

    def _member(self, path: str, name: str, hops: int) -> Target | None:
        binding = self.bindings(path).get(name)
        if binding is None:
            return None
        if binding.kind != "import":
            aliased = binding.target and self.resolve(path, binding.target, hops)
            return aliased or Target(path, name)
        if module := self.file_of(binding.target):
            return Target(module)
        owner, _, member = binding.target.rpartition(".")
        return self.resolve(file, member, hops) if (file := self.file_of(owner)) else None

    def used_by(self, function: Target) -> Iterator[Target]:
        for use in self[function.path].bindings[function.name].uses:
            target = self.resolve(function.path, use)
            if target and target.name and target.path in self.layers:
                yield target

    def namespaces(self) -> dict[str, str]:
        """The aliased packages, and the wrapper modules that they hold: "pl", "pl.tile"."""
        found = dict(self.packages)
        for alias, path in self.packages.items():
            for name in self.bindings(path):
                target = self.resolve(path, name)
                if target and not target.name and target.path in self.layers and name[0] != "_":
                    found[f"{alias}.{name}"] = target.path
        return found


@fact
def read_dsl(facts: Facts) -> Dsl:
    modules, registry = Modules(facts), read_registry(facts)
    facts.prepare(read_module, list(modules.layers))
    namespaces = modules.namespaces()
    names: dict[Target, list[str]] = defaultdict(list)
    for prefix, path in namespaces.items():
        for name in modules.bindings(path):
            if not name.startswith("_") and (target := modules.resolve(path, name)):
                names[target].append(f"{prefix}.{name}")
    functions = {
        Target(path, name): binding
        for path in modules.layers
        for name, binding in modules[path].bindings.items()
        if binding.kind != "import"
    }
    calls = {function: list(modules.used_by(function)) for function in functions}
    wrappers = []
    for function, binding in functions.items():
        reached = [string for target in _closure(function, calls) for string in functions[target].strings]
        # A wrapper that the parser intercepts builds nothing itself, but is still spelled like its op.
        spelled = [op for name in names[function] for op in (name, name.partition(".")[2])]
        ops = tuple(op for op in dict.fromkeys([*spelled, *reached]) if op in registry)
        if ops and not function.name.startswith("_") and (binding.kind == "function" or names[function]):
            layer = modules.layers[function.path]
            wrappers.append(Wrapper(function.name, layer, binding.place, ops, tuple(names[function])))
    members = {name: tuple(modules.members(at)) for name, at in namespaces.items() if modules.is_closed(at)}
    return Dsl(tuple(wrappers), members, namespaces)


def _closure(start: Target, calls: dict[Target, list[Target]]) -> list[Target]:
    reached = [start]
    for function in reached:
        reached += [callee for callee in dict.fromkeys(calls[function]) if callee not in reached]
    return reached
