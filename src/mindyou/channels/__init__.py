"""Push channels: the only code that sends a push, or hears a reply.

`address` builds a channel, `splitting` divides a message into parts, and `sender` sends one part. A
bot's listener, in its folder in `services`, reads replies as `bots` describes.
"""
