"""Trees split by product attributes (Sung et al., 2002)."""
