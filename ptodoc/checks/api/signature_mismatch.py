"""api/signature-mismatch. It comes from one comparison with api/missing-overload."""

from ptodoc.checks.api._signatures import signatures

check = signatures
