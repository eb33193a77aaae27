"""How two revisions differ, for `ptodoc diff`. api_diff and chain_changes are the ways in."""
