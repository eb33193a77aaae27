"""The `generate/` rules."""
