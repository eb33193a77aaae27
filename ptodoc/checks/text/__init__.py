"""The `text/` rules."""
