"""Rules, channels and the digest through `Engine`."""

import pytest

from mindyou import MindyouError
from tests.support.rules import fired


def test_a_rule_is_added_switched_and_removed(engine, project):
    shared = engine.add_rule("Use pnpm.", folder=project)
    assert (shared.name, shared.event, shared.origin) == ("use_pnpm", "always", "project")
    assert shared in engine.rules(project)
    assert shared not in engine.rules()
    chat = engine.conversation("c1")
    assert fired(chat.on_prompt("hi")) == ["use_pnpm"]

    assert not engine.switch_rule("use_pnpm", False, project).enabled
    assert fired(chat.on_prompt("hi")) == []
    engine.remove_rule("use_pnpm", project)
    assert len(engine.rules(project)) == 8


@pytest.mark.parametrize(
    "arguments", [{"advice": " "}, {"advice": 5}, {"event": "never"}, {"event": "pattern", "example": 5}, {"name": 5}]
)
def test_a_wrong_rule_is_refused(engine, arguments):
    with pytest.raises(MindyouError) as refusal:
        engine.add_rule(**{"advice": "Use pnpm.", **arguments})
    assert refusal.value.code == "invalid_argument"


def test_a_channel_takes_the_digest(engine):
    engine.add("Call the bank", until_done=True)
    assert "Call the bank" in engine.digest()
    engine.add_channel("phone", "https://hooks.example.com/secret", default=True)
    assert [(each.name, each.default) for each in engine.channels()] == [("phone", True)]
    assert "secret" not in str(engine.channels())
    assert engine.schedule_digest("0 8 * * *").cron == "0 8 * * *"

    engine.stop_digest()
    engine.remove_channel("phone")
    for use in (engine.schedule_digest, lambda: engine.test_channel("phone")):
        with pytest.raises(MindyouError):
            use()
