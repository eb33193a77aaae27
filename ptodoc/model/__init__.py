"""The facts, as frozen, serialisable values."""
