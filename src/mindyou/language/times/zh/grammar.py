"""The Chinese grammar. Of two forms that cover the same words, the earlier wins."""

from mindyou.language.times import numeric
from mindyou.language.times.patterns import Grammar
from mindyou.language.times.zh import clocks, dates, numbers, offsets, repeats, words

CHINESE = Grammar(
    {**numeric.TERMS, **numbers.TERMS, **clocks.TERMS, **offsets.TERMS, **words.TABLES},
    numbers.FORMS,
    dates.FORMS,
    clocks.FORMS,
    repeats.FORMS,
    offsets.FORMS,
    numeric.FORMS,
)
