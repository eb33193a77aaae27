"""How English and Chinese pages pair up, and where two twins differ."""
