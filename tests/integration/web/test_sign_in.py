from mindyou.engine.server import tokens
from tests.support.commands import mindyou, mindyou_json
from tests.support.server import refusal

HTML = {"Accept": "text/html"}


def is_signed_in(browser):
    return browser.get("/", headers=HTML).headers.get("location") != "/sign-in"


def test_the_printed_address_is_exchanged_for_a_cookie_and_makes_no_token(server, runtime):
    browser = server.client()
    assert not is_signed_in(browser)
    assert "set-cookie" not in browser.get("/enter?key=wrong").headers
    entered = browser.get(server.sign_in_url)
    assert (entered.status_code, entered.headers["location"]) == (303, "/")
    cookie = entered.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and server.site.key not in cookie
    assert is_signed_in(browser)
    assert tokens.listed(runtime) == []


def test_the_form_needs_a_valid_token_and_the_pages_own_origin(server):
    browser, token = server.client(), server.token("ann")
    assert refusal(browser.post("/sign-in", data={"token": token})) == (403, "not_allowed", "Origin")
    failed = browser.post("/sign-in", data={"token": "wrong"}, headers={"Origin": server.url})
    assert failed.headers["location"] == "/sign-in?failed=1"
    assert server.client().get("/", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert not is_signed_in(browser)


def test_a_sign_in_ends_with_its_token_on_signing_out_and_after_thirty_days(server, runtime, clock):
    revoked, leaving, staying = (server.browser("ann") for _ in range(3))
    tokens.revoke(runtime, str(tokens.listed(runtime)[0].id))
    copy = server.client(cookies=dict(leaving.cookies))
    assert is_signed_in(copy)
    leaving.post("/sign-out")
    assert [is_signed_in(each) for each in (revoked, copy, staying)] == [False, False, True]
    clock.advance(days=30)
    assert not is_signed_in(staying)


def test_sign_ins_do_not_pile_up(runtime, clock):
    for _ in range(60):
        clock.advance(seconds=1)
        newest = tokens.sign_in(runtime.scope())
    assert tokens.signed_in_owner(runtime, newest) == "local"
    assert tokens.sign_out_everywhere(runtime.scope()) == 50


def test_no_secret_is_stored(runtime):
    secrets = [tokens.create(runtime.scope())[1], tokens.sign_in(runtime.scope())]
    stored = repr([runtime.db.rows(f"SELECT * FROM {table}") for table in ("tokens", "sign_ins")])
    assert stored.count("local") == 2 and not any(secret[-20:] in stored for secret in secrets)


def test_tokens_are_made_listed_and_revoked_from_the_command_line(server):
    (secret,) = mindyou("token", "create", "ann", "--name", "laptop").stdout.splitlines()
    api = server.client("/api/v1", headers={"Authorization": f"Bearer {secret}"})
    assert api.get("/reminders").status_code == 200
    (listed,) = mindyou_json("token", "list")
    assert (listed["owner"], listed["name"]) == ("ann", "laptop") and secret not in str(listed)
    mindyou("token", "revoke", secret)
    assert api.get("/reminders").status_code == 401
    assert "no such token" in mindyou("token", "revoke", listed["id"], expect=1).stderr
