from datetime import timedelta

from mindyou.engine.worker.loop import Worker
from mindyou.model.conversation import Conversation
from mindyou.store import conversations


def stored(runtime, table, column):
    return {name for (name,) in runtime.db.rows(f"SELECT {column} FROM {table}")}


def test_old_conversations_go_a_batch_at_a_time_with_no_worker(engine, runtime, clock):
    long_ago = clock.now - timedelta(days=31)
    old = [Conversation("local", f"old{number}", "python", True, long_ago) for number in range(11_000)]
    kept = [old[0]._replace(id="recent", seen_at=clock.now - timedelta(days=29)), old[0]._replace(owner="other")]
    with runtime.db.transaction():
        conversations.TABLE.insert(runtime.db, old + kept, conversations.TABLE.fields)
    engine.add("deploy", after=3600, conversation="old7")
    chat = engine.conversation("now")
    chat.on_start()
    assert 10_000 < len(stored(runtime, "conversations", "id")) < 11_000
    for _ in range(21):
        chat.on_start()
    assert stored(runtime, "conversations", "id") == {"now", "recent", "old7", "old0"}


def test_answers_go_after_a_day(engine, runtime, clock):
    for owner, token, hours in [("local", "old", 25), ("local", "new", 23), ("other", "theirs", 25)]:
        runtime.db.run(
            "INSERT INTO answers (owner, token, conversation, occasion, effects, created_at, state)"
            " VALUES (?, ?, 'gone', 'prompt', '[]', ?, 'lapsed')",
            (owner, token, clock.now - timedelta(hours=hours)),
        )
    engine.conversation("a").on_start()
    assert stored(runtime, "answers", "token") == {"new", "theirs"}
    Worker(runtime).once()
    assert stored(runtime, "answers", "token") == {"new"}
