"""People stop a task in more ways than any vocabulary holds. Where a running task may be one of those, say so."""

import re
from collections.abc import Iterator
from itertools import chain

from heartbeatd.model import Problem, Severity
from heartbeatd.reading.dialects import handover, logs, marks, mood, sections
from heartbeatd.reading.dialects.clauses import first_clause
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.events import is_event, occasion_in
from heartbeatd.reading.dialects.slots import is_bare_schedule
from heartbeatd.reading.document.fields import WORK_KEYS, Key, split_label
from heartbeatd.reading.document.markup import asides, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.draft import Draft
from heartbeatd.reading.task_fields import bare_value, is_switch
from heartbeatd.reading.vocabulary import terms

_MAY_BE_STOPPED = "“{}” may mean that this should not run here, but it does run. Add “(paused)” to its title to stop it"
_MAY_BE_EVENT = (
    "“{}” sounds like an event, but this section runs at every heartbeat. "
    "Add “(on demand)” to its heading to stop that, or “(every heartbeat)” to confirm it."
)
_MAY_BE_UNWANTED = "This says “{}”, but it runs as the heartbeat. Put “Enabled: no” at the top of the file to stop it."
_MAY_BE_OTHER_FILE = (
    "The title “{}” suggests {}, but this runs at every heartbeat. "
    "Put “Schedule: on demand” under the title to stop that, or an “Interval:” to confirm it."
)
_MAY_DESCRIBE = (
    "Under “{}”, this may only describe something, but it runs as a task. "
    "Say what to do to confirm it, or move it under “Notes”."
)
_MAY_BE_RECORD = (
    "“{}” reads like a record, but goes to the model as work at every heartbeat. "
    "Say what to do with it, or move it under “Notes”."
)


def doubts(draft: Draft, sidelined: set[Node]) -> Iterator[Problem]:
    """At most one for a task."""
    if any(node.key is Key.ENABLED and is_switch(node) for node in draft.fields):
        return
    titles = (title.text for title in draft.groups if title in sidelined or _title_may_stop(title, draft.cue))
    said = draft.cue.wording if draft.cue else ""
    others = (aside[1] for aside in asides(draft.heads[0].text) if aside[1] != said)
    tags = (tag for tag in others if _tag_may_stop(tag) and not is_bare_schedule(tag))
    hints = chain(titles, tags, filter(_may_stop, _remarks(draft)), _loose_states(draft))
    if words := next(hints, None) or _unknown_status(draft):
        message = f"{_MAY_BE_STOPPED.format(words)}, or an “Enabled: yes” field to confirm it."
        yield Problem(draft.line, Severity.WARNING, message)
    elif title := _describing_title(draft):
        yield Problem(draft.line, Severity.WARNING, _MAY_DESCRIBE.format(title))


def _describing_title(draft: Draft) -> str:
    """`Backups: hourly` under `System status` or `Intervals` may only tell how things are."""
    head = draft.heads[0]
    if head.fields({Key.REMIND, Key.RUN}) or any(map(mood.asks, (head, *draft.body))):
        return ""
    if mood.starts_with_verb(draft.opening):
        return ""
    if head.literal and any(terms("run_result").fills(_status(cell)) for cell in head.children):
        return next(cell.text for cell in head.children if terms("run_result").fills(_status(cell)))
    is_pace = draft.cue is not None and draft.cue.is_frequency
    titles = [head] * bool(head.level) + [title for title in draft.groups if title.text or not is_pace][-1:]
    return next((title.text for title in titles if terms("describing_title").ends(without_asides(title.text))), "")


def _status(cell: Node) -> str:
    label, value = split_label(cell.text) or ("", "")
    return without_asides(plain(value)).strip("` ") if terms("status_word").found_in(label) else ""


def doubts_in_heartbeat(default: Draft, confirmed: set[Node]) -> Iterator[Problem]:
    body = {node for node in default.body if not node.is_context}
    for node in default.body:
        if node.kind is Kind.PARAGRAPH and (denial := terms("denies_heartbeat").found_in(node.text)):
            yield Problem(node.line, Severity.WARNING, _MAY_BE_UNWANTED.format(denial[0]))
        if not node.level or node.is_context or node in confirmed:
            continue
        if (
            _names_state(node.text)
            or _has_state_tag(node.text)
            or terms("not_yet_on").found_in(node.text)
            or _heads_others_jobs(node)
        ):
            message = f"{_MAY_BE_STOPPED.format(node.text)}, or “(every heartbeat)” to confirm it."
            yield Problem(node.line, Severity.WARNING, message)
        elif occasion := _opening_occasion(node, body):
            yield Problem(node.line, Severity.WARNING, _MAY_BE_EVENT.format(occasion))
        elif _may_be_record(node, body):
            yield Problem(node.line, Severity.WARNING, _MAY_BE_RECORD.format(node.text))


def doubt_about_title(title: Node | None, default: Draft) -> Iterator[Problem]:
    """A whole file may be a page of status, or meant for an occasion, where nothing says how often it runs."""
    if title is None or default.heads or any(mood.has_empty_box(node) for node in default.body):
        return
    name = without_asides(title.text)
    if terms("record_title").ends(name) and not any(mood.orders_check(node.text) for node in default.body[:3]):
        yield Problem(default.line, Severity.WARNING, _MAY_BE_OTHER_FILE.format(name, "a record"))
    elif terms("maybe_event").fills(name):
        yield Problem(default.line, Severity.WARNING, _MAY_BE_OTHER_FILE.format(name, "an event"))


def _may_be_record(section: Node, heartbeat: set[Node]) -> bool:
    """It asks for nothing, and some of it tells of results."""
    blocks = [block for child in section.children if not child.level for block in child.walk() if block in heartbeat]
    if mood.starts_with_verb(section.text) or any(map(mood.shows_order, blocks)):
        return False
    return any(
        mood.is_ticked(block) or mood.is_reading(block) or mood.recounts(block.text) or logs.opens_with_day(block)
        for block in blocks
    )


def _heads_others_jobs(section: Node) -> bool:
    return handover.names_scheduler(section.text) and not any(
        mood.orders_check(line.text) for line in mood.lines_under(section)
    )


def _opening_occasion(section: Node, heartbeat: set[Node]) -> str:
    """In its title, its first sentence or the first column of its table."""
    columns = (plain(table.cells[0]) for table in section.children[:1] if table.kind is Kind.TABLE)
    if words := next(filter(terms("maybe_event").fills, (without_asides(section.text), *columns)), ""):
        return words
    for first in section.children[:1]:
        clause = first_clause(first.text) if first.kind is Kind.PARAGRAPH and not first.field else ""
        is_case = first in heartbeat and terms("condition_opener").starts(clause) and occasion_in(first, clause)
        if is_case if first.children else is_event(clause):
            return clause
    return ""


def beside_live_section(root: Node) -> set[Node]:
    """A file that calls one section `Live` implies that its peers are not, unless their titles speak of work."""
    families = ([child for child in node.children if child.is_title] for node in root.walk())
    split = (titles for titles in families if any(terms("live_title").fills(title.text) for title in titles))
    peers = (title for titles in split for title in titles if not terms("live_title").fills(title.text))
    return {title for title in peers if not sections.names_work(title.text)}


def _title_may_stop(title: Node, cue: Cue | None) -> bool:
    is_bare_time = cue is not None and cue.phrase is not None and not cue.repeats
    may_be_log = is_bare_time and terms("log_word").found_in(title.text)
    may_be_example = terms("maybe_example").found_in(title.text)
    has_hint = may_be_log or may_be_example or terms("stopped_title").starts(title.text)
    return bool(has_hint) or _may_stop(title.text) or _names_state(title.text) or _has_state_tag(title.text)


def _has_state_tag(title: str) -> bool:
    return any(terms("state_tag").found_in(aside[1]) for aside in asides(title))


def _tag_may_stop(words: str) -> bool:
    return _may_stop(words) or any(map(_names_state, re.split(r"[,，;；] ?", words)))


def _names_state(title: str) -> bool:
    """By its grammar, the title tells what became of the tasks, and not what they are about: `Packed away`, 过季了."""
    name = without_asides(title).rstrip(":： ")
    is_other_sort = mood.starts_with_verb(name) or terms("condition_opener").starts(name)
    return not is_other_sort and terms("state_title").found_in(name) is not None


def _remarks(draft: Draft) -> Iterator[str]:
    """What is said about the task, as opposed to what it is to do."""
    head = draft.heads[0]
    for note in filter(None, map(_note, head.children)):
        yield from (note, *(aside[1] for aside in asides(note)))
    for title in draft.groups[-1:]:
        yield from (node.text for node in title.children[:1] if node.kind is Kind.PARAGRAPH and node is not head)


def _loose_states(draft: Draft) -> Iterator[str]:
    """`paused` as a line, a clause or the end of the prompt, where it may also be what the work is about."""
    head = draft.heads[0]
    lines = (child.text for child in head.children if not (child.field or child.children))
    tags = (aside[1] for work in head.fields(WORK_KEYS) for aside in asides(work.text)[-1:])
    first, *others = (clause.strip() for clause in re.split("[,，:：]", draft.opening))
    yield from filter(marks.says_paused, chain(lines, tags, [first], others[-1:]))
    yield from (sign for sign in marks.OFF_SIGNS if head.content.rstrip("*_ \ufe0f").endswith(sign))


def _note(node: Node) -> str:
    label, value = split_label(node.text) or ("", "")
    return value if terms("note_label").fills(label) else ""


def _may_stop(words: str) -> bool:
    hints = terms("doubt").found_in(words) or handover.names_scheduler(words)
    return bool(hints) and not mood.starts_with_verb(words)


def _unknown_status(draft: Draft) -> str:
    values = (bare_value(node) for node in draft.fields if node.key is Key.STATUS and not is_switch(node))
    return next((value for value in values if not _says_live(value) and not mood.starts_with_verb(value)), "")


def _says_live(status: str) -> bool:
    return not status or bool(terms("live").found_in(status) and not terms("negation").found_in(status))
