"""The default builder: local search over which searches to cover, where, and with which products."""
