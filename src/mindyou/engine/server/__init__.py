"""What only a server needs: tokens, rate limits, health, and moving to a shared store."""
