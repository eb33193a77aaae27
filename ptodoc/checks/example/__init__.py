"""The `example/` rules."""
