"""Timings and scores against their targets. Run by `make bench`, never by pytest."""
