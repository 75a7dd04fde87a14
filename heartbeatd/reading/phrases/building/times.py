"""The times of day at which a day-and-time pair runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.building.options import Notes, ScheduleOptions
from heartbeatd.reading.phrases.clock import WAKING_HOURS, ClockTime, Form
from heartbeatd.reading.phrases.errors import Refusal
from heartbeatd.reading.phrases.meanings.hours import MIDNIGHT, part_window, part_window_note
from heartbeatd.reading.phrases.part import Interval, Part, Period, Trait
from heartbeatd.schedule.days import EPOCH
from heartbeatd.schedule.describe import say_clock
from heartbeatd.schedule.times import DAY, HOUR, Elapsed, Times, WallTimes, minutes_of, repeating, stepping

USUAL_MINUTE = 9 * HOUR

_LATEST_SMALL_HOUR = 6
_SHORTEST_ROUND_THE_CLOCK = 4 * HOUR
_MOST_UNEVEN_RUNS = 24


@dataclass(frozen=True, slots=True)
class TimesBuilder:
    options: ScheduleOptions
    notes: Notes

    def in_minutes(self, part: Part) -> Part:
        """The pair with its pace settled: in minutes, or as a period if that is whole days."""
        if part.interval is None and part.marks and not part.times:
            part = replace(part, interval=Interval(HOUR))
        if _is_only_a_window(part):
            self.notes.assumptions.append(messages.HEARTBEAT_IN_WINDOW)
            part = replace(part, interval=Interval(1, "heartbeat"))
        if part.interval is None or part.interval.unit == "minute":
            return part
        beat = max(1, round(self.options.heartbeat / timedelta(minutes=1)))
        if part.interval.amount > 1:
            self.notes.assumptions.append(messages.HEARTBEATS(beat))
        days, rest = divmod(part.interval.amount * beat, DAY)
        if rest:
            return replace(part, interval=Interval(days * DAY + rest))
        return replace(part, interval=None, period=part.period or Period("day", days))

    def build(self, part: Part, start: date | None) -> Times:
        if part.interval:
            return self._repeating(part, part.interval.amount, start)
        if part.marks:
            raise Refusal(messages.INTERVAL_AND_TIME)
        minutes = self._stated(part) if part.times else self._loose(part)
        if part.per_day and part.per_day != len(minutes):
            raise Refusal(messages.WRONG_COUNT(part.per_day, len(minutes)))
        return _without(WallTimes(tuple(sorted(set(minutes)))), part.barred)

    def confine(self, times: Times, part: Part, is_interval: bool) -> Times:
        """The times of a cron expression or an RRULE, within the hours of a condition or else the active hours."""
        if isinstance(times, Elapsed):
            has_hours = part.spans or part.day_parts or part.barred or self.options.active_hours
            marks = (times.origin_minute % HOUR,) if times.origin_minute % HOUR else ()
            return self._repeating(replace(part, marks=marks), times.step, None) if has_hours else times
        all_day = is_interval and _fills_the_day(times.minutes)
        windows = self._windows(part) or (self._active_hours() if all_day else [])
        return _without(times, part.barred | (_outside(windows) if windows else frozenset()))

    def _repeating(self, part: Part, step: int, start: date | None) -> Times:
        if part.per_day and part.per_day * step != DAY and not (part.spans or part.day_parts):
            raise Refusal(messages.TWO_PERIODS)
        if step > DAY:
            return self._longer_than_a_day(part, step, start)
        windows = self._open_ended(self._windows(part), part, step) or self._active_hours()
        if not windows and not part.barred and len(part.marks) <= 1:
            return repeating(step, start or EPOCH, sum(part.marks))
        minutes = [minute for window in windows or [range(DAY)] for minute in _steps(window, step, part.marks)]
        return _without(stepping(minutes, step), part.barred)

    def _open_ended(self, windows: list[range], part: Part, step: int) -> list[range]:
        """ "Every 8 hours from 9am" goes round the clock, where "hourly from 9am" stops with the day."""
        if not any(span.end is None for span in part.spans):
            return windows
        if len(windows) == 1 and part.spans[0].is_anchor and step >= _SHORTEST_ROUND_THE_CLOCK and DAY % step == 0:
            self.notes.assumptions.append(messages.ROUND_THE_CLOCK)
            return [range(windows[0].start, windows[0].start + DAY)]
        self.notes.assumptions.append(messages.UNTIL_MIDNIGHT)
        return windows

    def _longer_than_a_day(self, part: Part, step: int, start: date | None) -> Times:
        if part.spans or part.day_parts or part.barred or len(part.marks) > 1:
            raise Refusal(messages.LONG_INTERVAL_IN_WINDOW)
        if self.options.active_hours:
            self.notes.warnings.append(messages.IGNORES_ACTIVE_HOURS)
        return Elapsed(step, start or EPOCH, sum(part.marks))

    def _windows(self, part: Part) -> list[range]:
        """The minutes that a pair's own hours allow. A stated end is one of them, unless it is midnight."""
        if part.spans:
            spans = [span.minutes(part.context) for span in part.spans]
            return [range(span.start, span.stop + (span.stop != DAY and len(span) < DAY)) for span in spans]
        self.notes.assumptions += map(part_window_note, part.day_parts)
        return [part_window(each) for each in part.day_parts]

    def _active_hours(self) -> list[range]:
        return [minutes_of(self.options.active_hours)] if self.options.active_hours else []

    def _stated(self, part: Part) -> list[int]:
        minutes = part.clock_minutes()
        if not part.day_parts:
            self._note_guesses(part.times, minutes)
        if part.days and MIDNIGHT in part.times and 0 in minutes:
            self.notes.assumptions.append(messages.MIDNIGHT_STARTS)
        if part.days and max(minutes) >= DAY and not any(time.next_day or time.hour == 24 for time in part.times):
            self.notes.assumptions.append(messages.NIGHT_ENDS(say_clock(max(minutes))))
        outside = _outside(self._windows(part)) if part.spans else frozenset()
        return [minute for minute in minutes if minute % DAY not in outside]

    def _note_guesses(self, times: Sequence[ClockTime], minutes: Sequence[int]) -> None:
        """People who write "at 5" mostly mean the afternoon, and those who write "8:30" the morning."""
        if any(time.part or time.hour > 12 or time.form is Form.PADDED for time in times):
            return
        for time, minute in zip(times, minutes, strict=True):
            in_the_night = minute // HOUR <= _LATEST_SMALL_HOUR
            if not time.is_open or (time.form is not Form.BARE and not in_the_night and minute == time.minutes()):
                continue
            self.notes.assumptions.append(messages.GUESSED_HALF(time, say_clock(minute)))
            if time.form is not Form.DIGITS and in_the_night and len(times) == 1:
                self.notes.warnings.append(messages.SMALL_HOURS(say_clock(minute)))

    def _loose(self, part: Part) -> list[int]:
        if part.per_day and part.per_day != len(part.day_parts):
            return self._spread(part, part.per_day)
        if part.spans:
            return self._openings(part)
        if part.day_parts:
            self.notes.assumptions += (messages.LOOSE_WORD(p.name, say_clock(p.usual * HOUR)) for p in part.day_parts)
            return [each.usual * HOUR for each in part.day_parts]
        allowed = [minute % DAY for window in self._active_hours() or [range(DAY)] for minute in window]
        allowed = [minute for minute in allowed if minute not in part.barred] or [USUAL_MINUTE]
        minute = min(allowed, key=lambda minute: (minute - USUAL_MINUTE) % DAY)
        self.notes.assumptions.append(messages.USUAL_TIME(say_clock(minute)))
        return [minute]

    def _openings(self, part: Part) -> list[int]:
        """ "After 20:00" and "daily, 9-10am" run once, as their hours begin."""
        if any(span.start is None for span in part.spans):
            raise Refusal(messages.DEADLINE)
        minutes = [window.start for window in self._windows(part)]
        self.notes.assumptions += (messages.ONCE_IN_WINDOW(say_clock(minute)) for minute in minutes)
        return minutes

    def _spread(self, part: Part, count: int) -> list[int]:
        waking = part_window(WAKING_HOURS)
        usual = range(DAY) if count > len(WAKING_HOURS.window) + 1 else range(waking.start, waking.stop + 1)
        windows = self._windows(part) or self._active_hours() or [usual]
        allowed = [minute for window in windows for minute in window if minute % DAY not in part.barred]
        if count > len(allowed) or (count > _MOST_UNEVEN_RUNS and len(allowed) % count > 1):
            raise Refusal(messages.UNEVEN)
        # Hours with a stated end have a run at each end. The others end where the next run would fall.
        has_end = bool(part.spans or windows == [usual]) and allowed[-1] != DAY - 1
        gap = (len(allowed) - 1) / (count - 1) if has_end else len(allowed) / count
        minutes = [allowed[int(index * gap)] for index in range(count)]
        self.notes.assumptions.append(messages.SPREAD(count, say_clock(minutes[0]), say_clock(minutes[-1])))
        return minutes


def _is_only_a_window(part: Part) -> bool:
    """ "Weekdays 9:00-17:00" is hours to be active in, where "every Monday, 9:00-10:00" is one run."""
    spans = [span.minutes(part.context) for span in part.spans if span.start and span.end]
    is_long = bool(spans) and len(spans) == len(part.spans) and sum(map(len, spans)) > 3 * HOUR
    return is_long and not (part.says_when or Trait.ONCE in part.traits or part.period)


def _steps(window: range, step: int, marks: Sequence[int]) -> Iterable[int]:
    starts = [window.start + (mark - window.start) % min(step, HOUR) for mark in marks] or [window.start]
    return (minute for start in starts for minute in range(start, min(window.stop, 2 * DAY), step))


def _fills_the_day(minutes: Sequence[int]) -> bool:
    """No stretch of the day was left out on purpose: the hours come at one pace."""
    hours = sorted({minute // HOUR for minute in minutes})
    return len(hours) > 1 and hours == list(range(hours[0] % (hours[1] - hours[0]), 24, hours[1] - hours[0]))


def _outside(windows: Iterable[range]) -> frozenset[int]:
    return frozenset(range(DAY)) - {minute % DAY for window in windows for minute in window}


def _without(times: WallTimes, barred: frozenset[int]) -> WallTimes:
    if minutes := tuple(minute for minute in times.minutes if minute % DAY not in barred):
        return replace(times, minutes=minutes)
    raise Refusal(messages.NO_TIME_LEFT)
