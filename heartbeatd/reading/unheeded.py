"""Point out times that stand in a running task but have no say in when it runs."""

import re
from collections.abc import Iterator

from heartbeatd.model import Problem, Severity, Task
from heartbeatd.reading.dialects import mood
from heartbeatd.reading.dialects.cue import cue_of
from heartbeatd.reading.dialects.halves import after_work
from heartbeatd.reading.dialects.openings import opening_adjective
from heartbeatd.reading.dialects.prose import may_be_users_day
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key, normal_label, split_label
from heartbeatd.reading.document.markup import asides, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import find_schedule_mention
from heartbeatd.reading.task_fields import fits
from heartbeatd.reading.vocabulary import terms

_CLOCK = re.compile(r"\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m\b| ?点)", re.IGNORECASE)


def unheeded_times(draft: Draft, task: Task, *, is_default: bool) -> Iterator[Problem]:
    """A time in mid-sentence. It is likely to be meant where it recurs, or where we had to assume another."""
    heeded = (task.schedule_words.casefold(), draft.cue.wording.casefold() if draft.cue else "")
    is_named_only = draft.cue is not None and draft.cue.is_weak and not is_default
    for node in draft.heads[: int(is_named_only)] + draft.body:
        if node.is_context or node in draft.restatements or (is_default and draft.cue and draft.cue.line == node.line):
            continue
        mention = _mention(node) or (_adjective(node) if is_default else None)
        mention = mention or (_hours(node) if task.assumptions and not is_default else None)
        mention = mention or (_unread_field(node) if task.assumptions and not is_default else None)
        guard = _daily_guard(node) or _told_when(node) or _loose_column(node) if is_default else None
        mention = guard or mention
        if mention is None or any(mention.casefold() in words for words in heeded):
            continue
        has_clock = terms("clock").found_in(mention) is not None
        names_day = has_clock and terms("weekday_prefix").found_in(mention)
        recurs = bool(terms("recurrence_opener").found_in(mention) or names_day)
        is_cap = terms("cap_opener").ends(node.text.partition(mention)[0]) is not None
        is_placed = (
            node.kind is Kind.SECTION
            or node.key in TIMING_KEYS
            or (is_default and terms("scheduler").found_in(node.source) is not None)
        )
        is_likely = (
            (recurs and not is_cap) or is_placed or guard or (has_clock and not is_default and bool(task.assumptions))
        )
        if is_likely or is_default:
            message = (
                f"“{mention}” is not read as a schedule, so this line runs with “{task.title}”: {task.schedule_words}. "
                f"If it is one, put it first in a list item: “- {mention}: …”."
            )
            yield Problem(node.line, Severity.WARNING if is_likely else Severity.HINT, message)


def _mention(node: Node) -> str | None:
    if node.kind in (Kind.CODE, Kind.TABLE) or node.checked or mood.is_rule_line(node.text):
        return None
    return find_schedule_mention(" | ".join(node.cells)[:CUE_REACH] or node.text[:CUE_REACH]) or _unknown_tag(node)


def _hours(node: Node) -> str | None:
    """`If it is between 8 and 10am` would fail at a time that we assumed."""
    hours = terms("window").found_in(node.text) if terms("condition_opener").starts(node.text) else None
    return hours[0].strip() if hours and not terms("quiet").found_in(node.text) else None


def _unread_field(node: Node) -> str | None:
    """`When: after the last delivery`, in a task whose time we assumed."""
    return plain(node.field.value) if node.field and node.key in TIMING_KEYS and not node.children else None


def _daily_guard(node: Node) -> str | None:
    """`If it is past 18:00 and not yet sent today` takes 48 runs to do the work of one."""
    is_guard = terms("condition_opener").starts(node.text) and terms("not_yet_today").found_in(node.text)
    clock = _CLOCK.search(node.text[:CUE_REACH]) if is_guard else None
    return clock[0] if clock else None


def _told_when(node: Node) -> str | None:
    """`When to check: Friday after lunch`. The label often heads a condition, so it is no schedule field."""
    label, value = split_label(node.text) or ("", "")
    is_timed = terms("clock").found_in(value) or terms("day_name").found_in(value)
    return plain(value) if is_timed and terms("when_label").fills(label) else None


def _loose_column(node: Node) -> str | None:
    """`Call home - Sunday evening` may mean each Sunday or the next."""
    cues = (cue for cue in after_work(node.text[:CUE_REACH]) if cue) if node.kind is Kind.ITEM else ()
    timed = (cue for cue in cues if cue.phrase and all(part.days and part.day_parts for part in cue.phrase.parts))
    return next((cue.wording for cue in timed), None)


def _unknown_tag(node: Node) -> str | None:
    """Brackets in a heading that look like a schedule which the grammar does not know, as `(every 3 tides)` does."""
    tags = (aside[1] for aside in asides(node.text) if node.level)
    return next((tag for tag in tags if terms("every").starts(tag) and not cue_of(tag)), None)


def _adjective(node: Node) -> str | None:
    cue = opening_adjective(node.text) if node.kind is Kind.ITEM else None
    is_name = cue is not None and terms("dated_thing").starts(node.text[len(cue.wording) :].lstrip()) is not None
    return cue.wording if cue and cue.repeats and not is_name else None


def unheeded_title(title: Node | None, default: Draft, task: Task) -> Iterator[Problem]:
    """A file called `Daily check` that gives no cadence runs 48 times a day. `Friday` may be the agent's name."""
    period = terms("period_name").found_in(title.text) if title else None
    if title and not period and (cue := find_cue(title, title.text)) and terms("day_as_name").fills(cue.wording):
        period = terms("day_as_name").found_in(cue.wording)
    if period and default.cue and default.cue.phrase and default.cue.phrase.every_heartbeat:
        message = (
            f"“{period[0]}” in the file's title is not read as a schedule, so this runs {task.schedule_words}. "
            f"If it is one, add “Interval: {period[0]}” under the title."
        )
        yield Problem(default.line, Severity.WARNING, message)


def stray_cadence(found: Sorted, heartbeat: Task) -> Iterator[Problem]:
    """A schedule with no work under it, beside work with no schedule, was probably meant for that work."""
    cadence = found.default.cue
    if cadence is None or cadence.phrase is None or not cadence.phrase.every_heartbeat:
        return
    for draft in found.drafts + found.unused:
        is_timed = draft.cue and draft.cue.phrase and not (draft.cue.is_weak or draft.cue.phrase.is_dated)
        if draft.cue and is_timed and not draft.shelved and _has_no_work(draft):
            message = (
                f"This runs {heartbeat.schedule_words}: “{draft.cue.wording}” in line {draft.line} holds for "
                f"“{draft.title}” only. If it is for the whole file, put “Interval: {draft.cue.wording}” at the top."
            )
            yield Problem(found.default.line, Severity.WARNING, message)
            return
    for node in found.context.body:
        is_about_file = node.line < found.default.line or terms("whole_file").found_in(node.text)
        if is_about_file and (pace := _pace_in(node)):
            message = (
                f"This runs {heartbeat.schedule_words}: “{pace}” in line {node.line} is not read as a schedule. "
                f"If it is the file's, put “Interval: {pace}” at the top."
            )
            yield Problem(found.default.line, Severity.WARNING, message)
            return


def _pace_in(node: Node) -> str | None:
    """How often something happens, in a line above the heartbeat that sets no limit."""
    label, value = (plain(node.cells[0]), plain(node.cells[-1])) if node.cells else split_label(node.text) or ("", "")
    if terms("timing_label").fills(normal_label(label)) and cue_of(value, in_field=True):
        return value
    mention = _mention(node) if node.kind is Kind.PARAGRAPH else None
    is_cap = mention and terms("cap_opener").ends(node.text.partition(mention)[0])
    return mention if mention and terms("recurrence_opener").starts(mention) and not is_cap else None


def _has_no_work(draft: Draft) -> bool:
    """It holds nothing but settings, or only speaks of the heartbeat."""
    head = draft.heads[0]
    if head.is_title and terms("configuration").ends(head.text) and not head.fields(WORK_KEYS):
        return True
    if head.fields(WORK_KEYS) or mood.starts_with_verb(draft.title) or any(map(mood.shows_order, draft.body)):
        return False
    if head.level or (head.is_title and draft.has_schedule_field):
        return all(split_label(node.text) for node in draft.body) and not terms("recurrence_opener").found_in(head.text)
    if head.kind is Kind.PARAGRAPH and not draft.body and not mood.gives_order(draft.opening):
        return True
    if draft.body or (draft.cue and may_be_users_day(draft.opening, draft.cue)):
        return False
    return bool(terms("wake_word").found_in(draft.opening) or not without_asides(draft.opening))


def unheeded_fields(found: Sorted) -> Iterator[Problem]:
    """A task that is written with fields but has no schedule that was read, so that its fields do nothing."""
    for node in found.default.body:
        if node.key in TIMING_KEYS and any(terms("clock").found_in(child.text) for child in node.children):
            message = f"The list under “{node.text}” is not read as a schedule. Keep only times in it."
            yield Problem(node.line, Severity.WARNING, message)
        is_written_as_task = any(fits(child) or child.key is Key.REMIND for child in node.children)
        is_all_fields = all(child.field for child in node.children)
        if is_written_as_task and is_all_fields and node.fields(WORK_KEYS) and node not in found.every_heartbeat:
            message = f"“{node.text}” has no schedule, so it is plain text in the heartbeat. Add a “Schedule:” line."
            yield Problem(node.line, Severity.WARNING, message)
