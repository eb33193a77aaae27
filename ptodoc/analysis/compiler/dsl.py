"""The DSL's namespaces, and the ops that each wrapper builds."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import Literal

from ptodoc.analysis.python.names import Modules, PythonName
from ptodoc.model.dsl import Dsl, Wrapper
from ptodoc.model.facts import Facts, fact
from ptodoc.model.failure import Failure, UnreadableModule
from ptodoc.model.python import Module
from ptodoc.readers.python.modules import read_module
from ptodoc.readers.registry.registry import read_registry


class DslModules(Modules):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        settings = facts.settings.compiler
        self.layers: dict[str, Literal["ir", "dsl"]] = dict.fromkeys(facts.files(settings.ir_wrappers), "ir")
        self.layers |= dict.fromkeys(facts.files(settings.dsl_wrappers), "dsl")
        files = {package: self.file_of(package) for package in settings.dsl.values()}
        for package, path in files.items():
            # A part of the DSL may be younger than this revision.
            if not path and not files.get(package.rpartition(".")[0]):
                raise Failure(
                    f"the package {package} is not in {', '.join(facts.settings.python.roots)}",
                    "Check `compiler.dsl` and `compiler.python-root`.",
                )
        self._read = cache(partial(read_module, facts))
        self.packages = {alias: files[package] for alias, package in settings.dsl.items() if files[package]}

    def __getitem__(self, path: str) -> Module:
        """A module, with its places and docstrings."""
        module = Module() if path.endswith("/") else self._read(path)
        if module.problem and path in self.layers:
            raise UnreadableModule(module.problem, path)  # or its ops would seem to have no wrappers
        return module

    def used_by(self, function: PythonName) -> Iterator[PythonName]:
        for use in self[function.path].bindings[function.name].uses:
            target = self.resolve(function.path, use)
            if target and target.path in self.layers and target.name in self[target.path].bindings:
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
    modules, registry = DslModules(facts), read_registry(facts)
    facts.prepare(read_module, list(modules.layers))
    namespaces = modules.namespaces()
    names: dict[PythonName, list[str]] = defaultdict(list)
    for prefix, path in namespaces.items():
        for name in modules.bindings(path):
            if not name.startswith("_") and (target := modules.resolve(path, name)):
                names[target].append(f"{prefix}.{name}")
    functions = {
        PythonName(path, name): binding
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
    public = {name: tuple(modules.public(at)) for name, at in namespaces.items()}
    return Dsl(tuple(wrappers), members, public)


def _closure(start: PythonName, calls: dict[PythonName, list[PythonName]]) -> list[PythonName]:
    reached = [start]
    for function in reached:
        reached += [callee for callee in dict.fromkeys(calls[function]) if callee not in reached]
    return reached
