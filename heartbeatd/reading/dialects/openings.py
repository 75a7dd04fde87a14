"""A schedule that opens a line and runs on into the work or its name, with no mark between them."""

import re
from dataclasses import replace

from heartbeatd.reading.dialects.clauses import breaks_in, first_clause, trimmed, word_ends
from heartbeatd.reading.dialects.cue import Cue, cue_of, refusal
from heartbeatd.reading.dialects.mood import starts_with_verb
from heartbeatd.reading.document.markup import (
    without_asides,
)
from heartbeatd.reading.phrases import find_schedule_mention
from heartbeatd.reading.vocabulary import said, terms

_PATH_VALUE = re.compile(r"[:：] ?`?[\w~.-]*/[!-~]+\.\w+`?$")
_OPEN_BRACKET = re.compile(r"[(（][^)）]*$")


def run_in(text: str) -> Cue | None:
    """A schedule that runs straight into the work, as in `Every Monday check the drains` or 每天 2:00 导出流水."""
    if not (terms("firm_opener").starts(text) or terms("clock").found_in(text[:24]) or text[:1].isdigit()):
        return None
    cue = _opening_words(text)
    if cue is None or not _is_firm(cue):
        return None
    if cue.phrase and _cuts_a_word(cue, text):
        # 每日晚报 does come in the evening, but 每周天气 has nothing to do with Sunday.
        is_hinted = terms("day_part_in_word").ends(cue.wording)
        name = replace(cue, rest=text, is_weak=True, assumption=said("assumed_name", cue.wording))
        return name if is_hinted else opening_adjective(text)
    if cue.phrase and continues_schedule(trimmed(first_clause(cue.rest))):
        warning = f"Only “{cue.wording}” was read as the schedule. Put a colon between the schedule and the work."
        return unreadable_slot(text) or replace(cue, warning=warning)
    return cue


def _opening_words(text: str) -> Cue | None:
    """The longest opening that is a schedule, less any verb at its end: that one belongs to the work."""
    longest = None
    for end in reversed(word_ends(text)):
        may_end = terms("phrase_ending").ends(text[:end]) and not _OPEN_BRACKET.search(text[:end])
        cue = cue_of(text[:end]) if may_end else None
        if cue and longest is None:
            longest = replace(cue, rest=text[end:])
        if cue and longest and cue.phrase == longest.phrase and starts_with_verb(trimmed(text[end:])):
            return replace(cue, rest=text[end:]) if cue.phrase else longest
    return longest


def opens_order(text: str) -> bool:
    """Whatever its verb, 通读一次 is an order."""
    return starts_with_verb(text) or terms("done_once").starts(text) is not None


def _cuts_a_word(cue: Cue, text: str) -> bool:
    """Chinese has no spaces, so a schedule can seem to end inside a word."""
    last = len(text) - len(cue.rest) - 1
    return terms("word_with_time").starts(text[last:]) is not None and not starts_with_verb(cue.rest)


def _is_firm(cue: Cue) -> bool:
    """The opening words are a schedule, and not the start of `Monday's figures`, 每日日志 or 3 点建议."""
    if terms("possessive").starts(cue.rest) or terms("possessive").ends(cue.wording):
        return False
    if terms("adjective").fills(cue.wording) or terms("bare_hour").fills(cue.wording):
        # Chinese puts no space inside a phrase, so one there parts the time from the work.
        return opens_order(trimmed(cue.rest)) or (cue.rest.startswith(" ") and not cue.wording.isascii())
    return bool(terms("firm_opener").starts(cue.wording) or terms("clock").found_in(cue.wording) or _is_dated(cue))


def _is_dated(cue: Cue) -> bool:
    return cue.phrase is not None and cue.phrase.is_dated and len(re.findall(r"\d+", cue.wording)) > 1


def continues_schedule(rest: str) -> bool:
    return terms("joiner").starts(rest) is not None


def opening_adjective(text: str) -> Cue | None:
    """`Weekly review` is done weekly, but `Daily notes` are not done daily."""
    opening = terms("adjective").starts(text)
    if not opening or not (cue := cue_of(text[: opening.end()])):
        return None
    name = trimmed(without_asides(text[opening.end() :]))
    name = name[: breaks[0].start()] if (breaks := breaks_in(name, labels_only=True)) else name
    is_thing = terms("dated_thing").fills(name) or terms("rules").ends(name)
    is_setting = _PATH_VALUE.search(text) or terms("set_to_no").ends(text)
    if is_thing or is_setting or text[opening.end() :].startswith(("-", "_", "'", "’")):
        return None
    return replace(cue, rest=text, is_weak=True, assumption=said("assumed_name", cue.wording))


def unreadable_slot(text: str) -> Cue | None:
    """A short opening such as `Every second blue moon:` was meant as a schedule, and must not pass for prose."""
    breaks = breaks_in(text, labels_only=True)
    slot = text[: breaks[0].start()].strip() if breaks else ""
    mention = find_schedule_mention(slot) if terms("recurrence_opener").starts(slot) else None
    opens = mention and not terms("adjective").fills(mention) and slot.lower().startswith(mention.lower()[:2])
    has_both = terms("recurrence_opener").starts(slot) and terms("clock").ends(slot)
    if not (opens or has_both or terms("counted_opener").starts(slot)):
        return None
    return replace(refusal(slot), rest=text[breaks[0].end() :])
