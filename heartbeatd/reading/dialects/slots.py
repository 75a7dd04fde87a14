"""Schedules in a heading, a lead-in or a list item: at its start, in brackets, or after its label."""

import re
from dataclasses import replace
from functools import lru_cache

from heartbeatd.reading.dialects.clauses import BREAK, LONGEST_SLOT, breaks_in, first_clause, trimmed, word_ends
from heartbeatd.reading.dialects.cue import Cue, cue_of, refusal
from heartbeatd.reading.dialects.events import event_in
from heartbeatd.reading.dialects.halves import makes_exception, with_other_half
from heartbeatd.reading.dialects.logs import is_edit_note
from heartbeatd.reading.dialects.openings import (
    continues_schedule,
    opening_adjective,
    opens_order,
    run_in,
    unreadable_slot,
)
from heartbeatd.reading.dialects.prose import glossed_count, glossed_heartbeat, since_last_run
from heartbeatd.reading.document.fields import split_label
from heartbeatd.reading.document.markup import (
    asides,
    has_words,
    without_asides,
    without_outline_number,
)
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import BadSchedule, find_schedule_mention, parse_window
from heartbeatd.reading.vocabulary import terms

_CRONTAB_LINE = re.compile(r"`((?:[\d*/,-]+ +){4}\S+) +")
_MOST_PARTS = 5


def find_cue(node: Node, text: str) -> Cue | None:
    """The schedule or event that the node's own line gives."""
    if node.literal or not text:
        return None
    name = without_outline_number(text) if node.kind is Kind.SECTION else text
    if name != text and (cue := _cue_in(node, name)):
        return replace(cue, rest=trimmed(text.removesuffix(name) + cue.rest))
    return _cue_in(node, text)


def _cue_in(node: Node, text: str) -> Cue | None:
    is_title = node.kind is Kind.SECTION
    cue = _cue_in_words(text, is_title=is_title, has_body=bool(node.children), names_body=node.is_title)
    if cue and node.kind is Kind.PARAGRAPH and not node.is_lead_in and not _stands_in_prose(cue, text):
        return None
    if cue and is_title and terms("adjective").fills(cue.wording) and text == cue.wording + cue.rest:
        cue = replace(cue, rest=text)  # 每日检查 is a name, as a whole.
    if cue and is_title and _leaves_out_a_time(cue):
        cue = replace(
            cue, warning=f"Only “{cue.wording}” was read as the schedule. Put its time of day straight after it."
        )
    return replace(cue, line=node.line, rest=trimmed(cue.rest)) if cue else None


@lru_cache(maxsize=8192)
def _cue_in_words(text: str, *, is_title: bool, has_body: bool, names_body: bool) -> Cue | None:
    """Several dialects ask about the same line."""
    cue = _schedule(text, is_title=is_title, has_body=has_body)
    return with_other_half(cue, text) if cue else event_in(text, first_clause(text).strip(), is_title=names_body)


def _leaves_out_a_time(cue: Cue) -> bool:
    if cue.phrase is None or cue.is_weak or cue.is_complete or cue.warning or terms("clock").found_in(cue.wording):
        return False
    return terms("clock").found_in(cue.rest) is not None and not any(
        is_edit_note(aside[1]) for aside in asides(cue.rest)
    )


def own_cue(node: Node, text: str) -> Cue | None:
    """As `find_cue`, or else a guard on the last run that the line opens with."""
    cue = find_cue(node, text)
    _, value = split_label(text) or ("", text)
    clauses = (text, value, text.rpartition(", ")[2])
    is_guard = not value or any(map(terms("condition_opener").starts, clauses))
    if cue is None and is_guard and not node.literal and (guard := since_last_run(text)):
        return replace(guard, rest=text, line=node.line, is_weak=True, is_guard=True)
    return cue


def is_bare_schedule(text: str) -> bool:
    cue = cue_of(text)
    return cue is not None and cue.phrase is not None


def _stands_in_prose(cue: Cue, text: str) -> bool:
    """A sentence is not a list item: it needs a schedule that could not be the start of a mere remark."""
    if cue.phrase is None or cue.is_weak:
        return bool(cue.error) and text.startswith(cue.wording)
    return bool(terms("recurrence_opener").found_in(cue.wording)) or cue.phrase.has_clock_time


def _schedule(text: str, *, is_title: bool, has_body: bool) -> Cue | None:
    if glossed := glossed_heartbeat(text):
        return glossed[0]
    if gloss := glossed_count(text):
        return gloss
    if leading := _code_span(text) or _leading(text, is_title=is_title):
        return _refined(leading, _bracketed(leading.rest, is_title=is_title)) if is_title else leading
    if bracketed := _bracketed(text, is_title=is_title):
        labelled = _after_label(text, is_title=is_title)
        if labelled and labelled.phrase and bracketed.wording in labelled.wording and asides(labelled.wording):
            return replace(labelled, rest=bracketed.rest)  # The brackets are the end of a longer schedule.
        rest = trimmed(bracketed.rest)
        opening = _leading(rest) or run_in(rest) or (opening_adjective(rest) if is_title else None)
        return _refined(replace(opening, rest=opening.rest or rest), bracketed) if opening else bracketed
    return (
        _after_label(text, is_title=is_title)
        or run_in(text)
        or (_title_ending(text) if is_title or (text.endswith((":", "：")) and has_body) else None)
        or (_before_remark(text) if has_body else None)
        or (opening_adjective(text) if is_title or has_body or breaks_in(text, labels_only=True) else None)
        or unreadable_slot(text)
    )


def _refined(outer: Cue, inner: Cue | None) -> Cue:
    """Join the two halves of `Weekly review (Sunday 18:00)`."""
    if inner is None or outer.phrase is None:
        return outer
    rest = without_asides(outer.rest) if inner.wording in outer.rest else outer.rest
    if inner.phrase is None or (outer.is_weak and inner.phrase.recurs and inner.phrase.has_clock_time):
        return replace(inner, rest=rest)
    try:
        return replace(inner, phrase=inner.phrase.within(outer.phrase), rest=rest)
    except BadSchedule as error:
        return (
            replace(inner, rest=rest) if outer.is_weak else Cue(wording=inner.wording, error=error.message, rest=rest)
        )


def _code_span(text: str) -> Cue | None:
    """A cron line at the start, with or without its command."""
    span = re.match(r"`([^`]{5,200})`", text)
    if not span or span[1][0].isalpha():
        return None
    if cue := cue_of(span[1]):
        return replace(cue, rest=text[span.end() :])
    line = _CRONTAB_LINE.match(text)
    cue = cue_of(line[1]) if line else None
    return replace(cue, rest=f"`{text[line.end() :]}") if line and cue else None


def _leading(text: str, *, is_title: bool = False) -> Cue | None:
    """The longest run of whole clauses, from the start, that is a schedule."""
    cuts = [(match.start(), match.end()) for match in breaks_in(text)] + [(len(text), len(text))]
    if is_title:  # In `Fridays - 15:00 (shop time)`, the second clause ends at its remark.
        remarks = (aside.start() for aside in asides(text[:LONGEST_SLOT])[-1:])
        cuts = sorted(cuts + [(start, start) for start in remarks if start > cuts[0][1]])
    for end, resume in reversed([cut for cut in cuts if cut[0] <= LONGEST_SLOT][:_MOST_PARTS]):
        if cue := cue_of(text[:end]):
            return replace(cue, rest=text[resume:])
    return None


def _bracketed(text: str, *, is_title: bool) -> Cue | None:
    for aside in asides(text[:CUE_REACH])[:_MOST_PARTS]:
        before, after = text[: aside.start()], text[aside.end() :]
        ends_clause = not has_words(without_asides(after)) or BREAK.match(after.strip()) or BREAK.match(after)
        if not (is_title or ends_clause or not has_words(before) or is_bare_schedule(after)) or is_edit_note(aside[1]):
            continue
        if any(makes_exception(before[mark.end() :]) for mark in breaks_in(before)[-1:]) and parse_window(aside[1]):
            continue
        if cue := _in_aside_words(aside[1], is_title=is_title):
            remark = f" ({cue.rest})" if has_words(cue.rest) else ""
            return replace(cue, rest=f"{before.rstrip()}{remark}{after}")
    return None


def _in_aside_words(words: str, *, is_title: bool) -> Cue | None:
    """Brackets may hold remarks beside the schedule, as in `(rotate these, twice a day)`."""
    for start in [0, *(match.end() for match in breaks_in(words))][:_MOST_PARTS]:
        if not (cue := _leading(words[start:].strip())):
            continue
        remarks = trimmed(f"{words[:start]} {trimmed(cue.rest)}")
        if remarks and terms("day_noun").fills(cue.wording):
            return None  # As in "(hour, weekday)".
        is_labelled = breaks_in(words[:start] + cue.wording, labels_only=True)
        if is_labelled and not cue.repeats and not terms("clock").starts(words):
            return None  # As in "(default: 9:00)".
        if continues_schedule(trimmed(cue.rest)) and find_schedule_mention(cue.rest):
            return refusal(words)
        return replace(cue, rest=remarks)
    if cue := since_last_run(words):
        return cue
    if not terms("recurrence_opener").starts(words):
        is_garbled = is_title and terms("clock").found_in(words) and not breaks_in(words, labels_only=True)
        return refusal(words) if is_garbled and not terms("quiet").found_in(words) else None
    cue = run_in(words) or opening_adjective(words)
    if cue and cue.phrase:
        warning = f"Only “{cue.wording}” of “{words}” was read as the schedule. Keep other words out of its brackets."
        return replace(cue, rest=words, is_weak=False, assumption="", warning=warning)
    return replace(cue, rest="") if cue else unreadable_slot(f"{words}:")


def _after_label(text: str, *, is_title: bool) -> Cue | None:
    """`Label: schedule, what to do`, and in a heading also `Title - schedule`."""
    breaks = breaks_in(text, labels_only=True)
    for mark in breaks[:_MOST_PARTS] if is_title else breaks[:1] + breaks[1:][-1:]:
        label, value = text[: mark.start()].strip(), trimmed(text[mark.end() :])
        cue = _leading(value) or _before_aside(value) or _before_order(value)
        if cue is None or (not cue.repeats and terms("edit_label").ends(label)):
            continue
        recurs = bool(terms("recurrence_opener").found_in(cue.wording))
        if not (recurs or is_title or terms("clock").found_in(cue.wording) or (cue.phrase and cue.phrase.recurs)):
            return None
        if not is_title and not cue.repeats and (parse_window(cue.wording) or terms("boundary_label").ends(label)):
            return None
        rest = f"{label}: {trimmed(cue.rest)}" if has_words(cue.rest) else label
        return replace(cue, rest=rest, is_weak=not (recurs or is_title))
    return None


def _before_aside(text: str) -> Cue | None:
    start = next((aside.start() for aside in asides(text)), 0)
    cue = cue_of(text[:start])
    return cue and replace(cue, rest=text[start:])


def _before_remark(text: str) -> Cue | None:
    """`Run weekly (if there is time):`."""
    cue = _before_aside(text) if text.endswith((":", "：")) else None
    return cue if cue and cue.repeats and not has_words(without_asides(cue.rest)) else None


def _before_order(text: str) -> Cue | None:
    cue = run_in(text) if terms("recurrence_opener").starts(text) else None
    rest = trimmed(cue.rest) if cue else ""
    return cue if opens_order(rest) or terms("condition_opener").starts(rest) else None


def _title_ending(text: str) -> Cue | None:
    """`Check the mail every 2 hours`, which in a heading is no passing remark."""
    words = text.rstrip(":： ")
    for start in word_ends(words)[:20]:
        wording = words[start:].strip()
        is_likely = terms("recurrence_opener").starts(wording) or terms("clock").found_in(wording)
        cue = cue_of(wording) if is_likely or terms("firm_opener").starts(wording) else None
        if cue and (is_likely or cue.repeats):
            return replace(cue, rest=words[:start])
    return None
