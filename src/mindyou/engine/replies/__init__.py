"""Replies from the phone: a typed line or a tapped button goes in, and an answer comes out."""
