"""Whether the walk from an op's wrapper ends at an implementation."""

from collections.abc import Callable, Iterable

from ptodoc.model.backend import Support
from ptodoc.model.reason import Why
from ptodoc.readers.cpp.functions.bodies import PrintedCall
from ptodoc.readers.cpp.functions.dispatch import Frame
from ptodoc.readers.cpp.headers.header import all_op_names

# What it means that no definition of a name was found for the call in a frame.
Undefined = Callable[[str, Frame], Support]

_MOST_REPEATS = 2  # of one op's name along a chain of calls


def op_support(wrappers: Iterable[Frame], undefined: Undefined) -> Support:
    """An op is implemented if one of its overloads is."""
    return _best(_wrapper(frame, undefined) for frame in wrappers)


def _wrapper(frame: Frame, undefined: Undefined) -> Support:
    name, place = frame.printed.name, frame.printed.place
    if _refuses(frame):
        return Support("missing", Why.REFUSES(name), place)
    is_implementation = frame.dispatch.settings.backends.is_implementation
    dispatched = [call for call in frame.calls if is_implementation(call.name)]
    results = [(frame.always(call.path), _implementation(frame, call, undefined)) for call in dispatched]
    # clang drops a qualified call of a function that is not declared.
    dropped = {each for each in frame.printed.undeclared if is_implementation(each)} - {
        c.name for c in dispatched
    }
    results += [(False, undefined(each, frame)) for each in sorted(dropped)]
    if not results:
        ops = all_op_names(frame.dispatch.facts)
        forwards = (c for c in frame.calls if c.name in ops and frame.always(c.path))
        results = [(True, _forwarded(frame, call, undefined)) for call in forwards]
    if not results:
        return Support("unknown", Why.NO_DISPATCH(name), place)
    if failed := [found for always, found in results if always and found.status != "implemented"]:
        return min(failed, key=lambda found: found.status != "missing")
    best = _best(found for _, found in results)
    # A forwarding op picks one branch of this wrapper, and which one is not known.
    if frame.callers and any(found.status != best.status for _, found in results):
        return Support("unknown", Why.SOME_BRANCHES(name), place)
    return best


def _forwarded(frame: Frame, call: PrintedCall, undefined: Undefined) -> Support:
    """A wrapper that is written in terms of another op."""
    # Overloads that call each other, as a serializer's do, have more paths than can be walked.
    is_recursive = sum(each.printed.name == call.name for each in (*frame.callers, frame)) > _MOST_REPEATS
    results: list[Support] = []
    for callee in () if is_recursive else frame.callees(call):
        results.append(_wrapper(callee, undefined))
        if results[-1].status == "unknown":
            break
    if len({found.status for found in results}) == 1:
        return results[0]
    return Support("unknown", Why.AMBIGUOUS(call.name), frame.printed.place)


def _implementation(frame: Frame, call: PrintedCall, undefined: Undefined) -> Support:
    if frame.is_member(call):
        doubt = Why.MEMBER
    elif callees := frame.callees(call):
        return _best(map(_defined, callees))
    elif frame.candidates(call):
        doubt = Why.NO_FIT
    elif _elsewhere(frame, call):
        doubt = Why.OTHER_NAMESPACE
    else:
        return undefined(call.name, frame)
    return Support("unknown", doubt(call.name), frame.printed.place)


def _elsewhere(frame: Frame, call: PrintedCall) -> bool:
    """Whether the call may still reach a definition, through its arguments or a `using`."""
    homes = [each.printed.namespace for each in frame.dispatch.named(call.name) if each.defined]
    return any(not (call.qualifier and frame.printed.namespace.startswith(home)) for home in homes)


def _defined(frame: Frame) -> Support:
    name, place = frame.printed.name, frame.printed.place
    if _refuses(frame):
        return Support("missing", Why.REFUSES(name), place)

    def vendors(inner: str, caller: Frame) -> Support:
        """A header that is not at hand may define it."""
        return Support("unknown", Why.UNDEFINED(inner), caller.printed.place)

    for call in frame.calls:
        is_new = all(call.name != each.printed.name for each in (*frame.callers, frame))
        if (
            is_new
            and frame.dispatch.settings.backends.is_implementation(call.name)
            and frame.always(call.path)
        ):
            inner = _implementation(frame, call, vendors)
            if inner.status == "missing" or inner == vendors(call.name, frame):
                return inner
    return Support("implemented", Why.DEFINED(name), place)


def _refuses(frame: Frame) -> bool:
    return frame.function.deleted or any(
        frame.always(each.path._replace(exits=()) if each.static else each.path)
        and frame.condition(each.condition) is False
        for each in frame.assertions
    )


def _best(results: Iterable[Support]) -> Support:
    """The first that is implemented, without looking further; else doubt outweighs absence."""
    seen = []
    for found in results:
        if found.status == "implemented":
            return found
        seen.append(found)
    return min(seen, key=lambda found: found.status != "unknown")
