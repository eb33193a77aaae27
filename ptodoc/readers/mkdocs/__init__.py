"""The MkDocs site, as its configuration describes it."""
