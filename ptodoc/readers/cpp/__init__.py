"""Readers of C++, and the only importer of clang.

A rule starts with one of these:

- header: the ops and their overloads. symbols: everything else that the headers declare.
- snippets: the declarations and calls that a page shows.
- backends: which target implements an op. constraints: what the op asserts there.
- examples: whether a page's code compiles. probes, element_types: which types an op takes.
- problems, missing, unread: what could not be read, and is therefore unknown.
- written, type_texts, library: what the files hold beyond what the targets compile.

The other modules serve those:

- Running clang: parse is the way in. It uses contained, unit, includes, toolchain and libclang.
- What clang is given: jobs, targets, prelude, and the precompiled headers of layers and precompiled.
- The symbol table: outline runs cursors, kinds, expansion and errors, and yields entries. join and
  spelling turn those into symbols.
- Tokens, for pages and for spelling: code, source, declarations, listing, listed_definitions, calls.
- Function bodies: printed, then bodies, then the walk in dispatch, which support and constraints read.
  They use expressions, conditions, fitting and aspects.
- Compiling: compiler, example_text, recipes.
"""
