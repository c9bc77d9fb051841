"""Having the system keep a worker running for the user."""
