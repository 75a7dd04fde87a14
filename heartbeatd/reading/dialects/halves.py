"""A schedule that one line gives in two places, as `17:00: lock up (weekdays)` does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from heartbeatd.reading.dialects.clauses import breaks_in, trimmed
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.openings import run_in
from heartbeatd.reading.document.markup import asides, has_words, without_asides
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import BadSchedule, Phrase


def with_other_half(cue: Cue, text: str) -> Cue:
    """The other half stays among the line's words, since the task's id comes from those."""
    phrase = cue.phrase
    if phrase is None or cue.is_weak or cue.warning or len(text) > CUE_REACH:
        return cue
    after_brackets = (cue_of(trimmed(text[aside.end() :])) for aside in asides(text) if cue.wording in aside[1])
    for other in chain(after_brackets, _slots(trimmed(cue.rest))):
        phrase = completed(phrase, other)
    return replace(cue, phrase=phrase)


def completed(phrase: Phrase, other: Cue | None) -> Phrase:
    """The phrase, with what it leaves open taken from the other words."""
    if other and other.phrase and _is_plain(phrase) and _is_plain(other.phrase):
        with suppress(BadSchedule):  # Words that cannot complete the schedule are about something else.
            return _joined(phrase, other.phrase)
    return phrase


def _is_plain(phrase: Phrase) -> bool:
    return not (phrase.expression or phrase.is_dated or phrase.at_startup or phrase.every_heartbeat)


def _slots(words: str) -> Iterator[Cue | None]:
    """Its opening, its closing brackets and its last column. `Closing time: 18:00` is a label with its value."""
    opening = run_in(words)
    yield opening if opening and not (opening.is_weak or opening.warning) and opening.is_complete else None
    for aside in asides(words)[-1:]:
        yield None if has_words(words[aside.end() :]) else cue_of(aside[1])
    bare = without_asides(words)
    for mark in breaks_in(bare, labels_only=True)[-1:]:
        yield cue_of(bare[mark.end() :]) if mark[0] not in ":：" else None


def _joined(phrase: Phrase, other: Phrase) -> Phrase:
    has_time = any(part.says_hours for part in phrase.parts)
    if not has_time and all(part.times and not part.says_days for part in other.parts):
        return other.within(phrase)
    if any(part.days or part.is_limited for part in phrase.parts) or not (has_time and other.is_condition):
        return phrase
    says_hours = any(part.says_hours for part in other.parts)
    has_room = all(part.interval and not (part.spans or part.day_parts) for part in phrase.parts)
    return phrase if says_hours and not has_room else phrase.narrowed(other)
