"""Numbers and ordinals, in digits or words."""

from mindyou.language.times.patterns import Forms

FORMS = Forms()

FORMS.alias("spelled", "{ones}", "{teens}", "{tens}")
FORMS.rule("spelled", lambda tens, ones: tens + ones, "{tens} -? {ones}")
FORMS.alias("number", "{integer}", "{spelled}")
FORMS.rule("number", lambda ones, rest: (ones or 1) * 100 + (rest or 0), "a? {ones}? hundred and? {spelled}?")

FORMS.rule("number", lambda high, low: int(high + low) if len(low) == 3 else None, "{digits} ~, ~{digits}")

FORMS.alias("ordinal", "{ordinal_word}", "{integer} st|nd|rd|th")
FORMS.rule("ordinal", lambda tens, ones: tens + ones if ones < 10 else None, "{tens} -? {ordinal_word}")

FORMS.alias("amount", "{number}", "{decimal}", "{amount_word}")
FORMS.rule("amount", lambda top, bottom: top / bottom if top < bottom else None, "{integer} ~/ ~{integer} of? an|a?")
FORMS.rule("amount", lambda whole: whole + 0.5, "{number} and a|an|one? half", "{number} 1/2|½")

FORMS.alias("comma", ",|and|&|/", ", and")
FORMS.alias("comma_or_nothing", "[comma]", "[nothing]")

FORMS.rule("spelled_year", lambda rest: 2000 + (rest or 0), "two thousand and? {spelled}?", "twenty &[tens] {spelled}")
