"""What each target's backend implements, and all of them joined into one table."""

from bisect import bisect_left

from msgspec import Struct

from ptodoc.cpp.bodies import closing_brace
from ptodoc.cpp.definitions import Definitions
from ptodoc.cpp.dispatch import Dispatch
from ptodoc.cpp.libclang import Token
from ptodoc.cpp.source import SourceFile
from ptodoc.cpp.targets import TARGET_VIEW, Build
from ptodoc.model.api import API, Op, Overload
from ptodoc.model.backend import BACKENDS, Backends, Support
from ptodoc.model.facts import Fact, Sources


class Backend(Struct, frozen=True):
    support: dict[str, Support]  # by qualified op
    reached: bool

    def of(self, op: Op) -> Support:
        if not self.reached:
            return Support("unknown", "the includes reach no backend from the declaration", op.place)
        undeclared = Support("missing", "the target's build leaves out the declaration", op.place)
        return self.support.get(op.qualified, undeclared)


_BACKEND: Fact[Backend] = Fact("cpp.backends:read_backend", Backend, slow=True)


def read_backend(sources: Sources, target: str) -> Backend:
    dispatch = _dispatch(sources, target)
    return Backend({op: dispatch.support(op) for op in dispatch.ops}, dispatch.has_backend)


def may_have(sources: Sources, key: str) -> bool:
    target, _, op = key.partition("\n")
    dispatch = _dispatch(sources, target)
    return op in dispatch.ops and dispatch.support(op).status != "missing"


def _dispatch(sources: Sources, target: str) -> Dispatch:
    overloads = sources.get(TARGET_VIEW, target).overloads
    build = Build(sources, target)
    headers = {path: build.header(path) for path in dict.fromkeys(o.place.path for o in overloads)}
    return Dispatch(Definitions(build), [(o, _body(o, *headers[o.place.path])) for o in overloads])


def _body(wrapper: Overload, source: SourceFile, tokens: list[Token]) -> list[Token]:
    """Empty where the wrapper is only declared, or is written by a macro."""
    end = source.offset(wrapper.extent.end_line, wrapper.extent.end_column)
    at = bisect_left(tokens, end, key=lambda token: token.start)
    opens = at < len(tokens) and tokens[at].text == "{"
    return tokens[at + 1 : closing_brace(tokens, at)] if opens else []


def read_backends(sources: Sources) -> Backends:
    """Ask for this before the API, and one parse of each target serves both."""
    names = sources.settings.api.target_names
    backends = dict(zip(names, sources.many(_BACKEND, names), strict=True))
    return Backends(
        {op.qualified: {name: backends[name].of(op) for name in names} for op in sources.get(API).ops},
        tuple(name for name in names if not backends[name].reached),
    )


def support_of(sources: Sources, qualified: str) -> dict[str, Support]:
    return sources.get(BACKENDS).ops[qualified]
