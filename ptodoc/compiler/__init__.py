"""The op registry, lowerings, Python DSL, TableGen and the status matrix become facts."""
