import re

import pytest

from mindyou.engine import heartbeat
from tests.support.server import serving_here
from tests.support.vendors import WeCom

PUBLIC = "https://reminders.example.com"


@pytest.fixture
def wecom(post):
    return post.channel("work", WeCom(), default=True)


@pytest.fixture
def visitor(runtime):
    """Someone who is not signed in, reaching the server through its proxy."""
    with serving_here(runtime, [PUBLIC]) as server:
        yield server.client(headers={"Host": "reminders.example.com", "Origin": PUBLIC})


@pytest.fixture
def links_at(runtime, post, clock, wecom, visitor):
    """The paths of the Done and Snooze links that are pushed at this time."""

    def links(time):
        clock.set(time)
        heartbeat.announce_page(runtime, PUBLIC, is_public=True)
        post.work()
        return re.findall(rf"^(?:Done|Snooze): {PUBLIC}(/r/[a-z0-9]+)$", wecom.texts[-1], re.MULTILINE)

    return links


def forms(page):
    return {label: path for path, label in re.findall(r'action="(.*?)"><button[^>]*>(.*?)<', page.text)}


def test_there_are_links_only_while_a_server_has_a_public_address(engine, runtime, post, wecom):
    def pushed():
        engine.add("call Ann", after=1)
        post.work(seconds=1)
        return wecom.texts[-1]

    with serving_here(runtime):
        assert "http" not in pushed()
    with serving_here(runtime, [PUBLIC]):
        assert pushed().count(f"{PUBLIC}/r/") == 2
    assert "http" not in pushed()


def test_opening_a_link_changes_nothing_and_its_button_acts_once(engine, runtime, visitor, links_at):
    engine.add("a secret of the owner's", until_done=True)
    engine.add("call <b>Ann</b>", when="11:00")
    done, _ = links_at("11:00")
    before = engine.get(2)
    page = visitor.get(done)
    assert visitor.head(done).status_code == 200 and engine.get(2) == before
    assert "#2 call &lt;b&gt;Ann" in page.text and forms(page) == {"Done": done}
    assert "secret" not in page.text and "local" not in done and "set-cookie" not in page.headers

    undo = forms(visitor.post(done))["Undo"]
    assert engine.get(2).status == "done"
    assert list(forms(visitor.post(undo))) == ["Done", "In an hour", "Tomorrow"]
    assert "already been used" in visitor.get(done).text and "Ann" not in visitor.post(done).text
    assert engine.get(2).status == "active"


def test_the_snooze_link_offers_an_hour_or_tomorrow(engine, visitor, links_at):
    engine.add("call Ann", when="11:00")
    offered = forms(visitor.get(links_at("11:00")[1]))
    assert list(offered) == ["In an hour", "Tomorrow"]
    assert "tomorrow at 11:00" in visitor.post(offered["Tomorrow"]).text


def test_a_link_is_for_one_occurrence_and_expires(engine, clock, visitor, links_at):
    engine.add("stretch", daily="11:00")
    old, _ = links_at("11:00")
    new, _ = links_at("2027-01-05 11:00")
    before = engine.get(1)
    assert forms(visitor.get(old)) == {} and "earlier time" in visitor.post(old).text
    clock.advance(days=7, seconds=1)
    for page in (visitor.get(new), visitor.post(new)):
        assert "expired" in page.text and "stretch" not in page.text
    assert engine.get(1).revision == before.revision


def test_a_link_that_is_cut_short_or_altered_does_not_exist(engine, visitor, links_at):
    engine.add("call Ann", when="11:00")
    done, _ = links_at("11:00")
    altered = [done[:at] + ("b" if done[at] == "a" else "a") + done[at + 1 :] for at in (3, 20, 40, 80)]
    for path in (*altered, done[:-1], done + "a", "/r/%00", "/r/完成"):
        page = visitor.post(path)
        assert page.status_code == 404 and "Ann" not in page.text
    assert engine.get(1).status == "active"
