"""api/missing-overload. It comes from one comparison with api/signature-mismatch."""

from ptodoc.checks.api._signatures import signatures

check = signatures
