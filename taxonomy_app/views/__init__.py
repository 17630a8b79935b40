"""Pages and htmx fragments: thin doors onto actions and reports."""
