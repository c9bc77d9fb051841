"""The local store: one private SQLite file."""
