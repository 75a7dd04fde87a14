"""How English puts a schedule together."""

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.errors import Text
from heartbeatd.reading.phrases.grammar import Rule
from heartbeatd.reading.phrases.meanings import dates, hours, repeats
from heartbeatd.reading.phrases.meanings.dates import WrittenDate
from heartbeatd.reading.phrases.part import DAILY, RELATIVE, Part, Trait
from heartbeatd.schedule.days import OfKind, Weekdays


def _every_nth(position: int, weekday: int) -> Part:
    """ "Every second Tuesday" is mostly every other, and "every third Thursday" mostly the month's third."""
    day = Weekdays(dates.single(weekday))
    if position == 2:
        part, reading = dates.fortnightly(dates.on(day)), Text("every other week", "隔周")
    else:
        part, reading = dates.nth(dates.single(position), day).lacking(Trait.WEAK), Text("once a month", "每月一次")
    return part.having(Trait.RECURS, *[messages.ONE_READING(reading)] * (position > 1))


def _rate_in_zone(times: repeats.Amount, zone: str, unit: str) -> Part:
    """ "Once per UTC day"."""
    return repeats.rate(times, repeats.one(unit)) + Part(zones=(zone,))


_NUMBERS = [
    Rule("english_number", "<ones>|<tens>"),
    Rule("english_number", "<tens> [-] <ones>", lambda tens, ones: tens + ones),
    Rule("ordinal", "<digits> ^ (st|nd|rd|th)"),
    Rule("ordinal_word", "<small_ordinal>"),
    Rule("ordinal_word", "<tens> [-] <small_ordinal>", lambda tens, ones: tens + ones),
    Rule("any_ordinal", "<ordinal>|<ordinal_word>"),
    Rule("count", "<amount> (times|time|x|×)"),
]

_REPEATS = [
    Rule("length", "<amount> [-] <unit>", repeats.length),
    Rule("length", "<amount> ^ + <unit>", repeats.length),
    Rule("length", "(a|an) <unit>", repeats.one),
    Rule("length", "[a] half [a|an|-] <unit>", repeats.half),
    Rule("length", "<amount> and a half <unit>|<amount> <unit> and a half", repeats.and_a_half),
    Rule("length", "[a|an] <unit> and a half", lambda unit: repeats.and_a_half(repeats.exactly(1), unit)),
    Rule("every_gap", "<gap>"),
    Rule("every_gap", "(other|alternate) <unit>", repeats.alternate),
    Rule("every_gap", "<any_ordinal> <unit>", repeats.nth),
    Rule("clause", "[on|at] <_every> <every_gap>|<adverb>|on (a|an) <adverb> basis|per <gap>", repeats.every),
    Rule(
        "clause",
        "[on] <_every> (run|check|pass|poll|pulse|wake|wakeup|wake [-] up|return|invocation|iteration|round)"
        "|(on|per [-]) heartbeat|continuous|continuously",
        lambda: repeats.every(repeats.one("heartbeat")),
    ),
    Rule("clause", "[on] (alternate|alternating) <unit>", lambda unit: repeats.every(repeats.alternate(unit))),
    Rule("clause", "[at|in] <duration> (interval|intervals)|at intervals of <duration>", repeats.every),
    Rule("clause", "<amount> [-] hourly", lambda amount: repeats.every(repeats.length(amount, "hour"))),
    Rule("clause", "[<_about>] <count> (<_per_each> <every_gap>|[-] <adverb>)", repeats.rate),
    Rule("_per_each", "a|an|per|/|<_every>|in [<_every>]"),
    Rule("clause", "q ^ <duration>", repeats.every),
    Rule(
        "clause",
        r"[if|when] [its been|it has been] [\>|\> =|≥|over|more than|at least] <duration> [+] <_since>",
        repeats.every,
    ),
    Rule("clause", r"(if|when) (\>|\> =|≥|over|more than) <duration>", repeats.every),
    Rule("clause", "<amount> per <gap>", repeats.quota),
    Rule("clause", "<count> (a|per|<_every>) <zone> <unit>", _rate_in_zone),
    Rule("_since", "[has passed|have passed] since [the] last [check|run|time|one|checked]"),
    Rule("clause", "in <duration>|<duration> from now", lambda _: RELATIVE),
    Rule("clause", "(next|this|coming|this coming) (<unit>|<weekdays>|<day_part>)", lambda _: RELATIVE),
]

_HOURS = [
    Rule("hour", "<english_number>", hours.bare),
    Rule("hour", "<digits>", hours.bare),
    Rule("hour", "<named_time>"),
    Rule(
        "face",
        "<english_number> [-] <minutes_in_words>",
        lambda hour, minute: hours.spoken(hour, minute) if hour <= 12 else None,
    ),
    Rule("minutes_in_words", "<english_number>", lambda minute: minute if minute >= 10 else None),
    Rule("minutes_in_words", "(oh|o) [-] <ones>"),
    Rule("face", "<english_number>", hours.bare),
    Rule("face", "<hour> (oclock|o clock|[-] ish)", hours.oclock),
    Rule("face", "<clock_text> (h|hrs|hours|oclock)", hours.digits),
    Rule("face", "<integer_text> (hrs|hours)", hours.military),
    Rule("face", "(<fraction_of_hour>|<whole> [minutes|mins|min]) [-] (past|after) <hour>", hours.past),
    Rule("face", "half <hour>", lambda hour: hours.past(30, hour)),
    Rule("face", "(<fraction_of_hour>|<whole> (minutes|mins|min)) (to|till|before) <hour>", hours.to),
    Rule("face", "<english_number> to <hour>", lambda n, hour: hours.to(n, hour) if n in (5, 10, 20, 25) else None),
    Rule("dial", "<named_time>"),
    Rule("dial", "<face> (noon|midday)", hours.near_noon),
    Rule("dial", "<face> midnight", hours.near_midnight),
    Rule("dial", "<face> ^ <short_half>", hours.in_half),
    Rule("time", "<dial> (in the|at) <day_part>", lambda time, part: hours.in_part(part, time)),
    Rule("time", "<day_part> [at|@] <dial>", hours.in_part),
    Rule("time", "<dial> [on] [the] next (day|morning)", hours.next_day),
    Rule("_at", "(at|@) [<_about>]|<_about>"),
    Rule("_and_at", "<_comma_or_and> [again] [at]"),
    Rule("clause", "<_at> <time+_and_at>", hours.at),
    Rule(
        "clause", "<_at> <digits> ^ h ^ [<digits>]|<_at> <digits> ^ h", lambda *time: hours.at((hours.spoken(*time),))
    ),
    Rule("clause", "(<_every>|once (a|per)) (<times>|<hours>)", hours.every_part),
    Rule("clause", "<_every> <named_time>", lambda time: repeats.recurring(hours.at((time,)))),
    Rule("clause", "once [,] [<_about>] <span>", lambda span: Part(spans=(span,), period=DAILY, traits=Trait.RECURS)),
    Rule("clause", "[on|at] [the] first (heartbeat|beat|check|run) after <time>", hours.first_after),
    Rule("clause", "[<_at>] <time+_and_at> <_every> <day_part>", hours.at_every),
    Rule("clause", "(in the|at|during [the]|over) <hours>"),
    Rule("clause", "(if|when) [run|running|its|it is|[the] [current|local] time is] <hours>"),
    Rule(
        "span",
        "(from|starting [at|from]) <time> [,] (<_to>|ending [at]) <time>",
        hours.stated,
    ),
    Rule("span", "between <time> (and|&|<_to>) <time>", hours.stated),
    Rule("span", "after <time> [,|and|but] (before|until) <time>", hours.stated),
    Rule("span", "after <time>|from <time> (on|onward|onwards)", hours.after),
    Rule("span", "<clock_text> ^ +", lambda text: hours.after(hours.digits(text))),
    Rule("span", "(from|starting [at|from]|beginning [at]) <time>", hours.starting),
    Rule("span", "(before|until|till|by) <time>", hours.before),
    Rule("clause", r"(during|in|within) [the] <word_text> hours \( <hours> \)", lambda _, stated: stated),
    Rule("clause", "<_except> [in the|at|during [the]] (<hours>|<glossed_hours>|<times>)", hours.outside),
    Rule("mark", "[xx|hh] : ^ <digits>"),
    Rule("past_mark", "<fraction_of_hour>|<whole>"),
    Rule("marks", "<mark+_comma_or_and>|(minute|minutes) <whole+_comma_or_and>"),
    Rule("marks", "<past_mark+_comma_or_and> [minutes|mins|min] (past [the hour]|after the hour)"),
    Rule(
        "marks",
        "<past_mark> [minutes|mins|min] (to|before) the hour|<fraction_of_hour> to",
        lambda n: (60 - n,) if 0 < n < 60 else None,
    ),
    Rule("marks", "on the hour|[the] top of the hour", lambda: (0,)),
    Rule("marks", "on the half [-] hour", lambda: (30,)),
    Rule("marks", "on the hour and [the] half [-] hour", lambda: (0, 30)),
    Rule("clause", "[at|on] <marks>", hours.marks),
    Rule("clause", "[at] <past_mark+_comma_or_and> [minutes|mins|min] (past|after) <_every> hour", hours.hourly_at),
    Rule("clause", "[at] [the] (top|start) of <_every> hour", lambda: hours.hourly_at((0,))),
    Rule("zone", "<place> [standard|daylight|summer] time"),
    Rule("zone", "<place>"),
]

_DAYS = [
    Rule("any_weekday", "<weekday>|<plural_weekday>"),
    Rule("weekday_item", "<weekday>", lambda day: dates.weekdays(dates.single(day))),
    Rule("weekday_item", "<plural_weekday>", lambda day: repeats.recurring(dates.weekdays(dates.single(day)))),
    Rule(
        "weekday_item",
        "[from] <any_weekday> <_to> <any_weekday>|between <any_weekday> and <any_weekday>",
        lambda first, last: repeats.recurring(dates.weekdays(dates.weekday_run(first, last))),
    ),
    Rule("day_set", "[<country>] <kind>", lambda country, kind: dates.of_kind(kind, country)),
    Rule("day_set", "non [-] <kind>", lambda kind: dates.opposite(dates.of_kind(kind))),
    # Places in the month
    Rule("position", "<any_ordinal>"),
    Rule("position", "<any_ordinal> [-] [to|from] [-] last", lambda position: -position),
    Rule("_and_the", "<_comma_or_and> [the]"),
    Rule("positions", "<position+_and_the>", frozenset),
    Rule("positions", "first <whole>", dates.first_few),
    Rule("positions", "(last|final) <whole>", dates.last_few),
    Rule("among", "<any_weekday>", lambda day: Weekdays(dates.single(day))),
    Rule("among", "<kind>", OfKind),
    Rule("among", "of <weekdays>", lambda part: part.days[0].find(Weekdays)),
    Rule("ordinal_item", "<ordinal>", dates.single),
    Rule("ordinal_item", "(<ordinal>|<digits>) <_to> [the] <ordinal>", dates.day_run),
    Rule("day_item", "<digits>", dates.single),
    Rule("day_item", "<ordinal_item>"),
    Rule("day_item", "<digits> - <digits>", dates.day_run),
    Rule("day_numbers", "<day_item+_and_the>", dates.joined),
    Rule("day_numbers", "<ordinal_word>", dates.single),
    Rule("place_in_month", "<positions> <among>", dates.nth),
    Rule("place_in_month", "<positions> [calendar] (day|days)", dates.nth_day),
    Rule("place_in_month", "<ordinal_item+_and_the>", lambda items: dates.month_days(frozenset().union(*items))),
    Rule("place_in_month", "<positions>", dates.nth_day),
    Rule("place_in_month", "(day|days) <day_numbers>", dates.nth_day),
    Rule("places", "[from] [the] <place_in_month+_and_the>", dates.either),
    Rule("repeat", "(<_every>|the|a) <every_gap>|<every_gap>", repeats.every),
    Rule("day_set", "(<places>|[at] [the] <edge>) (of|in) <repeat>", dates.of_period),
    Rule("day_set", "[the] <positions> (day|days) of [the|<_every>] week", dates.day_of_week),
    Rule("day_set", "<places>"),
    # Dates
    Rule("day_number", "<digits>|<any_ordinal>"),
    Rule("date", "<month> [the] <day_number> [[,] <year>]", lambda month, day, year: WrittenDate(year, month, day)),
    Rule(
        "date", "[the] <day_number> [of] <month> [[,] <year>]", lambda day, month, year: WrittenDate(year, month, day)
    ),
    Rule(
        "date_group", "<month> <day_numbers> [[,] <year>]", lambda month, days, year: dates.dates_in(year, month, days)
    ),
    Rule(
        "date_group",
        "[the] <day_numbers> [of] <month> [[,] <year>]",
        lambda days, month, year: dates.dates_in(year, month, days),
    ),
    Rule("day_range", "from <date> <_to> <date>|between <date> and <date>", dates.date_range),
    Rule("day_range", "<month> [of] <year>", lambda month, year: dates.whole_month(year, month)),
    Rule("month_item", "from <month> <_to> <month>|between <month> and <month>", dates.month_run),
    Rule(
        "clause", "(from|starting|starts|beginning|effective|as of) [on|from] <date> [onward|onwards]", dates.starting
    ),
    Rule("clause", "(until|till|through|thru|ending|ends|up to) [on] <date>", dates.ending),
    Rule("clause", "after <date>", lambda date: dates.starting(date, days_later=1)),
    Rule("clause", "before <date>", lambda date: dates.ending(date, days_earlier=1)),
    Rule("late_day_set", "(<places>|[at] [the] <edge>) (of|in) [<_every>] <months> [<year>]", dates.of_months),
    # Clauses
    Rule("_on", "on [a]|in|during|over|at|@|on the|at the|over the|during the"),
    Rule(
        "clause",
        "[on] <_every> (other|alternate) <weekdays>|[on] (alternate|alternating) <weekdays>",
        dates.every_other,
    ),
    Rule("clause", "<_every> <any_ordinal> <weekday>", _every_nth),
    Rule("clause", "[on] <_every> <day_set>", dates.every),
    Rule("clause", "<_on> <day_set_or_range>", lambda days: dates.clause(days).lacking(Trait.WEAK)),
    Rule("clause", "of <_every> <every_gap>", lambda gap: repeats.every(gap).having(Trait.WEAK)),
    Rule("clause", "[but] only [<_run>] [<_on>|<_if_it_is>] <day_list>|[<_on>] <day_sets> only", dates.only),
    Rule("clause", "<_if_it_is> <day_list>|(its|it is|today is) [a|an] <day_list>", dates.only),
    Rule("clause", "<_except> [<_on>|<_if_it_is>] <day_list>|<_if_it_is> not [a|an] <day_list>", dates.excluding),
    Rule("clause", "<day_sets> (excluded|excepted|off|skipped)", dates.excluded),
]

RULES = [*_NUMBERS, *_REPEATS, *_DAYS, *_HOURS]
