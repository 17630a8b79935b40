"""The REST API: thin doors onto actions and reports."""
