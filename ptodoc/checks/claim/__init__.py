"""The `claim/` rules."""
