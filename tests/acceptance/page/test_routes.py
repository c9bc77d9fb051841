"""The page's routes, with no browser."""

import base64
import re
from pathlib import Path

import pytest

from mindyou.catalogue import sentences
from mindyou.engine import channels
from mindyou.engine.digest import scheduling
from mindyou.engine.reminders import lookup
from mindyou.engine.rules import library
from mindyou.web import page as package
from tests.support.clock import shanghai
from tests.support.firing import fire_all_due
from tests.support.server import refusal

HTML = {"Accept": "text/html"}


def test_every_route_but_the_sign_in_form_needs_the_cookie_and_none_is_in_openapi(server):
    stranger = server.client(headers={"Origin": server.url})
    documented = server.api().get("/openapi.json").json()["paths"]
    topics = (package.frame, package.lists, package.detail, package.acting, package.rules, package.settings)
    for route in (route for topic in topics for route in topic.router.routes):
        (method,) = route.methods
        status = stranger.request(method, re.sub("{.*?}", "1", route.path)).status_code
        assert status == (200 if route.path == "/sign-in" else 401), route.path
        assert route.path not in documented


def test_an_owner_sees_nothing_of_another(week, server):
    ann = server.browser("ann")
    assert "invoice" in server.browser().get("/").text
    for url in ("/", "/conversations", "/rules", "/settings"):
        assert not re.search("invoice|storefront|test_first|django|Test: phone", ann.get(url).text), url
    assert ann.get("/reminders/1", headers=HTML).status_code == ann.post("/reminders/1/done").status_code == 404
    assert "mindyou.db" not in ann.post("/settings/doctor").text


def test_no_setting_that_names_a_command_can_be_set(server):
    answer = server.browser().post("/settings/set", json={"key": "digest_sections", "value": "true"})
    assert refusal(answer) == (403, "not_allowed", "digest_sections")


def test_a_bad_address_gets_a_page_that_says_why(week, server):
    browser = server.browser()
    for url in (
        "/?after=x",
        "/?show=x",
        f"/reminders/{10**30}",
        "/reminders/x",
        f"/reminders/1?before={10**30}",
        "/conversation?id=",
        "/conversations?after=x",
        "/rules?skip=-1",
        "/rules/edit?name=x",
    ):
        answer = browser.get(url, headers=HTML)
        assert answer.status_code in (404, 422) and "This cannot be shown" in answer.text, url


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "once", "date": "2027-02-30"}, "2027-02-30"),
        ({"kind": "once", "date": "2027-03-14", "clock": "02:30", "zone": "America/New_York"}, "2027-03-14 02:30"),
        ({"kind": "every", "count": "1.5"}, "whole number"),
        ({"kind": "weekly", "weekdays": []}, "at least one day"),
        ({"kind": "daily", "zone": "Mars/Olympus"}, "Mars/Olympus"),
        ({"kind": "words"}, "every other Friday"),
    ],
)
def test_a_bad_schedule_is_explained_and_changes_nothing(server, engine, fields, cause):
    before = engine.get(engine.add("tea", when="15:00").id)
    original = {"title": "tea", "text": "tea", "kind": "once", "zone": "Asia/Shanghai"}
    body = {"original": original, "draft": {**original, "title": "coffee", **fields}, "revision": 1}
    browser = server.browser()
    assert cause in browser.post("/reminders/1/preview", json=body).json()["html"]
    assert refusal(browser.post("/reminders/1/save", json=body))[0] == 422
    assert engine.get(1) == before


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_example_that_the_page_gives_can_be_read(server, language):
    browser = server.browser()
    texts = sentences(language, "page")["examples"].split("|")
    for key in ("new_hint", "editor_words_hint", "editor_no_words"):
        quoted = re.findall("“(.*?)”", sentences(language, "page")[key])
        texts += quoted if key == "new_hint" else [f"{words} tea" for words in quoted]
    for text in texts:
        assert 'class="coming"' in browser.post("/reminders/preview", json={"text": text}).json()["html"], text
    rule = {"draft": {"text": sentences(language, "page")["rules_example"]}}
    assert "The rule is valid" in browser.post("/rules/check", json=rule).json()["html"]


def test_every_sentence_that_a_template_names_exists():
    templates = Path(package.__file__).with_name("templates").rglob("*.html")
    source = "".join(path.read_text(encoding="utf-8") for path in templates)
    keys = re.findall(r"""["']((?:page|cli|schedule)\.\w*[a-z])["']""", source)
    assert len(keys) > 100
    assert [key for key in keys if key.split(".")[1] not in sentences("en", key.split(".")[0])] == []


def test_undo_restores_what_every_action_found_unless_it_has_moved_on(server, runtime, engine, clock):
    browser = server.browser()

    def state(reminder_id):
        return lookup.get(runtime.scope(), reminder_id)._replace(revision=0, updated_at=0, first_delivery_at=0)

    engine.add("stand-up", when="every day at 9")
    engine.add("call", when="15:00", conversation="a")
    engine.add("tag it", on="signal:built")
    engine.pause(engine.snooze(engine.add("water", when="every day at 11").id, "in 3 days").id)
    engine.done(engine.add("tea", when="12:00").id)
    for reminder_id, verbs in enumerate(("skip run pause", "done snooze move", "run cancel", "resume", "reopen"), 1):
        for verb in verbs.split():
            before = state(reminder_id)
            undo = browser.post(f"/reminders/{reminder_id}/{verb}", json={"when": "6h", "conversation": "b"}).json()[
                "undo"
            ]
            assert state(reminder_id) != before
            assert browser.post(undo["url"], json=undo["body"]).is_success
            assert state(reminder_id) == before, verb
            assert not [each for each in engine.deliveries(reminder_id) if each.state == "waiting"]

    undo = browser.post("/reminders/2/snooze", json={"when": "6h"}).json()["undo"]
    assert refusal(server.browser("ann").post(undo["url"], json=undo["body"]))[0] == 422
    forged = {"ticket": undo["body"]["ticket"].replace("[[2,", "[[1,")}
    assert refusal(browser.post(undo["url"], json=forged))[0] == 422
    clock.advance(hours=6)
    fire_all_due(runtime)
    assert refusal(browser.post(undo["url"], json=undo["body"]))[0] == 409

    engine.cancel(2)
    assert "is cancelled, and nothing was changed" in browser.post("/reminders/2/done").json()["error"]["message"]

    shadow = {"draft": {"text": "---\nname: disk_space\ntrigger_event: always\n---\nTidy up."}}
    undo = browser.post("/rules/save", json=shadow).json()["undo"]
    assert browser.post(undo["url"], json=undo["body"]).is_success
    assert library.get(runtime.scope(), "disk_space").origin == "built-in"

    rule = {"draft": {"text": "---\nname: mine\ntrigger_event: always\n---\nBe brief."}}
    undo = browser.post("/rules/save", json=rule).json()["undo"]
    assert server.browser("ann").post(undo["url"], json=undo["body"]).status_code == 404
    assert browser.post(undo["url"], json=undo["body"]).is_success
    assert "mine" not in [each.name for each in library.listing(runtime.scope()).rules]


def test_messages_are_in_the_pages_words_and_language(server, runtime):
    for language in ("en", "zh"):
        for key, sentence in sentences(language, "page").items():
            assert not re.search(r"(?<!-)--[a-z]|on_gap|quiet_hours", sentence), key
            if key.startswith("for_"):
                original = sentences(language, key.split("_")[1])[key.split("_", 2)[2]]
                assert set(re.findall(r"{\w+}", sentence)) <= set(re.findall(r"{\w+}", original)), key
    browser = server.browser()
    assert browser.post("/reminders", json={"text": "读那篇论文"}).json()["warnings"][0].startswith("It has no time")
    error = browser.post("/settings/set", json={"key": "quiet_hours", "value": "late"}).json()["error"]
    assert error["field"] == "value" and "quiet_hours" not in error["message"]


def test_signing_in_never_leads_to_another_site(server):
    stranger = server.client(headers=HTML, cookies={"mindyou_wanted": "//example.com"})
    assert stranger.get(server.sign_in_url).headers["location"] == "/"


def test_undo_of_a_channel_restores_the_default_and_the_digest_and_shows_no_secret(server, runtime, webhook):
    def post(action, **form):
        return browser.post(f"/settings/channels/{action}", json=form).json()["undo"]

    browser, scope = server.browser(), runtime.scope()
    channels.add(scope, "old", webhook.url, kind="webhook", secret="hush-hush", default=True)
    scheduling.enable(scope)
    before = channels.snapshot(scope)
    for action, form in (
        ("add", {"name": "new", "url": webhook.url, "kind": "webhook", "default": True}),
        ("edit", {"name": "old", "url": f"{webhook.url}2", "secret": "other", "was": '{"default": true}'}),
    ):
        undo = post(action, **form)
        assert b"hush" not in base64.b64decode(undo["body"]["ticket"])
        assert server.browser("ann").post(undo["url"], json=undo["body"]).status_code == 422
        for other in ("/rules/unmend", "/rules/unaccept"):
            assert browser.post(other, json=undo["body"]).status_code == 422
        assert browser.post(undo["url"], json=undo["body"]).status_code == 200
        assert channels.snapshot(scope) == before

    undo = post("edit", name="old", secret="other", was="{}")
    channels.edit(scope, "old", daily_quota=5)
    assert browser.post(undo["url"], json=undo["body"]).status_code == 409


def test_snoozing_several_brings_none_forward(server, engine):
    for when in ("15:00", "January 18 at 15:00", "January 19"):
        engine.add("errand", when=when)
    before = [each.next_at for each in engine.list()]
    answer = server.browser().post("/reminders/several", json={"ids": [1, 2, 3], "verb": "snooze", "when": "tomorrow"})
    assert "is set for later than that" in answer.text
    assert [each.next_at for each in engine.list()] == [shanghai("2027-01-05 15:00"), *before[1:]]
