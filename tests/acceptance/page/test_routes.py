"""The page's routes, with no browser."""

import re
from pathlib import Path

import pytest

from mindyou.catalogue import sentences
from mindyou.web import page as package
from tests.support.server import refusal

HTML = {"Accept": "text/html"}


def test_every_route_but_the_sign_in_form_needs_the_cookie_and_none_is_in_openapi(server):
    stranger = server.client(headers={"Origin": server.url})
    documented = server.api().get("/openapi.json").json()["paths"]
    topics = (package.frame, package.lists, package.detail, package.rules, package.settings)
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
