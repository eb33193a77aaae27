"""The `registry/` rules."""
