"""One module for each file format: it reads the format into rows, and some also write it."""
