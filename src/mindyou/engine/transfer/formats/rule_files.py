"""Rule files: mini_agent's, hookify's and OpenHands skills. They are copied as written."""

from functools import partial

from mindyou.catalogue import phrase
from mindyou.engine.rules import library
from mindyou.engine.transfer.rows import Row, RuleArrival, Source
from mindyou.language.secrets import mask
from mindyou.model.text import clean


def read(path: str, text: str) -> Source:
    return Source(path, [Row("", partial(_arrival, path, text))])


def _arrival(path: str, text: str) -> RuleArrival:
    """Only the advice is masked. A pattern may well describe a secret in order to warn of it."""
    advice = library.check(text, path).rule.advice
    if mask(advice) == advice:
        return RuleArrival(text, path)
    before, _, after = clean(text).rpartition(advice)
    return RuleArrival(before + mask(advice) + after, path, [phrase("transfer.rule_masked", path=path)])
