"""The link of a checklist that sets what the compiler, the assembler and the intrinsic admit side by side."""

from collections.abc import Iterator

from ptodoc.analysis.compiler.contracts import read_contracts
from ptodoc.analysis.show.checklist_api import target_labels
from ptodoc.model.admission import TRAITS, Admission
from ptodoc.model.api import last_name
from ptodoc.model.chain import Chain
from ptodoc.model.checklist import ChainLink, Item
from ptodoc.model.compiler import intrinsic_source
from ptodoc.model.facts import Facts

_WORDS = {"accepted": "yes", "rejected": "no", "unknown": "?"}


def contract_links(facts: Facts, chain: Chain) -> Iterator[ChainLink]:
    everything = read_contracts(facts, tuple(op.name for op in chain.ops)) if chain.ops else ()
    source = intrinsic_source(facts.settings)
    labels = target_labels(facts, source=source) if everything and source is not None else {}
    rows: dict[str, Admission] = {contracts.op: contracts.compiler for contracts in everything}
    for contracts in everything:
        intrinsic = last_name(contracts.intrinsic)
        for name, by_target in ((contracts.mnemonic, contracts.assembler), (intrinsic, contracts.hardware)):
            for target, admission in by_target.items():
                rows[f"{name} on {labels.get(target, target)}" if target else name] = admission
    if rows:
        shown = [trait for trait in TRAITS if any(trait in row.verdicts for row in rows.values())]
        column = max(map(len, rows))
        yield ChainLink(
            "contracts",
            tuple(Item(f"{name:<{column}}  {_told(row, shown)}", row.place) for name, row in rows.items()),
        )


def _told(admission: Admission, shown: list[str]) -> str:
    verdicts = admission.verdicts
    traits = [f"{trait}: {_WORDS[verdicts.get(trait, 'unknown')]:<3}" for trait in shown]
    accepted, unknown = ([c for c in admission.having(v) if c not in TRAITS] for v in ("accepted", "unknown"))
    types = [*accepted, *(f"{dtype}?" for dtype in unknown)]
    if not accepted and len(unknown) == len(verdicts.keys() - TRAITS):
        types = ["?"]
    return "  ".join([*traits, f"types: {', '.join(types) or 'none of those tried'}"])
