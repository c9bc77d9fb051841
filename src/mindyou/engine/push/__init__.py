"""From a waiting push to a channel: who sends it, when, and what follows if it fails."""
