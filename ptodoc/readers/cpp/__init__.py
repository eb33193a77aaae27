"""Readers of C++, and the only importer of clang.

- headers/: what the headers declare.
- text/: what a piece of C++ shows without a compiler, such as the declarations and calls on a page.
- functions/: which target implements an op, and what the op asserts there.
- compiling/: whether an example compiles, and which element types an op takes.
- parser/: runs clang for the others.
"""
