"""Chinese word tables, Cantonese included. A key holds words that mean the same."""

from mindyou.language.times import parts as p
from mindyou.language.times.parts import Parts, Span
from mindyou.language.times.patterns import Table, table

_SOLAR_TERMS = (
    "立春 雨水 惊蛰 春分 清明 谷雨 立夏 小满 芒种 夏至 小暑 大暑 立秋 处暑 白露 秋分 寒露 霜降 立冬 小雪 大雪 冬至 "
    "小寒 大寒"
)

TABLES: dict[str, Table] = {
    "unit": table(
        {
            "秒 秒钟": p.SECOND,
            "分 分钟": p.MINUTE,
            "刻 刻钟": Span(seconds=900),
            "小时 钟头": p.HOUR,
            "天 日": p.DAY,
            "周 星期 礼拜": p.WEEK,
            "季度": p.QUARTER,
            "年": p.YEAR,
            "工作日": p.WORKDAY,
        }
    ),
    "unit_after_ge": {"月": p.MONTH, "钟": p.HOUR, "字": Span(seconds=300)},
    "day_word": table(
        {
            "今天 今日 今儿 今儿个 本日": 0,
            "明天 明日 明儿 明儿个 听日 次日 翌日 隔天 隔日": 1,
            "后天 后日 后儿": 2,
            "大后天 大后日": 3,
            "大大后天": 4,
            "昨天 昨日 昨儿 琴日 寻日": -1,
            "前天 前日": -2,
            "大前天 大前日": -3,
        }
    ),
    "day_and_period": table(
        {
            "今早 今晨 今朝 今朝早": Parts(days_ahead=0, period=p.EARLY_MORNING),
            "今晚 今晚上 今夜": Parts(days_ahead=0, period=p.NIGHT),
            "明早 明早上 明晨 听朝 听朝早 听早": Parts(days_ahead=1, period=p.EARLY_MORNING),
            "明晚 明晚上 明夜 听晚": Parts(days_ahead=1, period=p.NIGHT),
            "后晚": Parts(days_ahead=2, period=p.NIGHT),
            "昨晚 昨夜 琴晚 寻晚": Parts(days_ahead=-1, period=p.NIGHT),
        }
    ),
    "ahead": table({"这 这一 本 今 呢": 0, "下 下一": 1, "下下": 2, "下下下": 3, "上 上一": -1, "上上": -2}),
    "year_word": table(
        {"今年 本年": 0, "明年 来年 下一年 下年 出年": 1, "后年": 2, "大后年": 3, "去年 旧年 上年": -1, "前年": -2}
    ),
    "week": table("周 星期 礼拜"),
    "weekday_name": table({"一 1": 1, "二 2": 2, "三 3": 3, "四 4": 4, "五 5": 5, "六 6": 6, "日 天 七 7": 7}),
    "period": table(
        {
            "凌晨 黎明 拂晓": p.SMALL_HOURS,
            "早上 早晨 清晨 清早 一早 一大早 大早 大早上 早间 朝早 朝头早": p.EARLY_MORNING,
            "上午 上昼 午前": p.FORENOON,
            "中午 正午 午间 晌午": p.MIDDAY,
            "下午 午后 下昼 晏昼": p.AFTERNOON,
            "傍晚 黄昏 挨晚": p.DUSK,
            "晚上 晚间 夜晚 晚黑 夜晚黑": p.NIGHT,
            "夜里 夜间 深夜": p.LATE_NIGHT,
            "半夜 午夜 后半夜": p.DEAD_OF_NIGHT,
        }
    ),
    "short_period": table({"早 晨 朝": p.EARLY_MORNING, "晚 夜": p.NIGHT}),
    "lunar": table("农历 阴历 旧历 夏历"),
    "lunar_month": {"正月": 1, "冬月": 11, "腊月": 12},
    "festival": table(
        {
            "元旦 阳历新年": "new_year",
            "跨年夜": "new_years_eve",
            "情人节 西方情人节 圣瓦伦丁节": "valentine",
            "妇女节 三八节 三八妇女节 女神节": "women",
            "植树节": "arbor",
            "消费者权益日 消费者日": "consumer",
            "愚人节": "april_fool",
            "地球日": "earth",
            "劳动节 五一 五一劳动节 五一国际劳动节 51劳动节": "may_day",
            "青年节 五四青年节": "youth",
            "护士节": "nurse",
            "儿童节 六一 六一儿童节 六一国际儿童节 61儿童节": "children",
            "建党节 七一建党节 香港回归纪念日": "first_of_july",
            "白色情人节": "fourteenth_of_march",
            "读书日": "book",
            "环境日": "environment",
            "记者节": "journalist",
            "寒衣节": "winter_clothes",
            "下元节": "lower_prime",
            "建军节 八一建军节": "army",
            "教师节": "teacher",
            "国庆 十一国庆": "national",
            "万圣节 万圣夜": "halloween",
            "双十一 双11 光棍节": "eleventh_of_november",
            "双十二 双12": "twelfth_of_december",
            "平安夜 圣诞夜": "christmas_eve",
            "圣诞 耶诞": "christmas",
            "母亲节": "mother",
            "父亲节": "father",
            "感恩节": "thanksgiving",
            "黑色星期五 黑五": "black_friday",
            "复活节": "easter",
            "春节 过年 农历新年": "spring",
            "元宵 上元节 正月十五元宵": "lantern",
            "龙抬头": "dragon_head",
            "端午 端阳": "dragon_boat",
            "七夕 七夕情人节 中国情人节 乞巧节": "qixi",
            "中元节 鬼节 七月半": "ghost",
            "中秋": "mid_autumn",
            "重阳 九九重阳": "double_ninth",
            "腊八": "laba",
            "小年": "little_new_year",
            "除夕 除夕夜 大年三十 年三十 大年夜": "spring_eve",
            **{term: term for term in _SOLAR_TERMS.split()},
        }
    ),
    "also_a_name": table("雨水 谷雨 小满 白露 小雪 大雪 小寒 大寒 小暑"),
    "place": table(
        {
            "北京 中国 上海 国内": "Asia/Shanghai",
            "香港": "Asia/Hong_Kong",
            "台北 台湾": "Asia/Taipei",
            "新加坡": "Asia/Singapore",
            "东京 日本": "Asia/Tokyo",
            "首尔 韩国": "Asia/Seoul",
            "印度": "Asia/Kolkata",
            "迪拜": "Asia/Dubai",
            "莫斯科": "Europe/Moscow",
            "巴黎 法国 中欧 欧洲中部": "Europe/Paris",
            "柏林 德国": "Europe/Berlin",
            "伦敦 英国": "Europe/London",
            "纽约 美东 美国东部 东部 多伦多": "America/New_York",
            "芝加哥 美中 美国中部": "America/Chicago",
            "洛杉矶 旧金山 西雅图 加州 硅谷 美西 美国西部 太平洋 温哥华": "America/Los_Angeles",
            "悉尼 墨尔本": "Australia/Sydney",
            "utc gmt 格林尼治 格林威治 世界": "UTC",
        }
    ),
    "vague": table(
        "一会儿 一会 过会 过会儿 过一会 过一会儿 待会 待会儿 等会 等会儿 等一会 等一会儿 呆会 呆会儿 稍后 晚些时候 "
        "改天 过阵子 过一阵 过一阵子 过段时间 过一段时间 过些天 过些日子 这几天 这两天 最近几天 迟些 迟啲 阵间 一阵间 "
        "时不时 非工作日"
    ),
    "few": table("几 好几 十几 数 若干 一两 两三 三四 四五 三五 五六 七八"),
    "routine": table("下班 上班 放学 下课 起床 睡觉 睡 早饭 午饭 晚饭 饭 吃完饭 午休"),
    "lead": table({"在 于 一到 等到 到了 赶在 定在": True, "大约 大概 大约在 大概在 差不多 约莫": False}),
    "joiner": table("的 , 、 在 嘅 这两天 这三天 这几天 那天 当天 这天 那一天 大约 大概 约"),
    "trailer": table("左右 前后 的时候 那天 当天 这天 那一天 准时 一次 1次 各一次"),
    "cue": table("提醒 提醒我 叫我 叫醒我 喊我 通知我 记得 别忘 别忘了 不要忘"),
    "decoy": table(
        "一下 然后 以后 之后 最后 随后 先后 前后 背后 落后 说明 证明 声明 表明 注明 聪明 文明 如今 至今 目前 之前 以前 "
        "当前 提前 马上 线上 线下 网上 以上 以下 如下 剩下 楼下 楼上 加上 脚本 版本 文本 基本 成本 样本 根本 副本 不过 "
        "超过 通过 跳过 早上好 上午好 中午好 下午好 晚上好 下午茶 统一 唯一 万一 四周 圆周 "
        "每日优鲜 每日坚果 每日黑巧 今日头条"
    ),
    "modifier": table(
        "之前 之后 以前 以后 前 后 每 隔 或 或者 还是 至 不是 上上 下下 闰 半 点 号 差 倒数 第 时间 农历 阴历 初 底 末 "
        "年 月 季度 周"
    ),
    "exception": table("除了 除外 除非 除去 不含 不包括 跳过 找个时间 找时间 抽个时间 抽时间"),
    "counted": table(
        "% 个 次 条 项 件 位 名 人 张 份 台 只 本 页 行 块 元 倍 万 亿 岁 度 米 斤 遍 种 节 章 版 楼 层 的概率 的人"
    ),
    "numbered": table(
        "线 楼 机 门 馆 院 房 床 桌 厅 位 口 窗 线路 会议室 教室 电池 选手 球 文件 方案 服务器 节点 字 码 仓 店 车 "
        "任务 问题"
    ),
    "listed": table(
        "建议 意见 原因 要求 理由 内容 问题 看法 想法 区别 不同 改进 好处 优势 疑问 共识 需要注意 儿 点 都 也不 也没"
    ),
    "not_weekday": table("次 遍 回 个 共 直 般 样 些 气 程 志 期 常"),
    "week_noun": table("报 期 年 边 围 刊 岁"),
}

BEFORE_POINTS = tuple(
    table("这 那 哪 有 几 以下 如下 下面 上面 以上 上述 注意 补充 总结 说 提 快 慢 早 晚 迟 好 多 少 分之 版本")
)
"""After these, 点 counts points or means "a little": 以下三点, 快一点."""
