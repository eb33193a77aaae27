"""The assembler ops that bear the name of a compiler op."""

from ptodoc.model.compiler import Assembler, AssemblerOp, mnemonic_key, same_name_keys
from ptodoc.model.facts import Facts


def ops_by_key(facts: Facts, assembler: Assembler) -> dict[str, AssemblerOp]:
    return {mnemonic_key(mnemonic, facts.settings): op for mnemonic, op in assembler.ops.items()}


def namesakes(facts: Facts, op: str, by_key: dict[str, AssemblerOp]) -> list[AssemblerOp]:
    return [by_key[key] for key in same_name_keys(op, facts.settings) if key in by_key]
