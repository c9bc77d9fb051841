"""Drop-ins for the systems that mindyou replaces."""
