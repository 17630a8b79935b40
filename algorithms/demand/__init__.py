"""Trees that serve search demand (Avron et al., SIGMOD 2022)."""
