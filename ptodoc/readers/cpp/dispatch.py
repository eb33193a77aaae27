"""Follows each op from its wrapper to what one target defines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ptodoc.model.api import Overload, qualify
from ptodoc.model.backend import Support
from ptodoc.readers.cpp.bodies import Body, Call, read_body
from ptodoc.readers.cpp.code import Code
from ptodoc.readers.cpp.definitions import Definitions
from ptodoc.readers.cpp.libclang import Token
from ptodoc.readers.cpp.macros import expand


class Dispatch:
    def __init__(self, definitions: Definitions, wrappers: Sequence[tuple[Overload, list[Token]]]) -> None:
        """Each wrapper comes with the tokens of its body."""
        self.definitions = definitions
        self.has_backend = False
        self._wrappers: dict[str, list[tuple[Overload, list[Token]]]] = defaultdict(list)
        self.ops: dict[str, list[tuple[Overload, list[Token]]]] = defaultdict(list)  # by qualified name
        for wrapper in wrappers:
            self._wrappers[wrapper[0].name].append(wrapper)
            self.ops[qualify(wrapper[0].namespace, wrapper[0].name)].append(wrapper)

    def support(self, op: str) -> Support:
        """An op is implemented if one of its overloads is."""
        return _best(self._wrapper(*each, ()) for each in self.ops[op])

    def _wrapper(self, overload: Overload, tokens: list[Token], callers: tuple[Overload, ...]) -> Support:
        body = self._body(tokens)
        if body.refuses:
            return Support("missing", f"{overload.name} only refuses", overload.place)
        dispatched = [call for call in body.calls if self.definitions.is_implementation(call.name)]
        calls = dispatched or [call for call in body.calls if call.always]
        if not calls:
            return Support("unknown", f"{overload.name} dispatches to no implementation", overload.place)
        follow = self._implementation if dispatched else self._forwarded
        results = [(call, follow(call, overload, callers)) for call in calls]
        failed = [found for call, found in results if call.always and found.status != "implemented"]
        if failed:
            return min(failed, key=lambda found: found.status != "missing")
        best = _best(found for _, found in results)
        # A forwarding op picks one branch of this wrapper, and which one is not known.
        if callers and any(found.status != best.status for _, found in results):
            return Support(
                "unknown", f"only some branches of {overload.name} are implemented", overload.place
            )
        return best

    def _body(self, tokens: list[Token]) -> Body:
        code = Code(expand(tokens, self.definitions.macro))
        is_implementation = self.definitions.is_implementation
        return read_body(code, 0, len(code.words), lambda w: w in self._wrappers or is_implementation(w))

    def _forwarded(self, call: Call, caller: Overload, callers: tuple[Overload, ...]) -> Support:
        """A wrapper that is written in terms of another op."""
        chain = (*callers, caller)
        results = [
            self._wrapper(overload, tokens, chain)
            for overload, tokens in self._wrappers[call.name]
            if overload not in chain and _visible(overload, call, caller) and _fits(overload, call)
        ]
        if len({found.status for found in results}) == 1:
            return results[0]
        return Support("unknown", f"it is not known which {call.name} is called", caller.place)

    def _implementation(self, call: Call, caller: Overload, callers: tuple[Overload, ...]) -> Support:
        return _best(self._candidates(call, caller, (*callers, caller)))

    def _candidates(self, call: Call, caller: Overload, chain: tuple[Overload, ...]) -> Iterator[Support]:
        doubt = ""
        if call.qualifier and call.qualifier.rpartition("::")[2] not in self.definitions.namespaces:
            doubt = f"{call.name} is a member of a class"
        fitted = False
        for overload, body in () if doubt else self.definitions.named(call.name):
            if not _visible(overload, call, caller):
                # An unqualified call may still reach it through its arguments or a `using`.
                doubt = doubt or ("" if call.qualifier else f"{call.name} is defined in another namespace")
            elif not _fits(overload, call):
                doubt = f"no {call.name} takes the {call.arguments} arguments that are passed"
            else:
                fitted = self.has_backend = True
                yield self._defined(overload, body, chain)
        if not fitted and doubt:
            yield Support("unknown", doubt, caller.place)
        elif not fitted:
            yield Support("missing", f"nothing defines the {call.name} that is called", caller.place)

    def _defined(self, overload: Overload, body: Body, chain: tuple[Overload, ...]) -> Support:
        if body.refuses:
            return Support("missing", f"{overload.name} only refuses", overload.place)
        for call in body.calls:
            if call.always and all(call.name != link.name for link in (*chain, overload)):
                inner = self._implementation(call, overload, chain)
                if inner.status == "missing" and inner.place != overload.place:
                    return inner
                if inner.status == "missing":  # undefined, but perhaps by a header that is not at hand
                    return Support("unknown", inner.evidence, inner.place)
        return Support("implemented", f"{overload.name} is defined", overload.place)


def _best(results: Iterable[Support]) -> Support:
    """The first that is implemented, without looking further; else doubt outweighs absence."""
    seen = []
    for found in results:
        if found.status == "implemented":
            return found
        seen.append(found)
    return min(seen, key=lambda found: found.status != "unknown")


def _visible(callee: Overload, call: Call, caller: Overload) -> bool:
    scopes = caller.namespace.split("::")
    outwards = (qualify(*scopes[:depth], call.qualifier) for depth in range(len(scopes) + 1))
    return callee.namespace in outwards


def _fits(callee: Overload, call: Call) -> bool:
    if call.arguments is None:
        return True
    has_room = call.arguments <= len(callee.operands) or any(operand.pack for operand in callee.operands)
    return has_room and call.arguments >= sum(operand.required for operand in callee.operands)
