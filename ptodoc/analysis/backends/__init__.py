"""What an op accepts on each target: its element types and its constraints.

- Element types: dtypes, which asks the probes and asserted_types (with type_tests); offered_types.
- Constraints: constraints, constraint_match (with operand_names and branches), constraint_proof,
  properties, asserted.
"""
