"""The shared store: a PostgreSQL database that any number of processes may use at once."""
