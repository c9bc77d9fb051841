"""Masking passwords, ID and card numbers and keys before anything is written.

Each pattern stands behind a substring test, because compiling it costs more than the rest of a capture.
"""

import re

MASK = "***"

_ZH_LABELS = ("密码", "密碼", "口令", "密钥", "秘钥", "密鑰", "令牌", "验证码", "驗證碼", "安全码")
_EN_LABELS = ("password", "passwd", "passphrase", "passcode", "pwd", "pin", "cvv", "secret", "token", "key")
_ZH_LINK = r"(?:[ 是为為:：=]|就是|改成|改为|设为|设成|设置为|设置成|换成|重置为){0,4}"
_QUOTED = r"""\"[^"\n]{1,200}"|'[^'\n]{1,200}'|“[^”\n]{1,200}”|「[^」\n]{1,200}」"""
_EN_LINK = r"""["']?(?: ?[:=：是为] ?|(?: (?:for|of|on) [\w.@ -]{1,30}?)? (?:is|was|to):? | )"""
# What is said about a password rather than being one.
_STATES = (
    "a an the not no in on at to too so still now also about wrong right correct incorrect invalid valid weak strong "
    "empty blank null none true false str string int due same old new long short bad good safe secure insecure unset "
    "set reset lost stolen broken hidden written sent kept ok okay fine there here what my your our optional different"
)

_KEY_PREFIXES = {
    "sk-": r"sk-(?=[\w-]{0,200}[0-9A-Z])[\w-]{16,}",
    "k_": r"[sr]k_(?:live|test)_\w{10,}",
    "gh": r"gh[pousr]_\w{20,}",
    "github_pat_": r"github_pat_\w{20,}",
    "glpat-": r"glpat-[\w-]{16,}",
    "xox": r"xox[a-z]-[\w-]{10,}",
    "AKIA": r"AKIA[0-9A-Z]{16}",
    "ASIA": r"ASIA[0-9A-Z]{16}",
    "AKID": r"AKID\w{13,}",
    "LTAI": r"LTAI\w{12,}",
    "AIza": r"AIza[\w-]{30,}",
    "hf_": r"hf_[A-Za-z0-9]{30,}",
    "npm_": r"npm_[A-Za-z0-9]{30,}",
    "pypi-": r"pypi-Ag[\w-]{30,}",
    "eyJ": r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    ":AA": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
}

_NUMBER = (
    r"(?<![0-9A-Za-z_.-])(?:\d{4}(?:[ -]\d{4}){2,3}(?:[ -]\d{1,3})?|\d{4} \d{6} \d{5}|\d{6} ?\d{8} ?\d{3}[\dXx]|"
    r"\d{10,19})(?![0-9A-Za-z_])"
)
_ACCOUNT_LABELS = (
    "卡号", "卡號", "银行卡", "信用卡", "储蓄卡", "银行账", "身份证", "身份證", "证件号", "card", "bank account",
    "id number",
)  # fmt: skip
_ORDER_LABELS = ("单号", "單號", "订单", "訂單", "编号", "流水", "快递", "order", "tracking", "invoice", "ticket")
_LABEL_REACH = 20
_FEWEST_DIGITS = 10


def mask(text: str) -> str:
    """The text with each secret replaced by `MASK`. Masking twice changes nothing more."""
    # Masking shortens the text, which can bring a label within reach of a number.
    while (masked := _mask_once(text)) != text:
        text = masked
    return text


def _mask_once(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = re.sub(r"(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)", MASK, text)
    if "://" in text and "@" in text:
        text = re.sub(r"(://[^\s/:@]{0,200}:)[^\s/]{1,200}@", rf"\1{MASK}@", text)
    return _mask_numbers(_mask_labelled(_mask_keys(text)))


def _mask_keys(text: str) -> str:
    for prefix, shape in _KEY_PREFIXES.items():
        if prefix in text and (prefix != "gh" or "_" in text):
            text = re.sub(rf"(?a)(?<![\w-]){shape}", MASK, text)
    if "earer " in text or "Basic " in text:
        text = re.sub(r"([Bb]earer |: Basic )(?=[A-Za-z]{0,200}[0-9=._-])[A-Za-z0-9._~+/=-]{12,}", rf"\1{MASK}", text)
    return text


def _mask_labelled(text: str) -> str:
    if labels := [label for label in _ZH_LABELS if label in text]:
        text = re.sub(rf"({'|'.join(labels)})({_ZH_LINK})({_QUOTED}|[!-~]+)", _after_chinese_label, text)
    lowered = text.lower()
    if labels := [label for label in _EN_LABELS if _ends_a_word(label, lowered)]:
        # The value is only looked at, so that a word which is no secret can be the next label.
        pattern = rf"(?i)({'|'.join(labels)})(?=({_EN_LINK})({_QUOTED}|[!-~]{{1,2000}}))"
        text = _mask_values(text, re.compile(pattern))
    return text


def _ends_a_word(label: str, lowered: str) -> bool:
    return any(label + follower in lowered for follower in " :=：是为\"'")


def _after_chinese_label(match: re.Match[str]) -> str:
    label, link, value = match.groups()
    secret = len(value) >= 3 if link.strip() else len(value) >= 4 and not value.isalpha()
    return label + link + MASK if secret and not value.startswith(MASK) else match[0]


def _mask_values(text: str, labelled: re.Pattern[str]) -> str:
    pieces, kept_from = [], 0
    while match := labelled.search(text, kept_from):
        label, link, value = match[1].lower(), match[2], match[3].rstrip(".,;")
        before = text[max(0, match.start() - 12) : match.start()].lower()
        if "=" in link and before.endswith(("?", "&", "_")):
            value = value.partition("&")[0]
        if value and not value.startswith(MASK) and _is_secret(before, label, link, value):
            pieces += [text[kept_from : match.start(3)], MASK]
            kept_from = match.start(3) + len(value)
        else:
            pieces.append(text[kept_from : match.end()])
            kept_from = match.end()
    return "".join(pieces) + text[kept_from:]


def _is_secret(before: str, label: str, link: str, value: str) -> bool:
    has_digit = any(character.isdigit() for character in value)
    if label in ("pin", "cvv"):
        return value.isdigit() and len(value) >= 3 and not (before[-1:].isascii() and before[-1:].isalpha())
    if label in ("key", "token", "secret"):
        named = label != "key" or before.rstrip(" _-").endswith(("api", "access", "secret", "private", "app", "?", "&"))
        return len(value) >= (6 if named and link != " " else 20) and (has_digit or (named and len(value) >= 20))
    if link == " " or link.endswith("to "):
        return has_digit and len(value) >= 4
    word = value.lower()
    describes = word in _STATES.split() or (link.endswith(("is ", "was ")) and word.endswith(("ed", "ing", "ly")))
    return not describes


def _mask_numbers(text: str) -> str:
    if sum(map(text.count, "0123456789０１２３４５６７８９")) < _FEWEST_DIGITS:
        return text
    return re.sub(_NUMBER, lambda match: MASK if _is_private_number(match) else match[0], text)


def _is_private_number(match: re.Match[str]) -> bool:
    digits = "".join(str(int(c)) if c.isdigit() else c for c in match[0] if c not in " -")
    before = match.string[max(0, match.start() - _LABEL_REACH) : match.start()].lower()
    account, order = (max(map(before.rfind, labels)) for labels in (_ACCOUNT_LABELS, _ORDER_LABELS))
    if order > account:
        return False
    is_mobile = len(digits) == 11 and digits[0] == "1"
    return (account >= 0 and not is_mobile) or _is_chinese_id(digits) or _is_card(digits)


def _is_chinese_id(digits: str) -> bool:
    """A province, then a birth date. The check digit is ignored: a mistyped number is private too."""
    if len(digits) != 18 or not "11" <= digits[:2] <= "82":
        return False
    return digits[6:8] in ("19", "20") and "01" <= digits[10:12] <= "12" and "01" <= digits[12:14] <= "31"


def _is_card(digits: str) -> bool:
    if not digits.isdigit() or len(digits) < 15:
        return False
    if digits.startswith("62") and len(digits) in (16, 19):
        return True  # Not every UnionPay number has a Luhn check digit.
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return ("22" <= digits[:2] <= "69" or digits.startswith("95")) and sum(doubled) % 10 == 0
