"""Use cases. Every front end calls these, and all policy lives here."""
