"""The English vocabulary, as patterns with their values."""

from fractions import Fraction

from heartbeatd.reading.phrases import clock, messages
from heartbeatd.reading.phrases.errors import Text
from heartbeatd.reading.phrases.grammar import Rule, vocabulary
from heartbeatd.reading.phrases.meanings import dates, hours, repeats
from heartbeatd.reading.phrases.meanings.repeats import Amount, Length
from heartbeatd.reading.phrases.part import DAILY, MONTHLY, NOTHING, RELATIVE, WEEKLY, Part, Trait
from heartbeatd.schedule.calendars import DayKind
from heartbeatd.schedule.days import MONDAY_TO_FRIDAY, WEEKEND, Days, MonthDays, Weekdays


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(words.split())}


_WEEKDAYS = _numbered(
    "monday|mon tuesday|tue|tues wednesday|wed|weds thursday|thu|thur|thurs friday|fri saturday|sat sunday|sun", 0
)
_PLURAL_WEEKDAYS = _numbered("mondays tuesdays wednesdays thursdays fridays saturdays sundays", 0)
_MONTHS = _numbered(
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept "
    "october|oct november|nov december|dec"
)
_ONES = _numbered("one two three four five six seven eight nine")
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_FIRST_TO_NINTH = _numbered("first second third fourth fifth sixth seventh eighth ninth")
_LATER_ORDINALS = _numbered(
    "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 10
) | {"thirtieth": 30}

_UNITS = {
    "s|sec|secs|second|seconds": "second",
    "m|min|mins|minute|minutes": "minute",
    "h|hr|hrs|hour|hours": "hour",
    "d|day|days|calendar (day|days)": "day",
    "w|wk|wks|week|weeks": "week",
    "mo|mos|month|months|calendar (month|months)": "month",
    "quarter|quarters": "quarter",
    "y|yr|yrs|year|years": "year",
    "(heartbeat|heartbeats) [cycle|cycles|tick|ticks|run|runs|poll|polls|interval|check]": "heartbeat",
    "beat|beats|tick|ticks|cycle|cycles": "heartbeat",
}
_ADVERBS = {
    "minutely": repeats.one("minute"),
    "hourly": repeats.one("hour"),
    "half [-] hourly": repeats.half("hour"),
    "quarter [-] hourly": Length(Fraction(15), "minute"),
    "daily|everyday|day by day": repeats.one("day"),
    "weekly": repeats.one("week"),
    "fortnightly": repeats.alternate("week"),
    "monthly": repeats.one("month"),
    "semimonthly|semi [-] monthly": repeats.half("month"),
    "quarterly": repeats.one("quarter"),
    "semiannually|biannually|semi [-] annually|half [-] yearly": repeats.half("year"),
    "yearly|annually|annual": repeats.one("year"),
}
_DAY_PARTS = {
    "early (morning|mornings)|dawn": clock.EARLY_MORNING,
    "morning|mornings|first thing [in the morning]|start of [the] (workday|[business|working|work] day)": clock.MORNING,
    "lunchtime|lunch time|lunchtimes": clock.MIDDAY,
    "late (afternoon|afternoons)": clock.LATE_AFTERNOON,
    "afternoon|afternoons": clock.AFTERNOON,
    "evening|evenings|eod|close of business": clock.EVENING,
    "end [-] of [the|-] (workday|[business|working|work] day)": clock.EVENING,
    "late [at|-] night": clock.LATE_NIGHT,
    "night|nights|overnight|nighttime": clock.NIGHT,
    "daytime|day time": clock.DAYTIME,
    "(waking|awake) hours": clock.WAKING_HOURS,
}
_KINDS = {
    "workday|workdays|(work|working|business) [-] (day|days)": DayKind.WORKDAY,
    "(trading|market) [-] (day|days)": DayKind.TRADING_DAY,
    "(day|days) off|(rest|off) (day|days)": DayKind.DAY_OFF,
    "[public|bank|national|federal|legal|statutory|official] (holiday|holidays)": DayKind.HOLIDAY,
}
_COUNTRIES = {
    "us|usa|u s|american": "US",
    "uk|british": "GB",
    "china|chinese": "CN",
    "japan|japanese": "JP",
    "german": "DE",
    "french": "FR",
    "canadian": "CA",
    "australian": "AU",
    "indian": "IN",
    "singapore": "SG",
}
_EDGES = {
    "start|beginning": dates.on(MonthDays(frozenset({1}))),
    "end": dates.on(MonthDays(frozenset({-1}))),
    "middle|mid": dates.on(MonthDays(frozenset({15}))).having(
        Trait.NONE, messages.USUAL_DAY(Text("the 15th", "15 号"))
    ),
}


def _ambiguous(unit: str, chinese: str) -> Part:
    reading = messages.ONE_READING(Text(f"every 2 {unit}s", chinese))
    return repeats.every(repeats.alternate(unit)).having(Trait.NONE, reading)


def _week_edge(weekday: int, name: Text) -> Part:
    return dates.on(Weekdays(frozenset({weekday}))).having(Trait.RECURS, messages.USUAL_DAY(name))


_CLAUSES = {
    "biweekly|bi - weekly": _ambiguous("week", "每 2 周"),
    "bimonthly|bi - monthly": _ambiguous("month", "每 2 个月"),
    "nightly": Part(day_parts=(clock.NIGHT,), traits=Trait.RECURS),
    "[on|every|each] (weeknight|weeknights)": dates.on(MONDAY_TO_FRIDAY, traits=Trait.RECURS)
    + Part(day_parts=(clock.NIGHT,)),
    "[on|at] [the] first (heartbeat|beat|run) (of [the|each|every]|each|every) (day|morning)": Part(
        period=DAILY, day_parts=(clock.MORNING,), traits=Trait.RECURS
    ),
    "(7|seven) days a week|all week|all days|every day of the week": Part(period=DAILY, traits=Trait.RECURS),
    "[at] [the] (start|beginning) of [the|each|every] week": _week_edge(0, Text("Monday", "周一"))
    + Part(period=WEEKLY),
    "[at] [the] end of [the|each|every] week": _week_edge(4, Text("Friday", "周五")) + Part(period=WEEKLY),
    "[at|every|each] month [-] end": _EDGES["end"] + Part(period=MONTHLY, traits=Trait.RECURS),
    "[every|each] mid [-] month": _EDGES["middle|mid"] + Part(period=MONTHLY, traits=Trait.RECURS),
    "(at|on|upon|after|every|each|(at|on|after) (every|each)) (startup|start [-] up|boot|reboot|restart)"
    "|@ (reboot|startup)"
    "|(at|on) [every|each] (start|launch|(daemon|system) (start|startup|boot))"
    "|when (the daemon|heartbeatd|it) starts [up]": Part(traits=Trait.STARTUP),
    "one [-] (off|time|shot)|just once": Part(traits=Trait.ONCE | Trait.WEAK),
    "today|tonight|tomorrow|yesterday|[the] day after tomorrow": RELATIVE,
    "only|sharp|exactly|precisely|ish|or so|<_about>|local [time]|my time|all day|24 / 7|around the clock"
    "|at most|max|maximum|preferred|preferably|ideally|is (enough|fine|plenty)|(during|within) active hours"
    "|for (example|instance)|e g|eg|cadence|schedule|during (heartbeats|a heartbeat)"
    "|year [-] round|inclusive|[by] default|including (weekends|holidays|weekends and holidays)": NOTHING.having(
        Trait.WEAK
    ),
}

RULES = [
    *vocabulary("ones", _ONES),
    *vocabulary("tens", _TENS),
    *vocabulary("english_number", _TEENS),
    *vocabulary("small_ordinal", _FIRST_TO_NINTH),
    *vocabulary("ordinal_word", _LATER_ORDINALS),
    *vocabulary("amount", {"[a] couple [of]": repeats.exactly(2), "[a] few|several": Amount(Fraction(3), Fraction(4))}),
    *vocabulary("count", {"once": repeats.exactly(1), "twice": repeats.exactly(2), "thrice": repeats.exactly(3)}),
    *vocabulary("count", {"once or twice": Amount(Fraction(1), Fraction(2))}),
    *vocabulary("unit", _UNITS),
    *vocabulary("adverb", _ADVERBS),
    *vocabulary("length", {"[a] quarter [of an|-] hour": Length(Fraction(15), "minute")}),
    *vocabulary("length", {"[a] fortnight": repeats.alternate("week")}),
    *vocabulary("half", {"am": clock.AM, "pm": clock.PM}),
    *vocabulary("short_half", {"a": clock.AM, "p": clock.PM}),
    *vocabulary("named_time", {"[12] (noon|midday)": hours.NOON, "[12] midnight": hours.MIDNIGHT}),
    *vocabulary("fraction_of_hour", {"half": 30, "[a] quarter": 15}),
    *vocabulary("day_part", _DAY_PARTS),
    *vocabulary(
        "named_hours",
        {
            "(business|office|work|working) hours": hours.office_hours(
                Text("business hours", "工作时间"), 9, 17, Days.of(MONDAY_TO_FRIDAY)
            ),
            "(during|throughout|through) the day": Part(day_parts=(clock.DAYTIME,)),
        },
    ),
    *vocabulary("weekday", _WEEKDAYS),
    *vocabulary("plural_weekday", _PLURAL_WEEKDAYS),
    *vocabulary("weekday_item", {"weekday|week [-] day": dates.on(MONDAY_TO_FRIDAY), "weekend": dates.on(WEEKEND)}),
    *vocabulary(
        "weekday_item",
        {
            "weekdays|week [-] days|m - f|during the week": dates.on(MONDAY_TO_FRIDAY, traits=Trait.RECURS),
            "weekends|weekend (day|days)": dates.on(WEEKEND, traits=Trait.RECURS),
            "mwf|m / w / f": dates.on(Weekdays(frozenset({0, 2, 4})), traits=Trait.RECURS),
        },
    ),
    *vocabulary("among", {"weekday|weekdays|week day": MONDAY_TO_FRIDAY, "weekend day": WEEKEND}),
    *vocabulary("kind", _KINDS),
    *vocabulary("country", _COUNTRIES),
    *vocabulary("month", _MONTHS),
    *vocabulary("edge", _EDGES),
    *vocabulary("position", {"last|final": -1, "penultimate|next [-] to [-] last": -2}),
    *vocabulary("clause", _CLAUSES),
    Rule("_every", "every|each|every single|@ every"),
    Rule("_run", "run|runs|execute|executes|fire|fires|trigger|triggers|repeat|repeats|do (this|it)|send|check"),
    Rule("_if_it_is", "(if|when) (its|it is|today is|the day is|on) [a|an]"),
    Rule(
        "_except",
        "except [for]|excepting|excluding|excl|exclude|[but] (skip|not|never)|but|skipping|skips|no|other than"
        "|apart from|(dont|do not|never) <_run>|unless [its|it is|today is] [a|an]|outside [of]|without",
    ),
    Rule("opening", "[auto [-]|automatically] (executed|triggered|checked|sent|fired)"),
    Rule("opening", "<_run>|scheduled [for]|recurring|at least|(no|not) more than|recommended|suggested|due"),
]
