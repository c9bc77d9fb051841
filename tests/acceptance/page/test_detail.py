from playwright.sync_api import expect

from mindyou.engine import configuring
from mindyou.engine.reminders import lookup
from mindyou.model.event import Event
from tests.acceptance.page import scene
from tests.support.browser import tab
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due


def save(page):
    with page.expect_response("**/save") as saved:
        page.click("#save")
    assert saved.value.ok, saved.value.text()
    expect(page.locator('#editor:not([data-dirty], [data-keep=""])')).to_be_attached()


def test_a_new_zone_takes_effect_only_on_save(page, engine):
    engine.add("stand-up", when="every day at 9:00")
    page.goto("/reminders/1")
    page.get_by_role("combobox", name="Time zone").fill("纽约")
    page.get_by_role("option", name="America/New_York").click()
    expect(page.locator(".preview")).to_contain_text("Every day at 09:00 America/New_York")
    assert engine.get(1).time_zone == "Asia/Shanghai"
    save(page)
    assert (engine.get(1).time_zone, engine.get(1).next_at) == ("America/New_York", shanghai("22:00"))

    page.fill("#title", "never mind")
    page.get_by_role("button", name="Cancel", exact=True).click()
    expect(page.locator("#title")).to_have_value("stand-up")


def test_a_reminder_with_no_zone_starts_at_the_browsers(browser, server, engine):
    engine.add("read the paper")
    with tab(browser, server, timezone_id="Europe/Berlin") as page:
        page.goto("/reminders/1")
        page.get_by_label("Once").check()
        expect(page.locator("#zone")).to_have_value("Europe/Berlin")
        page.get_by_role("button", name="Next month").click()
        page.get_by_role("button", name="February 14, 2027").click()
        page.get_by_role("group", name="Hour").get_by_text("10").click()
        page.get_by_role("group", name="Minute").get_by_text("45").click()
        save(page)
        assert engine.get(1).next_at == shanghai("2027-02-14 17:45")

        page.goto("/")
        page.get_by_role("button", name="Use the browser's zone").click()
        expect(page.locator(".when")).to_contain_text("Sun 14 Feb 10:45")


def test_every_kind_of_schedule_can_be_set(page, engine):
    engine.add("water the plants", when="11:00")
    page.goto("/reminders/1")
    for kind, field, value, words, next_at in (
        ("date", "date", "2027-03-01", "Once, Mon 2027-03-01", "2027-03-01 05:00"),
        ("every", "count", "3", "Every 3 hours", "13:00"),
        ("daily", "clock", "8：15", "Every day at 08:15", "2027-01-05 08:15"),
        ("weekly", "clock", "07:00", "Every Tuesday at 07:00", "2027-01-05 07:00"),
        ("cron", "cron", "30 17 * * 1-5", "Every Monday to Friday at 17:30", "17:30"),
        ("rrule", "rrule", "FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=16", "last Friday", "2027-01-29 16:00"),
        ("words", "words", "每年农历八月十五上午九点", "lunar", "2027-09-15 09:00"),
    ):
        page.check(f"#kind-{kind}")
        page.fill(f"#{field}", value)
        expect(page.locator(".preview")).to_contain_text(words)
        save(page)
        assert engine.get(1).next_at == shanghai(next_at), kind
        expect(page.locator(f"#kind-{kind}")).to_be_checked()

    page.check("#kind-cron")
    page.fill("#cron", "@reboot")
    page.click("#save")
    expect(page.locator("#cron")).to_have_attribute("aria-invalid", "true")
    assert engine.get(1).kind == "lunar"


def test_saving_never_alters_a_schedule_that_was_not_touched(browser, server, engine, runtime, clock):
    for timing in (
        {"when": "每年农历八月十五上午九点"},
        {"when": "每个工作日早上九点"},
        {"when": "every day at 9 for 5 days"},
        {"rrule": "FREQ=DAILY;COUNT=3"},
        {"every": 5400},
        {"after": 90},
        {},
    ):
        engine.add("something", **timing)
    clock.advance(hours=30, milliseconds=250)
    fire_all_due(runtime)
    with tab(browser, server, timezone_id="America/Denver") as page:
        for before in lookup.everything(runtime.scope()):
            page.goto(f"/reminders/{before.id}")
            kind = page.locator('[name="kind"]:checked').get_attribute("id")
            page.check("#kind-cron")
            page.check(f"#{kind}")
            page.fill("#title", "renamed")
            save(page)
            after = lookup.get(runtime.scope(), before.id)
            assert after == before._replace(title="renamed", revision=before.revision + 1, updated_at=clock.now)
    assert before.id == 7


def test_a_new_hour_keeps_exceptions_skips_and_warnings(page, engine):
    engine.add("stretch", daily="09:00", exceptions="weekends", ahead="10m")
    engine.skip(1)
    page.goto("/reminders/1")
    page.fill("#clock", "08:00")
    save(page)
    assert engine.get(1).schedule == (
        "every day at 08:00, except weekends and Tue 2027-01-05 08:00, with a reminder 10 min before and at the time"
    )


def test_a_conflicting_edit_is_caught_and_neither_side_is_lost(page, engine):
    engine.add("call Ann", when="15:00")
    page.goto("/reminders/1")
    page.fill("#title", "my title")
    page.fill("#clock", "17:00")
    engine.edit(1, when="tomorrow 15:00", time_zone="Asia/Tokyo", important=True)
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(page.get_by_role("alert")).to_be_focused()
    expect(page.locator(".differences ins")).to_contain_text(["2027-01-05 15:00 · Asia/Tokyo", "Yes"])
    expect(page.locator("#title")).to_have_value("my title")
    assert engine.get(1).title == "call Ann"

    page.get_by_role("button", name="Apply my changes on top").click()
    expect(page.locator("h1")).to_have_text("my title")
    assert (engine.get(1).next_at, engine.get(1).important) == (shanghai("2027-01-05 16:00"), True)
    expect(page.locator(".toast")).to_contain_text("Tomorrow 16:00 Shanghai")

    engine.edit(1, daily="09:00", weekdays=[1, 2])
    page.reload()
    page.check("#weekday-5")
    engine.edit(1, daily="08:00", weekdays=[1, 3])
    page.click("#save")
    page.get_by_role("button", name="Apply my changes on top").click()
    expect(page.locator("#heading")).to_contain_text("Monday, Wednesday and Friday at 08:00")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#heading")).to_contain_text("Monday and Wednesday at 08:00")


def test_a_draft_survives_leaving_a_pause_and_closing(page, engine):
    engine.add("call Ann", when="15:00")
    page.goto("/reminders/1")
    page.fill("#text", "call Ann\nabout the lease")
    page.click("#back")
    engine.done(1)
    page.click("#open-1")
    expect(page.locator("#text")).to_have_value("call Ann\nabout the lease")
    page.click("#save")
    expect(page.get_by_role("alert")).to_have_text("Reminder 1 is closed; reopen it first")
    page.get_by_role("button", name="Reopen").click()
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#heading .badge")).to_have_text("Paused")
    page.get_by_role("link", name="Rule", exact=True).click()
    save(page)
    assert (engine.get(1).text, engine.get(1).status) == ("call Ann\nabout the lease", "paused")


def test_history_is_paged_and_says_where_it_was_pruned(page, engine, runtime, clock):
    configuring.set_any(runtime.scope(), "history_records", 22)
    engine.add("look at the build", every=60)
    for _ in range(40):
        clock.advance(minutes=1)
        fire_all_due(runtime)
    page.goto("/reminders/1?tab=history")
    rows = page.locator(".history li")
    expect(rows).to_have_count(20)
    expect(rows.nth(0)).to_contain_text("Waiting Today 10:40")
    expect(rows.nth(1)).to_contain_text("Missed Today 10:39")
    expect(rows.nth(1)).to_contain_text("Replaced by a later one")
    expect(page.get_by_text("have been pruned")).to_have_count(0)
    page.get_by_role("link", name="Next page").click()
    expect(rows.first).to_contain_text("Today 10:20")
    expect(page.get_by_text("have been pruned")).to_be_visible()


def test_delete_sits_in_a_menu_and_asks_first(page, engine):
    engine.add("call Ann", when="15:00")
    page.goto("/reminders/1")
    for answer in ("Cancel", "Delete"):
        assert len(engine.list()) == 1
        page.get_by_label("More actions").click()
        page.get_by_role("button", name="Delete…").click()
        page.get_by_role("dialog", name="Delete “call Ann”?").get_by_role("button", name=answer).click()
    expect(page.get_by_text("Nothing to keep in mind")).to_be_visible()
    assert engine.list(all=True) == []
    assert page.goto("/reminders/1").status == 404
    expect(page.locator("main")).to_contain_text("There is no reminder 1")


def test_a_snoozed_one_shot_shows_its_snoozed_time_and_can_be_moved_back(page, engine):
    engine.add("call", when="15:00")
    page.goto("/reminders/1")
    expect(page.locator("#clock")).to_have_value("15:00")
    engine.snooze(1, "tomorrow at 16:30")
    expect(page.locator("#clock")).to_have_value("16:30")
    expect(page.locator("#date")).to_have_value("2027-01-05")
    expect(page.locator(".preview")).to_contain_text("Tomorrow 16:30")

    page.fill("#title", "call Ann")
    save(page)
    assert engine.get(1).next_at == shanghai("2027-01-05 16:30")

    page.fill("#date", "2027-01-04")
    page.fill("#clock", "15:00")
    save(page)
    assert engine.get(1).next_at == shanghai("15:00")


def test_a_new_hour_or_zone_keeps_the_dates_and_an_unknown_zone_is_refused(page, engine, clock):
    engine.add("review", when="every other Friday at 4pm")
    engine.add("rent", when="every 3 months on the 5th at 9am")
    clock.set("2027-01-12 10:00")
    page.goto("/reminders/1")
    page.fill("#rrule", page.input_value("#rrule").replace("BYHOUR=16", "BYHOUR=9"))
    save(page)
    assert engine.get(1).next_at == shanghai("2027-01-22 09:00")

    clock.set("2027-02-01 10:00")
    held = []
    page.route("**/zones", held.append)
    page.goto("/reminders/2")
    page.fill("#zone", "Atlantis")
    page.press("#zone", "Enter")
    for route in held:
        route.continue_()
    page.unroute("**/zones")
    page.click("#save")
    expect(page.locator("#zone")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".zone-list")).to_be_hidden()
    for words, zone in (
        ("GMT+8", "Asia/Shanghai"),
        ("Boston", "America/New_York"),
        ("深圳", "Asia/Shanghai"),
        ("osaka", "Asia/Tokyo"),
    ):
        page.fill("#zone", words)
        expect(page.locator("#zones li").first).to_contain_text(zone)
    page.press("#zone", "Enter")
    save(page)
    assert engine.get(2).next_at == shanghai("2027-04-05 08:00")


def test_triggers_additions_and_a_new_home_are_set_in_the_form(page, engine, runtime):
    for name, kind in (("old", "start"), ("old", "end"), ("new", "start")):
        scene.happen(runtime, name, Event(kind), folder=name)
    engine.add("tag the release", when="Friday 15:00", conversation="old")
    engine.add("backup", when="every day at 9")
    page.goto("/reminders/1")
    expect(page.locator("#moving")).to_contain_text("Its conversation has ended")
    page.get_by_role("button", name="Move").click()
    expect(page.locator("#home")).to_have_text("Only in new")
    page.get_by_label("Waits for", exact=True).select_option("signal")
    page.click("#save")
    expect(page.locator("#on")).to_have_attribute("aria-invalid", "true")
    page.fill("#on", "built")
    save(page)
    expect(page.locator("#trigger")).to_contain_text("On the signal built")
    engine.signal("built", "<b>12 passed</b>")
    expect(page.locator("#trigger pre")).to_have_text("<b>12 passed</b>")

    page.goto("/reminders/2")
    page.click("#additions summary")
    page.fill("#exceptions", "weekends")
    page.fill("#ahead", "soonish")
    page.click("#save")
    expect(page.locator("#ahead")).to_have_attribute("aria-invalid", "true")
    page.fill("#ahead", "30m")
    save(page)
    assert engine.get(2).next_at == shanghai("2027-01-05 08:30") and "except" in engine.get(2).schedule
    page.fill("#ahead", "")
    page.fill("#exceptions", "none")
    page.fill("#after_done", "3d")
    page.check("#kind-once")
    save(page)
    assert engine.get(2).kind == "after_done"
