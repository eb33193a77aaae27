"""What the functions behind an op do.

A rule asks backends which target implements an op, and constraints what the op asserts there.

printed has the functions' text, bodies reads it, and dispatch walks from call to call. support and
constraints read that walk. They use expressions, conditions, fitting and aspects.
"""
