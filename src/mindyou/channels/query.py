"""Reading and editing an address's query, leaving the rest of it byte for byte as the vendor gave it."""

from urllib.parse import unquote, urlencode, urlsplit


def parameter(query: str, name: str) -> str | None:
    # Not parse_qs, which would read the "+" of a base64 secret as a space.
    pairs = (pair.partition("=") for pair in query.split("&"))
    return next((unquote(value) for key, _, value in pairs if key == name), None)


def replace_parameters(url: str, **values: str | None) -> str:
    """A value of None removes the parameter."""
    address = urlsplit(url)
    kept = [pair for pair in address.query.split("&") if pair.partition("=")[0] not in values]
    added = urlencode({name: value for name, value in values.items() if value is not None})
    return address._replace(query="&".join(filter(None, [*kept, added]))).geturl()
