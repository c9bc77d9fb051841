import inspect
import json
from concurrent.futures import ThreadPoolExecutor

from mindyou import Engine
from mindyou.engine.reminders.views import as_json
from mindyou.web.api.reminders import ReminderChanges, ReminderToAdd
from tests.support.server import refusal


def test_the_routes_take_the_keywords_of_the_python_interface():
    assert set(ReminderToAdd.model_fields) - {"idempotency_key"} == set(inspect.signature(Engine.add).parameters) - {
        "self"
    }
    assert set(ReminderChanges.model_fields) == set(inspect.signature(Engine.edit).parameters) - {"self", "id"}


def test_a_reminder_is_made_read_changed_and_deleted(api, engine, clock):
    clock.advance(milliseconds=250)
    made = api.post("/reminders", json={"text": "stand-up", "cron": "0 9 * * 1", "time_zone": "Europe/Berlin"})
    assert (made.status_code, made.headers["location"]) == (201, "/api/v1/reminders/1")
    assert made.json()["next_at"] == "2027-01-04T08:00:00Z" and made.json()["warnings"]
    assert api.get("/reminders").json() == {"items": [as_json(engine.get(1))], "next": None}
    assert api.patch("/reminders/1", json={"title": "mine", "revision": 1}).json()["revision"] == 2
    stale = api.patch("/reminders/1", json={"title": "theirs", "revision": 1})
    assert refusal(stale) == (409, "schedule_conflict", "revision")
    assert api.get("/reminders/1").json()["title"] == "mine"
    assert api.delete("/reminders/1").status_code == 204
    assert refusal(api.get("/reminders/1"))[:2] == (404, "schedule_not_found")


def test_each_action_does_what_its_command_does(api):
    api.post("/reminders", json={"text": "明天下午三点给李总打电话"})
    actions = ("pause", "resume", "run", "done", "reopen", "cancel", "reopen")
    statuses = [api.post(f"/reminders/1/{action}").json()["status"] for action in actions]
    assert statuses == ["paused", "active", "active", "done", "active", "cancelled", "active"]
    assert api.post("/reminders/1/snooze", json={"when": "10 minutes"}).json()["next_at"] == "2027-01-04T02:10:00Z"
    assert refusal(api.post("/reminders/1/delete")) == (422, "invalid_argument", "action")


def test_bad_input_names_its_field(api):
    for field, value in [
        ("text", " "), ("text", 5), ("title", "x" * 121), ("when", "blue"), ("at", "2020-01-01T00:00:00Z"),
        ("after", True), ("after", 10**30), ("every", 5), ("every", "60"), ("cron", "* *"), ("rrule", "FREQ=OFTEN"),
        ("daily", "25:00"), ("weekdays", [1]), ("time_zone", "Mars/Olympus"), ("channels", ["none"]), ("nag", 1),
        ("on_gap", "guess"), ("expires_after", -1), ("idempotency_key", ""), ("evry", 60),
    ]:  # fmt: skip
        status, _, named = refusal(api.post("/reminders", json={"text": "x", field: value}))
        assert (status, named) == (422, field), value
    assert refusal(api.post("/reminders", json={"text": "x", "after": 60, "conversation": "a\nb"}))[2] == "conversation"
    for field, value in [("limit", 0), ("after", "x"), ("after", "0.1.2"), ("show", "some"), ("search", "x" * 201)]:
        assert refusal(api.get("/reminders", params={field: value})) == (422, "invalid_argument", field)
    assert refusal(api.get(f"/reminders/{2**63}")) == (422, "invalid_argument", "id")
    assert api.get("/reminders").json()["items"] == []


def test_lone_surrogates_and_nuls_are_harmless(api):
    def post(path, **body):
        return api.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})

    odd = "a\ud800b\0c"
    assert post("/reminders", text=odd, conversation=odd, after=60).json()["text"] == "a\ufffdb\ufffdc"
    assert post("/events", conversation=odd, kind="before_tool", tool=odd, arguments={odd: odd}).status_code == 200
    assert refusal(post("/reminders", text="x", **{odd: 1}))[0] == 422
    assert len(api.get("/reminders?search=b%00c").json()["items"]) == 1


def test_an_idempotency_key_makes_one_reminder_however_it_is_repeated(api, clock):
    body, key = {"text": "tea", "at": "2027-01-04T03:00:00Z"}, {"Idempotency-Key": "k1"}
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda _: api.post("/reminders", json=body, headers=key), range(8)))
    clock.advance(days=1)
    made.append(api.post("/reminders", json={**body, "idempotency_key": "k1"}))
    assert {(each.status_code, each.json()["id"]) for each in made} == {(201, 1)}
    other = api.post("/reminders", json={**body, "text": "coffee"}, headers=key)
    assert refusal(other) == (409, "already_exists", "idempotency_key")
    assert refusal(api.post("/reminders", json={**body, "idempotency_key": "k2"}, headers=key))[0] == 422
    api.delete("/reminders/1")
    assert refusal(api.post("/reminders", json=body, headers=key)) == (409, "already_exists", "idempotency_key")


def test_a_refused_request_does_not_use_up_its_key(api):
    key = {"Idempotency-Key": "k1"}
    assert api.post("/reminders", json={"text": "tea", "every": 1}, headers=key).status_code == 422
    assert api.post("/reminders", json={"text": "tea", "every": 60}, headers=key).status_code == 201


def test_pages_follow_one_another(api, engine):
    for number in range(5):
        engine.add(f"note {number}")
    first = api.get("/reminders", params={"limit": 3}).json()
    second = api.get("/reminders", params={"limit": 3, "after": first["next"]}).json()
    assert [each["id"] for each in first["items"] + second["items"]] == [1, 2, 3, 4, 5] and second["next"] is None
