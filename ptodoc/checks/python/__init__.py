"""Rules about the Python that pages show."""
