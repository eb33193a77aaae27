"""Rules about the names that pages use."""
