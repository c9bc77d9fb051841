import re
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import expect

from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.rules import drafts, library
from mindyou.model.event import Event, Host
from tests.support.chats import handled
from tests.support.vendors import Status


def test_a_rule_is_checked_while_it_is_edited_and_fires_once_saved(page, runtime):
    page.goto("/rules")
    page.get_by_role("link", name="New rule").click()
    page.fill("#error_pattern", "EADDR\\w+")
    page.fill("#trial-text", "listen EADDRINUSE")
    expect(page.locator(".output")).to_contain_text("It would fire on this example")
    page.fill("#trial-text", "all is well")
    expect(page.locator(".output")).to_contain_text("It would not fire")
    page.get_by_role("button", name="Edit as Markdown").click()
    expect(page.locator("#text")).to_have_value(re.compile("error_pattern: 'EADDR"))
    page.fill("#text", "---\nname: ports\ntrigger_event: sometimes\n---\nLook first.")
    expect(page.locator(".output .warning")).to_contain_text("sometimes")
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("sometimes")

    text = "---\nname: ports/../x\ntrigger_event: tool_error\ncondition:\n  error_pattern: EADDRINUSE\n---\nLook first."
    page.fill("#text", text)
    expect(page.locator(".output")).to_contain_text("The rule is valid")
    page.click("#save")
    expect(page.locator("h1")).to_have_text("ports/../x")
    page.fill("#advice", "Look twice.")
    library.edit(runtime.scope(), "ports/../x", text.replace("condition:", "enabled: false\ncondition:"))
    page.click("#save")
    expect(page.locator(".conflict ins")).to_contain_text("enabled: false")
    assert not library.get(runtime.scope(), "ports/../x").enabled
    page.get_by_role("button", name="Replace it with mine").click()
    expect(page.locator("#editor:not([data-dirty])")).to_be_attached()
    assert library.get(runtime.scope(), "ports/../x").advice == "Look twice."

    page.goto("/rules/try")
    page.get_by_label("Text").fill("listen EADDRINUSE :::3000")
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_role("region", name="Would fire")).to_contain_text("Look twice.")
    expect(page.get_by_role("region", name="Would not fire")).to_contain_text("disk_space")

    # No control can be clicked before the script that answers it has loaded.
    held = []
    page.route("**/actions.js", held.append)
    page.get_by_role("link", name="ports/../x").click(no_wait_after=True)
    expect(page.locator("#more")).to_be_attached()
    expect(page.locator("#more")).to_be_hidden()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".group > h2")).to_have_text(["Built in"])


def test_rules_show_their_stats_and_can_be_switched_and_drafts_accepted(week, page, runtime):
    page.goto("/rules")
    expect(page.locator("#rule-command_not_found")).to_contain_text("Fired once")
    page.get_by_label("Advice").fill("Wait, then try again.")
    page.click("#nav-week")
    page.click("#nav-rules")
    drafts.create(runtime.scope(), Event("tool_error", "WidgetError: sprocket jammed", ("bash",)))
    expect(page.locator(".draft")).to_have_count(2)
    page.locator("#draft-2").get_by_role("button", name="Discard").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".draft")).to_have_count(1)
    page.get_by_role("switch", name="disk_space").click()
    expect(page.get_by_role("switch", name="disk_space")).not_to_be_checked()
    assert not library.get(runtime.scope(), "disk_space").enabled

    page.get_by_role("button", name="Save as my rule").click()
    expect(page.locator("#group-own")).to_contain_text("Wait, then try again.")
    assert drafts.listing(runtime.scope()) == []
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Advice")).to_have_value("Wait, then try again.")
    expect(page.locator("#group-own")).not_to_contain_text("Wait, then try again.")
    page.get_by_role("button", name="Save as my rule").click()
    expect(page.locator(".draft")).to_have_count(0)
    page.fill("#search", "try again")
    expect(page.locator("#group-own .row")).to_have_count(1)


def test_settings_take_effect_at_once(page, runtime):
    page.goto("/settings")
    expect(page.locator(".findings")).to_contain_text("is sound")
    page.get_by_role("switch", name="Reminders and rules").click()
    expect(page.get_by_text("mindyou is off.")).to_be_visible()
    page.get_by_role("button", name="With receipt").click()
    expect(page.get_by_role("button", name="With receipt")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Quiet hours").fill("late")
    page.click("#nav-rules")
    expect(page.get_by_role("alert")).to_contain_text("It must be two different times")
    expect(page.get_by_label("Quiet hours")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Quiet hours").fill("22:00-08:00")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_have_text("设置")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    scope = runtime.scope()
    assert (scope.is_on, scope.settings.capture, scope.settings.quiet_hours) == (False, "receipt", "22:00-08:00")

    page.get_by_role("button", name="退出登录").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_a_channel_is_added_tested_and_given_the_digest_without_showing_its_secrets(
    page, server, runtime, engine, webhook
):
    engine.add("send the invoice", until_done=True)
    page.goto("/settings")
    page.get_by_text("Add a channel").click()
    page.get_by_label("Name", exact=True).fill("phone")
    page.get_by_label("Address", exact=True).fill(f"{webhook.url}?key=hush-hush")
    page.get_by_label("Kind").select_option("webhook")
    page.get_by_label("Signing secret").fill("whsec_aHVzaC1odXNoLWh1c2gtaHVzaC1odXNo")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Test: phone").click()
    expect(page.locator(".toast")).to_contain_text("accepted")
    assert len(webhook.delivered) == 1
    webhook.always(Status(403))
    page.get_by_role("button", name="Test: phone").click()
    expect(page.locator(".toast.refused")).to_contain_text("403")
    expect(page.locator(".findings .problem")).to_contain_text("its test failed")
    expect(page.locator(".findings")).to_contain_text("No channel is the default")

    page.click("#edit-phone")
    page.locator("#edited-phone").get_by_label("Default").check()
    channels.edit(runtime.scope(), "phone", daily_quota=9)
    page.locator("#edited-phone").get_by_role("button", name="Save").click()
    expect(page.locator("#channel-of-phone .setting-words")).to_contain_text(re.compile("Default.* of 9", re.DOTALL))
    expect(page.locator(".findings .problem")).to_be_visible()
    expect(page.locator(".findings")).not_to_contain_text("No channel is the default")

    before = channels.snapshot(runtime.scope())
    page.click("#edit-phone")
    page.fill("#secret-phone", "a mistake")
    page.locator("#edited-phone").get_by_role("button", name="Save").click()
    expect(page.locator(".findings .problem")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".toast")).to_contain_text("Undone")
    assert channels.snapshot(runtime.scope()) == before

    page.fill("#digest-cron", "30 8 * * *")
    for state in ("at 08:30", "through the day", "at 08:30"):
        page.get_by_role("switch", name="Send a digest").click()
        expect(page.locator("#digest-state")).to_contain_text(state)
    assert scheduling.current(runtime.scope()).channel == "phone"
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".digest")).to_contain_text("send the invoice")
    page.get_by_role("button", name="Check again").click()
    expect(page.locator(".findings")).to_contain_text("phone")
    expect(page.locator("#channel-url")).to_have_value("")
    assert "hush" not in page.content() and "whsec" not in page.content()

    token = "123456789:" + "a" * 35
    channels.add(runtime.scope(), "bot", f"tgram://{token}", replies=True, api_url=urljoin(webhook.url, "/"))
    expect(page.locator("#channel-of-bot .badge")).to_have_text("Replies: no worker")
    page.get_by_role("button", name="Pair a phone").click()
    expect(page.locator("#code-bot")).to_contain_text("/pair ")
    assert server.browser("ann").post("/settings/channels/pair", json={"name": "bot"}).status_code == 404
    engine.add("call", when="15:00", channels=["phone"])
    page.click("#remove-phone")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".findings .problem")).to_contain_text(["phone, which has been deleted"])


def test_a_renamed_built_in_a_broken_file_and_a_projects_rule(page, runtime, tmp_path):
    def in_force():
        return {rule.name for rule in library.listing(runtime.scope(), str(tmp_path)).rules if rule.enabled}

    page.goto("/rules/edit?name=disk_space")
    page.fill("#name", "full_disk")
    page.click("#save")
    expect(page.locator("h1")).to_have_text("full_disk")
    assert in_force() & {"disk_space", "full_disk"} == {"full_disk"}
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("Rules")
    assert in_force() & {"disk_space", "full_disk"} == {"disk_space"}

    text = "---\nname: tabs\ntrigger_event: sometimes\n---\nUse tabs."
    Path(tmp_path, ".mindyou", "rules").mkdir(parents=True)
    Path(tmp_path, ".mindyou", "rules", "tabs.md").write_text(text)
    assert page.request.get(f"/rules?project={tmp_path}").status == 404
    handled(runtime.scope(), "c1", Event("start", folder=str(tmp_path)), Host("python", frozenset()))
    assert page.request.get(f"/rules/edit?file={runtime.home}/config.toml").status == 404
    page.reload()
    page.locator("#projects a").last.click()
    for is_undone in (True, False):
        page.get_by_role("link", name="Open the file to mend it").click()
        expect(page.locator("#text")).to_have_value(text)
        page.fill("#text", text.replace("sometimes", "always"))
        page.click("#save")
        expect(page.locator("h1")).to_have_text("tabs")
        if is_undone:
            page.get_by_role("button", name="Undo").click()
    page.click("#back")
    expect(page.locator("#group-project")).to_contain_text("Use tabs.")
