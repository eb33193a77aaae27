"""The compiler's op registry and lowerings, and the assembler's TableGen."""
