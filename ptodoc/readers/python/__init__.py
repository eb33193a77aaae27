"""The project's Python, read and never imported."""
