from playwright.sync_api import expect

from mindyou.engine.digest import scheduling
from mindyou.engine.rules import drafts, library
from tests.support.vendors import Status


def test_a_rule_is_checked_while_it_is_edited_and_fires_once_saved(page, runtime):
    page.goto("/rules")
    page.get_by_role("link", name="New rule").click()
    page.fill("#text", "---\nname: ports\ntrigger_event: sometimes\n---\nLook first.")
    expect(page.locator(".output .warning")).to_contain_text("sometimes")
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("sometimes")

    text = "---\nname: ports/../x\ntrigger_event: tool_error\ncondition:\n  error_pattern: EADDRINUSE\n---\nLook first."
    page.fill("#text", text)
    expect(page.locator(".output")).to_contain_text("The rule is valid")
    page.click("#save")
    expect(page.locator("h1")).to_have_text("ports/../x")
    page.fill("#text", text.replace("Look first.", "Look twice."))
    page.click("#save")
    expect(page.locator("#editor:not([data-dirty])")).to_be_attached()
    assert library.get(runtime.scope(), "ports/../x").advice == "Look twice."

    page.goto("/rules/try")
    page.get_by_label("Text").fill("listen EADDRINUSE :::3000")
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_role("region", name="Would fire")).to_contain_text("Look twice.")
    expect(page.get_by_role("region", name="Would not fire")).to_contain_text("disk_space")

    page.get_by_role("link", name="ports/../x").click()
    page.get_by_label("More actions").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".group > h2")).to_have_text(["Built in"])


def test_rules_show_their_stats_and_can_be_switched_and_drafts_accepted(week, page, runtime):
    page.goto("/rules")
    expect(page.locator("#rule-command_not_found")).to_contain_text("Fired once")
    page.get_by_label("Advice").fill("Wait, then try again.")
    page.get_by_role("switch", name="disk_space").click()
    expect(page.get_by_role("switch", name="disk_space")).not_to_be_checked()
    assert not library.get(runtime.scope(), "disk_space").enabled

    page.get_by_role("button", name="Save as my rule").click()
    expect(page.locator("#group-own")).to_contain_text("Wait, then try again.")
    assert drafts.listing(runtime.scope()) == []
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
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("quiet_hours")
    page.get_by_label("Quiet hours").fill("22:00-08:00")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_have_text("设置")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    scope = runtime.scope()
    assert (scope.is_on, scope.settings.capture, scope.settings.quiet_hours) == (False, "receipt", "22:00-08:00")

    page.get_by_role("button", name="退出登录").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_a_channel_is_added_tested_and_given_the_digest_without_showing_its_secrets(page, runtime, engine, webhook):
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

    page.get_by_role("switch", name="Send a digest").click()
    expect(page.locator("#digest-state")).to_contain_text("Every 2 hours")
    assert scheduling.current(runtime.scope()).channel == "phone"
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".digest")).to_contain_text("send the invoice")
    page.get_by_role("button", name="Check again").click()
    expect(page.locator(".findings")).to_contain_text("phone")
    expect(page.locator("#channel-url")).to_have_value("")
    assert "hush" not in page.content() and "whsec" not in page.content()
