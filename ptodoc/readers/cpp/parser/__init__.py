"""Runs clang.

parse is the way in. It uses contained, unit, includes, toolchain and libclang. What clang is given comes from
jobs, targets and prelude, and from the precompiled headers of layers and precompiled.
"""
