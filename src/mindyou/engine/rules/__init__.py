"""An owner's rules: storing and changing them, giving their advice on events, and learning new ones."""
