"""The routes from the compiler's ops to the mnemonic of a status row.

A mark is wrong only when the source leaves no doubt: a tick when nothing at all could stand behind it, a
cross when the op itself is there. In between, as where one op merely uses another, people decide.
"""

from collections import defaultdict

from ptodoc.analysis.claims.matrix import read_matrices
from ptodoc.analysis.compiler.chain import compiler_ops
from ptodoc.model.chain import CompilerOp
from ptodoc.model.compiler import leaf, mnemonic_key, same_name_keys
from ptodoc.model.facts import Facts
from ptodoc.model.matrix import StatusRow


class Routes:
    """The routes from the compiler's ops to a mnemonic."""

    def __init__(self, facts: Facts) -> None:
        self.settings = facts.settings
        self.ops = compiler_ops(facts)
        self._named: dict[str, list[CompilerOp]] = defaultdict(list)
        self._emitting: dict[str, list[CompilerOp]] = defaultdict(list)
        self._converting: dict[str, list[CompilerOp]] = defaultdict(list)
        self._uncertain: list[CompilerOp] = []
        rows = {row.mnemonic for matrix in read_matrices(facts).pages for row in matrix.rows}
        self._varying: dict[str, list[CompilerOp]] = defaultdict(list)
        for op in (op for op in self.ops.values() if op.registration):
            emits = [emit for entry in op.lowerings for emit in (*entry.emits, *entry.indirect)]
            self._uncertain += [op] if not all(emit.certain for emit in emits) else []
            for key in same_name_keys(op.name, self.settings):
                self._named[key].append(op)
            for emit in emits:
                self._emitting[emit.mnemonic].append(op)
                if emit.mnemonic not in rows:  # the row of `x.push` then stands for `x.push_left` too
                    self._varying[emit.mnemonic.partition("_")[0]].append(op)
            for target in (target for conversion in op.conversions for target in conversion.targets):
                self._converting[target].append(op)

    def namesakes(self, mnemonic: str) -> list[CompilerOp]:
        return self._named[mnemonic_key(mnemonic, self.settings)]

    def emitters(self, mnemonic: str) -> list[CompilerOp]:
        maybe = [op for op in self._uncertain if any(entry.may_emit(mnemonic) for entry in op.lowerings)]
        return [*self._emitting[mnemonic], *self._varying[mnemonic], *maybe]

    def with_converters(self, ops: list[CompilerOp]) -> list[CompilerOp]:
        found = {op.name: op for op in ops}
        pending = list(found)
        for name in pending:
            pending += [op.name for op in self._converting[name] if op.name not in found]
            found |= {op.name: op for op in self._converting[name]}
        return list(found.values())

    def possible(self, mnemonic: str) -> list[CompilerOp]:
        return self.with_converters([*self.namesakes(mnemonic), *self.emitters(mnemonic)])

    def may_be_misspelt(self, row: StatusRow) -> bool:
        """Whether nothing leads to its mnemonic, which is not its intrinsic's name either."""
        key = mnemonic_key(leaf(row.mnemonic), self.settings)
        is_confirmed = any(mnemonic_key(word.name, self.settings) == key for word in row.intrinsics)
        return not is_confirmed and not self.possible(row.mnemonic)

    def certain(self, mnemonic: str) -> list[CompilerOp]:
        """The namesakes, or else the ops that emit nothing else, and what converts to them by name."""
        sole = (op for op in self.emitters(mnemonic) if all(e.mnemonics == [mnemonic] for e in op.lowerings))
        direct = self.namesakes(mnemonic) or [op for op in sole if not self._has_own_mnemonic(op)]
        above = ((op, other) for op in direct for other in self._converting[op.name])
        return [*direct, *(up for op, up in above if leaf(up.name) == leaf(op.name) and not up.lowerings)]

    def _has_own_mnemonic(self, op: CompilerOp) -> bool:
        keys = same_name_keys(op.name, self.settings)
        return any(mnemonic_key(name, self.settings) in keys for name in self._emitting)
