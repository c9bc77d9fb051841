import pytest
import yaml

from mindyou import MindyouError
from mindyou.hosts import yaml_list

KEYS = ("plugins", "enabled")


def is_ours(item):
    return item == "mindyou"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment\n",
        "model: x   # mine\n# the end\n",
        "model: x\r\nplugins:\r\n  enabled:\r\n  - a\r\n",
        "plugins:\n  enabled:\n  - a # first\n  # about b\n  - b\nz: 0755\n",
        "plugins:\n    enabled:\n        - a\n",
        "plugins:\n  # off\n  disabled: [b]\n",
        "plugins:\n  enabled: []  # none\n",
        "plugins: {enabled: [a, 'b']}\n",
        "\ufeff名字: 值😀\nplugins:\n  enabled: [a]\n",
    ],
)
def test_adding_and_removing_gives_back_every_byte(text):
    added = yaml_list.added("config.yaml", text, KEYS, "mindyou")
    assert yaml.safe_load(added)["plugins"]["enabled"][0] == "mindyou"
    assert yaml_list.removed("config.yaml", added, KEYS, is_ours) == text


@pytest.mark.parametrize(
    "text",
    ["a: 1", "plugins:\n", "plugins: null\n", "plugins: {}\n", "plugins:\n  enabled: # x\na: 1\n", "{}", "---\n"],
)
def test_list_is_made_where_there_is_none(text):
    added = yaml_list.added("config.yaml", text, KEYS, "mindyou")
    assert yaml.safe_load(added)["plugins"] == {"enabled": ["mindyou"]}
    assert yaml_list.items("config.yaml", yaml_list.removed("config.yaml", added, KEYS, is_ours), KEYS) == []


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("plugins:\n  enabled: [a, mindyou]\n", "plugins:\n  enabled: [a]\n"),
        ("plugins:\n  enabled:\n  - a\n  - mindyou\n# next\nb: 1\n", "plugins:\n  enabled:\n  - a\n# next\nb: 1\n"),
        ("plugins:\n  enabled:\n  - mindyou # why\n  - a\n", "plugins:\n  enabled:\n  # why\n  - a\n"),
    ],
)
def test_item_is_removed_wherever_it_has_been_moved(text, left):
    assert yaml_list.removed("config.yaml", text, KEYS, is_ours) == left


@pytest.mark.parametrize(
    "text",
    [
        "plugins: [",
        "- a\n",
        "plugins:\n  enabled: all\n",
        "a: &x [b]\nplugins:\n  enabled: *x\n",
        "a: &x [*x]\n",
        "a: &x {enabled: [b]}\nplugins:\n  <<: *x\n",
    ],
)
def test_file_that_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(MindyouError) as refusal:
        yaml_list.added("config.yaml", text, KEYS, "mindyou")
    assert refusal.value.code == "invalid_file"
