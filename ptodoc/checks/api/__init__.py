"""The `api/` rules."""
