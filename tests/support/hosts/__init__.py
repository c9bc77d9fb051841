"""Real agent hosts, each run in a sandbox against a scripted model."""
