"""The compiler's op registry, lowerings and type checks, and the assembler's TableGen and verifiers."""
