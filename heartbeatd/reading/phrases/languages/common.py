"""Digits, punctuation, zones, and the rules that are the same in every language."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from heartbeatd.reading.phrases.assembly import Joint
from heartbeatd.reading.phrases.clock import Span
from heartbeatd.reading.phrases.grammar import Rule, Terminal, vocabulary
from heartbeatd.reading.phrases.meanings import dates, hours, repeats
from heartbeatd.reading.phrases.part import Part, Trait
from heartbeatd.reading.phrases.tokens import Token
from heartbeatd.schedule.zones import AMBIGUOUS_ZONES, ZONE_ALIASES, resolve_zone

_LONGEST_NUMBER = 9
_LONGEST_CITY = 3
_ABBREVIATIONS = [name for name in (*ZONE_ALIASES, *AMBIGUOUS_ZONES) if name.isascii() and len(name) <= 4]
_PLACES = [name for name in ZONE_ALIASES if name not in _ABBREVIATIONS]


def _token(kind: str) -> Terminal:
    def scan(tokens: Sequence[Token], start: int) -> list[tuple[int, object]]:
        return [(start + 1, tokens[start].text)]

    return Terminal(f"{kind}_text", [f"#{kind}"], scan)


def _city_time(tokens: Sequence[Token], start: int) -> Iterator[tuple[int, object]]:
    """ "Lisbon time", for any city that a zone is named after."""
    for end in range(start + 1, min(start + 1 + _LONGEST_CITY, len(tokens))):
        if tokens[end].text == "time":
            city = " ".join(token.text for token in tokens[start:end])
            try:
                resolve_zone(city)
            except ValueError:
                continue
            yield end + 1, city


def _zone(name: str) -> Part:
    return Part(zones=(name,), traits=Trait.WEAK)


RULES: list[Rule | Terminal] = [
    *map(_token, ("integer", "decimal", "clock", "date", "zone", "word")),
    Rule("digits", "<integer_text>", lambda text: int(text) if len(text) <= _LONGEST_NUMBER else None),
    Rule("whole", "<digits>|<english_number>|<chinese_number>"),
    Rule("number", "<whole>"),
    Rule("number", "<decimal_text>", Fraction),
    Rule("number", "<digits> (/|⁄) <digits>", lambda over, under: Fraction(over, under) if 0 < over < under else None),
    Rule("amount", "<number>", repeats.exactly),
    Rule("amount", "<number> (<_to>|or|或) <number>", repeats.between),
    Rule(
        "year", "<integer_text>", lambda text: int(text) if len(text) == 4 and text[:2] in ("19", "20", "21") else None
    ),
    # Lengths of time
    Rule("duration", "[<_about>] <length*_plus>", repeats.total),
    Rule("duration", "<digits> ^ h ^ <digits>", repeats.hours_and_minutes),
    Rule("duration", "<length> <_to> <length>", repeats.length_range),
    Rule("gap", "<duration>"),
    Rule("gap", "<unit>", repeats.one),
    # Clock times
    Rule("face", "<clock_text>", hours.digits),
    Rule("face", "<decimal_text>", hours.dotted),
    Rule("face", "<integer_text>", hours.numeral),
    Rule("face", "<digits> ^ h ^ <integer_text>", hours.lettered),
    Rule("dial", "<face>"),
    Rule("dial", "<face> <half>", hours.in_half),
    Rule("time", "<dial>"),
    Rule("times", "<time+_comma_or_and>", hours.listed),
    Rule("times", "<time*_comma_or_and>", hours.in_a_row),
    Rule("dotted_time", "<decimal_text>", hours.dotted),
    Rule("span", "<time> <_to> <time>", Span),
    Rule("hours", "<span+_comma_or_and>", hours.during),
    Rule("hours", "<day_part*_comma_or_and>", hours.day_parts),
    Rule("hours", "<named_hours>"),
    Rule("glossed_hours", r"(<day_part>|<named_hours>) \( <hours> \)", lambda _, stated: stated),
    # Days
    Rule("weekdays", "<weekday_item*_and>", dates.weekday_sets),
    Rule("weekdays", "<weekday_item*_comma_or_and>", dates.weekday_sets_with_commas),
    Rule("months", "<month_item+_comma_or_and>", dates.joined),
    Rule("month_item", "<month>", dates.single),
    Rule("month_item", "<month> <_to> <month>", dates.month_run),
    Rule("date", "<date_text>", dates.iso_date),
    Rule("date_group", "<date>", lambda date: (date,)),
    Rule("day_set", "<weekdays>"),
    Rule("day_set", "<date_group+_comma_or_and>", dates.dates),
    Rule("day_set", "<months>", dates.months),
    Rule("day_set", "<late_day_set>"),
    Rule("day_range", "<date> <_to> <date>", dates.date_range),
    Rule("day_set_or_range", "<day_set>|<day_range>"),
    # A comma ends the list before a range, which in "except Sunday, 2027-03-01 to 2027-03-31" is no exception.
    Rule("day_sets", "<day_set_or_range+_and_or>", dates.either),
    Rule("day_list", "<day_sets>"),
    Rule("day_list", "<day_set+_comma_and_or>", dates.either),
    # Zones
    Rule("zone", "<zone_text>"),
    *vocabulary("zone", {name: name.upper() for name in _ABBREVIATIONS} | {"^ z": "UTC"}),
    *vocabulary("place", {name: name for name in _PLACES}),
    Terminal("zone", ["#word"], _city_time),
    # Clauses
    Rule("clause", "<day_set_or_range>", dates.clause),
    Rule("clause", "<times>|<hours>"),
    Rule("clause", r"<named_hours> \( <hours> \)", lambda _, stated: stated),
    Rule("clause", "<dotted_time+_comma_or_and>", hours.beside_days),
    Rule("clause", "<count>", repeats.count),
    Rule("clause", "<duration>", repeats.every_bare),
    Rule("clause", "[in|按|以] <zone> [time|timezone|time zone|时间|时区|为准]", _zone),
    Rule("clause", "(tz|timezone|time zone|时区) [:|=] <zone>", _zone),
    Rule("clause", "<country_code> (calendar|日历)", lambda code: Part(country=code, traits=Trait.WEAK)),
    Terminal(
        "country_code",
        ["#word"],
        lambda tokens, start: [(start + 1, tokens[start].text)] * (len(tokens[start].text) == 2),
    ),
    # Punctuation
    Rule("_to", "-|- -|~|→|to|through|thru|till|til|until|到|至|直到"),
    Rule("_and", "and|&|+|plus|/|、|和|与|及|以及|跟|还有"),
    Rule("_or", "or|nor|或|或者"),
    Rule("_and_or", "<_and>|<_or>"),
    Rule("_comma_or_and", ",|[,] <_and>"),
    Rule("_comma_and_or", ",|[,] <_and_or>"),
    Rule("_plus", "and|零|又"),
    Rule("_about", "~|≈|about|around|approx|approximately|roughly|circa|约|大约|大概"),
    *vocabulary(
        "joint",
        {
            ";": Joint.SEMICOLON,
            "<_and>|then|also|as well as|并|并且|另外|然后|之后|此后": Joint.AND,
            r",|·|\||\)": Joint.COMMA,
            r"\(": Joint.BRACKET,
            "-|:|=|ie|i e|that is|即|也就是|但|但是": Joint.ASIDE,
        },
    ),
]
