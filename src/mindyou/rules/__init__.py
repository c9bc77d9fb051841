"""Rule files, matching and drafts."""
