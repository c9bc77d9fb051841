"""Folding the ways to write a character into one. It maps one to one, so that offsets hold in the original."""

# Traditional and Simplified, for the characters that the Chinese grammar uses.
_PAIRS = (
    "點点 鐘钟 鍾钟 時时 後后 號号 週周 禮礼 個个 這这 兩两 倆俩 節节 農农 曆历 歷历 臘腊 聽听 晝昼 過过 來来 現现 "
    "從从 開开 為为 對对 當当 間间 會会 兒儿 幾几 與与 並并 連连 續续 總总 數数 約约 於于 準准 們们 國国 慶庆 勞劳 "
    "動动 婦妇 聖圣 誕诞 萬万 陽阳 雙双 親亲 師师 愛爱 陰阴 舊旧 頭头 響响 紐纽 倫伦 東东 爾尔 臺台 灣湾 亞亚 歐欧 "
    "線线 樓楼 機机 門门 議议 題题 見见 隻只 條条 項项 鬧闹 記记 別别 訴诉 復复 樹树 軍军 黨党 驚惊 蟄蛰 穀谷 滿满 "
    "種种 處处 氣气 結结 還还 說说 證证 剛刚 飯饭 覺觉 遲迟 隨随 將将 內内 僅仅 長长 啟启 終终 況况 麼么 嗎吗 裡里 "
    "裏里 戶户 盡尽 緊紧 爲为 衹只 餘余 閏闰 鵲鹊 龍龙 費费 權权 護护 韓韩 磯矶 倉仓 館馆 廳厅 務务 層层 張张 頁页 "
    "塊块 億亿 歲岁 報报 邊边 圍围 計计 堅坚 順顺 陣阵 課课 學学 黃黄 尋寻 趕赶 區区 "
)

_FOLDED: dict[int, int | str] = {
    **{code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **str.maketrans("\t\u00a0\u202f\u3000’‘–—−〜∶○", "    ''---~:〇"),
    **{ord(pair[0]): pair[1] for pair in _PAIRS.split()},
}


def fold(text: str) -> str:
    return text.lower().replace("\t", " ") if text.isascii() else text.translate(_FOLDED)


def has_hanzi(text: str) -> bool:
    return not text.isascii() and any("\u3400" <= character <= "\u9fff" for character in text)
