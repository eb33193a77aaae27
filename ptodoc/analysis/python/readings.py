"""What the steps of a page's Python stand for in the project's packages."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ptodoc.analysis.claims.python_code import docstring_code, page_code, published
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.python.names import PythonName
from ptodoc.analysis.python.objects import Package, Thing
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.page import Fence, Page, Table
from ptodoc.model.python import ExpressionStep, PythonCode
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.docstrings import as_page, read_docstrings
from ptodoc.readers.python.modules import read_module
from ptodoc.readers.words import is_in_source, users_of


class Meaning(NamedTuple):
    thing: Thing
    written: str  # how messages call it
    # It rests on a class's bare name or on an earlier fence's variable, so the page may mean something else.
    assumed: bool = False


class PythonReading:
    """The Python of a page, or of the docstring of `owner`."""

    def __init__(
        self, package: Package, path: str, code: PythonCode, owner: PythonName | None = None
    ) -> None:
        self.package, self.facts = package, package.facts
        self.path, self.code, self.owner = path, code, owner
        self.aliases = self.facts.settings.compiler.dsl | self.facts.settings.python.aliases

    def page(self) -> Page:
        if self.owner:
            return as_page(self.path, read_docstrings(self.facts, self.path)[self.owner.name])
        return read_page(self.facts, self.path)

    @cached_property
    def meanings(self) -> list[Meaning | None]:
        """One for each step."""
        meanings: list[Meaning | None] = []
        for step in self.code.steps:
            meanings.append(self._meaning(step, meanings[step.of] if step.of >= 0 else None))
        return meanings

    def steps(self, *kinds: str) -> Iterator[tuple[ExpressionStep, Meaning]]:
        """The steps of some kinds that apply to something known, each with that."""
        for step in self.code.steps:
            if step.kind in kinds and step.of >= 0 and (of := self.meanings[step.of]):
                yield step, of

    def _meaning(self, step: ExpressionStep, of: Meaning | None) -> Meaning | None:
        if step.kind == "module":
            return self._module(step.name, step.name)
        if step.kind == "name":
            return (of and self._starred(of.thing, step.name)) or self.free(step.name)
        if of is None:
            return None
        if step.kind in ("attribute", "import"):
            return self._attribute(of, step.name, step.kind == "import")
        if step.kind == "earlier":
            return (
                of if step.name in self.aliases and of.thing.kind == "module" else of._replace(assumed=True)
            )
        if step.kind == "alias":
            return of._replace(written=step.name)
        if step.kind == "call":
            thing = self.package.result(of.thing)
        else:
            is_instance = step.kind == "instance" and of.thing.kind == "class"
            thing = Thing("instance", of.thing.target) if is_instance else None
        return thing and Meaning(thing, thing.target.last_name, of.assumed)

    def _starred(self, module: Thing, name: str) -> Meaning | None:
        if module.kind != "module":
            return None
        exports = self.package.module(module.target.path).exports
        is_exported = exports is None or any(entry.name == name for entry in exports)
        thing = self.package.attribute(module, name) if is_exported else None
        return thing and Meaning(thing, name)

    def _module(self, name: str, written: str) -> Meaning | None:
        thing = self.package.thing(self.package.absolute(name))
        return thing and Meaning(thing, written)

    def _attribute(self, of: Meaning, name: str, is_import: bool = False) -> Meaning | None:
        thing = self.package.attribute(of.thing, name)
        if (
            is_import
            and thing
            and thing.kind != "module"
            and self.package.submodule(of.thing.target.path, name)
        ):
            return None  # `a.b` is the module in `from a.b import c`, and the function in `from a import b`
        if thing is None:
            return None
        written = thing.target.last_name if thing.kind == "instance" else f"{of.written}.{name}"
        # An object that has the method which the page calls on it is the one that the page means.
        is_confirmed = (of.thing.kind, thing.kind) == ("instance", "function")
        return Meaning(thing, written, of.assumed and not is_confirmed)

    def free(self, name: str, functions: bool = False) -> Meaning | None:
        """A name that is used without an import: an alias, a package, or the one class of that name."""
        is_package = "__init__" in self.package.file_of(name)
        if name in self.aliases or is_package:
            return self._module(self.aliases.get(name, name), name)
        if self.owner and name == self.owner.name and (own := self.package.thing(self.owner)):
            return Meaning(own, name, assumed=True)  # a docstring's example of its own function
        if not (functions or name[0].isupper()):
            return None
        things = [self.package.thing(target) for target in self.package.overview.by_name.get(name, ())]
        if len(things) == 1 and things[0] and (functions or things[0].kind == "class"):
            return Meaning(things[0], name, assumed=True)
        return None

    def named(self, dotted: str) -> Meaning | None:
        """What a dotted name in a title or a signature means."""
        first, *others = dotted.split(".")
        if first in self.code.imports:
            meaning = self._module(self.code.imports[first], first)
        else:
            meaning = self.free(first, functions=not others) if first else None
        for name in others:
            meaning = meaning and self._attribute(meaning, name)
        return meaning

    def is_in_dsl(self, target: PythonName) -> bool:
        """Whether a name is the DSL's. Without `compiler.dsl`, any package that parses calls may be one."""
        packages = self.facts.settings.compiler.dsl.values()
        module = self.package.module_name(target.path)
        return not packages or any(f"{module}.".startswith(f"{package}.") for package in packages)

    def is_in_source(self, word: str) -> bool:
        """A docstring is part of the source, so it cannot vouch for its own words."""
        return bool(users_of(self.facts, word)) if self.owner else is_in_source(self.facts, word)

    def occurrences(self, word: str) -> int:
        return self._word_counts[word]

    @cached_property
    def _word_counts(self) -> Counter[str]:
        page = self.page()
        passages = [passage for _, passage in page.prose] + [
            b.body for b in page.blocks if isinstance(b, Fence)
        ]
        return Counter(word for passage in passages for word in re.findall(r"\w+", passage.text, re.ASCII))

    def is_repeated(self, text: str, place: Place) -> bool:
        """Whether the words at a place stand again in their section. Other rows of tables do not count."""
        at = bisect_right(self._sections, place.line, key=lambda section: section[0])
        row = (cell.text for _, cell in self.page().row_at(place.line))
        near = "\n".join([self._sections[at - 1][1] if at else "", *row])
        return near.count(text) > 1 and len(re.findall(rf"(?<!\w){re.escape(text)}(?!\w)", near)) > 1

    @cached_property
    def _sections(self) -> list[tuple[int, str]]:
        """The first line of each, and its text without tables."""
        return [
            (each.blocks[0].line, "\n".join(b.body.text for b in each.blocks if not isinstance(b, Table)))
            for each in self.page().sections
        ]

    def is_repeated_in_row(self, text: str, place: Place) -> bool:
        """Whether another cell of the place's row has the same words in code type."""
        cells = (cell for _, cell in self.page().row_at(place.line))
        return sum(any(span.value == text for span in cell.of("code")) for cell in cells) > 1

    def escaped(self, place: Place, code: str) -> str:
        """As it must be written at a place: a bar ends a table's cell."""
        return code.replace("|", "\\|") if self.page().row_at(place.line) else code

    def definition(self, target: PythonName, written: str) -> tuple[Note, ...]:
        if not target.name:
            return ()
        first, *others = target.name.split(".")
        binding = read_module(self.facts, target.path).bindings[first]
        for name in others:
            binding = binding.members[name]
        return (Note(binding.place, f"`{written}` is defined"),)


Faults = Callable[[PythonReading], Iterable[Finding | Unchecked]]


def in_page(facts: Facts, path: str, faults: Faults) -> tuple[Finding | Unchecked, ...]:
    """What a rule finds in a page's Python, less what the page does not vouch for."""
    return tuple(_vouched(PythonReading(Package(facts), path, page_code(facts, path)), faults))


def in_docstrings(facts: Facts, faults: Faults) -> Iterator[Finding | Unchecked]:
    """The same for the docstrings that the site publishes."""
    package = Package(facts)
    for target in published(facts):
        if code := docstring_code(facts, target.path).get(target.name):
            yield from _vouched(PythonReading(package, target.path, code, target), faults)


def _vouched(reading: PythonReading, faults: Faults) -> Iterator[Finding | Unchecked]:
    return unless_exempt(faults(reading), reading.page, reading.facts.settings)
