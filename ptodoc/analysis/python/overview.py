"""What only a look at all of the project's Python modules tells."""

from collections import defaultdict

from msgspec import Struct

from ptodoc.analysis.python.names import Modules, PythonName
from ptodoc.model.facts import Facts, fact
from ptodoc.readers.python.modules import read_interface, root_prefixes


class Overview(Struct, frozen=True):
    by_name: dict[str, list[PythonName]]  # the public classes and functions
    subclasses: dict[str, list[PythonName]]  # by the last name of a base
    # Attributes that other code sets, each with its new value if that is known. A last name "*" is any.
    patches: list[tuple[PythonName, PythonName | None]]
    imported: list[str]  # the last names of imports that lead to no file, as compiled modules do
    parser_keywords: list[str]
    is_empty: bool


def package_files(facts: Facts, modules: Modules) -> list[str]:
    """The Python files that can be imported from the roots."""
    return [
        path
        for root in root_prefixes(facts)
        for path in facts.files((f"/{root}**/*.py", f"/{root}**/*.pyi"))
        if modules.file_of(path.removeprefix(root).partition("/")[0].partition(".")[0])
    ]


@fact
def read_overview(facts: Facts) -> Overview:
    modules = Modules(facts)
    paths = package_files(facts, modules)
    facts.prepare(read_interface, paths)
    by_name, subclasses = defaultdict[str, list[PythonName]](list), defaultdict[str, list[PythonName]](list)
    patches, imported, keywords = [], set[str](), set(facts.settings.python.keywords)
    for path in paths:
        module = modules.module(path)
        keywords.update(module.keywords)
        for name, binding in module.bindings.items():
            if binding.kind == "import":
                imported.add(_first_missing(modules, binding.target))
            elif (binding.kind != "value" or binding.target) and not name.startswith("_"):
                target = modules.member(modules.file_of(modules.module_name(path)) or path, name)
                by_name[name] += [target] if target and target.name and target not in by_name[name] else []
            for base in filter(None, (modules.resolve(path, base) for base in binding.bases)):
                subclasses[base.last_name].append(PythonName(path, name))
        imported.update(_first_missing(modules, star) for star in module.stars)
        for attribute, value in module.patches.items():
            owner, _, name = attribute.rpartition(".")
            if found := modules.resolve(path, owner):
                patches.append((found.child(name), modules.resolve(path, value) if value else None))
    return Overview(by_name, subclasses, patches, sorted(imported - {""}), sorted(keywords), not paths)


def _first_missing(modules: Modules, dotted: str) -> str:
    first, *others = dotted.split(".")
    path = modules.file_of(first)
    for name in others if path else ():
        if not (inner := modules.submodule(path, name)):
            return "" if modules.has(path, name) or not path.endswith(("/", "__init__.py")) else name
        path = inner
    return ""
