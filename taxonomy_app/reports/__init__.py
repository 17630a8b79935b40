"""What pages and API routes read. Nothing here writes."""
