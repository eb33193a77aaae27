"""The ops that a TableGen file defines."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from ptodoc.model.assembler import Assembler, AssemblerOp, Field
from ptodoc.model.cpp_syntax import COMMENT, STRING
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place

_NOISE = re.compile(
    rf"({STRING}|assemblyFormat\s*=\s*\[\{{.*?(?:\}}\]|\Z))|{COMMENT}|\[\{{.*?(?:\}}\]|\Z)",
    re.DOTALL,
)
_RECORD = re.compile(r"^[ \t]*(?:def|defm|class|multiclass)\b", re.MULTILINE)
_OP = re.compile(r'\s*def\s+(\w+)\s*:\s*(\w+)\s*<\s*(?:\w+\s*,\s*)?"([\w.]+)"')
# A class, its base, and what it puts before the mnemonic: `class Vector<string m> : Our_Op<"v." # m>`.
_CLASS = re.compile(r'\bclass\s+(\w+)\s*<[^:;{]*>\s*:\s*(\w+)\s*<\s*(?:\w+\s*,\s*)?(?:"([\w.]*)"\s*#)?')
_SUMMARY = re.compile(rf"\blet\s+summary\s*=\s*({STRING})")
_ARGUMENTS = re.compile(r"\blet\s+arguments\s*=\s*([^;]*)")
_FIELD = re.compile(r"\s*,?\s*(.*?)\s*:\s*\$(\w+)", re.DOTALL)
_FORMAT = re.compile(rf"\blet\s+assemblyFormat\s*=\s*(?:\[\{{(.*?)\}}\]|({STRING}))\s*;", re.DOTALL)
_INCLUDE = re.compile(r'^\s*include\s+"([^"]+)"', re.MULTILINE)


@fact
def read_tablegen(sources: Sources, prefix: str, path: str) -> Assembler:
    """The ops of a file. The prefix is given because a sibling has settings of its own."""
    if sources.kind(path) != "file":
        return Assembler()
    texts = {path: _without_noise(sources.text(path))}
    pending = [path]
    while pending:
        including = pending.pop()
        for name in _INCLUDE.findall(texts[including]):
            found = next((at for at in _candidates(including, name) if sources.kind(at) == "file"), path)
            if found not in texts:
                texts[found] = _without_noise(sources.text(found))
                pending.append(found)
    classes = {name: (base, pasted) for text in texts.values() for name, base, pasted in _CLASS.findall(text)}
    own, *included = ([*_ops(at, text, prefix, classes)] for at, text in texts.items())
    return Assembler({op.mnemonic: op for op in own}, tuple(op.mnemonic for ops in included for op in ops))


def _without_noise(text: str) -> str:
    """Comments and blocks of C++ or prose go, and their line ends stay."""
    return _NOISE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _candidates(including: str, name: str) -> Iterator[str]:
    """The include path is the build's secret, so try each folder above the file."""
    folder = including
    while folder:
        folder = posixpath.dirname(folder)
        yield posixpath.normpath(posixpath.join(folder, name))


def _pasted_by(name: str, classes: Mapping[str, tuple[str, str]]) -> str | None:
    """What a class and its bases put before a mnemonic. None if it is no class of ops."""
    lineage, pasted = [name], ""
    while name in classes and classes[name][0] not in lineage:
        name, own = classes[name]
        lineage.append(name)
        pasted = own + pasted
    return pasted if "Op" in lineage[0] or lineage[-1] == "Op" else None


def _ops(path: str, text: str, prefix: str, classes: Mapping[str, tuple[str, str]]) -> Iterator[AssemblerOp]:
    starts = [found.start() for found in _RECORD.finditer(text)]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, counted = line + text.count("\n", counted, start), start
        record = text[start:end]
        if (found := _OP.match(record)) and (pasted := _pasted_by(found[2], classes)) is not None:
            summary, form = _SUMMARY.search(record), _FORMAT.search(record)
            yield AssemblerOp(
                mnemonic=prefix + pasted + found[3],
                place=Place(path, line),
                record=found[1],
                base=found[2],
                summary=summary[1][1:-1] if summary else "",
                fields=_fields(record),
                format=" ".join((form[1] or (form[2] or "")[1:-1]).split()) if form else "",
            )


def _fields(record: str) -> tuple[Field, ...] | None:
    """An op's fields. None unless the record itself lists them: a base class or `!con` may add any."""
    arguments = _ARGUMENTS.search(record)
    if not arguments or not (listed := re.match(r"\(\s*ins\b", arguments[1])):
        return None
    fields, at = [], listed.end()
    while field := _FIELD.match(arguments[1], at):
        fields.append(Field(field[2], " ".join(field[1].split())))
        at = field.end()
    return tuple(fields)
