"""What only a server needs: tokens, rate limits, metrics and moving to a shared store."""
