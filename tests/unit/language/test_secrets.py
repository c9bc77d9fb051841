import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindyou.language.secrets import mask

FILLER = "a1B2c3D4" * 5


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("提醒我登录，密码是Abc@1234，别忘了", "提醒我登录，密码是***，别忘了"),
        ("密码：hunter", "密码：***"),
        ("wifi密码88889999", "wifi密码***"),
        ("把密码改成 “芝麻 开门”", "把密码改成 ***"),
        ("password: hunter2", "password: ***"),
        ("my password is sunshine, keep it", "my password is ***, keep it"),
        ("the password for the NAS is tr0ub4dor.", "the password for the NAS is ***."),
        ("change the password to Winter2027 tomorrow", "change the password to *** tomorrow"),
        ('{"password": "two words"}', '{"password": ***}'),
        ("DB_PASSWORD=swordfish", "DB_PASSWORD=***"),
        ("PIN is 4821", "PIN is ***"),
        ("postgres://app:s3c@ret@db.example/x", "postgres://app:***@db.example/x"),
        ("https://example.com/send?key=abc123-def&x=1", "https://example.com/send?key=***&x=1"),
        ("身份证11010519491231002X带上", "身份证***带上"),
        ("用110105194912310021订票", "用***订票"),
        ("pay 4111 1111 1111 1111 today", "pay *** today"),
        ("转到6222021234567890123", "转到***"),
        ("卡号 1234567890123456", "卡号 ***"),
        (f"换掉sk-{FILLER}这个", "换掉***这个"),
        (f"rotate ghp_{FILLER}", "rotate ***"),
        (f"api_key={FILLER}", "api_key=***"),
        (f"Authorization: Bearer {FILLER}", "Authorization: Bearer ***"),
        (f"a -----BEGIN RSA PRIVATE KEY-----\n{FILLER}\n-----END RSA PRIVATE KEY----- b", "a *** b"),
    ],
)
def test_a_secret_is_masked_once_and_for_all(text, masked):
    assert mask(text) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "明天提醒我改密码",
        "提醒我改密码10点前",
        "打13812345678或+86 138 1234 5678",
        "2027-01-04 10:00:00 to 2027-01-05 11:00:00",
        "订单号4111111111111111",
        "order 202701041234567890",
        "revert 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "my password is expired",
        "reset the password tomorrow",
        "the key is under the mat",
        "rotate the token on 2027-01-04",
        "spin 1000 times",
        "task-management-system-overview",
        "ssh://git@example.com:22/x",
    ],
)
def test_what_is_no_secret_is_left_alone(text):
    assert mask(text) == text


PIECES = [
    "password",
    "密码",
    "是",
    ": ",
    "=",
    " ",
    " is ",
    "key",
    "token",
    "sk-",
    FILLER,
    "4111111111111111",
    "'",
    "://",
    "@",
    "a",
    "，",
    "卡号",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_masking_is_idempotent(text):
    assert mask(mask(text)) == mask(text)
