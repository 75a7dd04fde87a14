"""Point out what the reading may have got wrong: times that have no say, and work that does not run."""

from collections.abc import Iterator

from heartbeatd.model import Problem, Severity, Task, TaskKind, TaskState
from heartbeatd.reading.dialects import mood, sections
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.doubts import beside_live_section, doubt_about_title, doubts, doubts_in_heartbeat
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.unheeded import stray_cadence, unheeded_fields, unheeded_times, unheeded_title
from heartbeatd.reading.unjoined import unjoined_half
from heartbeatd.reading.unrun import unrun_context, unrun_tasks


def advice(root: Node, title: Node | None, found: Sorted, tasks: dict[Draft, Task]) -> Iterator[Problem]:
    sidelined = beside_live_section(root)
    is_idle = not any(task.state is TaskState.ACTIVE for task in tasks.values())
    yield from unrun_context(found.context, is_idle=is_idle)
    yield from unrun_tasks(tasks, is_idle=is_idle)
    if any(tasks[draft].state is TaskState.ACTIVE for draft in found.drafts):
        message = (
            "At the top of the file, this field holds for the heartbeat only. Repeat it in each task that needs it."
        )
        yield from (Problem(node.line, Severity.WARNING, message) for node in found.default.fields)
    for draft, task in tasks.items():
        if task.state is TaskState.ACTIVE and draft is not found.default:
            yield from doubts(draft, sidelined)
            yield from unjoined_half(draft, task)
        if task.state is not TaskState.ACTIVE or task.kind is not TaskKind.PROMPT:
            continue
        if draft is found.default:
            yield from unheeded_times(draft, task, is_default=True)
            yield from unheeded_fields(found)
            yield from () if found.every_heartbeat else _aimless(draft)
            yield from unheeded_title(title, draft, task)
            yield from doubt_about_title(title, draft)
            yield from stray_cadence(found, task)
            yield from doubts_in_heartbeat(draft, found.every_heartbeat)
        elif not draft.has_schedule_field:
            yield from unheeded_times(draft, task, is_default=False)


def _aimless(default: Draft) -> Iterator[Problem]:
    """Sections of notes in unusual words would keep a heartbeat going that has nothing to do."""
    if default.body[0].kind is not Kind.SECTION or any(map(_shows_work, default.body)):
        return
    message = "No line here reads as an order, yet it runs at every heartbeat. If it is only notes, call it “Notes”."
    yield Problem(default.line, Severity.WARNING, message)


def _shows_work(node: Node) -> bool:
    return node.kind is Kind.CODE or mood.asks(node) or (node.is_title and sections.names_work(node.text))
