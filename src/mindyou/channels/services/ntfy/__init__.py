"""ntfy, at ntfy.sh or on a server of one's own."""
