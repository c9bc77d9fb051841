"""Model APIs, one per module. Each has `PATH`, `tools(body)`, `messages(body)` and `respond(path, body, answer)`."""
