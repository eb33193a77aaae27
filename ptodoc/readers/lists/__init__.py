"""Reads the entries of lists. Which of them name ops is for `analysis/lists.py` to say."""
