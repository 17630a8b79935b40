"""Projects with data in them, shared by the tests of pages, the API and the browser."""
