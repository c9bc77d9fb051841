import ast
import pkgutil
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import mindyou
from mindyou.catalogue import en, sentences, zh

SOURCE = Path(mindyou.__file__).parent
TOPICS = sorted(module.name for module in pkgutil.iter_modules(en.__path__))


def placeholders(sentence):
    return {field for _, field, _, _ in Formatter().parse(sentence) if field}


@cache
def source_trees():
    paths = [path for path in SOURCE.rglob("*.py") if "catalogue" not in path.parts]
    return [ast.parse(path.read_text(encoding="utf-8")) for path in paths]


def test_both_languages_have_the_same_topics():
    assert sorted(module.name for module in pkgutil.iter_modules(zh.__path__)) == TOPICS


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_have_the_same_keys_and_placeholders(topic):
    english, chinese = (
        {key: placeholders(sentence) for key, sentence in sentences(language, topic).items()}
        for language in ("en", "zh")
    )
    assert english == chinese


def test_every_key_in_a_call_exists_and_is_given_its_values():
    faults = []
    for call in (node for tree in source_trees() for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if getattr(call.func, "attr", getattr(call.func, "id", "")) not in ("say", "phrase", "MindyouError"):
            continue
        given = {keyword.arg for keyword in call.keywords}
        for argument in call.args:
            if isinstance(argument, ast.Constant) and re.fullmatch(r"[a-z_]+\.\w+", str(argument.value)):
                topic, name = argument.value.split(".")
                sentence = sentences("en", topic).get(name)
                if sentence is None or (None not in given and not placeholders(sentence) <= given):
                    faults.append(argument.value)
    assert faults == []
