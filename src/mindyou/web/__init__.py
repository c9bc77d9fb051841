"""The management page and the REST API."""
