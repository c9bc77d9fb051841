"""Making reminders due when something happens: an event in a conversation, a signal or a watch."""
