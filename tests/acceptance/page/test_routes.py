"""The page's routes, with no browser."""

import re
from html import unescape
from pathlib import Path

import pytest

from mindyou.catalogue import sentences
from mindyou.engine.reminders import lookup
from mindyou.engine.rules import library
from mindyou.model.event import Event
from mindyou.web import page as package
from mindyou.web.page import reminder_form
from tests.acceptance.page import scene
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
            undo = browser.post(f"/reminders/{reminder_id}/{verb}", json={"when": "1h", "conversation": "b"}).json()[
                "undo"
            ]
            assert state(reminder_id) != before
            assert browser.post(undo["url"], json=undo["body"]).is_success
            assert state(reminder_id) == before, verb
            assert not [each for each in engine.deliveries(reminder_id) if each.state == "waiting"]

    undo = browser.post("/reminders/2/snooze", json={"when": "1h"}).json()["undo"]
    assert refusal(server.browser("ann").post(undo["url"], json=undo["body"]))[0] == 422
    forged = {"ticket": undo["body"]["ticket"].replace("[[2,", "[[1,")}
    assert refusal(browser.post(undo["url"], json=forged))[0] == 422
    clock.advance(hours=1)
    fire_all_due(runtime)
    assert refusal(browser.post(undo["url"], json=undo["body"]))[0] == 409

    engine.cancel(2)
    assert "is cancelled, and nothing was changed" in browser.post("/reminders/2/done").json()["error"]["message"]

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


def test_a_link_outlasts_signing_in_and_an_old_address_is_explained(server):
    stranger = server.client(headers=HTML, follow_redirects=True)
    assert "no longer signs you in" in stranger.get("/enter?key=old").text
    assert stranger.get("/week?ahead=2").url.path == "/sign-in"
    assert stranger.get(server.sign_in_url).url == f"{server.url}/week?ahead=2"
    stranger.cookies.set("mindyou_wanted", "//example.com")
    assert stranger.get(server.sign_in_url, follow_redirects=False).headers["location"] == "/"


def test_conversations_show_their_soonest_and_are_told_apart(server, runtime, engine):
    for name in ("one-1111", "two-2222"):
        scene.happen(runtime, name, Event("start"), folder="my shop")
    for hour in range(11, 18):
        engine.add(f"task {hour}", when=f"{hour}:00", conversation="one-1111")
    html = server.browser().get("/conversation?id=two-2222").text
    assert re.findall(r"task (\d+)", html) == ["11", "12", "13", "14", "15"]
    assert "my shop ·1111" in html and "my shop ·2222" in html
    assert "cd '/projects/my shop' && claude --resume two-2222" in unescape(html)


def test_a_paused_series_previews_only_what_is_to_come(server, runtime, engine, clock):
    engine.pause(engine.add("water", when="every day at 11").id)
    clock.advance(days=5)
    form = reminder_form.of(runtime.scope(), lookup.get(runtime.scope(), 1)).model_dump()
    answer = server.browser().post("/reminders/1/preview", json={"original": form, "draft": form, "revision": 2})
    assert "Today 11:00" in answer.json()["html"]
