"""What each target's backend implements, and all of them joined into one table."""

from bisect import bisect_left

from msgspec import Struct

from ptodoc.model.api import Op, Overload
from ptodoc.model.backend import Backends, Support
from ptodoc.model.facts import Sources, fact
from ptodoc.readers.cpp.bodies import closing_brace
from ptodoc.readers.cpp.definitions import Definitions
from ptodoc.readers.cpp.dispatch import Dispatch
from ptodoc.readers.cpp.header import read_api
from ptodoc.readers.cpp.libclang import Token
from ptodoc.readers.cpp.source import SourceFile
from ptodoc.readers.cpp.targets import Build, read_target


class Backend(Struct, frozen=True):
    support: dict[str, Support]  # by qualified op
    reached: bool

    def of(self, op: Op) -> Support:
        if not self.reached:
            return Support("unknown", "the includes reach no backend from the declaration", op.place)
        undeclared = Support("missing", "the target's build leaves out the declaration", op.place)
        return self.support.get(op.qualified, undeclared)


@fact(slow=True)
def read_backend(sources: Sources, target: str) -> Backend:
    dispatch = _dispatch(sources, target)
    return Backend({op: dispatch.support(op) for op in dispatch.ops}, dispatch.has_backend)


@fact
def may_have(sources: Sources, target: str, op: str) -> bool:
    """If true, the op is not "missing" on the target. No other op is followed."""
    dispatch = _dispatch(sources, target)
    return op in dispatch.ops and dispatch.support(op).status != "missing"


def _dispatch(sources: Sources, target: str) -> Dispatch:
    overloads = read_target(sources, target).overloads
    build = Build(sources, target)
    headers = {path: build.header(path) for path in dict.fromkeys(o.place.path for o in overloads)}
    return Dispatch(Definitions(build), [(o, _body(o, *headers[o.place.path])) for o in overloads])


def _body(wrapper: Overload, source: SourceFile, tokens: list[Token]) -> list[Token]:
    """Empty where the wrapper is only declared, or is written by a macro."""
    end = source.offset(wrapper.extent.end_line, wrapper.extent.end_column)
    at = bisect_left(tokens, end, key=lambda token: token.start)
    opens = at < len(tokens) and tokens[at].text == "{"
    return tokens[at + 1 : closing_brace(tokens, at)] if opens else []


@fact
def read_backends(sources: Sources) -> Backends:
    """Ask for this before the API, and one parse of each target serves both."""
    names = sources.settings.api.target_names
    backends = dict(zip(names, sources.many(read_backend, names), strict=True))
    return Backends(
        {op.qualified: {name: backends[name].of(op) for name in names} for op in read_api(sources).ops},
        tuple(name for name in names if not backends[name].reached),
    )


@fact
def support_of(sources: Sources, qualified: str) -> dict[str, Support]:
    """The op's support on each target."""
    return read_backends(sources).ops[qualified]
