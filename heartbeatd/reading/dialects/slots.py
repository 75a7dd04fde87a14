"""Schedules in a heading, a lead-in or a list item: at its start, in brackets, or after its label."""

import re
from dataclasses import replace

from heartbeatd.reading.dialects.cue import Cue, cue_of, refusal
from heartbeatd.reading.dialects.events import event_in
from heartbeatd.reading.dialects.logs import is_edit_note
from heartbeatd.reading.dialects.mood import starts_with_verb
from heartbeatd.reading.dialects.prose import glossed_count, glossed_heartbeat, since_last_run
from heartbeatd.reading.document.fields import split_label
from heartbeatd.reading.document.markup import (
    asides,
    has_words,
    without_asides,
    without_decoration,
    without_outline_number,
)
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import BadSchedule, find_schedule_mention, parse_window
from heartbeatd.reading.vocabulary import language_of, said, terms

_DASH_OUTSIDE_HOURS = r"(?<!:\d\d)(?<![\d ][AaPp][Mm])\s[-–]\s|\s[-–]\s(?!\d\d?(?::\d\d| ?[AaPp][Mm]\b))"
_LABEL_BREAK = rf"(?<!\d)[:：](?!//)|[:：](?!\d\d|//)|{_DASH_OUTSIDE_HOURS}|\s[|·@]\s|\s--\s|[—→｜]+|->|=>"
_BREAKS = re.compile(
    rf"(?P<aside>[(（][^()（）]*[)）]|`[^`]*`)|(?P<label>{_LABEL_BREAK})|,(?!\d\d\d\b)|[，;；。]|\.(?:\s|$)"
)
_WORD_END = re.compile(r"(?<=[^\s])(?=[\s(])|(?<=[^\x00-\x7f])|(?<=\S)(?=[^\x00-\x7f])")
_CRONTAB_LINE = re.compile(r"`((?:[\d*/,-]+ +){4}\S+) +")
_PATH_VALUE = re.compile(r"[:：] ?`?[\w~.-]*/[!-~]+\.\w+`?$")
_OPEN_BRACKET = re.compile(r"[(（][^)）]*$")
_EDGES = " \t:：,，;；-–—|｜→·、"
_LONGEST_SLOT = 100
_LONGEST_RUN_IN = {"en": 60, "zh": 32}
_MOST_PARTS = 5


def find_cue(node: Node, text: str) -> Cue | None:
    """The schedule or event that the node's own line gives."""
    if node.literal or not text:
        return None
    name = without_outline_number(text) if node.kind is Kind.SECTION else text
    if name != text and (cue := _cue_in(node, name)):
        return replace(cue, rest=_trimmed(text.removesuffix(name) + cue.rest))
    return _cue_in(node, text)


def _cue_in(node: Node, text: str) -> Cue | None:
    is_title = node.kind is Kind.SECTION
    cue = _schedule(text, is_title=is_title, has_body=bool(node.children))
    cue = cue or event_in(text, first_clause(text).strip(), is_title=node.is_title)
    if cue and node.kind is Kind.PARAGRAPH and not node.is_lead_in and not _stands_in_prose(cue, text):
        return None
    if cue and is_title and terms("adjective").fills(cue.wording) and text == cue.wording + cue.rest:
        cue = replace(cue, rest=text)  # 每日检查 is a name, as a whole.
    if cue and is_title and _leaves_out_a_time(cue):
        cue = replace(
            cue, warning=f"Only “{cue.wording}” was read as the schedule. Put its time of day straight after it."
        )
    return replace(cue, line=node.line, rest=_trimmed(cue.rest)) if cue else None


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
        rest = _trimmed(bracketed.rest)
        opening = _leading(rest) or _run_in(rest) or (opening_adjective(rest) if is_title else None)
        return _refined(replace(opening, rest=opening.rest or rest), bracketed) if opening else bracketed
    return (
        _after_label(text, is_title=is_title)
        or _run_in(text)
        or (_title_ending(text) if is_title or (text.endswith((":", "：")) and has_body) else None)
        or (_before_remark(text) if has_body else None)
        or (opening_adjective(text) if is_title or has_body or _breaks(text, labels_only=True) else None)
        or _unreadable_slot(text)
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


def _breaks(text: str, *, labels_only: bool = False) -> list[re.Match[str]]:
    found = _BREAKS.finditer(text[:CUE_REACH])
    return [match for match in found if not match["aside"] and (match["label"] or not labels_only)]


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
    cuts = [(match.start(), match.end()) for match in _breaks(text)] + [(len(text), len(text))]
    if is_title:  # In `Fridays - 15:00 (shop time)`, the second clause ends at its remark.
        remarks = (aside.start() for aside in asides(text[:_LONGEST_SLOT])[-1:])
        cuts = sorted(cuts + [(start, start) for start in remarks if start > cuts[0][1]])
    for end, resume in reversed([cut for cut in cuts if cut[0] <= _LONGEST_SLOT][:_MOST_PARTS]):
        if cue := cue_of(text[:end]):
            return replace(cue, rest=text[resume:])
    return None


def _bracketed(text: str, *, is_title: bool) -> Cue | None:
    for aside in asides(text[:CUE_REACH])[:_MOST_PARTS]:
        before, after = text[: aside.start()], text[aside.end() :]
        ends_clause = not has_words(without_asides(after)) or _BREAKS.match(after.strip()) or _BREAKS.match(after)
        if not (is_title or ends_clause or not has_words(before)) or is_edit_note(aside[1]):
            continue
        if cue := _in_aside_words(aside[1], is_title=is_title):
            remark = f" ({cue.rest})" if has_words(cue.rest) else ""
            return replace(cue, rest=f"{before.rstrip()}{remark}{after}")
    return None


def _in_aside_words(words: str, *, is_title: bool) -> Cue | None:
    """Brackets may hold remarks beside the schedule, as in `(rotate these, twice a day)`."""
    for start in [0, *(match.end() for match in _breaks(words))][:_MOST_PARTS]:
        if not (cue := _leading(words[start:].strip())):
            continue
        remarks = _trimmed(f"{words[:start]} {_trimmed(cue.rest)}")
        if remarks and terms("day_noun").fills(cue.wording):
            return None  # As in "(hour, weekday)".
        is_labelled = _breaks(words[:start] + cue.wording, labels_only=True)
        if is_labelled and not cue.repeats and not terms("clock").starts(words):
            return None  # As in "(default: 9:00)".
        if _continues_schedule(_trimmed(cue.rest)) and find_schedule_mention(cue.rest):
            return refusal(words)
        return replace(cue, rest=remarks)
    if cue := since_last_run(words):
        return cue
    if not terms("recurrence_opener").starts(words):
        is_garbled = is_title and terms("clock").found_in(words) and not _breaks(words, labels_only=True)
        return refusal(words) if is_garbled and not terms("quiet").found_in(words) else None
    cue = _run_in(words) or opening_adjective(words)
    if cue and cue.phrase:
        warning = f"Only “{cue.wording}” of “{words}” was read as the schedule. Keep other words out of its brackets."
        return replace(cue, rest=words, is_weak=False, assumption="", warning=warning)
    return replace(cue, rest="") if cue else _unreadable_slot(f"{words}:")


def _after_label(text: str, *, is_title: bool) -> Cue | None:
    """`Label: schedule, what to do`, and in a heading also `Title - schedule`."""
    breaks = _breaks(text, labels_only=True)
    for mark in breaks[:_MOST_PARTS] if is_title else breaks[:1] + breaks[1:][-1:]:
        label, value = text[: mark.start()].strip(), _trimmed(text[mark.end() :])
        cue = _leading(value) or _before_aside(value) or _before_order(value)
        if cue is None or (not cue.repeats and terms("edit_label").ends(label)):
            continue
        recurs = bool(terms("recurrence_opener").found_in(cue.wording))
        if not (recurs or is_title or terms("clock").found_in(cue.wording) or (cue.phrase and cue.phrase.recurs)):
            return None
        if not is_title and not cue.repeats and parse_window(cue.wording):
            return None
        rest = f"{label}: {_trimmed(cue.rest)}" if has_words(cue.rest) else label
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
    cue = _run_in(text) if terms("recurrence_opener").starts(text) else None
    rest = _trimmed(cue.rest) if cue else ""
    return cue if _opens_order(rest) or terms("condition_opener").starts(rest) else None


def _opens_order(text: str) -> bool:
    """Whatever its verb, 通读一次 is an order."""
    return starts_with_verb(text) or terms("done_once").starts(text) is not None


def _run_in(text: str) -> Cue | None:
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
    if cue.phrase and _continues_schedule(_trimmed(first_clause(cue.rest))):
        warning = f"Only “{cue.wording}” was read as the schedule. Put a colon between the schedule and the work."
        return _unreadable_slot(text) or replace(cue, warning=warning)
    return cue


def _opening_words(text: str) -> Cue | None:
    """The longest opening that is a schedule, less any verb at its end: that one belongs to the work."""
    longest = None
    for end in reversed(_word_ends(text)):
        may_end = terms("phrase_ending").ends(text[:end]) and not _OPEN_BRACKET.search(text[:end])
        cue = cue_of(text[:end]) if may_end else None
        if cue and longest is None:
            longest = replace(cue, rest=text[end:])
        if cue and longest and cue.phrase == longest.phrase and starts_with_verb(_trimmed(text[end:])):
            return replace(cue, rest=text[end:]) if cue.phrase else longest
    return longest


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
        return _opens_order(_trimmed(cue.rest)) or (cue.rest.startswith(" ") and not cue.wording.isascii())
    return bool(terms("firm_opener").starts(cue.wording) or terms("clock").found_in(cue.wording) or _is_dated(cue))


def first_clause(text: str) -> str:
    return text[: next((match.start() for match in _breaks(text)), len(text))]


def _is_dated(cue: Cue) -> bool:
    return cue.phrase is not None and cue.phrase.is_dated and len(re.findall(r"\d+", cue.wording)) > 1


def _word_ends(text: str) -> list[int]:
    longest = _LONGEST_RUN_IN[language_of(text[:_LONGEST_SLOT])]
    reach = min([longest, *(match.start() for match in _breaks(text, labels_only=True))])
    return [match.start() for match in _WORD_END.finditer(text[: reach + 1] + " ") if 0 < match.start() <= reach]


def _continues_schedule(rest: str) -> bool:
    return terms("joiner").starts(rest) is not None


def _title_ending(text: str) -> Cue | None:
    """`Check the mail every 2 hours`, which in a heading is no passing remark."""
    words = text.rstrip(":： ")
    for start in _word_ends(words)[:20]:
        wording = words[start:].strip()
        is_likely = terms("recurrence_opener").starts(wording) or terms("clock").found_in(wording)
        cue = cue_of(wording) if is_likely or terms("firm_opener").starts(wording) else None
        if cue and (is_likely or cue.repeats):
            return replace(cue, rest=words[:start])
    return None


def opening_adjective(text: str) -> Cue | None:
    """`Weekly review` is done weekly, but `Daily notes` are not done daily."""
    opening = terms("adjective").starts(text)
    if not opening or not (cue := cue_of(text[: opening.end()])):
        return None
    name = _trimmed(without_asides(text[opening.end() :]))
    name = name[: breaks[0].start()] if (breaks := _breaks(name, labels_only=True)) else name
    is_thing = terms("dated_thing").fills(name) or terms("rules").ends(name)
    if is_thing or _PATH_VALUE.search(text) or text[opening.end() :].startswith(("-", "_", "'", "’")):
        return None
    return replace(cue, rest=text, is_weak=True, assumption=said("assumed_name", cue.wording))


def _unreadable_slot(text: str) -> Cue | None:
    """A short opening such as `Every second blue moon:` was meant as a schedule, and must not pass for prose."""
    breaks = _breaks(text, labels_only=True)
    slot = text[: breaks[0].start()].strip() if breaks else ""
    mention = find_schedule_mention(slot) if terms("recurrence_opener").starts(slot) else None
    opens = mention and not terms("adjective").fills(mention) and slot.lower().startswith(mention.lower()[:2])
    has_both = terms("recurrence_opener").starts(slot) and terms("clock").ends(slot)
    if not (opens or has_both or terms("counted_opener").starts(slot)):
        return None
    return replace(refusal(slot), rest=text[breaks[0].end() :])


def _trimmed(text: str) -> str:
    return without_decoration(text.strip(_EDGES)).strip(_EDGES)
