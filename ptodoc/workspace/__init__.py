"""Files, git, revisions, unsaved text and safe writes."""
