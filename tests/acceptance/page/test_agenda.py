import re

from playwright.sync_api import expect

from mindyou.model.event import Event
from tests.acceptance.page import scene
from tests.support.browser import PHONE, tab
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due
from tests.support.server import serving

COVERED_MENU_ITEMS = """() => [...document.querySelectorAll(".menu[open] button")].filter((item) => {
    const { x, y, width, height } = item.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".toast");
}).map((item) => item.textContent)"""


def titles(page, group=None):
    return page.locator(f"#group-{group} .row-title" if group else ".row-title")


def test_a_reminder_added_in_words_is_seen_to_fire_on_a_real_server(browser):
    with serving() as server, tab(browser, server) as page:
        page.context.clear_cookies()
        page.goto(server.sign_in_url)
        page.get_by_label("New reminder").fill("stretch in 2 seconds")
        page.keyboard.press("Enter")
        titles(page).click()
        page.get_by_role("link", name="History").click()
        expect(page.locator(".history .badge")).to_have_text(["Waiting"])
        page.goto("/")
        expect(titles(page, "overdue")).to_have_text(["stretch"])
        assert page.faults == []


def test_quick_add_shows_what_it_understood_before_storing_anything(page, engine):
    page.goto("/")
    page.fill("#new", "每周一和周三上午九点提醒我开组会")
    expect(page.locator(".coming li")).to_contain_text(["Wed 6 Jan 09:00", "Mon 11 Jan 09:00", "Wed 13 Jan 09:00"])
    expect(page.locator(".preview")).to_contain_text("Every Monday and Wednesday at 09:00 Asia/Shanghai")
    assert engine.list() == []
    page.keyboard.press("Enter")
    expect(titles(page, "upcoming")).to_have_text(["开组会"])
    expect(page.locator("#new")).to_have_value("")

    page.fill("#new", "pay rent 2024-01-04 10:03")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("in the past")
    expect(page.locator("#new")).to_have_value("pay rent 2024-01-04 10:03")

    page.fill("#new", "pay rent on Friday at 9 unless the landlord is away")
    expect(page.locator(".unplaced mark")).to_contain_text("unless")
    page.fill("#new", "remind me to rotate the key next time I touch auth.py")
    expect(page.locator(".preview")).to_contain_text("auth.py is next read or changed")
    page.fill("#new", "todo: fix the VCU ⭐")
    expect(page.locator(".preview-title")).to_have_text("fix the VCU To-do")

    # The server stores it, and the answer is lost.
    page.fill("#new", "file the taxes")
    page.check("#new-todo")
    page.route("**/reminders", lambda route: (route.fetch(), route.fulfill(body="Bad gateway")), times=1)
    page.press("#new", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.click("#nav-week")
    page.click("#nav-reminders")
    expect(page.locator("#new-todo")).to_be_checked()
    page.press("#new", "Enter")
    expect(page.locator(".toast")).to_contain_text("Added")
    assert [(each.text, each.until_done) for each in engine.list()] == [("开组会", False), ("file the taxes", True)]
    page.get_by_role("button", name="Undo").click()
    expect(titles(page)).to_have_text(["开组会"])


def test_live_updates_leave_focus_typing_and_open_menus_alone(page, engine, runtime, clock):
    engine.add("tea", when="10:30")
    engine.add("lunch", when="12:00")
    page.goto("/")
    page.locator("#new").press_sequentially("half a thou")
    clock.set("10:30")
    fire_all_due(runtime)
    expect(titles(page, "overdue")).to_have_text(["tea"])
    page.keyboard.type("ght")
    expect(page.locator("#new")).to_have_value("half a thought")

    page.click("#more-2")
    engine.add("coffee", when="11:00")
    expect(titles(page, "today")).to_have_text(["coffee", "lunch"])
    expect(page.locator("#reminder-2").get_by_role("button", name="Delete…")).to_be_visible()
    expect(page.locator("#more-2")).to_be_focused()


def test_done_undo_snooze_pause_and_run_take_one_click_each(week, page, engine):
    page.goto("/")
    expect(page.locator(".group > h2")).to_have_text(["Overdue", "Today", "Upcoming", "Undated", "Paused", "Closed"])
    page.get_by_role("button", name="Done: Call the dentist").click()
    expect(titles(page, "closed")).to_contain_text(["Call the dentist"])
    page.get_by_role("button", name="Undo").click()
    expect(titles(page, "today")).to_contain_text(["Call the dentist"])
    assert engine.get(4).next_at == shanghai("15:00")

    page.get_by_role("button", name="Snooze for an hour: Send the invoice").click()
    expect(page.locator("#reminder-2 .when")).to_contain_text("Today 11:00")
    expect(page.locator("#snooze-5")).to_have_text("1 week")
    page.get_by_role("button", name="Snooze for a week: Write the weekly report").click()
    expect(page.locator("#reminder-5 .badge")).to_have_text("Snoozed")
    expect(page.locator("#reminder-5 .when")).to_contain_text("Mon 11 Jan 16:00")
    page.get_by_role("button", name="Pause: Renew the TLS certificate").click()
    expect(titles(page, "paused")).to_contain_text(["Renew the TLS certificate"])
    page.get_by_role("button", name="Run now: Review the payment retry PR").click()
    expect(titles(page, "overdue")).to_contain_text(["Review the payment retry PR"])
    assert [delivery.reason for delivery in engine.deliveries(3)] == ["manual"]


def test_search_and_filter_narrow_the_list_together(week, page):
    page.goto("/")
    page.fill("#search", "FAILURES")
    expect(titles(page)).to_have_text(["Check the nightly build"])
    for words, title in (
        ("dentist call", "Call the dentist"),
        ("#2", "Send the invoice"),
        (scene.NOTES[:8], "Read the paper on CRDTs"),
    ):
        page.fill("#search", words)
        expect(titles(page)).to_have_text([title])
    page.evaluate("""() => { search.value = "invoice"; document.getElementById("show-inactive").click() }""")
    expect(page.locator(".empty")).to_contain_text("Nothing matches “invoice”")
    page.fill("#search", "")
    expect(titles(page)).to_have_text(["Water the plants", "Book the train tickets"])
    page.get_by_role("link", name="Enabled").click()
    expect(titles(page)).to_have_count(8)


def test_a_long_list_is_paged(page, engine):
    for number in range(52):
        engine.add(f"task {number}", after=60 + number)
    page.goto("/")
    expect(titles(page)).to_have_count(50)
    page.get_by_role("link", name="Next page").click()
    expect(titles(page)).to_have_text(["task 50", "task 51"])
    expect(page.locator("#counted")).to_have_text("51–52 of 52")
    page.get_by_role("link", name="Previous page").click()
    expect(page.locator("#counted")).to_have_text("1–50 of 52")
    page.go_back()
    page.go_back()
    expect(titles(page)).to_have_count(50)


def test_a_conversation_shows_its_reminders_in_the_sidebar_under_its_clock_and_as_cards(week, page, engine):
    page.goto("/")
    shop, notes, idle = (page.locator(".recent a", has_text=name) for name in ("storefront", "field-notes", "data-"))
    expect(idle.locator(".mark")).to_have_count(0)
    notes.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Read the paper on CRDTs")
    shop.get_by_role("img", name="3 open reminders").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Review the payment retry PR Today 11:30")

    shop.click()
    expect(page.locator(".cards .row")).to_have_count(3)
    expect(page.locator("#resume-command")).to_have_text(f"cd /projects/storefront && claude --resume {scene.SHOP}")
    page.click("#clock")
    page.get_by_role("button", name="Delete: Renew the TLS certificate").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#clock")).to_have_text("2 active reminders")

    notes.click()
    page.get_by_role("link", name="1 active reminder").click()
    expect(page).to_have_url(re.compile("/reminders/8$"))
    page.get_by_role("link", name="Said in field-notes").click()
    expect(page.locator("h1")).to_have_text("field-notes")


def test_conversations_show_their_soonest_and_are_told_apart(page, runtime, engine):
    for name in ("one-1111", "two-2222"):
        scene.happen(runtime, name, Event("start"), folder="my shop")
    for hour in range(11, 18):
        engine.add(f"task {hour}", when=f"{hour}:00", conversation="one-1111")
    page.goto("/")
    page.locator(".recent a", has_text="my shop ·1111").hover()
    expect(page.get_by_role("tooltip").locator("span")).to_have_text([f"task {hour}" for hour in range(11, 16)])
    page.locator(".recent a", has_text="my shop ·2222").click()
    expect(page.locator("#resume-command")).to_have_text("cd '/projects/my shop' && claude --resume two-2222")


def test_a_link_outlasts_signing_in_and_an_old_address_is_explained(page, server):
    page.context.clear_cookies()
    page.goto("/enter?key=old")
    expect(page.locator("body")).to_contain_text("no longer signs you in")
    page.goto("/week?ahead=2")
    page.get_by_label("Token").fill(server.token("local"))
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server.url}/week?ahead=2")


def test_done_on_one_that_was_just_cancelled_elsewhere_claims_nothing(page, engine):
    engine.add("call", when="15:00")
    page.route("**/stamp", lambda route: None)
    page.goto("/")
    engine.cancel(1)
    page.click("#tick-1")
    expect(page.locator(".toast.refused")).to_contain_text("cancelled")
    expect(titles(page, "closed")).to_have_text(["call"])


def test_a_paused_series_previews_only_what_is_to_come(page, engine, clock):
    engine.pause(engine.add("water", when="every day at 11").id)
    clock.advance(days=5)
    page.goto("/reminders/1")
    expect(page.locator(".preview")).to_contain_text("Today 11:00")


def test_on_a_phone_the_row_actions_are_a_tap_away(week, browser, server):
    with tab(browser, server, **PHONE) as page:
        page.goto("/")
        page.tap("#more-2")
        page.get_by_role("button", name="Snooze until tomorrow", exact=True).tap()
        expect(page.locator("#reminder-2 .when")).to_contain_text("Tomorrow 09:30")
        for row in (2, 3, 4, 5):
            page.tap(f"#more-{row}")
            assert page.evaluate(COVERED_MENU_ITEMS) == []
            page.keyboard.press("Escape")
        page.tap("#tick-3")
        expect(titles(page, "closed")).to_contain_text(["Review the payment retry PR"])


def test_a_page_that_has_lost_its_server_says_so_and_claims_nothing(browser, server, engine):
    engine.add("tea", when="10:30")
    with tab(browser, server) as page:
        page.goto("/")
        page.context.set_offline(True)
        page.click("#tick-1")
        expect(page.locator(".toast")).to_contain_text("did not answer")
        page.evaluate("main.style.height = '300vh'; scrollTo(0, 1000)")
        expect(page.get_by_text("Cannot reach mindyou")).to_be_in_viewport()
        page.context.set_offline(False)
        expect(page.get_by_text("Cannot reach mindyou")).to_be_hidden()
        expect(titles(page, "today")).to_have_text(["tea"])


def test_undo_takes_back_a_done_a_cancel_and_a_snooze(page, engine):
    engine.add("call", when="10:20")
    engine.snooze(1, "10:30")
    page.goto("/")
    for action, receipt in (("Done", "Done"), ("Cancel reminder", "Cancelled"), ("Snooze for an hour", "Snoozed")):
        if action == "Cancel reminder":
            page.click("#more-1")
        page.locator("#reminder-1").get_by_role("button", name=action).first.click()
        expect(page.locator("#toasts")).to_contain_text(receipt)
        assert engine.get(1).next_at != shanghai("10:30")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#toasts")).to_contain_text("Today 10:30")
        assert (engine.get(1).status, engine.get(1).next_at) == ("active", shanghai("10:30"))


def test_the_week_shows_each_occurrence_and_several_can_be_acted_on(page, engine):
    engine.add("pills", when="weekdays at 7am and weekends at 9am")
    engine.add("visa", when="January 8 at 15:00", ahead="2d")
    engine.add("tag the release", on="signal:built")
    page.goto("/")
    expect(titles(page, "waiting")).to_have_text(["tag the release"])
    page.click("#more-1")
    page.get_by_role("button", name="Skip the next one").click()
    expect(page.locator(".toast")).to_contain_text("Skipped")
    page.click("#nav-week")
    expect(page.locator("#day-2027-01-05 li")).to_have_text(["Nothing"])
    expect(page.locator("#day-2027-01-06 li")).to_contain_text(["07:00 pills", "Warning for Fri 8 Jan 15:00"])
    page.get_by_role("link", name="Next week").click()
    expect(page.locator("#day-2027-01-16 li")).to_have_text(["09:00 pills"])

    page.click("#nav-reminders")
    expect(page.locator("#select")).to_be_visible()
    page.press("#select", "Enter")
    page.press("#select-all", "Space")
    page.press("#pick-1", "Space")
    expect(page.locator("[data-count]")).to_have_text("2 selected")
    engine.edit(2, when="15:00")
    expect(titles(page, "today")).to_have_text(["visa"])
    page.press("#several-snooze", "Enter")
    expect(page.locator(".toast")).to_contain_text(["Snoozed: 1Left as they were: 1"])
    page.press("#several-cancel", "Enter")
    expect(titles(page, "closed")).to_have_count(2)
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_contain_text("Undone for 2")
    assert len(engine.list()) == 3
    page.keyboard.press("Escape")
    expect(page.locator("#tick-2")).to_be_visible()


def test_a_tab_acts_for_no_other_owner_and_clears_itself(page, server, engine):
    engine.add("my secret", when="15:00")
    ann = server.browser("ann")
    ann.post("/reminders", json={"text": "hers"})
    page.route("**/stamp", lambda route: None)
    page.goto("/")
    page.click("#more-1")
    page.get_by_role("button", name="Delete…").click()
    page.context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in ann.cookies.items()])
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("h1")).to_contain_text("signed in as someone else")
    assert "my secret" not in page.content()

    page.unroute("**/stamp")
    page.get_by_role("link", name="Continue").click()
    expect(titles(page)).to_have_text(["hers"])
    expect(page.locator("#owner")).to_have_text("ann")
    ann.post("/sign-out")
    expect(page.locator("h1")).to_have_text("You have been signed out.")
    assert "hers" not in page.content()
