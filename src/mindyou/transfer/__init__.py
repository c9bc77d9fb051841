"""Import and export. Start at `importing.py` or `exporting.py`; each format is in `formats/`."""
