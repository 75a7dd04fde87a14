"""A schedule that one line gives in two places, as `17:00: lock up (weekdays)` does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from heartbeatd.reading.dialects.clauses import last_column, trimmed
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.openings import run_in
from heartbeatd.reading.document.markup import asides, has_words, without_asides
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import BadSchedule, Phrase
from heartbeatd.reading.phrases.part import Part
from heartbeatd.reading.vocabulary import said, terms


def with_other_half(cue: Cue, text: str) -> Cue:
    """The other half stays among the line's words, since the task's id comes from those."""
    phrase = cue.phrase
    if phrase is None or cue.is_weak or cue.warning or len(text) > CUE_REACH:
        return cue
    for other in _next_to(cue, text):
        phrase = completed(phrase, other)
    for other in after_work(trimmed(cue.rest)):
        whole = completed(phrase, other) if other and _is_about_the_task(other) else phrase
        if other and whole.has_clock_time and not phrase.has_clock_time:
            cue = replace(cue, assumption=said("assumed_time", other.wording))
        phrase = whole
    return replace(cue, phrase=phrase)


def _is_about_the_task(cue: Cue) -> bool:
    """In `prepare the class (Friday)` and `read the log (overnight)`, the brackets tell of the class and the log."""
    parts = cue.phrase.parts if cue.phrase else ()
    return cue.repeats or not any(part.days or (part.day_parts and not part.times) for part in parts)


def _next_to(cue: Cue, text: str) -> Iterator[Cue | None]:
    yield from (cue_of(trimmed(text[aside.end() :])) for aside in asides(text) if cue.wording in aside[1])
    opening = run_in(trimmed(cue.rest))
    if opening and opening.is_complete and not (opening.is_weak or opening.warning):
        is_mere_word = opening.wording.isascii() and opening.wording.isalpha()  # As in `noon report`.
        yield None if is_mere_word else opening


def after_work(work: str) -> Iterator[Cue | None]:
    """Its closing brackets and its last column. `Closing time: 18:00` is a label with its value."""
    for aside in asides(work)[-1:]:
        if not has_words(work[aside.end() :]) and not makes_exception(without_asides(work)):
            yield cue_of(aside[1])
    if column := last_column(work):
        before, mark, after = column
        if mark not in ":：" and not makes_exception(before):
            yield cue_of(after)


def makes_exception(words: str) -> bool:
    """After `but not at night`, hours in brackets are those in which the work must not be done."""
    return terms("excepting").found_in(words) is not None


def completed(phrase: Phrase, other: Cue | None) -> Phrase:
    """The phrase, with what it leaves open taken from the other words."""
    if other and other.phrase and _is_plain(phrase) and _is_plain(other.phrase):
        with suppress(BadSchedule):  # Words that cannot complete the schedule are about something else.
            return _joined(phrase, other.phrase)
    return phrase


def _is_plain(phrase: Phrase) -> bool:
    return not (phrase.expression or phrase.is_dated or phrase.at_startup or phrase.every_heartbeat)


def _joined(phrase: Phrase, other: Phrase) -> Phrase:
    if all(_gives_time_to(part, ours) for part in other.parts for ours in phrase.parts):
        return other.within(phrase)
    if not all(part.says_hours and not (part.days or part.is_limited) for part in phrase.parts):
        return phrase
    says_hours = any(part.says_hours for part in other.parts)
    if other.is_condition:
        has_room = all(part.interval and not (part.spans or part.day_parts) for part in phrase.parts)
        return phrase if says_hours and not has_room else phrase.narrowed(other)
    is_bare_time = all(part.times and not part.period for part in phrase.parts)
    return phrase.within(other) if is_bare_time and other.recurs and not says_hours else phrase


def _gives_time_to(part: Part, ours: Part) -> bool:
    """A bare clock time, for a schedule with none, or with only the part of the day that it lies in."""
    is_open = not replace(ours, day_parts=()).says_hours and len(ours.day_parts) <= 1
    fits = all(time.fits(day_part) for time in part.times for day_part in ours.day_parts)
    return bool(part.times) and not part.says_days and is_open and fits
