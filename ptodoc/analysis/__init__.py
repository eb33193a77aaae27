"""Facts that follow from other facts. Checks, the generator and `show` share them."""
