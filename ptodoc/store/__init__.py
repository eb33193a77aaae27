"""Incremental facts, their cache, and the workers that derive them."""
