"""What each target's backend implements, and all of them joined into one table."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from ptodoc.model.api import Op
from ptodoc.model.backend import Backend, Doubt, Support
from ptodoc.model.cpp_syntax import COMMENT, SOURCE_FILES
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Note, Place
from ptodoc.model.reason import Why
from ptodoc.model.symbol import API
from ptodoc.readers.cpp.functions.dispatch import Dispatch, Frame
from ptodoc.readers.cpp.functions.printed import read_program
from ptodoc.readers.cpp.functions.support import op_support
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.problems import why_ops_unknown
from ptodoc.readers.cpp.headers.unread import unread_names
from ptodoc.readers.cpp.parser.includes import header_patterns
from ptodoc.readers.cpp.text.source import without_disabled

_FEW = 5  # a target with less than one in this many implementations may not be set up
_COMMENT = re.compile(COMMENT)
_AFTER_TYPE = re.compile(r"(?:[\w>]\s+|[*&]\s*)\Z")


@fact(slow=True)
def read_backend(sources: Sources, target: str) -> Backend:
    return _Target(sources, target).backend()


@fact
def support_on(facts: Facts, target: str, op: str) -> Support:
    """A qualified op's support on one target. No other target's function bodies are parsed for it."""
    return read_backend(facts, target).support[op]


@fact
def doubt_about(facts: Facts, target: str) -> Doubt | None:
    return read_backend(facts, target).doubt


def why_set_up_wrongly(facts: Facts, target: str) -> str:
    """Why what compiles for a target may be another backend's code, or none. "" if nothing shows that."""
    doubt = doubt_about(facts, target)
    if doubt and doubt.whole and not doubt.place:
        return doubt.message(target, facts.settings.api.label(target))
    return ""


def may_have(facts: Facts, target: str, op: str) -> bool:
    return support_on(facts, target, op).status != "missing"


@fact
def support_of(facts: Facts, qualified: str) -> dict[str, Support]:
    """The op's support on each target."""
    names = facts.settings.api.target_names
    facts.prepare(read_backend, names)
    return {target: support_on(facts, target, qualified) for target in names}


@fact
def read_backends(facts: Facts) -> dict[str, dict[str, Support]]:
    """What each target implements: by `Op.qualified`, then by target, in the configuration's order."""
    names = facts.settings.api.target_names
    backends = dict(zip(names, facts.many(read_backend, names), strict=True))
    ops = [op.qualified for op in read_api(facts).ops]
    return {op: {name: backends[name].support[op] for name in names} for op in ops}


@fact
def implementations_in(sources: Sources, path: str) -> dict[str, int]:
    """The line of each implementation that a file seems to define, in any branch but `#if 0`."""
    suffixes, text = sources.settings.backends.suffixes, sources.text(path)
    if not any(suffix in text for suffix in suffixes):
        return {}
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), without_disabled(text))
    found: dict[str, int] = {}
    has_suffix = re.compile("|".join(map(re.escape, suffixes))).search
    for number, line in enumerate(text.split("\n"), 1):
        for name in re.finditer(r"\b(\w+)\s*\(", line) if has_suffix(line) else ():
            before = line[: name.start()]
            if name[1].endswith(suffixes) and _AFTER_TYPE.search(before) and "return" not in before:
                found.setdefault(name[1], number)
    return found


@fact
def _implementing_files(sources: Sources) -> dict[str, list[str]]:
    """By implementation. It has no lines, so an edit of one backend leaves the others alone."""
    paths = sources.files(header_patterns(sources))
    found: dict[str, list[str]] = {}
    for path, names in zip(paths, sources.many(implementations_in, paths), strict=True):
        for name in names:
            found.setdefault(name, []).append(path)
    return found


class _Target:
    def __init__(self, sources: Sources, name: str) -> None:
        self.sources = sources
        self.name = name
        self.program = read_program(sources, name)
        self.dispatch = Dispatch(sources, name)
        self.is_implementation = sources.settings.backends.is_implementation
        self.ops = read_api(sources).ops
        self._hiding: Note | None = None

    def backend(self) -> Backend:
        support = {op.qualified: self._support(op) for op in self.ops}
        if not (doubt := self._doubt()):
            # An error makes only the ops unknown that it may hide, but no page is written while it is there.
            error = self.program.derailed or self._hiding
            doubt = Doubt(Why.HEADER_ERROR(error.message), False, error.place) if error else None
            return Backend(support, doubt, bool(self._called), ())
        if (error := self.program.derailed) and not doubt.place:  # it may be why no backend was found
            doubt = Doubt(Why.HEADER_ERROR(error.message), doubt.whole, error.place)
        lacking = [op for op in self.ops if support[op.qualified].status == "missing"]
        for op in self.ops if doubt.whole else lacking:
            support[op.qualified] = Support("unknown", doubt.reason, doubt.place or op.place)
        nowhere = (op.qualified for op in lacking if not doubt.place and self._is_nowhere(op))
        return Backend(support, doubt, bool(self._called), tuple(nowhere))

    def _support(self, op: Op) -> Support:
        if wrappers := self._wrappers[op.qualified]:
            found = op_support(wrappers, self._undefined)
            others = (
                f.printed
                for f in self.dispatch.namesakes(op.qualified)
                if f.printed.place.path not in self._declaring
            )
            if found.status == "missing" and (other := next(others, None)):
                return Support("unknown", Why.NAMESAKE(op.name), other.place)
            return found
        if self.name in op.targets or why_ops_unknown(self.sources):
            return Support("unknown", Why.UNREADABLE(op.name), op.place)
        if error := self.program.derailed:
            return self._hidden(op.name, error)
        return Support("missing", Why.UNDECLARED(), op.place)

    def _undefined(self, name: str, caller: Frame) -> Support:
        mention = self._mention(name)
        for path, error in self.program.errors.items():
            is_caller = path in self._declaring
            if name in implementations_in(self.sources, path) or (
                not is_caller and mention.search(self.sources.text(path))
            ):
                return self._hidden(name, error)
        for path in self.program.files:
            line = implementations_in(self.sources, path).get(name)
            if line and any(path == at for at, _ in unread_names(self.sources, API).get(name, ())):
                return Support("unknown", Why.SWITCHED_OFF(name), Place(path, line))
            if line and not self.sources.settings.api.targets:  # so it cannot be meant for another target
                return Support("unknown", Why.UNREADABLE(name), Place(path, line))
        for path in self.sources.files(SOURCE_FILES) if self.dispatch.named(name) else ():
            if line := implementations_in(self.sources, path).get(name):
                return Support("unknown", Why.IN_SOURCE(name), Place(path, line))
        for path in self._outside.get(name, ()):
            if posixpath.dirname(path) == self._folder:
                place = Place(path, implementations_in(self.sources, path)[name])
                return Support("missing", Why.NOT_INCLUDED(name), place)
        return Support("missing", Why.UNDEFINED(name), caller.printed.place)

    def _hidden(self, name: str, error: Note) -> Support:
        self._hiding = error
        return Support("unknown", Why.HIDDEN(name, error.message), error.place)

    def _mention(self, name: str) -> re.Pattern[str]:
        """A macro may paste an implementation's name together."""
        stem = min(map(name.removesuffix, self.sources.settings.backends.suffixes), key=len)
        return re.compile(rf"\b(?:{name}|{stem})\b")

    def _is_nowhere(self, op: Op) -> bool:
        """Whether no header could implement the op, even if this target included them all."""
        names = self._calls(self._wrappers[op.qualified])
        if not names or names & self._outside.keys():
            return False
        mentions = [re.compile(rf"\(\s*{self._mention(name).pattern}") for name in names]
        return not any(
            mention.search(text)
            for text in map(self.sources.text, self._not_included)
            for mention in mentions
        )

    def _calls(self, wrappers: Iterable[Frame]) -> set[str]:
        names = (
            name for each in wrappers for name in (*(c.name for c in each.calls), *each.printed.undeclared)
        )
        return set(filter(self.is_implementation, names))

    @cached_property
    def _wrappers(self) -> dict[str, list[Frame]]:
        return {op.qualified: self.dispatch.wrappers(op.qualified) for op in self.ops}

    @cached_property
    def _declaring(self) -> set[str]:
        """The files with wrappers."""
        return {wrapper.printed.place.path for wrapper in chain(*self._wrappers.values())}

    @cached_property
    def _called(self) -> set[str]:
        """The implementations that the wrappers call."""
        return self._calls(chain(*self._wrappers.values()))

    @cached_property
    def _not_included(self) -> list[str]:
        included = set(self.program.files)
        return [path for path in self.sources.files(header_patterns(self.sources)) if path not in included]

    @cached_property
    def _defined(self) -> dict[str, list[str]]:
        """The files of each implementation that the target has."""
        return {
            name: paths
            for name in filter(self.is_implementation, self.program.functions)
            if (paths := [f.printed.place.path for f in self.dispatch.named(name) if f.defined or f.deleted])
        }

    @cached_property
    def _folder(self) -> str | None:
        """Where most of the target's implementations are."""
        folders = Counter(posixpath.dirname(path) for paths in self._defined.values() for path in paths)
        return next((folder for folder, _ in folders.most_common(1)), None)

    @cached_property
    def _outside(self) -> dict[str, list[str]]:
        """By implementation, its headers that this target does not include."""
        included = set(self.program.files)
        return {
            name: others
            for name, paths in _implementing_files(self.sources).items()
            if (others := [path for path in paths if path not in included])
        }

    def _doubt(self) -> Doubt | None:
        """What shows that the configuration does not reach this target's backend, or reaches another too."""
        if not self._called and any(self._wrappers.values()):
            return None  # a library without backends
        defined = self._called & self._defined.keys()
        for missing in self.program.missing_includes:
            if not defined or self._gathers_backends(missing.place.path):
                return Doubt(Why.MISSING_INCLUDE(missing.message), not defined, missing.place)
        own = self.sources.settings.api.target(self.name).headers
        if unreached := [path for path in own if path not in self.program.files]:
            return Doubt(Why.UNREACHED(unreached[0]))
        if len(twice := sorted(self._called.intersection(self.program.redefined))) > 1:
            return Doubt(Why.TWO_BACKENDS(twice[0]))
        if not defined:
            return Doubt(Why.NO_BACKEND())
        if len(defined) * _FEW < len(self._called & self._outside.keys()) and self._is_shared(defined):
            return Doubt(Why.ONLY_SHARED())
        if bypassed := self._bypassed(defined):
            return Doubt(Why.UNREACHED(bypassed))
        return None

    def _bypassed(self, defined: set[str]) -> str:
        """A file that is named after the target, if such files have most of what it takes from elsewhere."""
        is_own = re.compile(rf"(?<![a-z\d]){re.escape(self.name)}(?![a-z\d])", re.IGNORECASE).search
        if any(is_own(path) for name in defined for path in self._defined[name]):
            return ""
        own = {name: path for name in defined for path in self._outside.get(name, ()) if is_own(path)}
        return min(own.values()) if 2 * len(own) > len(defined) else ""

    def _gathers_backends(self, path: str) -> bool:
        """Whether a file declares ops, or includes files with implementations."""
        if path in self._declaring:
            return True
        files = {posixpath.basename(each) for paths in self._defined.values() for each in paths}
        return not files.isdisjoint(re.findall(r'([^/"<]+)[">]', self.sources.text(path)))

    def _is_shared(self, names: set[str]) -> bool:
        files = {path for name in names for path in self._defined[name]}
        others = (name for name in self.sources.settings.api.target_names if name != self.name)
        return any(files <= set(read_program(self.sources, name).files) for name in others)
