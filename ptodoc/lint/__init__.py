"""Runs the rules, filters their findings, and applies their fixes."""
