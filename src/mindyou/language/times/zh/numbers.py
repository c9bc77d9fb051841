"""Numbers in digits or Chinese numerals."""

from mindyou.language.times.patterns import Forms, Match, Reader

FORMS = Forms()

_FIGURES = {figure: value for value, figure in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_WHOLE = {"俩": 2, "仨": 3}
_TENS = {"廿": 20, "卅": 30}
_LONGEST = 8


def _numeral(text: str, start: int) -> list[Match]:
    """The longest well-formed numeral, so that 十五一起 gives 15 and 三四 gives 3."""
    first = text[start : start + 1]
    if first in _WHOLE:
        return [(start + 1, _WHOLE[first])]
    value, power, at = (_TENS[first], 10, start + 1) if first in _TENS else (0, 10_000, start)
    while at < start + _LONGEST:
        here, following = text[at : at + 1], text[at + 1 : at + 2]
        if here in ("零", "〇") and power > 10 and _FIGURES.get(following):
            at += 1
        elif _FIGURES.get(here) and _POWERS.get(following, power) < power:
            power = _POWERS[following]
            value, at = value + _FIGURES[here] * power, at + 2
        elif here == "十" and power > 10:
            value, power, at = value + 10, 10, at + 1
        elif here in _FIGURES and (at == start or here not in "两零〇"):
            # 一百五 is 150, but 一百零五 is 105.
            scale = power // 10 if value and text[at - 1] in "百千" else 1
            return [(at + 1, value + _FIGURES[here] * scale)]
        else:
            break
    return [(at, value)] if value else []


def _spelled_digits(text: str, start: int) -> list[Match]:
    """二〇二八, as years are read out."""
    figures = ""
    for character in text[start : start + 4]:
        if character not in _FIGURES or character == "两":
            break
        figures += str(_FIGURES[character])
    return [(start + len(figures), figures)] if figures else []


TERMS = {
    "numeral": Reader(_numeral, [*_FIGURES, *_WHOLE, *_TENS, "十"]),
    "spelled_digits": Reader(_spelled_digits, _FIGURES),
}

FORMS.alias("number", "{integer}", "{numeral}")
FORMS.alias("amount", "{number}", "{decimal}")
FORMS.alias("comma", ",|、|和|与|跟|及|以及|还有|同|/|&")
FORMS.alias("comma_or_nothing", "[comma]", "[nothing]")
FORMS.alias("to", "到|至|-|~|--")
FORMS.alias("pause", "[stop]", "[cue]")
