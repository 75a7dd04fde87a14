"""The Chinese vocabulary, in simplified characters, as patterns with their values."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from heartbeatd.reading.phrases import clock, messages
from heartbeatd.reading.phrases.errors import Text
from heartbeatd.reading.phrases.grammar import Rule, Terminal, vocabulary
from heartbeatd.reading.phrases.meanings import dates, hours, repeats
from heartbeatd.reading.phrases.meanings.repeats import Amount, Length
from heartbeatd.reading.phrases.part import DAILY, NOTHING, RELATIVE, Part, Trait
from heartbeatd.reading.phrases.tokens import Token
from heartbeatd.schedule.calendars import DayKind
from heartbeatd.schedule.days import MONDAY_TO_FRIDAY, WEEKEND, Days, MonthDays, OfKind

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100}
_TENS = {"廿": 20, "卅": 30}
_LONGEST_NUMERAL = 5
_ONES = "[一二三四五六七八九]"
_NUMERAL = re.compile(
    f"[零〇两]|[零〇]?{_ONES}|({_ONES}?十|[廿卅]){_ONES}?|({_ONES}|两)百(零{_ONES}|{_ONES}十{_ONES}?)?"
)


def _numerals(tokens: Sequence[Token], start: int) -> Iterator[tuple[int, object]]:
    """Every numeral that starts here, since only the grammar can tell 周二 十点 from 二十点."""
    text = ""
    for end in range(start, min(start + _LONGEST_NUMERAL, len(tokens))):
        if text and tokens[end - 1].end != tokens[end].start:
            return
        text += tokens[end].text
        if _NUMERAL.fullmatch(text):
            yield end + 1, _value(text)


def _value(numeral: str) -> int:
    total = digit = 0
    for character in numeral:
        if character in _DIGITS:
            digit = _DIGITS[character]
        else:
            total, digit = total + (_TENS.get(character) or (digit or 1) * _POWERS[character]), 0
    return total + digit


_UNITS = {
    "秒|秒钟": "second",
    "分|分钟": "minute",
    "[个] (小时|钟头)|个 钟": "hour",
    "天|日|[个] 自然日": "day",
    "周|[个] (星期|礼拜)": "week",
    "[个] [自然] 月": "month",
    "[个] (季度|季)": "quarter",
    "年": "year",
    "[次|个|轮|回] (心跳|heartbeat) [周期|检查|轮询]|轮": "heartbeat",
}
_DAY_PARTS = {
    "凌晨": clock.SMALL_HOURS,
    "清晨|清早|一早|一大早|黎明": clock.EARLY_MORNING,
    "早上|早晨|早间|晨间|早|晨": clock.MORNING,
    "上午": clock.FORENOON,
    "中午|正午|午间": clock.MIDDAY,
    "下午|午后": clock.AFTERNOON,
    "傍晚|黄昏|晚上|晚间|晚": clock.EVENING,
    "夜里|夜间|夜晚|夜": clock.NIGHT,
    "深夜": clock.LATE_NIGHT,
    "半夜|午夜": clock.MIDDLE_OF_NIGHT,
    "白天|日间": clock.DAYTIME,
}
_KINDS = {
    "[法定] (工作日|上班日|工作天)": DayKind.WORKDAY,
    "[a 股|股票|股市] 交易日|开盘日": DayKind.TRADING_DAY,
    "休息日": DayKind.DAY_OFF,
    "[国家] [法定|公共|公众|国定] (节假日|假日|假期|节日)": DayKind.HOLIDAY,
}
_COUNTRIES = {"中国|国内": "CN", "美国": "US", "英国": "GB", "日本": "JP", "香港": "HK", "台湾": "TW", "新加坡": "SG"}
_EDGES = {
    "初": dates.on(MonthDays(frozenset({1}))).having(Trait.NONE, messages.USUAL_DAY(Text("the 1st", " 1 号"))),
    "底|末|尾": dates.on(MonthDays(frozenset({-1}))),
}
_CLAUSES = {
    "天天|日日|逐日": repeats.every(repeats.one("day")),
    "月度": repeats.every(repeats.one("month")),
    "季度": repeats.every(repeats.one("quarter")),
    "年度": repeats.every(repeats.one("year")),
    "[每] 隔 (天|日)": repeats.every(repeats.alternate("day")),
    "[每] (隔|双) 周": repeats.every(repeats.alternate("week")),
    "[每] 隔 月|每 双 月": repeats.every(repeats.alternate("month")),
    "每 (天|日) [的] (第一|首) (次|个) (心跳|heartbeat) [时]|每 (天|日) 首 次": Part(
        period=DAILY, day_parts=(clock.MORNING,), traits=Trait.RECURS
    ),
    "[每次] [服务|程序|系统|进程] (启动|开机|重启) (时|后|的时候)|每次 (启动|开机|重启)": Part(traits=Trait.STARTUP),
    "(心跳|heartbeat) 时|每次 唤醒": repeats.every(repeats.one("heartbeat")),
    "一次性|单次": Part(traits=Trait.ONCE | Trait.WEAK),
    "今天|今日|今晚|今早|明天|明日|明早|明晚|后天|大后天|昨天|今年|明年": RELATIVE,
    "<_act>|(才|都) <_do>|的|在|于|各|都|均|时|仅|只|仅限|限|才|左右|前后|附近|准时|定时|固定|自动|分别|默认|期间"
    "|如|比如|例如|之间|全天|每逢|逢|即可|就行|就好|就够 [了]"
    "|(本地|当地) 时间|(含|包含|包括) (调休 [补班|上班] [日]|补班|周末|节假日|周末和节假日)": NOTHING.having(
        Trait.WEAK
    ),
}

RULES: list[Rule | Terminal] = [
    Terminal("chinese_number", [*_DIGITS, *_POWERS, *_TENS], _numerals),
    *vocabulary("chinese_digit", _DIGITS),
    *vocabulary("amount", {"俩": repeats.exactly(2), "几|数": Amount(Fraction(3), Fraction(4))}),
    *vocabulary("unit", _UNITS),
    *vocabulary("length", {"[一] 刻钟": Length(Fraction(15), "minute"), "三 刻钟": Length(Fraction(45), "minute")}),
    *vocabulary("quarters", {"半": 30, "(一|1) 刻": 15, "(三|3) 刻": 45}),
    *vocabulary("day_part", _DAY_PARTS),
    *vocabulary("hours", {"早 [、] 中 [、] 晚": Part(day_parts=(clock.MORNING, clock.MIDDAY, clock.EVENING))}),
    *vocabulary("hours", {"上下午": Part(day_parts=(clock.FORENOON, clock.AFTERNOON))}),
    *vocabulary(
        "named_hours",
        {
            "(工作|上班|办公) (时间|时段|时间段)": hours.office_hours(
                Text("business hours", "工作时间"), 9, 18, Days.of(OfKind(DayKind.WORKDAY))
            )
        },
    ),
    *vocabulary(
        "day_name", {name: number for number, name in enumerate(["一", "二", "三", "四", "五", "六", "日|七"])}
    ),
    *vocabulary("weekday_item", {"平日|周中|周内": dates.on(MONDAY_TO_FRIDAY), "周末|双休日": dates.on(WEEKEND)}),
    *vocabulary("among", {"平日": MONDAY_TO_FRIDAY, "周末日": WEEKEND}),
    *vocabulary("kind", _KINDS),
    *vocabulary("country", _COUNTRIES),
    *vocabulary("chinese_edge", _EDGES),
    *vocabulary("clause", _CLAUSES),
    Rule("opening", "至少|最多|建议|推荐|请"),
    Rule("_week", "周|星期|礼拜"),
    Rule("_each", "每 [个|一个|逢]|逢"),
    Rule("_act", "执行|运行|触发|进行|重复|生效|跑|做"),
    Rule("_do", "<_act>|检查|提醒|发送|推送|巡检|汇报|查看|同步|更新|发|查|看"),
    Rule("_only", "(仅|只|仅限|只限|限|只有) [在|于|当]|(如果|若|当|仅当) [今天|当天] [是|为]|(今天|当天) (是|为)"),
    Rule("_not_run", "除外|[则|时|就] (不 [用|要|再] <_do>|跳过|暂停|休息|停|不算)"),
]
