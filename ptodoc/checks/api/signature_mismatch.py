"""api/signature-mismatch. It comes from one comparison with api/missing-overload."""

from ptodoc.checks.api.signatures import signatures

check = signatures
