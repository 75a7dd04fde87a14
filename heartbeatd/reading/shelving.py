"""Why a block does not run, judged by its words, its fields and its place."""

from datetime import date

from heartbeatd.reading.dialects import handover, logs, marks, mood, sections
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS
from heartbeatd.reading.document.markup import without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.timing import Timing
from heartbeatd.reading.vocabulary import terms


def shelving_reason(
    node: Node, text: str, timing: Timing | None, parent: Cue | None, title: Node | None, today: date
) -> str:
    """Empty if nothing keeps the block from running. `title` is the one over a block that is in no task."""
    values = [bare_value(field) for field in node.fields(TIMING_KEYS | WORK_KEYS) if not field.children]
    values += [timing.words(text)] if timing and not node.children else []
    if marks.is_placeholder(text, has_body=bool(node.children)) or any(map(marks.is_placeholder, values)):
        return marks.PLACEHOLDER
    if marks.is_blank_in_form(node) and not mood.starts_with_verb(text):
        return marks.PLACEHOLDER
    if timing and node.level and node.children and all(marks.is_placeholder(child.text) for child in node.children):
        return marks.PLACEHOLDER
    if node.kind is Kind.TABLE and logs.is_table_of_records(node, today):
        return marks.LOG
    if timing and title and _is_mode(node, timing.words(text), timing, title):
        return marks.MODE
    if marks.has_struck_schedule(node):
        return marks.STRUCK
    if timing and marks.is_crossed_out(node):
        return marks.DISABLED
    reason = marks.field_reason(node)
    if reason and not (reason == marks.FINISHED and timing and timing.recurs):
        return reason
    if handover.runs_elsewhere(text) or handover.section_runs_elsewhere(node, is_scheduled=timing is not None):
        return marks.ELSEWHERE
    if marks.is_tagged_as_example(text):
        return marks.EXAMPLE
    is_routine = parent is not None and parent.phrase is not None and not parent.phrase.is_dated
    if node.is_title and (reason := _title_reason(node, text, timing, today, is_routine=is_routine)):
        return reason
    if node.kind is Kind.SECTION or is_routine or (timing and timing.recurs):
        return ""
    if node.checked:
        return marks.FINISHED * (not _is_standing_order(node, title))
    if _reports_completion(node, title):
        return marks.FINISHED
    is_timed_only = timing is not None and timing.is_time_of_day
    return marks.LOG if timing and is_timed_only and logs.reports_outcome(node, timing.words(text)) else ""


def doubt_about_shelving(node: Node, reason: str, *, is_job: bool) -> str:
    """A warning, where the reason rests on a word that may mean something else. `is_job`: it is one of a timetable."""
    if reason == marks.LOG:
        return marks.MAYBE_LOG * (is_job and not node.children)
    if reason not in (marks.DISABLED, marks.FINISHED) or node.checked or mood.is_ticked(node):
        return ""
    is_plain = terms("plain_state").found_in(node.source) or marks.field_reason(node)
    is_signed = any(sign in node.source for sign in (*marks.OFF_SIGNS, *marks.CROSSES))
    has_order = any(mood.asks(line) and not line.checked for line in node.walk() if not line.level)
    return marks.MAYBE_STOPPED * (has_order and not (is_plain or is_signed))


def _is_mode(line: Node, name: str, timing: Timing, title: Node) -> bool:
    """Under `Intervals`, `Busy: every minute` is no job. It would be a costly one, with nothing to do."""
    is_pace = not line.children and timing.cues[0].is_frequency and terms("pace_title").ends(title.text) is not None
    return is_pace and terms("mode_name").fills(name) and not mood.gives_order(name)


def _is_standing_order(ticked: Node, title: Node | None) -> bool:
    """Under `Periodic checks`, a tick means that the item is switched on, or was done last time."""
    return bool(title and terms("routine_title").starts(title.text)) and mood.opens_with_request(ticked.text)


def _reports_completion(line: Node, title: Node | None) -> bool:
    """`✅ Survey completed`. A tick may also be a bullet, or mark a state to make sure of."""
    if not mood.is_ticked(line) or title is None or not title.level or terms("oversight").found_in(title.text):
        return False
    subject = marks.CLAUSE_BREAK.split(without_asides(line.text))[0].strip()
    return (
        not mood.starts_with_verb(title.text)
        and not terms("check_verb").starts(subject)
        and bool(terms("already").ends(subject) or mood.recounts(subject))
    )


def _title_reason(node: Node, text: str, timing: Timing | None, today: date, *, is_routine: bool) -> str:
    reason = sections.title_reason(node, text)
    if timing and terms("stamp_label").fills(text) and not any(cue.repeats for cue in timing.cues):
        return reason
    if timing and not timing.is_weak:
        if not timing.recurs and not is_routine and logs.lists_records(node):
            return marks.LOG
        is_bare_time = timing.is_time_of_day and not is_routine and not node.fields(WORK_KEYS)
        is_entry = is_bare_time and logs.is_entry(node, timing.words(text))
        return reason if reason == marks.EXAMPLE else marks.LOG * is_entry
    has_date = logs.is_dated_title(text, today) or logs.is_stamped(node)
    is_dated = node.kind is Kind.SECTION and has_date and not _holds_routine(node)
    return reason or (marks.LOG if is_dated or (not timing and not is_routine and logs.lists_records(node)) else "")


def _holds_routine(node: Node) -> bool:
    cues = (find_cue(child, child.text) for child in node.children)
    return any(cue and cue.repeats and not cue.is_weak for cue in cues)
