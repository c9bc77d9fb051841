import pytest

from mindyou.engine.reminders import browsing
from mindyou.engine.reminders.browsing import Query
from tests.support.firing import fire_all_due


def titles(runtime, **query):
    return [each.title for each in browsing.agenda(runtime.scope(), Query(**query)).items]


def every_page(read):
    page = read(None)
    return page.items + (every_page(lambda after: read(after or page.next)) if page.next else [])


@pytest.fixture
def one_of_each(engine, runtime, clock):
    engine.done(engine.add("finished", after=9000).id)
    engine.pause(engine.add("held", every=3600).id)
    engine.add("a note")
    engine.add("a nagging to-do", nag=600)
    engine.add("next week", at="2027-01-12T09:00:00+08:00")
    engine.add("tonight", at="2027-01-05T20:00:00+08:00")
    engine.add("some time that day", when="tomorrow")
    engine.add("late and repeating", daily="09:00")
    engine.add("late", after=60)
    clock.set("2027-01-05 10:00")
    fire_all_due(runtime)


def test_each_reminder_is_in_one_group_soonest_first(runtime, one_of_each):
    scope = runtime.scope()
    groups = browsing.grouped(scope, browsing.agenda(scope, Query()).items)
    assert [(group, [each.title for each in members]) for group, members in groups.items()] == [
        ("overdue", ["late", "late and repeating"]),
        ("today", ["some time that day", "tonight"]),
        ("upcoming", ["next week"]),
        ("undated", ["a nagging to-do", "a note"]),
        ("paused", ["held"]),
        ("closed", ["finished"]),
    ]
    assert titles(runtime, show="inactive") == ["held", "finished"]
    assert titles(runtime, show="enabled") == titles(runtime)[:-2]


def test_pages_of_any_size_add_up_to_the_whole(runtime, engine, one_of_each):
    for _ in range(3):
        engine.cancel(engine.add("closed together").id)
        engine.add("due together", after=600)
    scope = runtime.scope()
    for listing in (browsing.agenda, browsing.by_id):
        whole = listing(scope, Query()).items
        assert len(whole) == 15
        for size in (1, 2, 4):
            assert every_page(lambda after, size=size, read=listing: read(scope, Query(), after, size)) == whole


def test_a_damaged_row_does_not_end_the_paging(runtime, engine):
    for text in ("one", "two", "three"):
        engine.add(text, after=60)
    runtime.db.run("UPDATE reminders SET schedule = '{' WHERE id = 2")
    found = every_page(lambda after: browsing.agenda(runtime.scope(), Query(), after, 1))
    assert [each.title for each in found] == ["one", "three"]


def test_search_ignores_case_and_takes_every_character_literally(runtime, engine):
    engine.add("Pay the ÜBERWEISUNG", title="bank")
    engine.add("raise 10% now!", title="percent")
    engine.add("rename a_b\\c", title="underscore")
    engine.add("给李总打电话", title="Звонок", conversation="Chat-7", after=60)
    for words, found in {
        "überweisung": ["bank"], "PAY THE": ["bank"], "BANK": ["bank"], "%": ["percent"], "!": ["percent"],
        "_": ["underscore"], "\\": ["underscore"], "李总": ["Звонок"], "зВОНОК": ["Звонок"], "chat-7": ["Звонок"],
        "p%y": [], "' OR 1=1 --": [], "абвгдежзийклмнопрстуфхцчшщъыьэюяαβγδεζηθ": [],
    }.items():  # fmt: skip
        assert titles(runtime, search=words) == found, words
    assert titles(runtime, conversation="Chat-7") == ["Звонок"]


def test_conversations_come_newest_first_with_their_open_reminders(runtime, engine, clock):
    for name in ("old", "new.1", "new.2"):
        engine.conversation(name).on_start()
        clock.advance(minutes=name == "old")
    for name in ("old", "old", "old", "never seen", "unseen"):
        engine.add("check", conversation=name, after=60)
    engine.cancel(1)
    found = every_page(lambda after: browsing.conversation_page(runtime.scope(), after, 1))
    assert [(each.id, each.open_count, [one.id for one in each.reminders]) for each in found] == [
        ("new.2", 0, []),
        ("new.1", 0, []),
        ("old", 2, [3, 2]),
        ("never seen", 1, [4]),
        ("unseen", 1, [5]),
    ]


def test_the_stamp_moves_with_the_owners_changes_and_no_one_elses(runtime, engine, clock):
    def fire():
        clock.advance(minutes=2)
        fire_all_due(runtime)

    changes = [
        lambda: engine.add("tea", after=60),
        lambda: engine.edit(1, title="green tea"),
        fire,
        lambda: engine.conversation("c").on_start(),
        lambda: engine.done(1),
        lambda: engine.delete(1),
    ]
    others = browsing.stamp(runtime.scope("ann"))
    for change in changes:
        before = browsing.stamp(runtime.scope())
        assert browsing.stamp(runtime.scope()) == before
        change()
        assert browsing.stamp(runtime.scope()) != before
    assert browsing.stamp(runtime.scope("ann")) == others
