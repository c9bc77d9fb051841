"""What happens in a conversation: events, capture, recall and wakes. `events.handle` is the way in."""
