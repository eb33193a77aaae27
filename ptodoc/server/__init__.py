"""The language server: the same facts and checks, for text that is still being typed."""
