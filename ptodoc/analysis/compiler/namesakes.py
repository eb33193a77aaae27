"""The assembler ops that bear the name of a compiler op."""

from collections.abc import Iterable

from ptodoc.model.assembler import Assembler, AssemblerOp
from ptodoc.model.compiler import leaf, mnemonic_key, same_name_keys
from ptodoc.model.facts import Facts
from ptodoc.model.settings import Settings


def ops_by_key(facts: Facts, assembler: Assembler) -> dict[str, AssemblerOp]:
    return {mnemonic_key(mnemonic, facts.settings): op for mnemonic, op in assembler.ops.items()}


def namesakes(facts: Facts, op: str, by_key: dict[str, AssemblerOp]) -> list[AssemblerOp]:
    return [by_key[key] for key in same_name_keys(op, facts.settings) if key in by_key]


def respelt(name: str, known: Iterable[str], settings: Settings) -> str:
    """The one known name that differs only in dots, underscores, a usual prefix or its scope, or ""."""

    def keys(mnemonic: str) -> set[str]:
        key = mnemonic_key(mnemonic, settings)
        return {key, *(prefix + key for prefix in settings.compiler.mnemonic_prefixes)}

    names, key = list(known), mnemonic_key(name, settings)
    same = [other for other in names if mnemonic_key(other, settings) == key]
    same = same or [
        other for other in names if key in keys(other) or mnemonic_key(other, settings) in keys(name)
    ]
    same = same or [other for other in names if leaf(other) == mnemonic_key(name, settings)]
    return same[0] if len(same) == 1 else ""
