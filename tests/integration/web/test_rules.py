import json
from urllib.parse import quote

from mindyou.engine.rules import library
from tests.support.server import refusal


def rule(name, advice="Never force-push."):
    return {"text": f"---\nname: {json.dumps(name)}\ntrigger_event: always\n---\n{advice}\n"}


def injected(api):
    return api.post("/events", json={"conversation": "c", "kind": "prompt", "text": "hello"}).json()["text"]


def test_a_rule_is_added_injected_changed_switched_off_and_removed(api):
    assert api.post("/rules", json=rule("git/push")).status_code == 201
    assert refusal(api.post("/rules", json=rule("git/push", "Other."))) == (409, "already_exists", "name")
    assert "Never force-push." in injected(api)
    assert api.patch("/rules/git/push", json=rule("git/push", "Ask first.")).json()["advice"] == "Ask first."
    assert "Ask first." in api.get("/rules/git%2Fpush").json()["text"]
    assert api.patch("/rules/git/push", json={"enabled": False}).json()["enabled"] is False
    assert "Ask first." not in injected(api)
    assert api.delete("/rules/git/push").status_code == 204
    assert refusal(api.get("/rules/git/push")) == (404, "not_found", "name")


def test_a_broken_or_oversized_rule_names_the_text_and_is_not_a_quota(api, monkeypatch):
    for text in ("---\ntrigger_event: [\n---\nx", rule("big", "x" * 300_000)["text"]):
        status, _, field = refusal(api.post("/rules", json={"text": text}))
        assert (status, field) == (422, "text")
    monkeypatch.setattr(library, "RULES", 0)
    assert refusal(api.post("/rules", json=rule("one")))[:2] == (429, "limit_exceeded")


def test_rules_are_paged_by_name(api):
    whole, first = api.get("/rules").json(), api.get("/rules?limit=3").json()
    rest = api.get("/rules", params={"after": first["next"]}).json()
    assert len(first["items"]) == 3 and first["items"] + rest["items"] == whole["items"] and rest["next"] is None


def test_no_name_leads_out_of_the_rule_folder(api, throw_away_home):
    for name in ("../escaped", "../../escaped", str(throw_away_home / "escaped"), "..\\escaped", "escaped" * 28):
        assert api.post("/rules", json=rule(name)).status_code in (201, 422)
        assert api.patch(f"/rules/{quote(name, safe='')}", json=rule(f"../{name}")).status_code in (200, 404, 422)
    written = {path.parent for path in throw_away_home.rglob("*") if "escaped" in path.name}
    assert written <= {throw_away_home / ".mindyou" / "rules"} and not list(throw_away_home.parent.glob("escaped*"))


def test_a_request_never_reaches_the_rules_of_a_project(api, engine, throw_away_home, monkeypatch):
    folder = throw_away_home / "project" / ".mindyou" / "rules"
    folder.mkdir(parents=True)
    (folder / "local.md").write_text(rule("local", "Only on this machine.")["text"])
    monkeypatch.chdir(folder.parents[1])
    assert "Only on this machine." in engine.conversation("c").on_prompt("hello").text
    assert "Only on this machine." not in injected(api) + api.get("/rules").text
