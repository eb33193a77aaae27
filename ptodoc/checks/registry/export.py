"""registry/export."""

from collections.abc import Iterator

from ptodoc.analysis.dsl import Modules, Target, read_dsl
from ptodoc.model.compiler import Mention
from ptodoc.model.dsl import Wrapper
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.registry.registry import read_registry

_RULE = "registry/export"


def check(facts: Facts) -> Iterator[Finding]:
    modules = Modules(facts)
    wrappers = {Target(w.place.path, w.function): w for w in read_dsl(facts).wrappers}
    for path in dict.fromkeys([*modules.packages.values(), *modules.layers]):
        if (listed := modules[path].exports) is not None:
            yield from _entries(modules, path, listed)
            yield from _left_out(modules, path, listed, wrappers)


def _entries(modules: Modules, path: str, listed: tuple[Mention, ...]) -> Iterator[Finding]:
    members = modules.members(path)
    first: dict[str, Mention] = {}
    for entry in listed:
        if first.setdefault(entry.name, entry) is not entry:
            earlier = Note(first[entry.name].place, "it is first listed")
            yield Finding(_RULE, entry.place, f"`__all__` lists `{entry.name}` twice", related=(earlier,))
        elif entry.name not in members and modules.is_closed(path):
            message = f"`__all__` lists `{entry.name}`, which the module neither defines nor imports"
            yield Finding(_RULE, entry.place, message, help=did_you_mean(entry.name, members))


def _left_out(
    modules: Modules, path: str, listed: tuple[Mention, ...], wrappers: dict[Target, Wrapper]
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
            )
