"""Point out work that does not run, where that is our reading and not the writer's word."""

from collections.abc import Iterator

from heartbeatd.model import Problem, Severity, Task, TaskState
from heartbeatd.reading.building import PAST
from heartbeatd.reading.dialects import handover, marks, mood, sections
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.events import OCCASION
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, Key
from heartbeatd.reading.document.node import Kind
from heartbeatd.reading.draft import Draft
from heartbeatd.reading.vocabulary import terms


def unrun_tasks(tasks: dict[Draft, Task], *, is_idle: bool) -> list[Problem]:
    unrun = {draft: task for draft, task in tasks.items() if task.state is not TaskState.ACTIVE and not draft.problems}
    problems = {problem.line: problem for draft, task in unrun.items() for problem in _unrun_orders(draft, task)}
    if is_idle and len(unrun) == len(tasks):
        problems |= {problem.line: problem for problem in _only_events(tasks)}
    return list(problems.values())


def _unrun_orders(draft: Draft, task: Task) -> Iterator[Problem]:
    """A section that we, and not its writer, have put aside, although it still gives orders."""
    orders = [
        node for node in draft.body if not (node.checked or mood.is_ticked(node)) and mood.opens_with_request(node.text)
    ]
    event = draft.cue.event if draft.cue and task.state is TaskState.MANUAL else ""
    is_record = task.reason == marks.LOG or (task.reason == PAST and any(node.level for node in draft.body))
    is_declared = any(node.key is Key.TRIGGER for node in draft.heads)
    if (
        event
        and (draft.heads[0].is_title or draft.has_schedule_field)
        and not (is_declared or terms("plain_event").found_in(event))
    ):
        yield Problem(draft.line, Severity.WARNING, OCCASION)
    elif task.reason == marks.ELSEWHERE and (
        handover.is_about_watching(draft.title) or any(map(mood.has_empty_box, draft.body))
    ):
        yield Problem(draft.line, Severity.WARNING, marks.MAYBE_ELSEWHERE)
    elif is_record and len(orders) > 1:
        message = (
            f"This does not run, since {task.reason}, yet line {orders[0].line} reads as an order. "
            "If it should run, change the title."
        )
        yield Problem(draft.line, Severity.WARNING, message)


def _only_events(tasks: dict[Draft, Task]) -> Iterator[Problem]:
    """In a file that would never run by itself, what we took for an event may be the writer's word for a heartbeat."""
    for draft, task in tasks.items():
        event = draft.cue.event if draft.cue and task.state is TaskState.MANUAL else ""
        if event and not (draft.has_schedule_field or terms("on_demand").fills(event)):
            yield Problem(draft.line, Severity.WARNING, f"Nothing in this file runs by itself. {OCCASION}")
            return


def unrun_context(context: Draft, *, is_idle: bool) -> Iterator[Problem]:
    for node in context.body:
        if node.kind not in (Kind.ITEM, Kind.PARAGRAPH, Kind.SECTION):
            continue
        cue = None if mood.is_rule_line(node.text) else find_cue(node, node.text)
        is_timed_order = cue is not None and ((cue.repeats and _may_be_task(cue)) or bool(cue.error and node.level))
        is_order = is_idle and node.kind is not Kind.SECTION and _is_plain_order(node.text)
        is_named = bool(node.level and cue and cue.is_weak and cue.repeats)
        is_timed_order = is_timed_order or (is_named and not sections.is_rules_section(node, node.text))
        if is_timed_order or is_order or (node.literal and node.fields(TIMING_KEYS)):
            message = "This stands among rules or notes, so it is context and does not run. If it should, move it out."
            yield Problem(node.line, Severity.WARNING, message)


def _is_plain_order(text: str) -> bool:
    """In a file that makes no run, a line that orders a check or a command, or makes an exception to its silence."""
    is_command = terms("run_verb").starts(text) and "`" in text
    is_exception = (
        terms("silence_token").found_in(text) and terms("exception").found_in(text) and mood.gives_order(text)
    )
    return bool(terms("check_verb").starts(text) or is_command or is_exception) and not terms("help").found_in(text)


def _may_be_task(cue: Cue) -> bool:
    """`Sundays: be brief` is a rule, but a rule seldom has a clock time."""
    has_clock = cue.phrase is not None and cue.phrase.has_clock_time and not mood.is_rule_line(cue.rest)
    return has_clock or mood.starts_with_verb(cue.rest)
