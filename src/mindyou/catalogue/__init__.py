"""Every sentence for people and for models: one folder per language, one module per topic.

A key is `topic.name`, and names an entry of `SENTENCES` in `<language>/<topic>.py`. Entries are `str.format` templates.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]


class Phrase(NamedTuple):
    """A sentence whose language is not chosen yet. Its values may be phrases too."""

    key: str
    values: Mapping[str, object]

    def say(self, language: Language) -> str:
        return say(language, self.key, **self.values)


def phrase(key: str, /, **values: object) -> Phrase:
    return Phrase(key, values)


def say(language: Language, key: str, /, **values: object) -> str:
    topic, _, name = key.partition(".")
    spoken = {field: value.say(language) if isinstance(value, Phrase) else value for field, value in values.items()}
    return sentences(language, topic)[name].format(**spoken)


def sentences(language: Language, topic: str) -> Mapping[str, str]:
    table: Mapping[str, str] = __import__(f"{__name__}.{language}.{topic}", fromlist=["SENTENCES"]).SENTENCES
    return table
