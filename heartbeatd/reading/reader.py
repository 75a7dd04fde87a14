"""The steps from the text of a HEARTBEAT.md to its tasks."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from heartbeatd.model import Language, Problem, Reading, Severity, Task, TaskState
from heartbeatd.reading.advice import advice
from heartbeatd.reading.building import Builder
from heartbeatd.reading.dialects import hosts, marks
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.keyed import take_front_matter, take_task_entries
from heartbeatd.reading.dialects.tables import expand_tables
from heartbeatd.reading.dialects.timetable import time_named_sections
from heartbeatd.reading.dialects.titled import group_fields
from heartbeatd.reading.document.blocks import read_blocks
from heartbeatd.reading.document.fields import Key
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.document.outline import outline
from heartbeatd.reading.document.source import Source, read_source
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.identity import HEARTBEAT_ID, Ids
from heartbeatd.reading.limits import MAX_FILE_BYTES, LimitError
from heartbeatd.reading.links import link
from heartbeatd.reading.options import ReadOptions
from heartbeatd.reading.phrases import BadSchedule, ScheduleOptions
from heartbeatd.reading.preamble import Preamble, quiet_hours, read_preamble, take_title
from heartbeatd.reading.prompt_text import joined
from heartbeatd.reading.roles import line_roles
from heartbeatd.reading.scheduling import build, merged, usual_gap
from heartbeatd.reading.sorting import Sorter
from heartbeatd.reading.task_fields import HEARTBEAT_KEYS, bare_value, fits
from heartbeatd.reading.unscheduled import drop_empty_drafts, settle_default
from heartbeatd.reading.vocabulary import language_of, wording

_LISTED_LAST = (marks.STRUCK, marks.FINISHED, marks.EXAMPLE, marks.PLACEHOLDER, marks.LOG)


@dataclass(frozen=True, slots=True)
class Document:
    source: Source
    root: Node
    title: Node | None
    name: str
    """From the front matter."""
    entries: list[Node]
    """Those of its `tasks:` blocks."""


def read_heartbeat(text: str, options: ReadOptions) -> Reading:
    """Read a whole file. A fault in it is a Problem in the result, never an exception."""
    try:
        return _read(text, options)
    except LimitError as error:
        return Reading(zone=options.zone, problems=(Problem(error.line, Severity.ERROR, error.message),))


def read_document(text: str) -> Document:
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise LimitError(1, f"The file is larger than {MAX_FILE_BYTES // 1024} KB. Move its logs to another file.")
    source = read_source(text)
    front_matter, entries = take_front_matter(source), take_task_entries(source)
    root = Node(Kind.SECTION, children=outline(read_blocks(source)))
    expand_tables(root)
    title = take_title(root)
    name = next((bare_value(node) for node in front_matter if node.key is Key.TITLE), "")
    group_fields(root, source.conflicts, is_top=True)
    time_named_sections(root)
    root.children = [node for node in front_matter if node.key is not Key.TITLE] + root.children + entries
    return Document(source, root, title, name, entries)


def _read(text: str, given: ReadOptions) -> Reading:
    document = read_document(text)
    source = document.source
    preamble = read_preamble(document.root, document.title, given.zone)
    options, cadence = _file_options(given, preamble, _language(source))
    found = _sorted(document, preamble, options)
    _complete_default(found, document, preamble, cadence, options.language)

    tasks = _built(found, options)
    link(tasks, options.language)
    problems = source.problems + preamble.problems + found.problems + _conflicts(source, tasks)
    tasks = {draft: _held_if_faulty(task, draft) for draft, task in tasks.items()}
    problems += [
        *(problem for draft in tasks for problem in draft.problems),
        *advice(document.root, document.title, found, tasks),
    ]
    return Reading(
        zone=preamble.zone,
        language=options.language,
        tasks=tuple(sorted(tasks.values(), key=lambda task: task.lines[:1])),
        problems=tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.line)),
        lines=line_roles(source, found, preamble.settings, tasks),
        shared_context=joined(found.context.body),
        quiet_hours=quiet_hours(found.context.body + found.default.body),
    )


def _language(source: Source) -> Language:
    prose = (line for number, line in enumerate(source.written, 1) if number not in source.fenced)
    return language_of(re.sub(r"`[^`\n]*`", "", "\n".join(line for line in prose if not marks.is_stock_line(line))))


def _file_options(given: ReadOptions, preamble: Preamble, language: Language) -> tuple[ScheduleOptions, Cue | None]:
    """What every schedule is built against, and the file's own cadence, which `every 4th heartbeat` counts."""
    options = ScheduleOptions(
        preamble.zone, given.now, language, given.heartbeat, given.calendar, preamble.active_hours
    )
    cadence = merged(preamble.cadence, None, options) if preamble.cadence else None
    if cadence and cadence.phrase:
        with suppress(BadSchedule):  # The default heartbeat reports it.
            gap = usual_gap(build(cadence.phrase, options).schedule, options.now)
            options = replace(options, heartbeat=gap or options.heartbeat)
    return options, cadence


def _sorted(document: Document, preamble: Preamble, options: ScheduleOptions) -> Sorted:
    problems = hosts.keep_to_live_part(document.root, document.title, document.source.written)
    found = Sorter(document.root, options).sort(preamble.shelved)
    found.problems += problems
    drop_empty_drafts(found)
    has_cadence = any(not cue.assumption for cue in preamble.cadence)
    has_entries = bool(document.entries)
    settle_default(found, document.root, document.title, has_cadence=has_cadence, prose_is_context=has_entries)
    return found


def _complete_default(
    found: Sorted, document: Document, preamble: Preamble, cadence: Cue | None, language: Language
) -> None:
    default = found.default
    default.fields = dict.fromkeys(filter(fits, document.root.fields(HEARTBEAT_KEYS)))
    if not default.body:
        found.problems += [Problem(cadence.line, Severity.ERROR, cadence.error)] if cadence and cadence.error else []
        return
    default.title = document.name or wording(language, "heartbeat")
    default.line = default.body[0].line
    default.cue = cadence or cue_of(wording(language, "every_heartbeat"))
    default.shelved = preamble.shelved
    default.heads = [node for node in preamble.settings if any(cue.line == node.line for cue in preamble.cadence)]


def _built(found: Sorted, options: ScheduleOptions) -> dict[Draft, Task]:
    tasks = {draft: Builder(draft, options).build() for draft in found.drafts}
    _give_ids(tasks)
    if found.default.body:
        tasks[found.default] = replace(Builder(found.default, options).build(), id=HEARTBEAT_ID)
    return tasks


def _give_ids(tasks: dict[Draft, Task]) -> None:
    ids = Ids()
    for draft, task in tasks.items():
        if task.explicit_id and not ids.claim(task.id):
            line = next(node.line for node in draft.fields if node.key is Key.ID)
            draft.report(Severity.ERROR, f"The id “{task.id}” belongs to another task. Choose another.", line)
            tasks[draft] = replace(task, id="", explicit_id=False)
    for draft in sorted(tasks, key=lambda draft: draft.shelved in _LISTED_LAST):
        if not tasks[draft].id:
            tasks[draft] = replace(tasks[draft], id=ids.derive(draft.title, tasks[draft].text))


def _conflicts(source: Source, tasks: dict[Draft, Task]) -> list[Problem]:
    """Hold each task that a conflict touches, and report the conflicts that touch none."""
    message = "A Git merge conflict starts here. Keep one side and delete the three marker lines."
    start_of = {number: span.start for span in source.conflicts for number in span}
    untouched = {span.start for span in source.conflicts}
    for draft, task in tasks.items():
        for start in sorted({start_of[number] for number in task.lines if number in start_of}):
            draft.report(Severity.ERROR, message, start)
            untouched.discard(start)
    return [Problem(start, Severity.ERROR, message) for start in untouched]


def _held_if_faulty(task: Task, draft: Draft) -> Task:
    error = next((problem for problem in draft.problems if problem.severity is Severity.ERROR), None)
    if error is None:
        return task
    reason = f"line {error.line}: {error.message}"
    return replace(task, state=TaskState.ERROR, reason=reason, schedule=None, at_startup=False, assumptions=())
