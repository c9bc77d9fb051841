"""Making, changing, closing, finding and showing reminders."""
