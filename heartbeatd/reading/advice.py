"""Point out what the reading may have got wrong: times that have no say, and work that does not run."""

from collections.abc import Iterator

from heartbeatd.model import Problem, Severity, Task, TaskKind, TaskState
from heartbeatd.reading.dialects import marks, mood, sections
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.events import OCCASION
from heartbeatd.reading.dialects.prose import stated_cadence
from heartbeatd.reading.dialects.slots import find_cue, opening_adjective
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key
from heartbeatd.reading.document.markup import asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.doubts import beside_live_section, doubts, doubts_in_heartbeat
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import find_schedule_mention
from heartbeatd.reading.task_fields import fits
from heartbeatd.reading.vocabulary import terms


def advice(root: Node, title: Node | None, found: Sorted, tasks: dict[Draft, Task]) -> Iterator[Problem]:
    sidelined = beside_live_section(root)
    is_idle = not any(task.state is TaskState.ACTIVE for task in tasks.values())
    yield from _unrun_context(found.context, is_idle=is_idle)
    if is_idle and not any(draft.problems for draft in tasks):
        yield from _only_events(tasks)
    if any(tasks[draft].state is TaskState.ACTIVE for draft in found.drafts):
        message = (
            "At the top of the file, this field holds for the heartbeat only. Repeat it in each task that needs it."
        )
        yield from (Problem(node.line, Severity.WARNING, message) for node in found.default.fields)
    for draft, task in tasks.items():
        if task.state is TaskState.ACTIVE and draft is not found.default:
            yield from doubts(draft, sidelined)
        if task.reason == marks.ELSEWHERE and not draft.problems and any(map(mood.has_empty_box, draft.body)):
            yield Problem(draft.line, Severity.WARNING, marks.MAYBE_ELSEWHERE)
        if task.state is not TaskState.ACTIVE or task.kind is not TaskKind.PROMPT:
            continue
        if draft is found.default:
            yield from _unheeded_times(draft, task, is_default=True)
            yield from _unheeded_fields(found)
            yield from _aimless(draft)
            yield from _unheeded_title(title, draft, task)
            yield from doubts_in_heartbeat(draft, found.every_heartbeat)
        elif not draft.has_schedule_field:
            yield from _unheeded_times(draft, task, is_default=False)


def _unheeded_times(draft: Draft, task: Task, *, is_default: bool) -> Iterator[Problem]:
    """A time in mid-sentence. It is likely to be meant where it recurs, or where we had to assume another."""
    own_wording = draft.cue.wording if draft.cue else ""
    is_named_only = draft.cue is not None and draft.cue.is_weak and not is_default
    for node in draft.heads[: int(is_named_only)] + draft.body:
        mention = None if node.is_context else _mention(node) or (_adjective(node) if is_default else None)
        mention = mention or (_hours(node) if task.assumptions and not (is_default or node.is_context) else None)
        if mention is None or any(
            mention.casefold() in words.casefold() for words in (task.schedule_words, own_wording)
        ):
            continue
        has_clock = terms("clock").found_in(mention) is not None
        names_day = has_clock and terms("weekday_prefix").found_in(mention) and node.kind is Kind.PARAGRAPH
        recurs = bool(terms("recurrence_opener").found_in(mention) or names_day)
        is_cap = terms("cap_opener").ends(node.text.partition(mention)[0]) is not None
        is_placed = node.kind is Kind.SECTION or (is_default and terms("scheduler").found_in(node.source) is not None)
        is_likely = (recurs and not is_cap) or is_placed or (has_clock and not is_default and bool(task.assumptions))
        if is_likely or is_default:
            message = (
                f"“{mention}” is not read as a schedule, so this line runs with “{task.title}”: {task.schedule_words}. "
                f"If it is one, put it first in a list item: “- {mention}: …”."
            )
            yield Problem(node.line, Severity.WARNING if is_likely else Severity.HINT, message)


def _mention(node: Node) -> str | None:
    if node.kind in (Kind.CODE, Kind.TABLE) or node.key in TIMING_KEYS or node.checked or mood.is_rule_line(node.text):
        return None
    mention = find_schedule_mention(" | ".join(node.cells)[:CUE_REACH] or node.text[:CUE_REACH]) or _unknown_tag(node)
    return mention if mention and not stated_cadence(node.text, is_opening=False) else None


def _hours(node: Node) -> str | None:
    """`If it is between 8 and 10am` would fail at a time that we assumed."""
    hours = terms("window").found_in(node.text) if terms("condition_opener").starts(node.text) else None
    return hours[0].strip() if hours and not terms("quiet").found_in(node.text) else None


def _unknown_tag(node: Node) -> str | None:
    """Brackets in a heading that look like a schedule which the grammar does not know, as `(every 3 tides)` does."""
    tags = (aside[1] for aside in asides(node.text) if node.level)
    return next((tag for tag in tags if terms("every").starts(tag) and not cue_of(tag)), None)


def _adjective(node: Node) -> str | None:
    cue = opening_adjective(node.text) if node.kind is Kind.ITEM else None
    is_name = cue is not None and terms("dated_thing").starts(node.text[len(cue.wording) :].lstrip()) is not None
    return cue.wording if cue and cue.repeats and not is_name else None


def _aimless(default: Draft) -> Iterator[Problem]:
    """Sections of notes in unusual words would keep a heartbeat going that has nothing to do."""
    if default.body[0].kind is not Kind.SECTION or any(map(_shows_work, default.body)):
        return
    message = "No line here reads as an order, yet it runs at every heartbeat. If it is only notes, call it “Notes”."
    yield Problem(default.line, Severity.WARNING, message)


def _shows_work(node: Node) -> bool:
    return node.kind is Kind.CODE or mood.asks(node) or (node.is_title and sections.names_work(node.text))


def _only_events(tasks: dict[Draft, Task]) -> Iterator[Problem]:
    """In a file that would never run by itself, what we took for an event may be the writer's word for a heartbeat."""
    for draft, task in tasks.items():
        event = draft.cue.event if draft.cue and task.state is TaskState.MANUAL else ""
        if event and not (draft.has_schedule_field or terms("on_demand").fills(event)):
            yield Problem(draft.line, Severity.WARNING, f"Nothing in this file runs by itself. {OCCASION}")
            return


def _unheeded_title(title: Node | None, default: Draft, task: Task) -> Iterator[Problem]:
    """A file called `Daily check` that gives no cadence runs 48 times a day."""
    period = terms("period_name").found_in(title.text) if title else None
    if period and default.cue and default.cue.phrase and default.cue.phrase.every_heartbeat:
        message = (
            f"“{period[0]}” in the file's title is not read as a schedule, so this runs {task.schedule_words}. "
            f"If it is one, add “Interval: {period[0]}” under the title."
        )
        yield Problem(default.line, Severity.WARNING, message)


def _unheeded_fields(found: Sorted) -> Iterator[Problem]:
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


def _may_be_task(cue: Cue) -> bool:
    """`Sundays: be brief` is a rule, but a rule seldom has a clock time."""
    has_clock = cue.phrase is not None and cue.phrase.has_clock_time and not mood.is_rule_line(cue.rest)
    return has_clock or mood.starts_with_verb(cue.rest)


def _unrun_context(context: Draft, *, is_idle: bool) -> Iterator[Problem]:
    for node in context.body:
        if node.kind not in (Kind.ITEM, Kind.PARAGRAPH, Kind.SECTION) or mood.is_rule_line(node.text):
            continue
        cue = find_cue(node, node.text)
        is_timed_order = cue is not None and ((cue.repeats and _may_be_task(cue)) or bool(cue.error and node.level))
        is_order = is_idle and node.kind is Kind.ITEM and terms("check_verb").starts(node.text) is not None
        is_named = bool(node.level and cue and cue.is_weak and cue.repeats)
        is_timed_order = is_timed_order or (is_named and not sections.is_rules_section(node, node.text))
        if is_timed_order or is_order or (node.literal and node.fields(TIMING_KEYS)):
            message = "This stands among rules or notes, so it is context and does not run. If it should, move it out."
            yield Problem(node.line, Severity.WARNING, message)
