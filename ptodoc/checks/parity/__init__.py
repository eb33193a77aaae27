"""The `parity/` rules."""
