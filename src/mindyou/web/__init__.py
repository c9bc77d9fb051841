"""The management page and the REST API. `server` puts them together."""
