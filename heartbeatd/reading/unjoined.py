"""Point out the days or the time that a schedule lacks, where the task names them in a place that does not count."""

from collections.abc import Iterator
from itertools import chain

from heartbeatd.model import Problem, Severity, Task
from heartbeatd.reading.dialects.clauses import breaks_in
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.halves import completed
from heartbeatd.reading.dialects.openings import opening_adjective
from heartbeatd.reading.document.fields import WORK_KEYS, Key, split_label
from heartbeatd.reading.document.markup import asides
from heartbeatd.reading.document.node import Node
from heartbeatd.reading.draft import Draft
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.phrases import Phrase, find_schedule_mention
from heartbeatd.reading.phrases.part import DAILY
from heartbeatd.reading.vocabulary import terms


def unjoined_half(draft: Draft, task: Task) -> Iterator[Problem]:
    """At most one for a task."""
    cue, head = draft.cue, draft.heads[0]
    if cue is None or cue.phrase is None or cue.is_weak or cue.warning or head.fields({Key.CONDITION}):
        return
    opening = draft.opening[:CUE_REACH]
    places = [(draft.line, opening[mark.end() :].strip()) for mark in breaks_in(opening)[-1:]] + list(_beside(head))
    loose = ((line, words) for line, words in places if completed(cue.phrase, cue_of(words)) != cue.phrase)
    in_sentence = ((draft.line, words) for words in filter(None, [_in_sentence(opening, cue, cue.phrase)]))
    for line, words in chain(loose, in_sentence):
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
        if node.key in WORK_KEYS:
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
    if mention and terms("clock").found_in(mention):
        return mention
    return work.split()[-1] if terms("clock").ends(work) else None


def _days_in(work: str) -> str | None:
    """`Weekly review` and `sweep on Fridays`, but not `sum up Friday's sales`."""
    name = opening_adjective(work)
    if name and name.phrase and any(part.days or part.period not in (None, DAILY) for part in name.phrase.parts):
        return name.wording
    day = terms("day_name").found_in(work)
    return day[0] if day and not terms("possessive").starts(work[day.end() :]) else None
