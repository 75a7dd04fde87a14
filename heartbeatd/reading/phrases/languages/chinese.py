"""How Chinese puts a schedule together."""

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.errors import Refusal, Text
from heartbeatd.reading.phrases.grammar import Rule
from heartbeatd.reading.phrases.meanings import dates, hours, repeats
from heartbeatd.reading.phrases.meanings.dates import WrittenDate
from heartbeatd.reading.phrases.part import RELATIVE, Part, Trait
from heartbeatd.schedule.days import Weekdays


def _no_such_weekday(number: int) -> None:
    if number in (8, 9):
        raise Refusal(messages.NO_SUCH_WEEKDAY("八九"[number - 8]))


def _weekday_run(first: int, last: int) -> Part:
    return repeats.recurring(dates.weekdays(dates.weekday_run(first, last)))


def _weekday_list(sets: tuple[frozenset[int], ...]) -> Part | None:
    members = dates.joined(sets)
    return dates.weekdays(members) if members else None


_REPEATS = [
    # 两三个小时 is two or three hours.
    Rule(
        "amount",
        "<chinese_digit> ^ <chinese_digit>",
        lambda low, high: repeats.between(low, high) if high == low + 1 else None,
    ),
    Rule("length", "半 <unit>", repeats.half),
    Rule("length", "<amount> 个 半 <unit>|<amount> <unit> 半", repeats.and_a_half),
    Rule("count", "<amount> (次|遍|回|趟)"),
    Rule("_per", "[内|里] [各|至少|最多|不超过] [<_do>] [<_about>]|/"),
    Rule("clause", "(每|每过|间隔|每间隔) <gap>|按 <gap>|<gap> / 次", repeats.every),
    Rule("clause", "(每隔|隔) <duration> [<_do>] [(一|1) 次]", repeats.skipping),
    Rule("clause", "(每 <gap>|<duration>) [<_per>] <count>", repeats.rate_reversed),
    Rule("clause", "<_do> <count>", repeats.count),
    Rule("clause", r"[距|距离|离] 上次 [<_do>] [已] (超过|大于|满|\>|≥) <duration> [以上]", repeats.every),
    Rule("clause", "<duration> [以|之] 后", lambda _: RELATIVE),
    Rule("clause", "(下|下下|本|这) [个] (<weekdays>|<unit>)", lambda _: RELATIVE),
]

_HOURS = [
    Rule("_oclock", "点|点钟|时"),
    Rule("face", "<whole> <_oclock> [整|正]", hours.spoken),
    Rule("face", "<whole> <_oclock> [过] (<quarters>|[零] <whole> [分]) [钟|整]", hours.spoken),
    Rule("face", "<whole> <_oclock> 差 <short_of>", lambda hour, minutes: hours.spoken(hour, -minutes)),
    Rule("face", "差 <short_of> <whole> <_oclock>", lambda minutes, hour: hours.spoken(hour, -minutes)),
    Rule("short_of", "<quarters>|<whole> (分|分钟)|<whole>"),
    Rule("face", "<chinese_number>", hours.bare),
    Rule("face", "<clock_text> (点|分|整)", hours.digits),
    Rule("time", "<day_part> 的 <dial>", hours.in_part),
    Rule("time", "(次日|翌日|第二天) <day_part> <dial>", lambda part, time: hours.next_day(hours.in_part(part, time))),
    Rule("time", "(次日|翌日|第二天) <dial>", hours.next_day),
    Rule("clause", "<times> [的] (心跳|heartbeat) 时"),
    Rule("clause", "每 (<times>|<hours>)", hours.every_part),
    Rule(
        "span",
        "(从|自) <time> [起|开始] <_to> <time> [止|为止|结束]|<time> <_to> <time> (止|为止|结束|之间)",
        hours.stated,
    ),
    Rule("span", "[从|自] <time> (后|以后|之后|过后)", hours.after),
    Rule("clause", "<time> (后|以后|之后) [的] (第一|首) (次|个) (心跳|heartbeat)", hours.first_after),
    Rule("span", "[从|自] <time> (起|开始)", hours.starting),
    Rule("span", "<time> (前|以前|之前)|(到|直到|截至) <time> [止|为止]", hours.before),
    Rule(
        "clause",
        "(除|除了|除去) (<hours>|<glossed_hours>|<times>) [外|以外|之外]"
        "|(<hours>|<glossed_hours>|<times>) [期间|之间] <_not_run>",
        hours.outside,
    ),
    Rule("clause", "(避开|跳过|排除) (<hours>|<glossed_hours>)", hours.outside),
    Rule("clause", "(如果|若) [现在|当前] [时间] [是|在|为|处于] <hours>"),
    Rule("chinese_mark", "[第] <whole> 分|第 <whole> 分钟"),
    Rule("chinese_mark", "过 (<quarters>|<whole> (分|分钟))"),
    Rule("chinese_mark", "整点|正点", lambda: 0),
    Rule("chinese_mark", "半点", lambda: 30),
    Rule("clause", "[第] <whole+_comma_or_and> 分", hours.bare_marks),
    Rule("clause", "<chinese_mark*_comma_or_and>", hours.marks),
    Rule(
        "clause",
        "<_each> <chinese_mark*_comma_or_and>",
        lambda marks: repeats.recurring(hours.marks(marks)) if set(marks) <= {0, 30} else None,
    ),
    Rule("clause", "[<_each>] 整点 [过|后] <whole> (分|分钟)", lambda minute: hours.marks((minute,))),
    Rule("zone", "东 <whole> 区", lambda hours_ahead: f"UTC+{hours_ahead}"),
    Rule("zone", "西 <whole> 区", lambda hours_behind: f"UTC-{hours_behind}"),
    Rule("zone", "<place> [标准] (时间|时区)"),
]

_DAYS = [
    Rule("chinese_weekday", "<_week> (<day_name>|<day_digit>)"),
    Rule("chinese_weekday", "<_week> 天", lambda: 6),
    Rule("chinese_weekday", "<_week> ^ <whole>", _no_such_weekday),
    Rule("day_digit", "<digits>", lambda number: number - 1 if 1 <= number <= 7 else None),
    Rule("weekday_item", "<chinese_weekday>", lambda day: dates.weekdays(dates.single(day))),
    Rule("weekday_item", "[从] <chinese_weekday> <_to> (<chinese_weekday>|<day_name>|<day_digit>)", _weekday_run),
    Rule("named_item", "<day_name>", dates.single),
    Rule("named_item", "<day_name> <_to> <day_name>", dates.weekday_run),
    Rule("glued_item", "^ <named_item>|<_comma_or_and> <named_item>"),
    Rule("weekday_item", "<_week> <named_item> <glued_item*_or>", lambda first, rest: _weekday_list((first, *rest))),
    Rule(
        "weekday_item", "<_week> <day_digit+_comma_or_and>", lambda days: _weekday_list(tuple(map(dates.single, days)))
    ),
    Rule("day_set", "非 <kind>", lambda kind: dates.opposite(dates.of_kind(kind))),
    Rule("day_set", "非 <weekdays>", dates.opposite),
    # Places in the month
    Rule("chinese_positions", "第 <whole+_and_nth>", frozenset),
    Rule("chinese_positions", "倒数 第 <whole>", lambda position: dates.single(-position)),
    Rule("chinese_positions", "最后 <whole>", dates.last_few),
    Rule("chinese_positions", "(前|头) <whole>", dates.first_few),
    Rule("chinese_positions", "首", lambda: dates.single(1)),
    Rule("chinese_positions", "最后 [的]", lambda: dates.single(-1)),
    Rule("_and_nth", "[个] <_comma_or_and> [第]"),
    Rule("_and_counted", "[个] <_comma_or_and>"),
    Rule("all_positions", "<chinese_positions+_and_counted>", dates.joined),
    Rule("among", "<chinese_weekday>", lambda day: Weekdays(dates.single(day))),
    Rule("among", r"\( <weekdays> \)", lambda part: part.days[0].find(Weekdays)),
    Rule("_day", "号|日"),
    Rule("_day_and", "[<_day>] <_comma_or_and>"),
    Rule("numbered_day", "<whole>", dates.single),
    Rule("numbered_day", "<whole> [<_day>] <_to> <whole>", dates.day_run),
    Rule("numbered_days", "<numbered_day+_day_and> <_day>", dates.joined),
    Rule("chinese_place", "<numbered_days>", dates.month_days),
    Rule("chinese_place", "<all_positions> [个] <among>", dates.nth),
    Rule("chinese_place", "<all_positions> (天|日|个 自然日)", dates.nth_day),
    Rule(
        "chinese_place", "<whole> [<_day>] <_to> 月 (底|末)", lambda first: dates.month_days(dates.day_run(first, 31))
    ),
    Rule("chinese_place", "月 <chinese_edge>"),
    Rule(
        "chinese_place",
        "月 中",
        lambda: dates.month_days(dates.single(15)).having(Trait.NONE, messages.USUAL_DAY(Text("the 15th", " 15 号"))),
    ),
    Rule("chinese_places", "<chinese_place+_comma_or_and>", dates.either),
    Rule("chinese_repeat", "(每|当) <gap>", repeats.every),
    Rule("chinese_repeat", "<unit>", lambda unit: repeats.every(repeats.one(unit))),
    Rule("day_set", "<chinese_repeat> [的] <chinese_places>", lambda repeat, places: dates.of_period(places, repeat)),
    Rule("day_set", "<chinese_repeat> <chinese_edge>", lambda repeat, edge: dates.of_period(edge, repeat)),
    Rule(
        "day_set",
        "<chinese_repeat> [月] (底|末|初) [的] <chinese_place>",
        lambda repeat, place: dates.of_period(place, repeat),
    ),
    Rule("day_set", "<_each> <_week> [的] <all_positions> 天", dates.day_of_week),
    Rule("day_set", "<chinese_places>"),
    Rule("quarter_months", "[<_each>] (季度|季) 末 月", lambda: dates.quarter_months(dates.single(-1))),
    Rule("quarter_months", "[<_each>] (季度|季) [的] <all_positions> [个] 月", dates.quarter_months),
    Rule(
        "day_set",
        "<quarter_months> [的] <chinese_places>",
        lambda months, places: repeats.recurring(dates.of_months(places, months)),
    ),
    # Dates
    Rule("month_number", "<whole>", lambda number: number if 1 <= number <= 12 else None),
    Rule("month", "<month_number> 月 [份]"),
    Rule("month_item", "<month_number> <_to> <month>", dates.month_run),
    Rule("months", "<month_number+_comma_or_and> 月 [份]", frozenset),
    Rule("chinese_year", "<year> 年"),
    Rule(
        "chinese_year",
        "<chinese_digit*_or> 年",
        lambda digits: int("".join(map(str, digits))) if len(digits) == 4 else None,
    ),
    Rule("date", "[<chinese_year>] <whole> 月 <whole> [<_day>]", WrittenDate),
    Rule("date_group", "[<chinese_year>] <whole> 月 [的] <numbered_days>", dates.dates_in),
    Rule("day_range", "[从|自] <date> [起] <_to> <date> [止|为止]", dates.date_range),
    Rule("day_range", "<chinese_year> <month>", dates.whole_month),
    Rule(
        "late_day_set",
        "[<chinese_year>] <months> [的] (<chinese_places>|<chinese_edge>)",
        lambda year, months, places: dates.of_months(places, months, year),
    ),
    Rule("clause", "[从|自] <date> (起|开始|以后|之后)", dates.starting),
    Rule("clause", "(到|至|直到|截至|截止 [到]) <date> [止|为止|结束]|<date> (止|为止|截止|结束)", dates.ending),
    Rule("clause", "<date> (前|以前|之前)", lambda date: dates.ending(date, days_earlier=1)),
    # Clauses
    Rule("clause", "[每] 隔 [一] [个] <weekdays>|每 (两|2) [个] <weekdays>", dates.every_other),
    Rule("clause", "<_each> <day_set>", dates.every),
    Rule("clause", "<_only> <day_sets> [<_do>]", dates.only),
    Rule("clause", "(除|除了|除去) [每] <day_list> (外|以外|之外)", dates.excluding),
    Rule("clause", "(除|除了|除去|跳过|排除|避开|不含|不包括|不包含|不在|不是) [每] <day_sets>", dates.excluding),
    Rule("clause", "[遇|遇到|如遇|逢|<_only>] <day_sets> <_not_run>", dates.excluded),
]

RULES = [*_REPEATS, *_DAYS, *_HOURS]
