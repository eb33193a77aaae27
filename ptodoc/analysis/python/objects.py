"""What attributes and calls of the package's modules, classes and objects give."""

import builtins
import enum
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ptodoc.analysis.python.names import Modules, PythonName
from ptodoc.analysis.python.overview import Overview, read_overview
from ptodoc.model.facts import Facts
from ptodoc.model.python import PythonParameter, Signature

_EMPTY_BASES = ("object", "ABC", "Generic", "Protocol")
_ENUMS = ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")


class Thing(NamedTuple):
    kind: Literal["module", "class", "instance", "function"]
    target: PythonName  # of an instance: its class
    bound: bool = False  # a method that is given its first argument
    exact: bool = False  # an instance that cannot be one of a subclass


class Lineage(NamedTuple):
    classes: list[PythonName]  # a class and its bases, in the order in which names are looked up
    foreign: list[str]  # the last names of bases that are not the project's


class Callee(NamedTuple):
    target: PythonName  # where the signatures are written
    signatures: tuple[Signature, ...]


class Package(Modules):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._lineages: dict[PythonName, Lineage] = {}
        self._things: dict[PythonName, Thing | None] = {}
        self.attribute = cache(self._attribute)

    @cached_property
    def overview(self) -> Overview:
        return read_overview(self.facts)

    @cached_property
    def _patches(self) -> dict[PythonName, PythonName | None]:
        return dict(self.overview.patches)

    def thing(self, target: PythonName | None) -> Thing | None:
        if target is not None and target not in self._things:
            self._things[target] = None  # `a = a()`
            self._things[target] = self._thing(target)
        return None if target is None else self._things[target]

    def _thing(self, target: PythonName) -> Thing | None:
        if not target.name:
            return Thing("module", target)
        binding = self.binding(target)
        if binding.kind in ("class", "function"):
            return Thing("class" if binding.kind == "class" else "function", target)
        return self.instance_of(target.path, binding.type)

    def instance_of(self, path: str, annotation: str) -> Thing | None:
        """What a plain annotation, written in a module, stands for. An alternative `None` is left out."""
        name = annotation.removesuffix(" | None")
        found = self.thing(self.resolve(path, name)) if name else None
        return Thing("instance", found.target) if found and found.kind == "class" else None

    def lineage(self, target: PythonName) -> Lineage:
        if target not in self._lineages:
            self._lineages[target] = Lineage([], ["?"])  # it may derive from itself
            classes, foreign = [target], []
            for written in self.binding(target).bases:
                base = self.thing(self.resolve(target.path, written))
                if base and base.kind == "class":
                    classes += self.lineage(base.target).classes
                    foreign += self.lineage(base.target).foreign
                elif (name := written.rpartition(".")[2]) not in _EMPTY_BASES:
                    foreign.append(name)
            # A base that two classes share comes after both.
            self._lineages[target] = Lineage([*reversed(dict.fromkeys(reversed(classes)))], foreign)
        return self._lineages[target]

    def is_enum(self, target: PythonName) -> bool:
        return any(name in _ENUMS for name in self.lineage(target).foreign)

    def constants(self, target: PythonName) -> list[str]:
        """An enum's members. A stub may show a compiled enum as a class with attributes of its own type."""
        values = {
            name: member for name, member in self.binding(target).members.items() if member.kind == "value"
        }
        return [name for name in values if self.is_enum(target) or values[name].type == target.last_name]

    def _metaclasses(self, target: PythonName) -> list[PythonName] | None:
        """The metaclass and its bases; None if it is not the project's."""
        for owner in self.lineage(target).classes:
            if (written := self.binding(owner).metaclass) and not written.endswith("ABCMeta"):
                found = self.thing(self.resolve(owner.path, written))
                return self.lineage(found.target).classes if found and found.kind == "class" else None
        return []

    def _defining(self, classes: list[PythonName], name: str) -> PythonName | None:
        return next((owner.child(name) for owner in classes if name in self.binding(owner).members), None)

    def is_patched(self, target: PythonName, name: str) -> bool:
        owners = self.lineage(target).classes if target.name else [target]
        return any(owner.child(last) in self._patches for owner in owners for last in (name, "*"))

    def definition(self, owner: Thing, name: str) -> PythonName | None:
        """Where an attribute is defined, unless other code may replace it."""
        if owner.kind == "function" or self.is_patched(owner.target, name):
            return None
        if owner.kind == "module":
            return self.member(owner.target.path, name)
        return self._defining(self.lineage(owner.target).classes, name)

    def _attribute(self, owner: Thing, name: str) -> Thing | None:
        target = self.definition(owner, name)
        if target is None or owner.kind == "module":
            return self.thing(target)
        binding = self.binding(target)
        if binding.kind == "function":
            is_bound = binding.receives == "class" or (binding.receives, owner.kind) == ("self", "instance")
            return Thing("function", target, is_bound)
        if binding.kind == "value" and owner.kind == "class" and self.is_enum(owner.target):
            return Thing("instance", owner.target, exact=True)
        return self.thing(target)

    def attributes(self, owner: Thing) -> list[str]:
        """The attributes of a module, class or object that may be recommended."""
        if owner.kind == "module":
            return self.public(owner.target.path)
        return [name for at in self.lineage(owner.target).classes for name in self.binding(at).members]

    def lacks(self, owner: Thing, name: str) -> bool | None:
        """Whether an attribute is certain to be missing. None if only running the code would tell."""
        if name.startswith("__"):
            return False
        if owner.kind == "module":
            if self.has(owner.target.path, name):
                return False
            is_known = self.is_closed(owner.target.path) and name not in self.overview.imported
            return True if is_known and not self.is_patched(owner.target, name) else None
        if owner.kind == "function":
            return None
        may_be_subclass = owner.kind == "instance" and not owner.exact
        classes = self._with_subclasses(owner.target) if may_be_subclass else [owner.target]
        verdicts = {self._class_lacks(target, name) for target in classes}
        return False if False in verdicts else None if None in verdicts else True

    def _class_lacks(self, target: PythonName, name: str) -> bool | None:
        lineage, metaclasses = self.lineage(target), self._metaclasses(target)
        classes = [*lineage.classes, *(metaclasses or ())]
        inherited = [_standard_members(base) for base in lineage.foreign]
        if self._defining(classes, name) or any(name in members for members in inherited):
            return False
        is_open = metaclasses is None or any(self.binding(owner).dynamic for owner in classes)
        return None if is_open or not all(inherited) or self.is_patched(target, name) else True

    def _with_subclasses(self, target: PythonName) -> list[PythonName]:
        found = [target]
        for base in found:
            found += [at for at in self.overview.subclasses.get(base.last_name, ()) if at not in found]
        return found

    def is_compiled_thing(self, thing: Thing) -> bool:
        """Whether a stub is all that tells of it."""
        if thing.kind == "module":
            return self.is_compiled(thing.target.path)
        owners = [thing.target] if thing.kind == "function" else self.lineage(thing.target).classes
        return any(owner.path.endswith(".pyi") for owner in owners)

    def callee(self, thing: Thing) -> Callee | None:
        """The signatures that a call of something must fit one of."""
        if thing.kind == "function":
            return self._callee(thing.target, thing.bound)
        if thing.kind == "instance":
            method = self.attribute(thing, "__call__")
            return self.callee(method) if method and method.kind == "function" else None
        return self._constructor(thing.target) if thing.kind == "class" else None

    def _callee(self, target: PythonName, bound: bool) -> Callee | None:
        signatures = tuple(s.bound() if bound else s for s in self.binding(target).signatures)
        return Callee(target, signatures) if signatures else None

    def _constructor(self, target: PythonName) -> Callee | None:
        if not self.is_patched(target, "__init__"):
            return self._written_constructor(target)
        patch = self._patches.get(target.child("__init__"))
        if not patch or not patch.name:
            return None
        own, wrapped = self.binding(patch).own_keywords, self._written_constructor(target)
        if own is None or wrapped is None:
            return self._callee(patch, bound=True)
        signatures = (signature.with_keywords(own) for signature in wrapped.signatures)
        return Callee(wrapped.target, tuple(signatures))

    def _written_constructor(self, target: PythonName) -> Callee | None:
        lineage, metaclasses = self.lineage(target), self._metaclasses(target)
        if metaclasses is None or self.is_enum(target):
            return None
        if factory := self._defining(metaclasses, "__call__"):
            return self._callee(factory, bound=True)
        for owner in lineage.classes:
            binding = self.binding(owner)
            if method := self._defining([owner], "__init__") or self._defining([owner], "__new__"):
                return self._callee(method, bound=True)
            if binding.decorated or set(lineage.foreign) - {"NamedTuple"}:
                return None
            if binding.fields is not None:
                return Callee(owner, (Signature(self._fields(owner)),))
        return None if self.is_compiled_thing(Thing("class", target)) else Callee(target, (Signature(()),))

    def _fields(self, target: PythonName) -> tuple[PythonParameter, ...]:
        owners = reversed(self.lineage(target).classes)
        fields = {field.name: field for owner in owners for field in self.binding(owner).fields or ()}
        return tuple(sorted(fields.values(), key=lambda field: field.kind == "keyword"))

    def result(self, thing: Thing) -> Thing | None:
        """What a call gives."""
        if thing.kind == "class":
            metaclasses = self._metaclasses(thing.target)
            makes_own = self._defining(self.lineage(thing.target).classes, "__new__")
            if metaclasses is not None and not makes_own and not self._defining(metaclasses, "__call__"):
                return Thing("instance", thing.target, exact=True)
        callee = self.callee(thing)
        returns = {signature.returns for signature in callee.signatures} if callee else set()
        return self.instance_of(callee.target.path, returns.pop()) if callee and len(returns) == 1 else None


@cache
def _standard_members(base: str) -> frozenset[str]:
    """The members of a base from the standard library. Empty if it is not known."""
    if base in _ENUMS:
        classes = getattr(enum, base).__mro__
        return frozenset(name for owner in classes for name in vars(owner)) | {"_name_", "_value_"}
    if base == "NamedTuple":
        return frozenset((*dir(tuple), "_asdict", "_replace", "_fields", "_make", "_field_defaults"))
    found = getattr(builtins, base, None)
    return frozenset(dir(found) if isinstance(found, type) else ())
