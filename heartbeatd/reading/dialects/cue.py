"""What one place in the file says about when to run."""

from dataclasses import dataclass
from functools import lru_cache

from heartbeatd.reading.phrases import BadSchedule, Phrase, PhraseError, parse_phrase
from heartbeatd.reading.vocabulary import terms


@dataclass(frozen=True, slots=True, kw_only=True)
class Cue:
    """A schedule, a fault in one, or an event. With none of the three, it is a task that follows another."""

    wording: str = ""
    phrase: Phrase | None = None
    error: str = ""
    event: str = ""
    rest: str = ""
    """The line's other words."""
    line: int = 0
    is_weak: bool = False
    """It could also be a mere name or remark, so it yields to a schedule that is plainly stated."""
    is_guard: bool = False
    """It comes from a sentence about the last run."""
    assumption: str = ""
    warning: str = ""
    condition: str = ""

    @property
    def repeats(self) -> bool:
        return self.phrase is not None and (self.phrase.recurs or self.phrase.every_heartbeat)

    @property
    def is_complete(self) -> bool:
        """It leaves no time of day for another cue to give."""
        phrase = self.phrase
        return phrase is not None and (phrase.has_clock_time or phrase.every_heartbeat or self.is_frequency)

    @property
    def is_frequency(self) -> bool:
        is_rate = self.phrase is not None and any(part.per_day for part in self.phrase.parts)
        return is_rate or any(terms(sort).found_in(self.wording) for sort in ("duration", "short_unit"))


@lru_cache(maxsize=8192)
def parsed(wording: str) -> Phrase | PhraseError:
    """Most words that are tried are no schedule, and the same ones are tried at every save, so refusals are kept."""
    try:
        return parse_phrase(wording)
    except PhraseError as error:
        return type(error)(error.message)


def cue_of(wording: str, *, in_field: bool = False) -> Cue | None:
    """The cue that these words are as a whole. Outside a field, `5 min` is how long a job takes, not how often."""
    for words in filter(None, dict.fromkeys((wording.strip(), without_filler(wording)))):
        result = parsed(words)
        if isinstance(result, Phrase):
            return Cue(wording=words, phrase=result) if in_field or not result.is_duration else None
        if isinstance(result, BadSchedule) and (in_field or _is_meant_as_schedule(words)):
            return Cue(wording=words, error=result.message)
    return None


def refusal(wording: str) -> Cue:
    """The cue for words that were meant as a schedule and are not one."""
    result = parsed(wording)
    message = result.message if isinstance(result, PhraseError) else f"“{wording}” is more than a schedule."
    return Cue(wording=wording, error=message)


def without_filler(wording: str) -> str:
    """Drop the `run` of `run every hour`, and the 执行 of 每小时执行."""
    words = wording.strip(" .。:：,，")
    if opening := terms("schedule_filler").starts(words):
        words = words[opening.end() :]
    if ending := terms("schedule_filler").ends(words):
        words = words[: ending.start()]
    return words.strip(" :：,，")


def _is_meant_as_schedule(words: str) -> bool:
    """`Today` and `1-2` are not, although the grammar can say what is wrong with them."""
    return bool(terms("recurrence_opener").found_in(words) or terms("clock").found_in(words))
