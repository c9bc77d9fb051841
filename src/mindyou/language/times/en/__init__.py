"""English time words."""
