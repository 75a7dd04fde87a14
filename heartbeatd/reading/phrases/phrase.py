"""A schedule as it was written, which may be only part of one."""

from dataclasses import dataclass, replace

from heartbeatd.model import Language
from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.errors import Refusal, refusing_in
from heartbeatd.reading.phrases.meanings.hours import part_window
from heartbeatd.reading.phrases.part import (
    DAILY,
    MAX_DAY_SETS,
    MONTHLY,
    NOTHING,
    WEEKLY,
    Interval,
    Part,
    Trait,
    intersect,
)
from heartbeatd.schedule.days import Dates, MonthDays, Nth, OfKind, Weekdays
from heartbeatd.schedule.times import DAY

_EVERY_HEARTBEAT = Interval(1, "heartbeat")
_NO_WEEKDAYS = Weekdays(frozenset())
_INHERITED_TRAITS = Trait.RECURS | Trait.CHINESE_CALENDAR


@dataclass(frozen=True, slots=True)
class Phrase:
    parts: tuple[Part, ...]
    """Its day-and-time pairs. Beside an `expression` there is one, which holds only limits and a zone."""
    language: Language = "en"
    expression: str = ""
    """A cron expression or an RRULE."""
    restatement: "Phrase | None" = None
    """The same schedule said again, in words beside an expression or in another zone. The two must agree."""

    def __post_init__(self) -> None:
        if sum(max(1, len(part.days)) * len(part.limits) for part in self.parts) > MAX_DAY_SETS:
            raise Refusal(messages.TOO_INTRICATE(MAX_DAY_SETS))

    @property
    def every_heartbeat(self) -> bool:
        """It says "every heartbeat" and nothing more."""
        plain = {replace(part, traits=part.traits & Trait.STARTUP) for part in self.parts}
        return plain == {Part(interval=_EVERY_HEARTBEAT)} and not self.expression

    @property
    def at_startup(self) -> bool:
        return self.has(Trait.STARTUP)

    @property
    def has_clock_time(self) -> bool:
        return bool(self.expression) or any(part.times for part in self.parts)

    @property
    def recurs(self) -> bool:
        """It says itself that it repeats, as "daily" and "Mondays" do, and "09:00", "Monday" and "2h" do not."""
        return bool(self.expression) or self.has(Trait.RECURS)

    @property
    def is_dated(self) -> bool:
        """It names a date to run on once."""
        return any(_is_dated(part) for part in self.parts)

    @property
    def is_duration(self) -> bool:
        """It is a bare length of time such as "90m", which outside a schedule field is seldom an interval."""
        return self.has(Trait.DURATION) and not self.recurs

    @property
    def is_condition(self) -> bool:
        """It only names days or hours, so it can confine another schedule."""
        return not (self.expression or self.at_startup) and all(map(_only_confines, self.parts))

    def has(self, trait: Trait) -> bool:
        return any(trait in part.traits for part in self.parts)

    def within(self, parent: "Phrase") -> "Phrase":
        """This phrase under a heading that has one too. Days and times combine, and otherwise the nearest wins."""
        with refusing_in(self.language):
            if parent.expression and not self.expression and not any(map(_says_anything, self.parts)):
                return replace(parent, parts=(parent.parts[0] + self.parts[0],))
            if self.expression or parent.expression:
                outer = parent.parts[0] if len(parent.parts) == 1 else NOTHING
                return replace(self, parts=tuple(_with_surroundings(part, outer) for part in self.parts))
            parts = (_within(part, outer) for part in self.parts for outer in parent.parts)
            return replace(self, parts=tuple(dict.fromkeys(parts)))

    def narrowed(self, condition: "Phrase") -> "Phrase":
        """Only those runs that the condition allows."""
        with refusing_in(self.language):
            parts = (_narrowed(part, limit) for part in self.parts for limit in condition.parts)
            return replace(self, parts=tuple(dict.fromkeys(parts)))


def _is_dated(part: Part) -> bool:
    return any(days.find(Dates) for days in part.days) or (Trait.YEARLESS in part.traits and part.period is None)


def _says_anything(part: Part) -> bool:
    return part.says_days or part.says_when or Trait.STARTUP in part.traits


def _only_confines(part: Part) -> bool:
    repeats = part.interval or part.per_day or part.marks or part.period not in (None, DAILY)
    return not (repeats or part.times) and bool(part.days or part.is_limited or part.spans or part.day_parts)


def _within(child: Part, parent: Part) -> Part:
    if Trait.STARTUP in child.traits and not (child.says_days or child.says_hours):
        return child
    return _with_surroundings(_with_hours(_with_days(child, parent), parent, child), parent)


def _with_surroundings(child: Part, parent: Part) -> Part:
    """A zone and limits reach down from a heading, but no limit holds back a date that was picked on purpose."""
    child = replace(child, zones=child.zones or parent.zones, country=child.country or parent.country)
    if _is_dated(child):
        return child
    limits = Part(limits=parent.limits, barred=parent.barred, traits=parent.traits & _INHERITED_TRAITS)
    return child + limits


def _with_days(child: Part, parent: Part) -> Part:
    if _names_period_of(child, parent):
        return replace(child, days=parent.days, period=parent.period)
    if child.period or _is_dated(child):
        return child
    if not child.days and parent.days:
        inherited = parent.traits & Trait.YEARLESS
        return replace(child, days=parent.days, period=parent.period, traits=child.traits | inherited)
    in_month = any(days.find(MonthDays) or days.find(Nth) for days in child.days)
    if parent.period is None or child.interval or Trait.RECURS in child.traits:
        return child
    if child.days and (parent.period.unit == "day" or (in_month and parent.period.unit == "week")):
        return child
    return replace(child, period=parent.period, per_period=None if child.days else parent.per_period)


def _names_period_of(child: Part, parent: Part) -> bool:
    """ "Weekly" under "Fridays" is on Friday, and "monthly" under "first Monday" on that day."""
    if child.days or child.per_period or len(parent.days) != 1 or _is_dated(parent) or _is_stretch(parent):
        return False
    in_month = bool(parent.days[0].find(MonthDays) or parent.days[0].find(Nth))
    return child.period == (MONTHLY if in_month else WEEKLY) and parent.period in (None, child.period)


def _with_hours(part: Part, parent: Part, child: Part) -> Part:
    if child.times:
        fitting = tuple(each for each in parent.day_parts if all(time.fits(each) for time in child.times))
        takes_context = not child.day_parts and len(fitting) == 1 and all(time.is_open for time in child.times)
        return replace(part, day_parts=fitting) if takes_context else part
    if child.interval or child.per_day or child.marks:
        has_hours = child.spans or child.day_parts
        return part if has_hours else replace(part, spans=parent.spans, day_parts=parent.day_parts)
    if parent.interval or parent.per_day:
        # "Weekly" or "Monday" under "Every heartbeat" is one run, where "weekdays only" keeps the pace.
        own_pace = child.period or (child.days and Trait.RECURS in child.traits and not _is_stretch(child))
        if own_pace or (parent.interval == _EVERY_HEARTBEAT and _says_anything(child)):
            return part
        part = replace(part, interval=parent.interval, per_day=parent.per_day, marks=parent.marks)
    if child.says_hours and not _is_time_of(child, parent):
        return part
    return replace(part, times=parent.times, day_parts=parent.day_parts, spans=parent.spans)


def _is_time_of(child: Part, parent: Part) -> bool:
    """ "Every morning" under "8:00" names the same time, only more loosely."""
    if child.spans or len(child.day_parts) != 1 or not parent.times:
        return False
    return all(minute in part_window(child.day_parts[0]) for minute in parent.clock_minutes())


def _is_stretch(part: Part) -> bool:
    """Several days, such as "weekends", and not one day of the week or month."""
    return any(days.find(OfKind) or len((days.find(Weekdays) or _NO_WEEKDAYS).members) > 1 for days in part.days)


def _narrowed(part: Part, condition: Part) -> Part:
    limits = intersect(condition.limits, condition.days) if condition.days else condition.limits
    part += Part(
        limits=limits,
        barred=condition.barred,
        zones=condition.zones,
        country=condition.country,
        traits=condition.traits & Trait.CHINESE_CALENDAR,
        notes=condition.notes,
    )
    if not condition.says_hours:
        return part
    if not (part.spans or part.day_parts or part.times):
        return replace(part, spans=condition.spans, day_parts=condition.day_parts)
    windows = [span.minutes(condition.context) for span in condition.spans] or map(part_window, condition.day_parts)
    allowed = {minute % DAY for window in windows for minute in (*window, window.stop)}
    return replace(part, barred=part.barred | (frozenset(range(DAY)) - allowed))
