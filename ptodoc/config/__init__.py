"""The configuration: loading it, the rule catalogue, and the survey behind `init`."""
