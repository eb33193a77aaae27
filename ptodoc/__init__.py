"""A documentation-contract linter and doc generator for C++ op libraries."""
