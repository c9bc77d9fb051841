"""Chinese sentences, one module per topic."""
