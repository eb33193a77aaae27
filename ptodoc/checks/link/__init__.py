"""The `link/` rules."""
