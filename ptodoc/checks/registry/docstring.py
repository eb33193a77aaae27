"""registry/docstring."""

import re
from collections.abc import Iterator

from ptodoc.analysis.claims.code_words import name_like_words
from ptodoc.analysis.compiler.dsl import DslModules, read_dsl
from ptodoc.analysis.python.names import PythonName
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Unchecked

_RULE = "registry/docstring"
# The sections that describe the signature or give an example, and so explain nothing.
_ASIDES = re.compile(
    r"^(?:(?:Args|Arguments|Parameters|Returns|Yields|Examples?)::?\n(?:(?:[ \t].*)?\n)*|>>>(?:.+\n)+)",
    re.MULTILINE,
)
# A name is a whole code span, or dotted in plain text. Any other span is a formula or an example.
_NAME = re.compile(r"`+([A-Za-z_][\w.]*)`+|`+[^`]+`+|\b([a-z_]\w+(?:\.[a-z_]\w+)+)", re.ASCII)


def check(facts: Facts) -> Iterator[Finding | Unchecked]:
    modules = DslModules(facts)
    for wrapper in read_dsl(facts).wrappers:
        function = PythonName(wrapper.place.path, wrapper.function)
        for twin in modules.used_by(function) if wrapper.layer == "dsl" else ():
            own, other = (modules[target.path].bindings[target.name] for target in (function, twin))
            is_twin = twin.name == function.name and modules.layers[twin.path] == "ir"
            if not (is_twin and own.kind == "function" and other.doc) or _explanation(own.doc):
                continue
            explanation = _explanation(other.doc)
            if not own.doc or _names_more(explanation, own.doc):
                loss = "drops the explanation in its IR twin's docstring" if own.doc else "has no docstring"
                related = (Note(other.place, "its IR twin is documented"),)
                message = f"`{twin.name}` {loss}"
                yield Finding(
                    _RULE, own.place, message, wrapper.ops[0], related=related, subjects=(twin.name,)
                )
            elif explanation:
                reason = f"the IR twin of `{twin.name}` has a longer docstring, which may say the same"
                yield Unchecked(own.place, _RULE, reason)
    yield from _unnamed(facts, modules)


def _names_more(explanation: str, published: str) -> bool:
    """Whether two wordings mean the same cannot be established, but that a name is missing can."""
    words = set(re.findall(r"\w+", published, re.ASCII))
    names = (spanned or dotted for spanned, dotted in _NAME.findall(explanation))
    return any(name.rpartition(".")[2] not in words for name in names if name)


def _explanation(doc: str) -> str:
    """What stands behind the summary, less the asides."""
    return _ASIDES.sub("\n", doc + "\n").partition("\n\n")[2].strip()


def _unnamed(facts: Facts, modules: DslModules) -> Iterator[Finding | Unchecked]:
    manual = facts.files(facts.settings.compiler.manual)
    named = {word for words in facts.many(name_like_words, manual) for word in words}
    for alias, path in modules.packages.items() if manual else ():
        exports = modules[path].exports or ()
        targets = {entry.name: modules.resolve(path, entry.name) for entry in exports}
        # Printed IR needs the compiler's own types. Only a manual that names nearly all means to cover them.
        ir_types = {name for name, target in targets.items() if target and _is_ir_type(modules, target)}
        covers_ir_types = len(ir_types & named) >= 0.8 * len(ir_types)
        for entry in exports:
            target, name = targets[entry.name], f"{alias}.{entry.name}"
            is_symbol = entry.name in modules[path].bindings and (target is None or target.name)
            if not is_symbol or entry.name in named:
                continue
            if entry.name in ir_types and not covers_ir_types:
                yield Unchecked(entry.place, _RULE, f"`{name}` is a type of the IR, which users may not need")
            else:
                message = f"`{name}` is exported, but the user manual never names it"
                yield Finding(_RULE, entry.place, message, subjects=(name,))


def _is_ir_type(modules: DslModules, target: PythonName) -> bool:
    """Whether it is a class that only a stub declares, and so one of the compiled core."""
    return bool(target.name) and target.path.endswith(".pyi") and modules.binding(target).kind == "class"
