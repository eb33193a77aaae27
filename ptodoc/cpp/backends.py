"""The targets' views of their backends, joined into one table."""

from ptodoc.cpp.targets import TARGET_VIEW
from ptodoc.model.api import API, Op
from ptodoc.model.backend import BACKENDS, Backends, Support
from ptodoc.model.facts import Sources


def read_backends(sources: Sources) -> Backends:
    ops = sources.get(API).ops
    views = {name: sources.get(TARGET_VIEW, name) for name in sources.settings.api.target_names}
    unreached = tuple(name for name, view in views.items() if not view.has_backend)

    def support(op: Op, target: str) -> Support:
        if target in unreached:
            return Support("unknown", "the includes reach no backend from the declaration", op.place)
        undeclared = Support("missing", "the target's build leaves out the declaration", op.place)
        return views[target].support.get(op.qualified, undeclared)

    return Backends({op.qualified: {name: support(op, name) for name in views} for op in ops}, unreached)


def support_of(sources: Sources, qualified: str) -> dict[str, Support]:
    return sources.get(BACKENDS).ops[qualified]
