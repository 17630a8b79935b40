"""Category trees from searches and attributes: arrays in, results out. Nothing here imports Django."""
