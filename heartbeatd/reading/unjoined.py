"""Point out the days or the time that a schedule lacks, where the task names them in a place that does not count."""

from collections.abc import Iterator
from itertools import chain

from heartbeatd.model import Problem, Severity, Task
from heartbeatd.reading.dialects.clauses import breaks_in
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.halves import after_work, completed, makes_exception
from heartbeatd.reading.dialects.openings import opening_adjective, run_in
from heartbeatd.reading.document.fields import WORK_KEYS, Key, split_label
from heartbeatd.reading.document.markup import asides, without_asides
from heartbeatd.reading.document.node import Node
from heartbeatd.reading.draft import Draft
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import Phrase, find_schedule_mention
from heartbeatd.reading.phrases.part import DAILY
from heartbeatd.reading.vocabulary import terms
from heartbeatd.reading.zoning import tagged_zone


def unjoined_half(draft: Draft, task: Task) -> Iterator[Problem]:
    """At most one for a task."""
    cue, head = draft.cue, draft.heads[0]
    if cue is None or cue.phrase is None or cue.is_weak or cue.warning or head.fields({Key.CONDITION}):
        return
    work = (draft.title if head.level and not draft.has_schedule_field else draft.opening)[:CUE_REACH]
    opening = "" if makes_exception(without_asides(work)) else work
    clauses = [opening[mark.end() :].strip() for mark in breaks_in(opening)]
    closing = [*clauses[-1:], *(other.wording for other in after_work(opening) if other)]
    places = [(draft.line, words) for words in closing] + list(_beside(head))
    loose = ((line, words) for line, words in places if completed(cue.phrase, cue_of(words)) != cue.phrase)
    others = (_in_sentence(opening, cue, cue.phrase), _second_time(clauses, cue), _other_zone(opening, task))
    for line, words in chain(loose, ((draft.line, words) for words in filter(None, others))):
        message = (
            f"“{words}” is not read as part of the schedule, so this runs {task.schedule_words}. "
            f"If it is, put it beside “{cue.wording}”."
        )
        yield Problem(line, Severity.WARNING, message)
        return


def _beside(head: Node) -> Iterator[tuple[int, str]]:
    """Each whole line under the task's title or its schedule, each cell of its row, and the brackets in its work."""
    under_schedule = (line for field in head.fields({Key.SCHEDULE}) for line in field.children)
    for node in chain(head.children, under_schedule):
        if node.key in WORK_KEYS and not makes_exception(without_asides(node.text)):
            yield from ((node.line, aside[1]) for aside in asides(node.text[:CUE_REACH])[-1:])
        elif not (node.field or node.children):
            cell = split_label(node.text) if head.literal else None
            yield node.line, cell[1] if cell else node.text


def _in_sentence(work: str, cue: Cue, phrase: Phrase) -> str | None:
    if not work or cue.is_frequency or phrase.expression or phrase.every_heartbeat:
        return None
    if phrase.has_clock_time:
        return None if any(part.says_days or part.is_limited for part in phrase.parts) else _days_in(work)
    mention = find_schedule_mention(work)
    is_time = mention and terms("clock").found_in(mention)
    return mention if mention and is_time and not terms("possessive").starts(work.partition(mention)[2]) else None


def _second_time(clauses: list[str], cue: Cue) -> str | None:
    """`8:00 open up, 17:00 lock up`."""
    timed = (run_in(clause) for clause in clauses if terms("clock").starts(clause) and not cue.is_frequency)
    return next((other.wording for other in timed if other and other.rest.strip()), None)


def _other_zone(work: str, task: Task) -> str | None:
    """In a line of work, `(UTC)` may be the zone of the schedule or of the data."""
    tags = (aside[1] for aside in asides(work)[-1:] if work.endswith(aside[0]))
    return next((tag for tag in tags if tagged_zone(tag, task.zone) not in (None, task.zone)), None)


def _days_in(work: str) -> str | None:
    """`Weekly review` and `sweep on Fridays`, but not `sum up Friday's sales`."""
    name = opening_adjective(work)
    if name and name.phrase and any(part.days or part.period not in (None, DAILY) for part in name.phrase.parts):
        return name.wording
    day = terms("day_name").found_in(work)
    return day[0] if day and not terms("possessive").starts(work[day.end() :]) else None
