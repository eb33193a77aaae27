"""The compiler's op registry, lowerings and type checks, and the assembler's TableGen and verifiers.

- The compiler: registry, lowerings, passes, printing and constant_sets. outline gives them a file's tokens.
- The assembler: start with siblings, which finds it. Then tablegen, attributes and pins.
- What a type check or a verifier admits: admissions, which tries operands with trial, flow, values and
  syntax.
"""
