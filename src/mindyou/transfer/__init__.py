"""Import and export. `recognising` picks a reader from `formats/`, and `importing` stores what that yields."""
