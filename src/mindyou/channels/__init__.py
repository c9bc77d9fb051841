"""Push channels: the only code that sends a push.

`address` builds a channel, `splitting` divides a message into parts, and `sender` sends one part.
"""
