"""registry/export."""

from collections.abc import Iterator

from ptodoc.analysis.compiler.dsl import DslModules, read_dsl
from ptodoc.analysis.python.names import PythonName
from ptodoc.model.compiler import Mention
from ptodoc.model.dsl import Wrapper
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Unchecked
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.registry.registry import read_registry

_RULE = "registry/export"


def check(facts: Facts) -> Iterator[Finding | Unchecked]:
    modules = DslModules(facts)
    wrappers = {PythonName(w.place.path, w.function): w for w in read_dsl(facts).wrappers}
    for path in dict.fromkeys([*modules.packages.values(), *modules.layers]):
        if (listed := modules[path].exports) is not None:
            yield from _dangling(modules, path, listed)
            yield from _left_out(modules, path, listed, wrappers)
        elif "__all__" in modules[path].bindings:
            yield Unchecked(modules[path].bindings["__all__"].place, _RULE, "`__all__` is computed")


def _dangling(modules: DslModules, path: str, listed: tuple[Mention, ...]) -> Iterator[Finding | Unchecked]:
    members = set(modules.members(path))
    unlisted = members - {entry.name for entry in listed}
    for entry in (entry for entry in listed if entry.name not in members):
        if modules.is_closed(path):
            message = f"`__all__` lists `{entry.name}`, which the module neither defines nor imports"
            remedy = did_you_mean(entry.name, unlisted)
            yield Finding(_RULE, entry.place, message, help=remedy, subjects=(entry.name,))
        else:
            yield Unchecked(entry.place, _RULE, f"the module may define `{entry.name}` at run time")


def _left_out(
    modules: DslModules, path: str, listed: tuple[Mention, ...], wrappers: dict[PythonName, Wrapper]
) -> Iterator[Finding]:
    """A module answers for the wrappers that it defines, and a package for those that it imports."""
    is_package = path.endswith("/__init__.py")
    exported = {modules.resolve(path, entry.name) for entry in listed}
    for name, binding in modules[path].bindings.items():
        target = modules.resolve(path, name)
        owned = binding.kind == "function" or path in modules.packages.values() or is_package
        if owned and not name.startswith("_") and target in wrappers and target not in exported:
            registration = read_registry(modules.facts)[wrappers[target].ops[0]]
            yield Finding(
                _RULE,
                binding.place,
                f"`{name}`, the wrapper of {registration.op}, is missing from `__all__`",
                registration.op,
                related=(Note(registration.place, f"{registration.op} is registered"),),
                help=f"List it in the `__all__` of {path}.",
                subjects=(name,),
            )
