"""Every op and overload. No one target sees them all, so this is the union over the targets."""

from collections import defaultdict

from msgspec.structs import replace

from ptodoc.model.api import Api, Macro, Op, Overload
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.readers.cpp.targets import api_headers, read_target


@fact
def read_api(sources: Sources) -> Api:
    api = sources.settings.api
    headers = api_headers(sources)
    views = dict(zip(api.target_names, sources.many(read_target, api.target_names), strict=True))
    declared: dict[object, Overload] = {}
    seen_on: dict[object, dict[str, None]] = defaultdict(dict)
    for target, view in views.items():
        for overload in view.overloads:
            if overload.place.path in headers:
                declared.setdefault((overload.place, overload.name), overload)
                seen_on[overload.place, overload.name][target] = None
            else:  # a target's own copy of the header only says what that target has
                seen_on[_shape(overload)][target] = None
            seen_on[overload.namespace, overload.name][target] = None

    by_op: dict[tuple[str, str], list[Overload]] = defaultdict(list)
    for overload in sorted(declared.values(), key=lambda o: (headers.index(o.place.path), o.place)):
        having = seen_on[overload.place, overload.name] | seen_on[_shape(overload)]
        targets = tuple(target for target in views if target in having)
        by_op[overload.namespace, overload.name].append(replace(overload, targets=targets))
    for path in api.headers:
        if all(overload.place.path != path for overload in declared.values()):
            raise Failure(
                f"{path} declares no op" + (f" marked {api.macro}" if api.macro else ""),
                "Check `api.macro`, and that `api.entry`, `api.include` and the targets' `defines` reach it.",
            )
    ops = tuple(
        Op(name, namespace, tuple(overloads), tuple(seen_on[namespace, name]))
        for (namespace, name), overloads in by_op.items()
    )
    return Api(ops, {name: macro for view in reversed(views.values()) for name, macro in view.macros.items()})


def _shape(overload: Overload) -> object:
    template = tuple(parameter.type for parameter in overload.template)
    return overload.namespace, overload.name, template, tuple(operand.kind for operand in overload.operands)


@fact
def ops_named(sources: Sources, name: str) -> tuple[Op, ...]:
    """The op of this name in each namespace. A check that asks for it is left alone when another changes."""
    return tuple(op for op in read_api(sources).ops if op.name == name)


@fact
def all_op_names(sources: Sources) -> tuple[str, ...]:
    return tuple(sorted({op.name for op in read_api(sources).ops}))


@fact
def op_count(sources: Sources) -> int:
    return len(read_api(sources).ops)


@fact
def declared_macros(sources: Sources) -> dict[str, Macro]:
    return read_api(sources).macros
