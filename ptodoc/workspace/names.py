"""File names as facts hold them: valid text that is the same in every locale.

A byte that is not UTF-8 becomes a private-use character. Python's own stand-ins cannot be stored or printed.
"""

import os

_TO_PRIVATE = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_FROM_PRIVATE = {private: escaped for escaped, private in _TO_PRIVATE.items()}


def as_text(name: str) -> str:
    """A name that came from the system, as valid text."""
    if name.isascii():
        return name
    return os.fsencode(name).decode(errors="surrogateescape").translate(_TO_PRIVATE)


def on_disk(path: str) -> str:
    """The way back."""
    if path.isascii():
        return path
    return os.fsdecode(path.translate(_FROM_PRIVATE).encode(errors="surrogateescape"))
