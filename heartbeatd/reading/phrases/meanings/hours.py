"""Clock times, windows and minutes past the hour."""

from dataclasses import replace

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.clock import AM, MIDDAY, MIDDLE_OF_NIGHT, PM, ClockTime, DayPart, Form, Span
from heartbeatd.reading.phrases.errors import Refusal, Text
from heartbeatd.reading.phrases.part import Interval, Part, Trait
from heartbeatd.schedule.days import Days
from heartbeatd.schedule.times import DAY, HOUR

NOON = ClockTime(12, form=Form.NAMED, half=PM)
MIDNIGHT = ClockTime(12, form=Form.NAMED, half=AM)

_LONGEST_WAIT = 4


def digits(text: str) -> ClockTime:
    """ "9:30", "09.30" or "09:30:00"."""
    hour, minute, *seconds = text.replace(".", ":").split(":")
    if any(map(int, seconds)):
        raise Refusal(messages.SECONDS)
    return ClockTime(int(hour), int(minute), Form.PADDED if len(hour) == 2 and hour[0] == "0" else Form.DIGITS)


def dotted(text: str) -> ClockTime | None:
    """ "9.30", which needs days, an "at" or a "pm" to be a time. "09.30" does not."""
    hour, minute = text.split(".")
    if len(hour) > 2 or len(minute) != 2:
        return None
    time = digits(text)
    return time if time.form is Form.PADDED else replace(time, form=Form.BARE)


def beside_days(times: tuple[ClockTime, ...]) -> Part:
    return Part(times=times, traits=Trait.WEAK)


def lettered(hour: int, minute: str) -> ClockTime | None:
    """ "18h30". "1h30" is a length of time, and so is any of these after "every"."""
    return ClockTime(hour, int(minute), Form.PADDED) if len(minute) == 2 and _LONGEST_WAIT < hour < 24 else None


def numeral(text: str) -> ClockTime | None:
    """ "7", "930" or "0930", which need an "at" or a "pm" to be a time."""
    if len(text) <= 2:
        return ClockTime(int(text), form=Form.BARE)
    if len(text) == 4 and text[0] == "0":
        return ClockTime(int(text[:2]), int(text[2:]), Form.PADDED)
    return ClockTime(int(text[:-2]), int(text[-2:]), Form.BARE) if len(text) <= 4 else None


def military(text: str) -> ClockTime | None:
    """ "1430 hours"."""
    return numeral(text) if len(text) == 4 else None


def bare(hour: int, minute: int | None = None) -> ClockTime:
    return ClockTime(hour, minute or 0, Form.BARE)


def spoken(hour: int, minute: int | None = None) -> ClockTime:
    return ClockTime(hour, minute or 0)


def oclock(time: ClockTime) -> ClockTime:
    return replace(time, form=Form.SPOKEN) if time.form is Form.BARE else time


def past(minutes: int, time: ClockTime) -> ClockTime | None:
    return None if time.minute else replace(oclock(time), minute=minutes)


def to(minutes: int, time: ClockTime) -> ClockTime | None:
    return past(-minutes, time)


def in_half(time: ClockTime, half: DayPart) -> ClockTime | None:
    return None if time.half else replace(oclock(time), half=half)


def in_part(part: DayPart, time: ClockTime) -> ClockTime:
    return replace(oclock(time), part=part)


def near_noon(time: ClockTime) -> ClockTime | None:
    """ "12:30 noon" is one time, where "09:00 noon" is a list of two."""
    return in_part(MIDDAY, time) if time.hour in (11, 12, 13) else None


def near_midnight(time: ClockTime) -> ClockTime | None:
    return in_part(MIDDLE_OF_NIGHT, time) if time.hour in (23, 24, 12, 0) else None


def next_day(time: ClockTime) -> ClockTime:
    return replace(oclock(time), next_day=True)


def at(times: tuple[ClockTime, ...]) -> Part:
    return Part(times=times)


def listed(times: tuple[ClockTime, ...]) -> Part | None:
    """With no "at", bare numbers are times only before one that lends them its "pm" or 点."""
    any_bare = any(time.form is Form.BARE for time in times)
    return at(times) if not any_bare or times[-1].form is Form.SPOKEN else None


def in_a_row(times: tuple[ClockTime, ...]) -> Part | None:
    """With nothing between them, only times that are plainly times make a list."""
    return None if any(time.form is Form.BARE for time in times) else at(times)


def day_parts(parts: tuple[DayPart, ...]) -> Part:
    return Part(day_parts=parts)


def every_part(part: Part) -> Part | None:
    """ "Every morning at 8" or 每晚7点到9点. With no part of the day, 每 cannot stand before a time."""
    times = [*part.times, *(span.start for span in part.spans)]
    return part.having(Trait.RECURS) if part.day_parts or (times and times[0] and times[0].part) else None


def at_every(times: tuple[ClockTime, ...], part: DayPart) -> Part:
    return Part(times=times, day_parts=(part,), traits=Trait.RECURS)


def stated(start: ClockTime | None, end: ClockTime | None) -> Span:
    """A span that "from" or "between" marks as hours, whatever its numbers look like."""
    return Span(start and oclock(start), end and oclock(end))


def after(start: ClockTime) -> Span:
    return stated(start, None)


def first_after(start: ClockTime) -> Part:
    """ "The first heartbeat after 8am" is once a day."""
    return Part(spans=(after(start),), traits=Trait.RECURS)


def starting(start: ClockTime) -> Span:
    return replace(after(start), is_anchor=True)


def before(end: ClockTime) -> Span:
    return stated(None, end)


def during(spans: tuple[Span, ...]) -> Part:
    only_numbers = all(edge is None or edge.form is Form.BARE for edge in (spans[0].start, spans[0].end))
    return Part(spans=spans, traits=Trait.NEEDS_INTERVAL if only_numbers else Trait.NONE)


def office_hours(name: Text, opens: int, closes: int, days: Days) -> Part:
    hours = Span(ClockTime(opens, form=Form.PADDED), ClockTime(closes, form=Form.PADDED))
    return Part(spans=(hours,), limits=(days,), notes=(messages.LOOSE_WORD(name, f"{opens:02}:00-{closes:02}:00"),))


def outside(hours: Part) -> Part | None:
    """ "Except 12:00-13:00" or "not at night"."""
    if hours.is_limited or any(time.form is Form.BARE for time in hours.times):
        return None
    windows = [each.minutes() for each in hours.spans] + [part_window(part) for part in hours.day_parts]
    barred = frozenset(minute % DAY for window in [*windows, hours.clock_minutes()] for minute in window)
    return Part(barred=barred, notes=tuple(map(part_window_note, hours.day_parts)))


def part_window(part: DayPart) -> range:
    return range(part.window.start * HOUR, part.window.stop * HOUR)


def part_window_note(part: DayPart) -> Text:
    return messages.LOOSE_WORD(part.name, f"{part.window.start:02}:00-{part.window.stop % 24:02}:00")


def marks(minutes: tuple[int, ...]) -> Part:
    if max(minutes) >= HOUR:
        raise Refusal(messages.NO_SUCH_TIME(f":{max(minutes)}"))
    return Part(marks=tuple(sorted(set(minutes))))


def bare_marks(minutes: tuple[int, ...]) -> Part:
    return marks(minutes).having(Trait.NEEDS_INTERVAL)


def hourly_at(minutes: tuple[int, ...]) -> Part:
    return replace(marks(minutes), interval=Interval(HOUR), traits=Trait.RECURS)
