"""The Python that a page shows, and the docstrings that it has the site publish."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.analysis.claims.python_tables import shown_in_tables
from ptodoc.analysis.python.names import Modules, PythonName
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Paragraph
from ptodoc.model.python import PythonCode
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.docstrings import as_page, listed_arguments, read_docstrings
from ptodoc.readers.python.snippets import read_code

_DIRECTIVE = re.compile(r"^::: ?([\w.]+) *$", re.MULTILINE)  # as mkdocstrings reads it


@fact
def page_code(facts: Facts, path: str) -> PythonCode:
    page = read_page(facts, path)
    code = read_code(page, facts.settings.names.file_endings)
    return replace(code, shown=(*code.shown, *shown_in_tables(page)))


@fact
def docstring_code(facts: Facts, path: str) -> dict[str, PythonCode]:
    """The Python in a module's docstrings, by the dotted name within the module."""
    found = {}
    for name, docstring in read_docstrings(facts, path).items():
        code = read_code(as_page(path, docstring), facts.settings.names.file_endings)
        found[name] = replace(code, shown=(*code.shown, *listed_arguments(path, docstring)))
    return found


@fact
def directives(facts: Facts, path: str) -> tuple[PythonName, ...]:
    """The modules, classes and functions whose docstrings a page asks for."""
    blocks = read_page(facts, path).blocks
    paragraphs = (block.body.text for block in blocks if isinstance(block, Paragraph))
    names = [name for text in paragraphs if ":::" in text for name in _DIRECTIVE.findall(text)]
    modules = Modules(facts)
    roots = filter(None, map(modules.absolute, names))
    return tuple(dict.fromkeys(target for root in roots for target in _with_members(modules, root)))


def _with_members(modules: Modules, target: PythonName) -> Iterator[PythonName]:
    yield target
    if target.name:
        names = [name for name in modules.binding(target).members if name[0] != "_" or name == "__init__"]
        inner = [target.child(name) for name in names]
    elif (exports := modules.module(target.path).exports) is not None:
        inner = [found for entry in exports if (found := modules.member(target.path, entry.name))]
    else:
        own = modules.module(target.path).bindings.items()
        inner = [target.child(name) for name, binding in own if binding.kind != "import" and name[0] != "_"]
    for member in inner:
        if member.name:
            yield from _with_members(modules, member)


def published(facts: Facts) -> list[PythonName]:
    """The owners of all the docstrings that the site shows."""
    found = facts.many(directives, facts.files(facts.settings.pages))
    return sorted({target for targets in found for target in targets if not target.path.endswith("/")})
