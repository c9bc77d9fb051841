"""What must hold on every view."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mindyou.engine import channels, configuring
from mindyou.engine.reminders import actions
from mindyou.engine.rules import drafts, library
from mindyou.model.event import Event, Host
from mindyou.web.page.rendering import address
from tests.acceptance.page import scene
from tests.support.browser import DESKTOP, PHONE, tab
from tests.support.chats import handled
from tests.support.clock import shanghai

MARKUP = """'"></textarea><img data-injected src=x><script>alert(1)</script>`<b data-injected>`{{7*7}}{0}"""

TOO_SMALL_TO_TAP = """() => !matchMedia("(pointer: coarse)").matches ? [] :
    [...document.querySelectorAll(".button, .icon-button, .link, .segments > *, .chips label, .checks label, select")]
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""


def faults_in(page):
    found = Axe().run(page).response["violations"]
    serious = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    small = page.evaluate(TOO_SMALL_TO_TAP)
    return (
        serious + small + (["too wide"] if page.evaluate("document.documentElement.scrollWidth > screen.width") else [])
    )


@pytest.mark.parametrize(("language", "scheme", "device"), [("en", "light", DESKTOP), ("zh", "dark", PHONE)])
def test_axe_finds_nothing_serious_and_the_console_stays_empty(
    browser, server, runtime, clock, webhook, language, scheme, device
):
    configuring.set_own(runtime.scope(), "language", language)
    scene.fill(runtime, clock, webhook.url, language)
    with tab(browser, server, color_scheme=scheme, **device) as page:
        for url, opener, ready in (
            ("/", "#more-2", ".menu[open]"),
            ("/?show=enabled", "#select", ".selection"),
            ("/week", None, ".week .row"),
            ("/reminders/3", "#zone", "#zones li"),
            ("/reminders/1?tab=history", "#moving-summary", ".history"),
            ("/conversations", None, ".row"),
            (address("/conversation", id=scene.SHOP), "#clock", ".menu[open]"),
            ("/rules", None, ".draft"),
            ("/rules/try", ".trial .primary", ".trial .group"),
            ("/rules/edit?name=test_first", None, ".preview"),
            ("/settings", "#new-channel summary", ".findings .ok"),
            ("/sign-in?failed=1", None, ".error"),
        ):
            page.goto(url)
            if opener:
                page.click(opener)
            page.wait_for_selector(ready)
            assert faults_in(page) == [], url
        assert page.faults == []


def test_markup_in_any_text_stays_text(page, engine, runtime, webhook):
    scope = runtime.scope()
    host = Host(MARKUP, frozenset(), resume_command=MARKUP)
    handled(scope, MARKUP, Event("start", folder="/projects/<i data-injected>"), host)
    for _ in range(2):
        engine.add(MARKUP, title=MARKUP, when="15:00", conversation=MARKUP)
    actions.run(scope, 1)
    name = MARKUP.replace("'", "''")
    library.add(scope, f"---\nname: '{name}'\ntrigger_event: tool_error\n---\n{MARKUP}")
    drafts.create(scope, Event("tool_error", f"TemplateError: unexpected {MARKUP}", ("bash",)), advice=MARKUP)
    channels.add(scope, "phone", webhook.url, kind="webhook")
    configuring.set_own(scope, "digest_note", MARKUP)

    def shows_it(selector):
        expect(page.locator(selector).first).to_contain_text("<img data-injected src=x>")
        expect(page.locator("[data-injected]")).to_have_count(0)

    for url, selector in (
        (address("/conversation", id=MARKUP), "#resume-command"),
        ("/conversations", ".facts"),
        ("/rules", ".draft pre"),
        (address("/rules/edit", name=MARKUP), ".preview"),
        (address("/", search=f"no {MARKUP}"), ".empty"),
        ("/reminders/1?tab=history", ".history"),
        ("/reminders/1", "h1"),
    ):
        page.goto(url)
        shows_it(selector)
    expect(page.locator("#text")).to_have_value(MARKUP)
    page.check("#kind-words")
    page.fill("#words", MARKUP)
    page.click("#save")
    shows_it(".preview")
    shows_it(".error")

    page.goto("/rules/try")
    page.fill("#text", MARKUP)
    page.click(".trial .primary")
    shows_it(".trial .group")
    page.goto("/settings")
    expect(page.locator("#digest_note")).to_have_value(MARKUP)

    page.goto("/")
    page.fill("#new", MARKUP)
    shows_it(".preview-title")
    page.click("#tick-2")
    shows_it(".toast")
    page.click("#more-1")
    page.click("#reminder-1 .danger")
    shows_it("dialog")


def test_a_reminders_whole_life_can_be_led_by_keyboard(page, engine):
    keyboard = page.keyboard

    def reach(selector):
        for _ in range(50):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {selector}")

    def press(*keys):
        for key in keys:
            keyboard.press(key)

    engine.add("lunch", when="12:00")
    page.goto("/")
    press("n")
    keyboard.type("tea at 11am\n")
    expect(page.locator(".row-title")).to_have_text(["tea", "lunch"])
    reach("#tick-2")
    press("Space")
    expect(page.locator("#tick-1")).to_be_focused()
    press("Control+z")
    expect(page.locator("#group-today .row")).to_have_count(2)

    reach("#open-2")
    press("Enter")
    page.wait_for_selector(".preview")
    reach(".days button")
    press("ArrowDown", "ArrowRight", "PageDown", "Enter")
    reach(".dial button")
    press("ArrowRight", "Enter")
    reach("#zone")
    keyboard.type("tokyo")
    expect(page.locator("#zones li")).to_have_count(1)
    press("Enter")
    reach("#save")
    press("Enter")
    expect(page.locator("#heading")).to_contain_text("Fri 12 Feb 11:00")
    expect(page.locator("#save")).to_be_focused()
    assert (engine.get(2).next_at, engine.get(2).time_zone) == (shanghai("2027-02-12 11:00"), "Asia/Tokyo")

    reach("#more")
    press("Enter", "ArrowUp", "Enter")
    expect(page.get_by_role("dialog").get_by_role("button", name="Cancel")).to_be_focused()
    press("Tab", "Enter")
    expect(page.locator(".row-title")).to_have_text(["lunch"])
