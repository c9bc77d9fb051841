"""The process that fires, pushes and prunes when no event does."""
