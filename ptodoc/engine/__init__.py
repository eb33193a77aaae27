"""Configuration, files, cache, workers, filters and edits."""
