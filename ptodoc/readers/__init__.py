"""Files become facts. Each folder is the only importer of its parser."""
