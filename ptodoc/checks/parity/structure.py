"""parity/structure. It comes from one comparison with parity/facts."""

from ptodoc.checks.parity.content import compare_twins

check = compare_twins
