"""From what is stored back to a fact, its key and its value. The fact's annotations give the types."""

import importlib
from functools import cache
from types import GenericAlias
from typing import Any

import msgspec

from ptodoc.model.facts import Fact, Key, T


@cache
def value_decoder(fact: Fact[T, *Key]) -> "msgspec.msgpack.Decoder[T]":
    """Studying a type costs more than reading a small value of it."""
    return msgspec.msgpack.Decoder(fact.derive.__annotations__["return"])


@cache
def key_decoder(fact: Fact[T, *Key]) -> "msgspec.msgpack.Decoder[tuple[*Key]]":
    _, *parts, _ = fact.derive.__annotations__.values()
    return msgspec.msgpack.Decoder(GenericAlias(tuple, tuple(parts)))


@cache
def fact_named(name: str) -> Fact[Any, *tuple[Any, ...]]:
    """A cached fact is verified without its caller, so its module may not be loaded yet."""
    module, _, attribute = name.partition(":")
    fact: Fact[Any, *tuple[Any, ...]] = getattr(importlib.import_module(module), attribute)
    return fact
