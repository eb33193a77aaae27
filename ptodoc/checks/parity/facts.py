"""parity/facts. It comes from one comparison with parity/structure."""

from ptodoc.checks.parity._content import compare_twins

check = compare_twins
