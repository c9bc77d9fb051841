"""The summary of an owner's open to-dos: what it says, and when it goes out."""
