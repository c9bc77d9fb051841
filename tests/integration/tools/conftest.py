import json

import pytest


@pytest.fixture
def caller(engine):
    """`caller("A")` gives a function that calls tools in that conversation and reads their JSON."""

    def in_conversation(conversation, **options):
        chat = engine.conversation(conversation, **options)
        return lambda tool, /, **arguments: json.loads(chat.call_tool(tool, arguments))

    return in_conversation


@pytest.fixture
def call(caller):
    return caller("A")
