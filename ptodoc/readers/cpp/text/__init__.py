"""C++ read from its text or its tokens, without compiling it.

A rule asks snippets for the declarations and calls that a page shows. written, type_texts and library say
what the files hold beyond what the targets compile. The other modules serve these, and the symbol table.
"""
