"""Rule files and matching."""
