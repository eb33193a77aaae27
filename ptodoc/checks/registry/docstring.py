"""registry/docstring."""

import re
from collections.abc import Iterator

from ptodoc.analysis.claims.code_words import name_like_words
from ptodoc.analysis.dsl import DslModules, read_dsl
from ptodoc.analysis.python.names import PythonName
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note

_RULE = "registry/docstring"
_SIGNATURE = re.compile(r"^(?:Args|Arguments|Parameters|Returns|Yields):\n(?:(?:[ \t].*)?\n)*", re.MULTILINE)
# What a paragraph is about: the names in it that stand in backticks or capitals, or the word that opens it.
_TERM = re.compile(r"(?<=`)\w+(?=`)|\b[A-Z]+\d+\b|^[a-z_]\w*")
_FORMULA = re.compile(r": .*[=(\[].*")
_NAME = re.compile(r"\b\w\w+(?=[(\[,)]| [-+*/@=]|\.?$)", re.MULTILINE)


def check(facts: Facts) -> Iterator[Finding]:
    modules = DslModules(facts)
    for wrapper in read_dsl(facts).wrappers:
        function = PythonName(wrapper.place.path, wrapper.function)
        for twin in modules.used_by(function) if wrapper.layer == "dsl" else ():
            own, other = (modules[target.path].bindings[target.name] for target in (function, twin))
            is_twin = twin.name == function.name and modules.layers[twin.path] == "ir"
            if is_twin and own.kind == "function" and _drops(own.doc, other.doc):
                loss = "drops the explanation in its IR twin's docstring" if own.doc else "has no docstring"
                related = (Note(other.place, "its IR twin is documented"),)
                message = f"`{twin.name}` {loss}"
                yield Finding(
                    _RULE, own.place, message, wrapper.ops[0], related=related, subjects=(twin.name,)
                )
    yield from _unnamed(facts, modules)


def _drops(published: str, internal: str) -> bool:
    """Rewording is free, and so is moving a note on a parameter or the result into its section."""
    if not published or _explanation(published):
        return bool(internal) and not published
    words = set(re.findall(r"\w+", published))
    # A formula in the summary says it all of a paragraph about the same operands.
    formula = _FORMULA.search(published.partition("\n")[0])
    operands = set(_NAME.findall(formula[0])) if formula else set()
    further = (text for text in _explanation(internal) if len(operands & set(_NAME.findall(text))) < 2)
    terms = map(_TERM.findall, further)
    return not all(found and found[0] in words for found in terms)


def _explanation(doc: str) -> list[str]:
    """The paragraphs behind the summary, less the sections that describe the signature."""
    return [
        text.strip() for text in re.split(r"\n\s*\n", _SIGNATURE.sub("\n", doc + "\n"))[1:] if text.strip()
    ]


def _unnamed(facts: Facts, modules: DslModules) -> Iterator[Finding]:
    manual = facts.files(facts.settings.compiler.manual)
    named = {word for words in facts.many(name_like_words, manual) for word in words}
    for alias, path in modules.packages.items() if manual else ():
        for entry in modules[path].exports or ():
            target = modules.resolve(path, entry.name)
            is_symbol = entry.name in modules[path].bindings and (target is None or target.name)
            if is_symbol and entry.name not in named:
                message = f"`{alias}.{entry.name}` is exported, but the user manual never names it"
                yield Finding(_RULE, entry.place, message, subjects=(f"{alias}.{entry.name}",))
