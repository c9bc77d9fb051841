"""Chinese time words, written in Simplified characters: text is folded to them first."""
