"""Records that an agent wrote into the file. They are full of times, and none of those is a schedule."""

import re
from datetime import date

from heartbeatd.reading.dialects.mood import asks, is_ticked, lines_under, only_tells, recounts, starts_with_verb
from heartbeatd.reading.document.fields import split_label
from heartbeatd.reading.document.markup import plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import fold, terms

_DATE = re.compile(r"(20\d\d)[-/年.](\d\d?)[-/月.](\d\d?)")
_YEARLESS_STAMP = re.compile(r"\[?\d\d?[-/]\d\d? \d\d?:\d\d[\s\]:—-]*")
_YEARLESS_DAY = re.compile(r"(?:\d\d-\d\d|\d\d?/\d\d?)(?:[: ]|$)")
_CLOCK = re.compile(r"\[?\d\d?:(\d\d)")
_BARE_CLOCK = re.compile(r"~?\d\d?:\d\d(?::\d\d)?")
_FIGURE = re.compile(r"\d\.\d")
_FEWEST_IN_A_LOG = 2
_WORDS_IN_A_RESULT = 3
"""As in `report was sent`, which opens with what may be a verb."""


def is_stamp(text: str, today: date) -> bool:
    """`Last run: …`, or a line that opens with a day gone by."""
    if has_stamp_label(text):
        return True
    if (stamp := _YEARLESS_STAMP.match(fold(text))) and terms("outcome").found_in(text[stamp.end() :]):
        return not starts_with_verb(text[stamp.end() :])
    opening = fold(text[:40]).lstrip("[| ")
    weekday = terms("weekday_prefix").starts(opening)
    return _is_past(_DATE.match(opening[weekday.end() if weekday else 0 :].lstrip(" ,")), today)


def opens_with_day(line: Node) -> bool:
    return _YEARLESS_DAY.match(fold(plain(line.cells[0]) if line.cells else line.text)) is not None


def has_stamp_label(text: str) -> bool:
    label, value = split_label(text) or ("", "")
    return terms("stamp_label").fills(without_asides(label)) and not (starts_with_verb(value) or value.endswith("?"))


def is_edit_note(words: str) -> bool:
    """Brackets such as `(updated 2026-03-02)` date the text, and not the work."""
    return terms("edit_note").fills(words)


def is_dated_title(text: str, today: date) -> bool:
    """A title that bears a day gone by, and no word that makes the date a mere remark."""
    return _is_past(_DATE.search(fold(text)), today) and not terms("stamp_word").found_in(text)


def _is_past(day: re.Match[str] | None, today: date) -> bool:
    return day is not None and tuple(map(int, day.groups())) <= today.timetuple()[:3]


def reports_outcome(node: Node, rest: str) -> bool:
    """The words after a bare time of day tell what happened, and not what to do."""
    if starts_with_verb(rest):
        return terms("outcome").fills(re.split(r"[,，:：]", rest)[-1])
    return is_ticked(node) or (terms("outcome").found_in(rest) is not None and not _goes_on_to_order(rest))


def _goes_on_to_order(words: str) -> bool:
    """`Pills, ask him which box he opened` ends like a report."""
    return any(
        starts_with_verb(clause) and len(clause.split()) > _WORDS_IN_A_RESULT for clause in re.split("[,;] ", words)[1:]
    )


def lists_records(parent: Node) -> bool:
    """Most of its timed items look like records: people plan for round times, but things happen at odd ones."""
    clocks = ((child, _CLOCK.match(child.text)) for child in parent.children if child.kind is Kind.ITEM)
    timed = {child: child.text[clock.end() :].lstrip(" ]:：-—") for child, clock in clocks if clock}
    records = sum(reports_outcome(item, rest) or _is_remark(item, rest) for item, rest in timed.items())
    is_named_so = terms("log_word").found_in(parent.text) or terms("status_word").found_in(parent.text)
    has_record = records or any(_FIGURE.search(rest) for rest in timed.values())
    if has_record and is_named_so and not any(map(_is_plan, timed.values())):
        return True
    return records >= _FEWEST_IN_A_LOG and records * 2 > len(timed)


def _is_plan(rest: str) -> bool:
    return bool(starts_with_verb(rest) or terms("recurrence_opener").starts(rest))


def _is_remark(item: Node, rest: str) -> bool:
    return (_is_odd(item.text) or recounts(rest)) and not _is_plan(rest)


def _is_odd(text: str) -> bool:
    clock = _CLOCK.search(text)
    return clock is not None and int(clock[1]) % 5 != 0


def is_entry(section: Node, name: str) -> bool:
    """A heading with a bare time of day, as in `14:07 update`, over a report on what was found then."""
    lines = lines_under(section)
    if len(_CLOCK.findall(section.text)) > 1:
        return False
    if not lines:
        return not section.children and _is_odd(section.text)
    is_expected = not name or _is_odd(section.text) or hints_at_log(without_asides(name))
    return only_tells(lines, is_expected=is_expected) and (is_expected or not starts_with_verb(name))


def is_stamped(section: Node) -> bool:
    """It opens with the time of its writing, and asks for nothing."""
    has_stamp = any(
        terms("timestamp").starts(first.text) and has_stamp_label(first.text) for first in section.children[:1]
    )
    return has_stamp and not any(map(asks, lines_under(section)))


def hints_at_log(title: str) -> bool:
    return bool(terms("log_word").ends(title) or terms("status_word").ends(title))


def is_table_of_records(table: Node, today: date) -> bool:
    """Most of its rows open with a day gone by, or with a day and a time, or it only tracks last and next runs."""
    tracked = sum(terms("stamp_label").fills(plain(header)) for header in table.cells)
    if tracked > 1 and all(row.kind is Kind.ROW for row in table.children):
        return True
    firsts = (plain(row.cells[0]) for row in table.children if row.cells)
    stamped = sum(bool(is_stamp(cell, today) or _YEARLESS_STAMP.match(cell)) for cell in firsts)
    return stamped * 2 > len(table.children)


def are_times_of_records(cells: list[str]) -> bool:
    """A column of bare times, most of them odd."""
    odd = sum(_is_odd(cell) for cell in cells if _BARE_CLOCK.fullmatch(cell))
    return odd > _FEWEST_IN_A_LOG and odd * 2 > len(cells)
