"""link/dead-in-site. It comes from one comparison with link/broken."""

from ptodoc.checks.link._addresses import addresses

check = addresses
