"""link/broken. It comes from one comparison with link/dead-in-site."""

from ptodoc.checks.link._addresses import addresses

check = addresses
