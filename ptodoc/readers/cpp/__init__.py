"""Readers of C++, and the only importer of clang."""
