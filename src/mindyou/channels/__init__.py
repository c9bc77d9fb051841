"""The only code that sends a push."""
