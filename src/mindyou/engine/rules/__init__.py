"""Rules at work: keeping them, advising on events, and learning new ones."""
