"""What makes a tree fit to publish: shape limits, groups, a home for every product, and names."""
