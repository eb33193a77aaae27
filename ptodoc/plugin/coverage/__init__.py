"""The coverage page: every op against its pages, backends and compiler support."""
