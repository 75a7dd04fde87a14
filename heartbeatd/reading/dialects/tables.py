"""A table with a column of times. Each row becomes a section with fields."""

from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.handover import runs_elsewhere
from heartbeatd.reading.dialects.logs import are_times_of_records
from heartbeatd.reading.dialects.marks import DISABLED, LOG, OFF_SIGNS, state_reason
from heartbeatd.reading.dialects.mood import opens_with_request
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Field, Key, key_of
from heartbeatd.reading.document.markup import asides, has_words, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms
from heartbeatd.schedule import resolve_zone


def expand_tables(parent: Node) -> None:
    children: list[Node] = []
    for child in parent.children:
        if child.kind is Kind.TABLE:
            children += _field_rows(child) or [_with_task_rows(child)]
        else:
            expand_tables(child)
            children.append(child)
    parent.children = children


def _field_rows(table: Node) -> list[Node]:
    """A table of two columns, with labels down the first, is a list of fields."""
    if len(table.cells) != 2 or not any(key_of(row.cells[0]) in TIMING_KEYS for row in table.children):
        return []
    return [_cell(row, plain(row.cells[0]), key_of(row.cells[0]), row.cells[1]) for row in table.children]


def _with_task_rows(table: Node) -> Node:
    headers = [without_asides(plain(cell)) for cell in table.cells]
    keys = [key_of(header) for header in headers]
    if not TIMING_KEYS.intersection(keys):
        keys = [Key.SCHEDULE if _is_all_schedules(table, column) else key for column, key in enumerate(keys)]
    if TIMING_KEYS.intersection(keys):
        keys = [key or (Key.SCHEDULE if _gives_other_half(table, column) else None) for column, key in enumerate(keys)]
    times = [column for column, key in enumerate(keys) if key in TIMING_KEYS and _holds_schedules(table, column)]
    name = _name_column(table, headers, keys)
    if times and name is not None and not _is_diary(table, times[0], headers[name]):
        table.children = [_row_section(table, row, times, name) for row in table.children]
    elif times:
        table.shelved = LOG
    return table


def _is_diary(table: Node, time: int, name: str) -> bool:
    cells = [plain(row.cells[time]) for row in table.children]
    names_work = terms("task_column").fills(name) or key_of(name) in WORK_KEYS
    return not names_work and are_times_of_records(cells)


def _holds_schedules(table: Node, column: int) -> bool:
    cells = (plain(row.cells[column].replace("~~", "")) for row in table.children)
    return any(cue and cue.phrase for cell in cells for cue in [cue_of(without_asides(cell) or cell, in_field=True)])


def _cues(table: Node, column: int) -> list[Cue]:
    """Those of the column's cells that are schedules, but for a remark in brackets. A date is only a record."""
    cells = (plain(row.cells[column]) for row in table.children)
    cues = (cue_of(cell) or cue_of(without_asides(cell)) for cell in cells)
    return [cue for cue in cues if cue and cue.phrase and not cue.phrase.is_dated]


def _is_all_schedules(table: Node, column: int) -> bool:
    """The values decide, whatever the header: most recur, or most are times or days beside a column of tasks."""
    header = plain(table.cells[column])
    has_tasks = any(_holds_tasks(table, other) for other in range(len(table.cells)))
    has_days = terms("day_column").fills(header)
    timed = sum(
        cue.repeats or _names_day_and_time(cue) or (has_tasks and (has_days or _is_time_of_day(cue.wording)))
        for cue in _cues(table, column)
    )
    return not terms("stamp_label").fills(header) and timed * 2 > len(table.children)


def _names_day_and_time(cue: Cue) -> bool:
    return cue.phrase is not None and all(part.days and part.times for part in cue.phrase.parts)


def _holds_tasks(table: Node, column: int) -> bool:
    orders = sum(opens_with_request(plain(row.cells[column])) for row in table.children)
    return terms("task_column").fills(plain(table.cells[column])) or orders * 2 > len(table.children)


def _gives_other_half(table: Node, column: int) -> bool:
    """`Day` beside `Time`, or `Local time` beside `Cadence`."""
    header = without_asides(plain(table.cells[column]))
    is_record = terms("stamp_label").fills(header) or terms("record_column").starts(header)
    return (
        not is_record
        and bool(terms("day_column").ends(header) or terms("clock_column").ends(header))
        and bool(_cues(table, column))
    )


def _name_column(table: Node, headers: list[str], keys: list[Key | None]) -> int | None:
    """The column that says what to do. A table with none, but one of results, is a log."""
    for column, header in enumerate(headers):
        if terms("task_column").fills(header):
            return column
    named = [column for column, key in enumerate(keys) if key is Key.TITLE or key in WORK_KEYS]
    has_switches = any(terms("yes").fills(cell) for row in table.children for cell in row.cells if not cell.isdigit())
    if named or (any(map(terms("log").fills, headers)) and not has_switches):
        return next(iter(named), None)
    worded = (
        column
        for column, key in enumerate(keys)
        if key is None and any(character.isalpha() for row in table.children for character in row.cells[column])
    )
    return next(worded, None)


def _row_section(table: Node, row: Node, times: list[int], name: int) -> Node:
    cells: list[Node] = []
    for column, (header, value) in enumerate(zip(table.cells, row.cells, strict=True)):
        label = without_asides(plain(header)).rstrip("?？")
        key = key_of(label)
        if column in times and has_words(value):
            cells.append(_cell(row, label, key if key in TIMING_KEYS else Key.SCHEDULE, value))
            cells += [_cell(row, label, Key.TIMEZONE, zone[1]) for zone in asides(header) if _names_zone(zone[1])]
        elif column == name:
            cells.append(_cell(row, label, key if key in WORK_KEYS else Key.TASK, value))
        elif terms("window_column").fills(label) and (hours := terms("window").found_in(value)):
            cells.append(_cell(row, label, Key.CONDITION, hours[0]))
        elif terms("window_column").fills(label) and _is_time_of_day(plain(value)):
            cells.append(_cell(row, label, Key.SCHEDULE, value))
        elif _tells_state(key, value):
            cells.append(_cell(row, label, Key.STATUS, value))
        elif not value.isdigit() and has_words(value):
            cells.append(_cell(row, label, None if key in TIMING_KEYS else key, value))
    return Node(Kind.SECTION, row.lines, "", row.cells[name], cells, literal=True)


def _is_time_of_day(words: str) -> bool:
    cue = cue_of(words)
    return cue is not None and cue.phrase is not None and cue.phrase.has_clock_time


def _tells_state(key: Key | None, value: str) -> bool:
    """A remark that stops the row, or a tick or cross in a column of states."""
    if key is None:
        return value.startswith(OFF_SIGNS) or state_reason(value) == DISABLED or runs_elsewhere(plain(value))
    return key in (Key.ENABLED, Key.STATUS) and bool(value) and not has_words(value)


def _names_zone(words: str) -> bool:
    """An abbreviation counts even if it is unclear, so that the user hears of it."""
    try:
        resolve_zone(words)
    except ValueError:
        return words.isalpha() and words.isupper()
    return True


def _cell(row: Node, label: str, key: Key | None, value: str) -> Node:
    text = f"{label}: {value}"
    field = Field(key, label, value) if key else None
    return Node(Kind.PARAGRAPH, row.lines, text, text, field=field, literal=True)
