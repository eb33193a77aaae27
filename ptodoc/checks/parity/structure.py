"""parity/structure. It comes from one comparison with parity/facts."""

from ptodoc.checks.parity._content import compare_twins

check = compare_twins
