"""Debian's Chromium under Playwright, able to reach only this machine's loopback."""

import contextlib
import os
import tempfile

from playwright.sync_api import sync_playwright

from tests.support import requirements

_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextlib.contextmanager
def chromium():
    program = requirements.program("chromium", "apt-get install chromium fonts-noto-cjk")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, sync_playwright() as playwright:
        environment = {"PATH": os.defpath, "HOME": home, "LANG": "C.UTF-8"}
        browser = playwright.chromium.launch(executable_path=program, args=_ARGUMENTS, env=environment)
        try:
            yield browser
        finally:
            browser.close()


@contextlib.contextmanager
def tab(browser, server, **options):
    """Signed in, but on no page yet. Its `faults` are console errors, CSP violations and uncaught exceptions."""
    usual = {"timezone_id": "Asia/Shanghai", "locale": "en-GB", "reduced_motion": "reduce", **DESKTOP}
    context = browser.new_context(base_url=server.url, **{**usual, **options})
    try:
        client = server.client()
        client.get(server.sign_in_url)
        context.add_cookies(
            [{"name": name, "value": value, "url": server.url} for name, value in client.cookies.items()]
        )
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.faults = []
        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        yield page
    finally:
        context.close()
