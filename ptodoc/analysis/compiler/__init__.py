"""An op's way through the compiler. chain joins its parts, and lookup finds a chain by any name."""
