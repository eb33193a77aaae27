"""What a page states, read once for every rule that judges it."""
