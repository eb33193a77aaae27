"""What the names of the project's Python packages mean."""
