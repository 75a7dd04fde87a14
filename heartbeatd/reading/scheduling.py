"""From the cues of one task to one phrase, and from that to its schedule."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise

from heartbeatd.model import Schedule
from heartbeatd.reading.dialects.cue import Cue, parsed
from heartbeatd.reading.phrases import BadSchedule, BuiltSchedule, Phrase, ScheduleOptions, build_schedule
from heartbeatd.reading.phrases.part import DAILY

_COMPARED_RUNS = 40


def merged(cues: list[Cue], parent: Cue | None, options: ScheduleOptions) -> Cue:
    """One cue for a node that may state its time twice, or in parts, and leave the rest to its parent."""
    cue = cues[0]
    try:
        for other in cues[1:]:
            cue = cue if other.wording == cue.wording else _joined(cue, other, options)
        return _inherited(cue, parent) if parent else cue
    except BadSchedule as error:
        return replace(cue, phrase=None, error=error.message)


def _joined(one: Cue, other: Cue, options: ScheduleOptions) -> Cue:
    if one.phrase is None or other.phrase is None:
        return min(one, other, key=lambda cue: (not cue.error, cue.phrase is None))
    phrase = _agreed(one.phrase, other.phrase, options)
    if phrase is None and not _overlap(one.phrase, other.phrase):
        together = parsed(f"{one.wording}, {other.wording}")
        phrase = together if isinstance(together, Phrase) else None
    if phrase is None:
        error = f"“{one.wording}” and “{other.wording}” (line {other.line}) give different times. Keep one of them."
        return replace(one, phrase=None, error=error)
    return replace(one, phrase=phrase, condition=one.condition or other.condition)


def _overlap(one: Phrase, other: Phrase) -> bool:
    """Both give clock times, or both name days, so neither is merely the other's missing half."""
    both_name_days = all(any(part.days for part in phrase.parts) for phrase in (one, other))
    return both_name_days or (one.has_clock_time and other.has_clock_time)


def _agreed(one: Phrase, other: Phrase, options: ScheduleOptions) -> Phrase | None:
    """Two phrases agree when it does not matter which of them fills in the other."""
    both = one.within(other), other.within(one)
    first, second = (upcoming(build_schedule(phrase, options).schedule, options.now) for phrase in both)
    return both[0] if first == second else None


def _inherited(cue: Cue, parent: Cue) -> Cue:
    if cue.phrase is None:
        return cue
    if parent.error and not (cue.phrase.recurs and cue.phrase.has_clock_time):
        return replace(cue, phrase=None, error=f"This depends on the schedule in line {parent.line}. Mend that one.")
    if parent.phrase is None:
        return cue
    warning = cue.warning or ("" if cue.is_complete else parent.warning)
    if not (warning or parent.is_weak) and _overrules_days(cue.phrase, parent.phrase):
        warning = (
            f"This says daily, so it runs on all days, although it stands under “{parent.wording}”. "
            "To keep to those days, drop that word."
        )
    return replace(cue, phrase=cue.phrase.within(parent.phrase), warning=warning)


def _overrules_days(phrase: Phrase, parent: Phrase) -> bool:
    """Under `Weekends`, `daily` may mean each of those days."""
    is_daily = all(part.period == DAILY and not (part.days or part.is_limited) for part in phrase.parts)
    return is_daily and all(part.days and not part.says_hours for part in parent.parts) and not parent.is_dated


def restates(cue: Cue, parent: Cue | None, options: ScheduleOptions) -> bool:
    """The cue, once merged with its parent, adds nothing to it."""
    if parent is None or parent.is_weak or parent.phrase is None or cue.phrase is None:
        return False
    if cue.phrase.has_clock_time != parent.phrase.has_clock_time:
        return False
    try:
        ours, theirs = (
            upcoming(build(phrase, options).schedule, options.now) for phrase in (cue.phrase, parent.phrase)
        )
    except BadSchedule:
        return False
    return ours == theirs


def build(phrase: Phrase, options: ScheduleOptions, zone: tzinfo | None = None) -> BuiltSchedule:
    return build_schedule(phrase, replace(options, zone=zone) if zone else options)


def upcoming(schedule: Schedule | None, moment: datetime, count: int = _COMPARED_RUNS) -> list[datetime]:
    runs: list[datetime] = []
    while schedule and len(runs) < count and (run := schedule.after(runs[-1] if runs else moment)):
        runs.append(run)
    return runs


def usual_gap(schedule: Schedule | None, moment: datetime) -> timedelta | None:
    gaps = Counter(later - earlier for earlier, later in pairwise(upcoming(schedule, moment)))
    return gaps.most_common(1)[0][0] if gaps else None
