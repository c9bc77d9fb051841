"""English sentences, one module per topic."""
