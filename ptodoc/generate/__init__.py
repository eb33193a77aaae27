"""Writes what can be derived: whole pages for ops that have none, and regions inside any page."""
