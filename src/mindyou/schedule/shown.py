"""A refused value, as an error message quotes it."""

_LONGEST = 80


def shown(value: object) -> str:
    """Short and on one line, whatever the value's type or size."""
    if isinstance(value, str):
        return repr(value if len(value) <= _LONGEST else value[:_LONGEST] + "…")
    if isinstance(value, list | tuple):
        items = ["[…]" if isinstance(item, list | tuple) else shown(item) for item in value[:8]]
        return f"[{', '.join(items)}{', …' * (len(value) > 8)}]"
    if value is None or isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 128):
        return repr(value)
    return f"<{type(value).__name__}>"
