"""The ops: a view of the symbol table, of the free functions in the API's headers."""

import re
from collections import defaultdict

from msgspec.structs import replace

from ptodoc.model.api import Api, Op, Overload
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.symbol import API, Symbol
from ptodoc.readers.cpp.headers.problems import header_problems
from ptodoc.readers.cpp.headers.symbols import declares_anything, functions_in
from ptodoc.readers.cpp.headers.unread import unread_names
from ptodoc.readers.cpp.parser.targets import api_headers

PRIVATE_SCOPE = re.compile(r"\b(detail|details|internal|impl)\b")


@fact
def read_api(sources: Sources) -> Api:
    api = sources.settings.api
    order = {path: number for number, path in enumerate(api_headers(sources))}
    copies = {path for target in api.targets.values() for path in target.headers} - order.keys()
    symbols = functions_in(sources, [*order, *sorted(copies)])
    overloads = [each.overload for each in symbols if each.overload and _is_op(each, api.macro)]
    # A target's own copy of a header only says what that target has.
    copied: dict[object, set[str]] = defaultdict(set)
    for overload in (each for each in overloads if each.place.path in copies):
        copied[_shape(overload)].update(overload.targets)
        copied[overload.namespace, overload.name].update(overload.targets)

    def in_order(*groups: tuple[str, ...] | set[str]) -> tuple[str, ...]:
        return tuple(target for target in api.target_names if any(target in group for group in groups))

    by_op: dict[tuple[str, str], list[Overload]] = defaultdict(list)
    declared = [each for each in overloads if each.place.path in order]
    for overload in sorted(declared, key=lambda each: (order[each.place.path], each.place)):
        targets = in_order(overload.targets, copied[_shape(overload)])
        by_op[overload.namespace, overload.name].append(replace(overload, targets=targets))
    _require_ops(sources, {overload.place.path for overload in declared})
    return Api(
        tuple(
            Op(
                name,
                namespace,
                tuple(own),
                in_order(copied[namespace, name], *(each.targets for each in own)),
            )
            for (namespace, name), own in by_op.items()
        )
    )


def _is_op(function: Symbol, macro: str) -> bool:
    if function.friend_of or function.is_specialization or re.match(r"operator\b", function.name):
        return False
    is_marked = bool(function.overload and function.overload.marked)
    return (is_marked or not macro) and not PRIVATE_SCOPE.search(function.scope)


def _require_ops(sources: Sources, declaring: set[str]) -> None:
    """A header that gives nothing to check must not pass. Without a marker, classes will do."""
    api = sources.settings.api
    for path in api.headers:
        if path in declaring or (not api.macro and declares_anything(sources, path)):
            continue
        problems = [each for target in api.target_names for each in header_problems(sources, target)]
        if any(problem.kind == "error" for problem in problems):
            return  # `api/header-error` says why
        raise Failure(
            f"{path} declares no op" + (f" marked {api.macro}" if api.macro else ""),
            "Check `api.macro`, and that `api.entry`, `api.include` and the targets' `defines` reach it.",
        )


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
def possible_ops(sources: Sources) -> tuple[str, ...]:
    """The names in the API's headers that are no op, but stand where no target reads, and so may be one."""
    headers, known = set(api_headers(sources)), set(all_op_names(sources))
    unread = (
        name for name, at in unread_names(sources, API).items() if any(path in headers for path, _ in at)
    )
    return tuple(sorted(name for name in unread if name not in known))


def why_possible(name: str) -> str:
    return f"{name} may be an op behind an `#if` that no target takes; add a target with that define"


@fact
def op_count(sources: Sources) -> int:
    return len(read_api(sources).ops)
