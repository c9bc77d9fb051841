"""Characters that could drive a terminal or reorder a line are escaped wherever a reminder is written out."""

import json

from mindyou import Engine
from tests.support.commands import mindyou

TEXT = "pay \x9b2J the \u202ebill\u2066 now"


def test_they_are_escaped_and_json_loses_nothing():
    with Engine() as engine:
        engine.run(engine.add(TEXT, after=3600).id)
        chat = engine.conversation("a")
        written = [chat.on_start().text, chat.call_tool("reminder_list"), mindyou("list", "--json").stdout]
    written += [mindyou("export", *flags).stdout for flags in ([], ["--format", "ics"])]
    assert all("\\u202e" in each and not set("\x9b\u202e\u2066") & set(each) for each in written)
    assert json.loads(written[2])[0]["text"] == TEXT
