from concurrent.futures import ThreadPoolExecutor

from tests.support.server import refusal


def event(api, kind, **fields):
    response = api.post("/events", json={"conversation": "c/1", "kind": kind, **fields})
    assert response.status_code == 200, response.text
    return response.json()


def wake(api, wait=0):
    return api.post("/wakes", json={"conversation": "c/1", "wait": wait})


def test_a_prompt_is_captured_from_unless_nobody_is_there(api, engine):
    event(api, "prompt", text="remind me to water the plants tomorrow at 9am", attended=False)
    assert engine.list() == []
    injection = event(api, "prompt", text="remind me to water the plants tomorrow at 9am")
    assert "water the plants" in injection["text"] and injection["messages"]
    assert [(each.text, each.conversation) for each in engine.list()] == [("water the plants", "c/1")]


def test_a_wake_waits_for_an_idle_conversation_and_its_prompt_confirms_it(api, engine, clock):
    engine.add("check the build", conversation="c/1", after=60)
    event(api, "prompt", text="hello")
    clock.advance(seconds=60)
    assert wake(api).status_code == 204
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(wake, api, 20)
        event(api, "output", text="hi")
        text = waiting.result().json()["text"]
    assert "check the build" in text and engine.deliveries(1)[0].state == "sent"
    event(api, "prompt", text=text)
    assert engine.deliveries(1)[0].state == "confirmed"


def test_an_event_names_a_conversation_and_never_a_folder(api):
    start = {"conversation": "c", "kind": "start"}
    assert refusal(api.post("/events", json={**start, "folder": "."})) == (422, "invalid_argument", "folder")
    assert refusal(api.post("/events", json={**start, "conversation": ""})) == (422, "invalid_argument", "conversation")


def test_an_answer_that_was_never_read_is_given_again_for_the_same_event_id(api, engine, clock):
    engine.add("check the build", conversation="c/1", after=60)
    clock.advance(seconds=60)
    lost = event(api, "prompt", text="hello", event_id="e1")
    assert "check the build" in lost["text"] and engine.deliveries(1)[0].state == "sent"
    assert event(api, "prompt", text="hello", event_id="e1") == lost
    event(api, "output", text="hi", event_id="e2")
    assert engine.deliveries(1)[0].state == "confirmed"


def test_a_client_that_acknowledges_gets_a_reminder_until_it_has(server, api, engine, clock):
    engine.add("check the build", conversation="c/1", after=60)
    clock.advance(seconds=60)
    event(api, "prompt", text="hello", acknowledge=True)
    again = event(api, "prompt", text="are you there?", acknowledge=True)
    server.api("someone-else").post("/acknowledgements", json={"token": again["token"]})
    assert "check the build" in again["text"] and engine.deliveries(1)[0].state == "waiting"
    for _ in range(2):
        assert api.post("/acknowledgements", json={"token": again["token"]}).status_code == 204
    assert event(api, "prompt", text="thanks")["text"] == ""
