"""From text to a `Phrase`. The whole text must parse."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, time, timedelta
from functools import lru_cache

from heartbeatd.model import Language, Window
from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.assembly import Clause, Joint, assemble
from heartbeatd.reading.phrases.errors import BadSchedule, NotASchedule, PhraseError, Refusal, refusing_in
from heartbeatd.reading.phrases.expressions import read_expression, split_expression
from heartbeatd.reading.phrases.grammar import Chart
from heartbeatd.reading.phrases.languages import grammar
from heartbeatd.reading.phrases.meanings.dates import WrittenDate
from heartbeatd.reading.phrases.meanings.repeats import Length
from heartbeatd.reading.phrases.part import DAILY, NOTHING, Part, Trait
from heartbeatd.reading.phrases.phrase import Phrase
from heartbeatd.reading.phrases.tokens import Token, language_of, plain, tokenize
from heartbeatd.reading.phrases.zones import check_zone_names
from heartbeatd.schedule.days import MonthDays
from heartbeatd.schedule.times import DAY, HOUR

MAX_PHRASE_LENGTH = 300

_LONGEST_DURATION = timedelta(days=36_600)
_LONGEST_QUOTE = 40


@lru_cache(maxsize=1024)
def parse_phrase(text: str) -> Phrase:
    """Raises NotASchedule or BadSchedule."""
    language = language_of(text[:MAX_PHRASE_LENGTH])
    with refusing_in(language):
        text = _checked(text)
        if found := split_expression(text):
            return _expression_phrase(*found, language)
        clauses = _clauses(text)
        _check_substance(clauses, text)
        phrase = _phrase(clauses, language)
        if any(Trait.NEEDS_INTERVAL in part.traits and not (part.interval or part.per_day) for part in phrase.parts):
            raise Refusal(messages.NOT_A_SCHEDULE(_quoted(text)), NotASchedule)
        return phrase


def parse_condition(text: str) -> Phrase | None:
    """A condition on the calendar or the hours alone, such as "weekdays only". None for any other text."""
    phrase = _fragment(text)
    return phrase if phrase and phrase.is_condition and not phrase.has(Trait.RELATIVE) else None


def parse_window(text: str) -> Window | None:
    """Hours of the day such as "23:00-08:00" or "10pm to 7am"."""
    phrase = _fragment(text)
    if phrase is None or len(phrase.parts) != 1 or not phrase.is_condition:
        return None
    part = phrase.parts[0]
    if len(part.spans) != 1 or part.days or part.is_limited or not (part.spans[0].start and part.spans[0].end):
        return None
    minutes = part.spans[0].minutes(part.context)
    return Window(*(time(*divmod(edge % DAY, HOUR)) for edge in (minutes.start, minutes.stop)))


def parse_duration(text: str) -> timedelta | None:
    """A length of time such as "2h", "1h30m" or 十分钟. Months and years have no fixed length, and give None."""
    tokens = tokenize(plain(text)) if len(text) <= MAX_PHRASE_LENGTH else ()
    length = Chart(grammar(), tokens).matches("duration", 0).get(len(tokens))
    if not isinstance(length, Length) or length.is_loose or length.minutes is None:
        return None
    seconds = float(length.minutes * 60)
    return timedelta(seconds=seconds) if seconds <= _LONGEST_DURATION.total_seconds() else None


def _fragment(text: str) -> Phrase | None:
    try:
        with refusing_in("en"):
            return _phrase(_clauses(_checked(text)), language_of(text))
    except PhraseError:
        return None


def _checked(text: str) -> str:
    if len(text) > MAX_PHRASE_LENGTH or len(text := plain(text).strip()) > MAX_PHRASE_LENGTH:
        raise Refusal(messages.TOO_LONG(MAX_PHRASE_LENGTH), NotASchedule)
    return text


def _expression_phrase(expression: str, rest: str, language: Language) -> Phrase:
    read_expression(expression, UTC)
    clauses = _clauses(rest)
    said = _phrase(clauses, language)
    if not any(part.says_days or part.says_when for part in said.parts):
        return replace(said, expression=expression)
    surroundings = Part(zones=said.parts[0].zones, traits=said.parts[0].traits & Trait.STARTUP)
    limits = sum((clause.part for clause in clauses if not clause.is_main), surroundings)
    return Phrase((_with_calendar(limits, language),), language, expression, restatement=said)


def _phrase(clauses: list[Clause], language: Language) -> Phrase:
    clauses, restatement = _without_time_in_other_zone(clauses)
    parts = assemble(clauses)
    zones = tuple(dict.fromkeys(zone for part in parts for zone in part.zones))
    check_zone_names(zones)
    _check_clock_times([*parts, restatement or NOTHING])
    parts = tuple(_with_calendar(replace(part, zones=zones), language).lacking(Trait.WEAK) for part in parts)
    return Phrase(parts, language, restatement=Phrase((restatement,), language) if restatement else None)


def _check_clock_times(parts: Sequence[Part]) -> None:
    """Working a time out is what shows that there is no such time."""
    for part in parts:
        part.clock_minutes()
        for span in part.spans:
            span.minutes(part.context)


def _with_calendar(part: Part, language: Language) -> Part:
    uses_calendar = any(days.kinds for days in part.days + part.limits)
    return part.having(Trait.CHINESE_CALENDAR) if uses_calendar and language == "zh" else part


def _without_time_in_other_zone(clauses: list[Clause]) -> tuple[list[Clause], Part | None]:
    """Take the bracket out of "09:00 JST (00:00 UTC)"."""
    for index in range(2, len(clauses) - 1):
        said, again = clauses[:index], clauses[index : index + 2]
        both_have_zones = all(
            any(each.part.times for each in half) and any(each.part.zones for each in half) for half in (said, again)
        )
        if both_have_zones and again[0].joint and not again[1].joint:
            return said + clauses[index + 2 :], again[0].part + again[1].part
    return clauses, None


def _check_substance(clauses: Sequence[Clause], text: str) -> None:
    """Refuse what parses but is no schedule: "May", "UTC", "today"."""
    parts = [clause.part for clause in clauses]
    if any(Trait.RELATIVE in part.traits for part in parts):
        meant = any(part.times or Trait.RECURS in part.traits for part in parts)
        raise Refusal(messages.RELATIVE(_quoted(text)), BadSchedule if meant else NotASchedule)
    # "Friday (30 min)" says how long something takes.
    is_length = any(Trait.DURATION in part.traits for part in parts)
    beside_days = any((part.says_days or part.day_parts) and Trait.DURATION not in part.traits for part in parts)
    if (is_length and beside_days) or all(Trait.WEAK in part.traits for part in parts) or _has_stray_ordinal(parts):
        raise Refusal(messages.NOT_A_SCHEDULE(_quoted(text)), NotASchedule)


def _has_stray_ordinal(parts: Sequence[Part]) -> bool:
    """The "first" of "do this first, every hour" is no day of the month."""
    is_bare = any(Trait.WEAK in part.traits and days.find(MonthDays) for part in parts for days in part.days)
    return is_bare and not any(part.times or part.is_limited or part.period not in (None, DAILY) for part in parts)


def _clauses(text: str) -> list[Clause]:
    tokens = tokenize(text)
    chart = Chart(grammar(), tokens)
    dead_ends: set[int] = set()
    for start in (0, *chart.matches("opening", 0)):
        if (items := _items_from(start, chart, dead_ends)) is not None:
            _raise_refusal_among(items, tokens)
            return _joined(items, text)
    raise _left_over(text, tokens, max(dead_ends))


def _items_from(start: int, chart: Chart, dead_ends: set[int]) -> list[object] | None:
    """Clauses and joints that reach the end of the text, each as long as it can be."""
    if start == len(chart.tokens):
        return []
    if start not in dead_ends:
        options = chart.matches("joint", start) | chart.matches("clause", start)
        for end in sorted(options, reverse=True):
            if not _cuts_a_date(chart, end) and (rest := _items_from(end, chart, dead_ends)) is not None:
                return [options[end], *rest]
        dead_ends.add(start)
    return None


def _cuts_a_date(chart: Chart, end: int) -> bool:
    """ "18:00 until 12 May 2027" is not the hours from 18:00 to 12, in May."""
    found = chart.matches("date", end - 1) if chart.tokens[end - 1].kind == "integer" else {}
    return any(isinstance(date, WrittenDate) and date.year for date in found.values())


def _raise_refusal_among(items: Sequence[object], tokens: Sequence[Token]) -> None:
    """A number and one word, such as "42nd" or 101号, is more often a name than a bad date."""
    is_a_name = 0 < len(tokens) <= 2 and tokens[0].kind == "integer"
    for item in items:
        if isinstance(item, Refusal):
            raise Refusal(item.text, NotASchedule) if is_a_name else item


def _joined(items: Sequence[object], text: str) -> list[Clause]:
    clauses, joint = [], Joint.NONE
    for item in items:
        if isinstance(item, Joint):
            joint = max(joint, item)
        elif isinstance(item, Part) and item.lacking(Trait.WEAK) != NOTHING:
            clauses.append(Clause(item, joint))
            joint = Joint.NONE
    if joint is Joint.AND:
        raise Refusal(messages.NOT_A_SCHEDULE(_quoted(text)), NotASchedule)
    return clauses


def _left_over(text: str, tokens: Sequence[Token], index: int) -> Refusal:
    if index == 0:
        return Refusal(messages.NOT_A_SCHEDULE(_quoted(text)), NotASchedule)
    return Refusal(messages.LEFT_OVER(_quoted(text[tokens[index].start :])), NotASchedule)


def _quoted(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
