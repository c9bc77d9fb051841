"""Choosing a request's proxy and certificates from the environment, as curl and `requests` do.

httpx reads the same variables, but one value that it does not know, such as `socks://` or `no_proxy=[::1]`, stops every
request, even those that would not use it.
"""

import os
import ssl
import threading
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx
from socksio import SOCKSError

_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_USUAL_PORTS = {"http": 80, "https": 443}


class ProxyingTransport(httpx.BaseTransport):
    """Sends each request directly or through the proxy for its address. It is thread-safe."""

    def __init__(self, limits: httpx.Limits) -> None:
        self._limits = limits
        self._certificates = certificates()
        self._opening = threading.Lock()
        self._by_proxy: dict[str | None, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return self._through(proxy_for(str(request.url))).handle_request(request)
        except SOCKSError as error:
            raise httpx.ProxyError(f"the SOCKS proxy's answer could not be read: {error}") from None

    def close(self) -> None:
        for transport in self._by_proxy.values():
            transport.close()

    def _through(self, proxy: str | None) -> httpx.HTTPTransport:
        with self._opening:
            if proxy not in self._by_proxy:
                try:
                    opened = httpx.HTTPTransport(self._certificates, limits=self._limits, proxy=proxy)
                except (ValueError, httpx.InvalidURL):
                    # Its own message quotes the proxy's address, which may hold a password.
                    raise httpx.ProxyError("the proxy must be an http://, https:// or socks5:// address") from None
                self._by_proxy[proxy] = opened
            return self._by_proxy[proxy]


def proxy_for(url: str) -> str | None:
    """The proxy for an HTTP or WebSocket address, or None to connect directly."""
    address, proxies = urlsplit(url), getproxies()
    scheme = address.scheme.replace("ws", "http")
    proxy = proxies.get(scheme) or proxies.get("all")
    host, port = (address.hostname or "").rstrip("."), address.port or _USUAL_PORTS.get(scheme)
    if not proxy or any(_covers(entry, host, port) for entry in proxies.get("no", "").replace(",", " ").split()):
        return None
    kind, separator, rest = proxy.partition("://")
    # GNOME and several proxy programs write `socks://` for SOCKS 5.
    return f"socks5://{rest}" if kind.lower() == "socks" else proxy if separator else f"http://{proxy}"


def _covers(entry: str, host: str, port: int | None) -> bool:
    """Whether an entry of `no_proxy` covers the host: `*`, a network, an address, or a domain with all below it."""
    with suppress(ValueError):
        network = ip_network(entry.replace("[", "").replace("]", ""), strict=False)
        if "]:" not in entry:
            return ip_address(host) in network
    with suppress(ValueError):
        named = urlsplit(entry if "://" in entry else f"//{entry}")
        name = (named.hostname or "").lstrip("*").strip(".")
        return entry == "*" or (bool(name) and f".{host}".endswith(f".{name}") and named.port in (None, port))
    return False


def certificates() -> ssl.SSLContext:
    """Trust the bundle that the environment names. With none, httpx tries `SSL_CERT_DIR` and then its own."""
    bundle = next(filter(None, map(os.environ.get, _BUNDLE_VARIABLES)), None)
    if bundle is None:
        return httpx.create_ssl_context()
    is_folder = os.path.isdir(bundle)
    return ssl.create_default_context(capath=bundle) if is_folder else ssl.create_default_context(cafile=bundle)
