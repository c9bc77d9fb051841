import json

from hypothesis import given
from hypothesis import strategies as st

from mindyou.hosts.json_file import JsonFile

KEYS = st.sampled_from(["a", "b", "// c", '"/*', "},"])
VALUES = st.recursive(
    KEYS | st.integers() | st.booleans(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner)
)
OBJECTS = st.dictionaries(KEYS, VALUES)
COMMENTS = st.sampled_from(["", ' // "x", }', " /* ,] */"])


def commented(value, indent, comment):
    return "".join(f"{line}{comment}\n" for line in json.dumps(value, indent=indent).splitlines())


@given(OBJECTS, VALUES, st.sampled_from([None, 2, "\t"]), COMMENTS)
def test_removing_what_was_put_gives_back_the_same_text(original, value, indent, comment):
    text = commented(original, indent, comment)
    document = JsonFile("settings.json", text)
    document.put(("new", 0), value)
    assert document.get(()) == original | {"new": [value]}
    document.remove(("new",))
    assert document.text == text


@given(OBJECTS.filter(len), st.data(), COMMENTS)
def test_any_entry_can_be_removed_without_harm_to_the_rest(original, data, comment):
    key = data.draw(st.sampled_from(list(original)))
    document = JsonFile("settings.json", commented(original, 2, comment))
    document.remove((key,))
    assert document.get(()) == {name: value for name, value in original.items() if name != key}
