"""Clock times as they were written, and the minutes after midnight that they mean in their context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.errors import Refusal, Text
from heartbeatd.schedule.times import DAY, HOUR

_HALF_DAY = 12 * HOUR


@dataclass(frozen=True, slots=True)
class DayPart:
    name: Text
    hours: range
    """The hours that it can qualify. From 24 on they are the small hours of the next day."""
    usual: int
    """The hour that it means alone."""
    window: range
    """The hours that it means beside an interval."""


AM = DayPart(Text("am", "am"), range(12), 9, range(12))
PM = DayPart(Text("pm", "pm"), range(12, 24), 14, range(12, 24))
SMALL_HOURS = DayPart(Text("small hours", "凌晨"), range(8), 2, range(6))
EARLY_MORNING = DayPart(Text("early morning", "清晨"), range(11), 6, range(5, 8))
MORNING = DayPart(Text("morning", "早上"), range(12), 9, range(6, 12))
FORENOON = DayPart(Text("morning", "上午"), range(1, 13), 9, range(8, 12))
MIDDAY = DayPart(Text("midday", "中午"), range(10, 15), 12, range(11, 14))
AFTERNOON = DayPart(Text("afternoon", "下午"), range(12, 21), 14, range(12, 18))
LATE_AFTERNOON = DayPart(Text("late afternoon", "下午晚些时候"), range(12, 21), 16, range(15, 18))
EVENING = DayPart(Text("evening", "晚上"), range(16, 28), 18, range(18, 23))
NIGHT = DayPart(Text("night", "夜里"), range(18, 30), 21, range(21, 30))
LATE_NIGHT = DayPart(Text("late night", "深夜"), range(20, 30), 23, range(23, 30))
MIDDLE_OF_NIGHT = DayPart(Text("midnight", "午夜"), range(22, 30), 24, range(23, 28))
DAYTIME = DayPart(Text("daytime", "白天"), range(7, 19), 9, range(8, 20))
WAKING_HOURS = DayPart(Text("waking hours", "清醒时段"), range(7, 23), 9, range(9, 21))


class Form(Enum):
    BARE = auto()
    """A number that only its neighbours make a time: the 7 of "at 7"."""
    SPOKEN = auto()
    DIGITS = auto()
    PADDED = auto()
    """With a leading zero, which marks the 24-hour clock."""
    NAMED = auto()
    """Noon or midnight."""


@dataclass(frozen=True, slots=True)
class ClockTime:
    hour: int
    minute: int = 0
    """Negative in "ten to five"."""
    form: Form = Form.SPOKEN
    half: DayPart | None = None
    part: DayPart | None = None
    next_day: bool = False

    def __str__(self) -> str:
        return f"{self.hour}:{max(self.minute, 0):02}"

    @property
    def is_open(self) -> bool:
        """It could be before or after noon."""
        return self.half is None and self.part is None and 1 <= self.hour <= 12 and not self.next_day

    def fits(self, part: DayPart) -> bool:
        return self.part in (None, part) and any(hour in part.hours for hour in self._possible_hours())

    def minutes(self, context: DayPart | None = None) -> int:
        part, hours = self.part or context, self._possible_hours()
        if part and not (hours := [hour for hour in hours if hour in part.hours]):
            raise Refusal(messages.WRONG_HALF(f"{self} {self.half.name.en}" if self.half else self, part.name))
        minutes = hours[0] * HOUR + self.minute
        return minutes % DAY + DAY if self.next_day else minutes if minutes >= 0 else minutes + DAY

    def _possible_hours(self) -> list[int]:
        """The likeliest first."""
        hour = self.hour
        if hour > 24 or abs(self.minute) >= HOUR or (hour == 24 and self.minute > 0):
            raise Refusal(messages.NO_SUCH_TIME(self))
        if self.half:
            hour = hour % 12 + self.half.hours[0] if 1 <= hour <= 12 else hour
            if hour not in self.half.hours:
                raise Refusal(messages.WRONG_HALF(self, self.half.name))
        elif 1 <= hour <= 12:
            return [12, 24, 0] if hour == 12 else [hour, hour + 12, hour + 24]
        return [hour, hour + 24]


@dataclass(frozen=True, slots=True)
class Span:
    """Hours of the day, of which either end may be open."""

    start: ClockTime | None
    end: ClockTime | None
    is_anchor: bool = False
    """ "Starting at 8pm" may only say where to count from, where "after 8pm" shuts out the hours before."""

    def minutes(self, context: DayPart | None = None) -> range:
        """From its start to its end, which is the range's `stop`."""
        start, end = self.start, self.end
        if start is None or end is None:
            return range(start.minutes(context) if start else 0, (end.minutes(context) if end else 0) or DAY)
        opens = start.minutes(context) if context and start.fits(context) else list_minutes([start, end])[0]
        twelve_hour_clock = end.is_open and end.form is not Form.PADDED and start.hour <= 12
        cycle = _HALF_DAY if twelve_hour_clock else DAY
        return range(opens, opens + ((end.minutes() - opens) % cycle or cycle))


def list_minutes(times: Sequence[ClockTime], context: DayPart | None = None) -> list[int]:
    """The times of a list, in which "pm" reaches back ("2 and 4pm") and 下午 reaches forward (下午2点和4点)."""
    minutes: list[int] = []
    for index, time in enumerate(times):
        earlier = next((other for other in reversed(times[:index]) if other.part or other.half), None)
        later = next((other for other in times[index + 1 :] if other.half or other.part), None)
        if context or not time.is_open:
            minutes.append(time.minutes(context))
        elif earlier and (earlier.part or time.form is not Form.PADDED):
            minutes.append(_following(time, earlier, minutes[-1]))
        elif later and later.half and time.form is not Form.PADDED:
            minutes.append(_preceding(time, later))
        elif minutes and all(other.is_open and other.form is not Form.PADDED for other in times):
            minutes.append(_following(time, times[0], minutes[-1]))
        else:
            minutes.append(time.minutes())
    return minutes


def _following(time: ClockTime, earlier: ClockTime, previous: int) -> int:
    part = earlier.part or earlier.half
    carried = time.minutes(part) if part and time.fits(part) else time.minutes()
    afternoon = time.minutes(PM)
    return afternoon if carried <= previous < afternoon else carried


def _preceding(time: ClockTime, later: ClockTime) -> int:
    carried = replace(time, half=later.half).minutes()
    return carried if carried < later.minutes() else (carried + _HALF_DAY) % DAY
