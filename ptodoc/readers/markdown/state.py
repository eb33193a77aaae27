"""markdown-it's block state, without the costs that only a renderer needs."""

from typing import Any, Literal

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from msgspec import Struct


class _Token(Struct, gc=False):
    """The fields of `Token`, which is slow to make. Block rules only assign to them."""

    type: str
    tag: str
    nesting: int
    level: int
    map: list[int] | None = None
    content: str = ""
    markup: str = ""
    info: str = ""
    hidden: bool = False
    attrs: Any = None
    children: Any = None
    meta: Any = None


class LeanState(StateBlock):
    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        level = self.level
        self.level += nesting
        token: Token = _Token(ttype, tag, nesting, level if nesting >= 0 else level - 1)  # type: ignore[assignment]
        self.tokens.append(token)
        return token

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        """Outside containers, the lines are one slice of the source."""
        if self.level or indent or begin >= end:
            return super().getLines(begin, end, indent, keepLastLF)
        return self.src[self.bMarks[begin] : self.eMarks[end - 1] + keepLastLF]
