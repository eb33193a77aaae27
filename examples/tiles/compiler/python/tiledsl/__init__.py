"""The language in which kernels are written."""

from . import tensor_ops as tensor
from . import tile_ops as tile
from .tile_ops import load, store

__all__ = ["load", "store", "tensor", "tile"]
