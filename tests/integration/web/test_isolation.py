"""Every route and every tool, asked by one owner for what is another's.

A new route or tool fails the first test until it has a row here. Each row is also sent by the rightful owner, for whom
it must work: otherwise a mistyped row would pass by being refused.
"""

import contextlib
from typing import NamedTuple

import pytest
from fastapi.routing import iter_route_contexts

from mindyou.engine import configuring
from mindyou.engine.tools.toolbox import TOOLS
from tests.support.firing import fire_all_due
from tests.support.server import call_tool, streamed
from tests.support.vendors import Webhook

VICTIM = "victim"
PRIVATE = "zebra"
"""In everything that the victim wrote, and in no request of the intruder's."""
RULE = "---\nname: theirs\ntrigger_event: always\n---\n{}\n"


class Ask(NamedTuple):
    path: str | None = None
    """By default the route's own, with the victim's ids."""
    body: dict | None = None


# The victim has reminders 1 to 3 in the conversation "chat", delivery 1 and rule drafts 1 and 2.
IDS = {
    "id": 1,
    "reminder_id": 1,
    "draft_id": 1,
    "verb": "pause",
    "action": "pause",
    "name:path": "theirs",
    "name": "phone",
}
# What destroys comes last, so that the rows before it find something.
API = {
    "GET /reminders": Ask("/reminders?conversation=chat&search=ze"),
    "GET /reminders/{id}": Ask(),
    "GET /deliveries": Ask("/deliveries?reminder_id=1"),
    "GET /deliveries/{id}": Ask(),
    "GET /rules": Ask(),
    "GET /rules/{name:path}": Ask(),
    "GET /settings": Ask(),
    "GET /channels": Ask(),
    "GET /digest": Ask(),
    "POST /wakes": Ask(body={"conversation": "chat", "wait": 0}),
    "POST /deliveries/{id}/ack": Ask(),
    "POST /events": Ask(body={"conversation": "chat", "kind": "prompt", "text": "done"}),
    "PATCH /reminders/{id}": Ask(body={"text": "changed"}),
    "POST /reminders/{id}/snooze": Ask(body={"when": "1 hour"}),
    "POST /reminders/{id}/skip": Ask(),
    "POST /reminders/{id}/{action}": Ask(),
    "DELETE /reminders/{id}": Ask(),
    "POST /reminders": Ask(body={"text": "new", "channels": ["phone"]}),
    "PATCH /rules/{name:path}": Ask(body={"enabled": False}),
    "DELETE /rules/{name:path}": Ask(),
    "POST /rules": Ask(body={"text": RULE.format("Mine.")}),
    "PATCH /settings": Ask(body={"digest_note": "mine"}),
    "PUT /digest": Ask(body={"channel": "phone"}),
    "DELETE /digest": Ask(),
    "POST /channels/{name}/pair": Ask("/channels/app/pair"),
    "POST /channels/{name}/test": Ask(),
    "DELETE /channels/{name}": Ask(),
    "POST /channels": Ask(body={"name": "phone", "url": "http://127.0.0.1:9/", "kind": "webhook", "replace": True}),
}
EDIT = {"original": {"title": "a", "text": "a"}, "draft": {"title": "b", "text": "b"}, "revision": None}
PAGE = {
    "GET /": Ask(),
    "GET /stamp": Ask("/stamp?reminder=1"),
    "GET /zones": Ask(),
    "GET /week": Ask(),
    "GET /reminders/{reminder_id}": Ask("/reminders/1?tab=history"),
    "GET /conversations": Ask(),
    "GET /conversation": Ask("/conversation?id=chat"),
    "GET /rules": Ask(),
    "GET /rules/try": Ask(),
    "GET /rules/edit": Ask("/rules/edit?name=theirs"),
    "GET /settings": Ask(),
    "POST /settings/doctor": Ask(),
    "POST /settings/digest/preview": Ask(),
    "POST /rules/try": Ask(body={"kind": "prompt"}),
    "POST /reminders/preview": Ask(body={"text": "new"}),
    "POST /reminders/{reminder_id}/preview": Ask(body=EDIT),
    "POST /reminders/{reminder_id}/save": Ask(body=EDIT),
    "POST /reminders/{reminder_id}/{verb}": Ask(),
    "POST /reminders/several": Ask(body={"ids": [1, 2], "verb": "delete"}),
    "POST /reminders": Ask(body={"text": "new"}),
    "POST /rules/check": Ask("/rules/check?name=theirs", {"draft": {"text": RULE.format("Mine.")}}),
    "POST /rules/markdown": Ask("/rules/markdown?name=theirs", {"draft": {"text": RULE.format("Mine.")}}),
    "POST /rules/save": Ask("/rules/save?name=theirs", {"draft": {"text": RULE.format("Mine.")}}),
    "POST /rules/switch": Ask(body={"name": "theirs", "on": False}),
    "POST /rules/remove": Ask(body={"name": "theirs"}),
    "POST /rules/drafts/{draft_id}/accept": Ask(body={"place": "personal", "advice": "Mine."}),
    "POST /rules/drafts/{draft_id}/cancel": Ask("/rules/drafts/2/cancel"),
    "POST /settings/set": Ask(body={"key": "digest_note", "value": "mine"}),
    "POST /settings/digest/enable": Ask(body={"channel": "phone"}),
    "POST /settings/digest/disable": Ask(),
    "POST /settings/channels/edit": Ask(body={"name": "phone", "was": "{}", "default": True}),
    "POST /settings/channels/test": Ask(body={"name": "phone"}),
    "POST /settings/channels/remove": Ask(body={"name": "phone"}),
    "POST /settings/channels/add": Ask(body={"name": "phone", "url": "http://127.0.0.1:9/", "kind": "webhook"}),
    "POST /settings/switch": Ask(body={"on": False}),
}
CALLS = {
    "schedule_list": {},
    "reminder_list": {"include_closed": True},
    "schedule_update": {"id": "2", "title": "changed"},
    "reminder_update": {"id": "3", "action": "done"},
    "schedule_delete": {"id": "2"},
    "schedule_create": {"title": "new", "prompt": "new", "after_seconds": 60},
    "reminder_add": {"text": "new", "channels": ["phone"]},
    "rule_draft": {"id": "1", "advice": "Changed."},
    "rule_save": {"id": "1", "choice": "cancel"},
}
TESTED_APART = {
    "POST /api/v1/signals/{name}",
    "POST /api/v1/acknowledgements",
    "POST /reminders/undo",
    "POST /rules/undo",
    "POST /rules/unaccept",
    "POST /rules/unmend",
    "POST /settings/channels/undo",
    "POST /settings/channels/pair",
    "GET /api/v1/deliveries/stream",
    "* /mcp",
    "GET /r/{code}",
    "POST /r/{code}",
}
NO_OWNERS_DATA = {
    *("GET /api/v1/openapi.json", "GET /healthz", "GET /readyz", "* /static"),
    *("GET /enter", "GET /sign-in", "POST /sign-in", "POST /sign-out"),
}
OPERATOR_ONLY = {"GET /metrics"}


@pytest.fixture
def intruder(runtime):
    """The operator is just one owner to the server, so on one of the stores it is they who try."""
    return "intruder" if runtime.db.shared else "local"


@pytest.fixture
def phone():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def victim(server, runtime, clock, phone):
    configuring.set_any(runtime.scope(), "allow_private_channels", True)
    api = server.api(VICTIM)
    for method, path, body in [
        ("POST", "/events", {"conversation": "chat", "kind": "start"}),
        ("POST", "/reminders", {"text": PRIVATE, "conversation": "chat", "every": 60, "idempotency_key": "k"}),
        ("POST", "/reminders", {"text": PRIVATE, "conversation": "chat", "after": 9000}),
        ("POST", "/reminders", {"text": PRIVATE, "conversation": f"chat-{PRIVATE}", "after": 9000}),
        ("POST", "/rules", {"text": RULE.format(PRIVATE)}),
        ("POST", "/channels", {"name": "phone", "url": phone.url, "kind": "webhook"}),
        ("POST", "/channels", {"name": PRIVATE, "url": phone.url, "kind": "webhook"}),
        ("POST", "/channels", {"name": "app", "url": "http://127.0.0.1:9/app/cli_1", "secret": "s", "replies": True}),
        ("PUT", "/digest", {"channel": PRIVATE}),
        ("PATCH", "/settings", {"digest_note": PRIVATE}),
    ]:
        api.request(method, path, json=body).raise_for_status()
    for number, example in enumerate(("FrobnicatorError: flux is stale", "WidgetError: sprocket jammed"), 1):
        draft = {"advice": PRIVATE, "event": "tool_error", "example": example}
        assert call_tool(api, "rule_draft", draft, "chat").get("id") == str(number)
    clock.advance(seconds=60)
    fire_all_due(runtime)
    return api


@contextlib.contextmanager
def untouched(runtime, phone):
    """Every row that is the victim's, in every table, is the same afterwards."""
    db = runtime.db
    tables = db.rows(
        "SELECT table_name FROM information_schema.columns WHERE column_name = 'owner' AND table_schema = 'public'"
        if db.shared
        else "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.name = 'owner'"
    )

    def rows():
        return {
            name: sorted(map(repr, db.rows(f"SELECT * FROM {name} WHERE owner = ?", (VICTIM,)))) for (name,) in tables
        }

    before = rows()
    assert len(before["reminders"]) == 3
    yield
    assert rows() == before and not phone.requests


def send(client, route, ask):
    method, path = route.split()
    for name, value in IDS.items():
        path = path.replace(f"{{{name}}}", str(value))
    return client.request(method, ask.path or path, json=ask.body)


def routes_of(app):
    for route in iter_route_contexts(app.routes):
        yield from (f"{method} {route.path}" for method in route.methods or "*" if method != "HEAD")


def test_every_route_and_tool_is_covered(server):
    in_api = {route.replace(" ", " /api/v1") for route in API}
    assert set(routes_of(server.app)) == in_api | set(PAGE) | TESTED_APART | NO_OWNERS_DATA | OPERATOR_ONLY
    assert {tool.name for tool in TOOLS} == set(CALLS)


def test_no_route_with_an_owners_data_answers_a_stranger(server):
    stranger = server.client(headers={"Origin": server.url})
    for route in set(routes_of(server.app)) - NO_OWNERS_DATA:
        # A signed link needs no sign-in, and one that is not signed does not exist.
        refused = 404 if "/r/" in route else 401
        assert send(stranger, route.replace("*", "POST"), Ask()).status_code == refused, route


def test_the_page_takes_no_write_without_its_origin(server):
    browser = server.browser()
    del browser.headers["Origin"]
    for route in routes_of(server.app):
        # A signed link carries its own proof, and uses no cookie.
        if route.startswith("POST") and "/api/" not in route and "/r/" not in route:
            assert send(browser, route, Ask()).status_code == 403, route


def test_the_api_neither_shows_nor_changes_what_is_anothers(server, runtime, phone, victim, intruder):
    api = server.api(intruder)
    with untouched(runtime, phone):
        for route, ask in API.items():
            response = send(api, route, ask)
            assert PRIVATE not in response.text and response.status_code < 500, route
            assert "{" not in route or response.status_code == 404, route
        same_key = api.post("/reminders", json={"text": "mine", "idempotency_key": "k"})
        assert same_key.json()["text"] == "mine"
    for route, ask in API.items():
        response = send(victim, route, ask)
        assert response.is_success and (PRIVATE in response.text or not route.startswith("GET")), route


def test_the_page_neither_shows_nor_changes_what_is_anothers(server, runtime, phone, victim, intruder):
    browser, rightful = server.browser(intruder), server.browser(VICTIM)
    with untouched(runtime, phone):
        for route, ask in PAGE.items():
            response = send(browser, route, ask)
            assert PRIVATE not in response.text and response.status_code < 500, route
            assert intruder == "local" or runtime.db.location not in response.text, route
    assert runtime.scope(VICTIM).is_on == (intruder != "local"), "only the operator's switch is everyone's"
    configuring.switch(runtime.scope(intruder), True)
    for route, ask in PAGE.items():
        assert send(rightful, route, ask).status_code < 400, route


def test_the_tools_neither_show_nor_change_what_is_anothers(server, runtime, phone, victim, intruder):
    api = server.api(intruder)
    with untouched(runtime, phone):
        for name, arguments in CALLS.items():
            result = call_tool(api, name, arguments, "chat")
            assert PRIVATE not in str(result) and ("id" not in arguments or "not_found" in result["code"]), name
    for name, arguments in CALLS.items():
        assert "code" not in call_tool(victim, name, arguments, "chat"), name


def test_the_stream_carries_only_the_owners_deliveries(server, runtime, clock, victim, intruder):
    api = server.api(intruder)
    api.post("/reminders", json={"text": "mine", "conversation": "chat", "after": 1})
    clock.advance(seconds=1)
    fire_all_due(runtime)
    with streamed(api) as mine, streamed(victim) as theirs:
        # The victim's is the older, so it would have come first.
        assert (next(mine)["text"], next(theirs)["text"]) == ("mine", PRIVATE)
