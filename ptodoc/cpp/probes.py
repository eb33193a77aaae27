"""Instantiates each op per target and element type."""

from ptodoc.model.dtype import Row
from ptodoc.model.facts import Sources


def read_probes(sources: Sources, op: str) -> dict[str, Row]:
    return {}
