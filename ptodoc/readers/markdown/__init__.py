"""The page reader, and the only importer of markdown_it."""
