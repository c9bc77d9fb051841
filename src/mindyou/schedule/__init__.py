"""Next-occurrence arithmetic and calendars. The time is always an argument."""
