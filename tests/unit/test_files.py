"""Bytes to text: right, or refused by name."""

import pytest

from mindyou import files
from mindyou.model.errors import MindyouError

CHINESE = ["开会", "北京", "交房租", "修改VCU", "牙医复诊", "给王喆回邮件", "部门例会（三楼会议室）", "週五開會"]
FOREIGN = [
    *((text, "euc_kr") for text in ("주간회의", "치과 예약", "故 김철수 선생님 추모 모임에 참석하기, 오후 세 시")),
    *((text, "cp950") for text in ("牙醫回診", "下午三點和客戶討論合約，記得帶報價單。", "瑜珈課之後去看醫生")),
    ("田中さんに電話", "cp932"),
    ("Réunion d'équipe", "cp1252"),
    ("Größe ändern", "cp1252"),
    ("Позвонить маме", "cp1251"),
]


def config(text):
    return f'time_zone = "UTC"\ndigest_note = "{text}"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
@pytest.mark.parametrize("strict", [False, True])
def test_a_short_file_is_read(encoding, strict):
    for text in map(config, ["tea", *CHINESE]):
        assert files.decode(text.replace("\n", "\r\n").encode(encoding), "f", strict=strict) == text


@pytest.mark.parametrize("text", ["", "é", "🎂⭐→±§", "!!!???###$$$", "charset=gbk 开会", "a\0b", "회의 Встреча 会議"])
def test_utf_8_is_read_however_odd_it_looks(text):
    assert files.decode(text.encode(), "f") == text


@pytest.mark.parametrize(("text", "encoding"), FOREIGN)
def test_another_encoding_is_refused_by_name(text, encoding):
    with pytest.raises(MindyouError, match=r"notes\.toml .* save it as UTF-8"):
        files.decode(config(text).encode(encoding), "notes.toml")


def test_a_word_that_could_be_korean_is_gbk_unless_the_caller_is_strict():
    assert files.decode("买菜".encode("gbk"), "f") == "买菜"
    with pytest.raises(MindyouError, match="EUC-KR"):
        files.decode("买菜".encode("gbk"), "f", strict=True)
