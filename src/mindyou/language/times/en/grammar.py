"""The English grammar. Of two forms that cover the same words, the earlier wins."""

from mindyou.language.times import numeric
from mindyou.language.times.en import clocks, dates, numbers, offsets, repeats, words
from mindyou.language.times.patterns import Grammar

ENGLISH = Grammar(
    {**numeric.TERMS, **words.TABLES, **clocks.TERMS},
    numbers.FORMS,
    dates.FORMS,
    clocks.FORMS,
    repeats.FORMS,
    offsets.FORMS,
    numeric.FORMS,
)
