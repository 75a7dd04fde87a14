"""Jobs that the file lists, but that something else runs."""

import re

from heartbeatd.reading.dialects.clauses import last_column
from heartbeatd.reading.dialects.mood import starts_with_verb
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, split_label
from heartbeatd.reading.document.markup import asides, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms

_HANDOVER_GAP = 24
_LONGEST_RUNNER = 24


def runs_elsewhere(text: str) -> bool:
    """The line hands its job to another scheduler. A job that checks up on that scheduler is not handed over."""
    if any(_hands_over(words) for aside in asides(text) for words in {aside[1], *re.split("[,，] ?", aside[1])}):
        return True
    sentence = without_asides(text)
    return _hands_over(sentence) and (
        terms("handed_over").starts(sentence) is not None or not starts_with_verb(sentence)
    )


def _hands_over(text: str) -> bool:
    scheduler = terms("scheduler").found_in(text)
    before = text[: scheduler.start()][-2 * _HANDOVER_GAP :] if scheduler else ""
    handover = terms("handed_over").found_in(before)
    is_near = handover is not None and len(before) - handover.end() <= _HANDOVER_GAP
    takes_over = scheduler is not None and terms("takes_over").starts(text[scheduler.end() :].lstrip()) is not None
    is_named = (is_near or takes_over) and not terms("woken_by").found_in(text)
    return is_named or terms("elsewhere").found_in(text) is not None


def section_runs_elsewhere(section: Node, *, is_scheduled: bool) -> bool:
    """One of the section's own lines says so of the whole section."""
    lines = (child for child in section.children if not (child.key in WORK_KEYS or child.children or child.is_context))
    return any(
        runs_elsewhere(line.text)
        and (
            line.field is not None
            or (terms("whole_section").starts(line.text) and not line.ordered)
            or terms("handed_over").starts(line.text)
            or (line.kind is Kind.PARAGRAPH and terms("jobs_below").found_in(line.text))
            or ((is_scheduled or terms("scheduler").starts(line.text)) and line is _introduction(section))
        )
        for line in lines
    )


def _introduction(section: Node) -> Node | None:
    first = next(iter(section.children), None)
    return first if first and first.kind is Kind.PARAGRAPH else None


def names_scheduler(text: str) -> bool:
    """A title such as `Cron jobs`, which may or may not mean that the jobs under it are not ours."""
    return terms("scheduler").found_in(text) is not None and not terms("oversight").found_in(text)


def lists_others_jobs(title: Node) -> bool:
    """The title, or the sentence that opens its section, suggests that the timed lines under it are not ours."""
    opening = _introduction(title)
    said = [title.text, *([opening.text] if opening and not opening.field else [])]
    return names_scheduler(title.text) or any(map(terms("others_jobs").found_in, said))


def is_watch_list(table: Node, title: Node | None) -> bool:
    """A timetable of jobs to keep an eye on. The model needs it, but its times are not ours."""
    if not any(row.kind is Kind.SECTION for row in table.children):
        return False
    return bool(title and is_about_watching(title.text)) or any(map(terms("watch_column").fills, table.cells))


def is_about_watching(title: str) -> bool:
    return bool(terms("scheduler").found_in(title) and terms("oversight").found_in(title))


def is_tagged_with_scheduler(text: str) -> bool:
    """`(cron)` after a job may say who runs it, or only how its time is written."""
    return any(_is_scheduler_tag(aside[1]) for aside in asides(text))


def ends_in_cron(words: str) -> bool:
    """`Backup - cron`. Another name in that place, as in `Builds - Jenkins`, is more often what the job is about."""
    _, _, tail = last_column(words) or ("", "", "")
    return terms("cron_job").fills(tail.strip()) and not terms("check_verb").starts(words)


def _is_scheduler_tag(words: str) -> bool:
    """The scheduler's name, with at most a time or a word such as `nightly` on either side."""
    name = terms("scheduler").found_in(words)
    sides = (words[: name.start()].strip(), words[name.end() :].strip(" :：,，")) if name else ()
    return bool(sides) and all(not side or terms("tag_filler").fills(side) for side in sides)


def names_other_runner(node: Node) -> bool:
    """A labelled line or a cell says who runs the job, as `Run by: the till` and `Who: cron` do."""
    labelled = (split_label(child.text) for child in node.children if child.key not in TIMING_KEYS | WORK_KEYS)
    return any(_is_runner(label, value) for label, value in filter(None, labelled) if value)


def _is_runner(label: str, value: str) -> bool:
    if terms("ourselves").found_in(value):
        return False
    is_scheduler = len(value) <= _LONGEST_RUNNER and terms("scheduler").ends(value) and not starts_with_verb(value)
    return terms("runner_label").fills(label) or bool(is_scheduler and terms("owner_label").fills(label))
