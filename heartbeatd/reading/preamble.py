"""What holds for the whole file: its title, zone, cadence, and active and quiet hours."""

import re
from dataclasses import dataclass, field
from datetime import time, tzinfo

from heartbeatd.model import Problem, Severity, Window
from heartbeatd.reading.cadence import implied_cadence, times_own_list, untimed_blocks
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.disclaimers import find_disclaimer
from heartbeatd.reading.dialects.marks import field_reason, is_placeholder, read_marks
from heartbeatd.reading.dialects.sections import is_rules_section, rules_sections, title_reason
from heartbeatd.reading.dialects.sentences import opening_cue
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key, normal_label, split_label
from heartbeatd.reading.document.markup import without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.phrases import parse_window
from heartbeatd.reading.task_fields import bare_value, is_switch
from heartbeatd.reading.timing import field_cues
from heartbeatd.reading.vocabulary import terms
from heartbeatd.reading.zoning import file_zone, zone_in

_SMALL_HOURS = time(2)
_DISCLAIMED = "This says that the file is not to be run, so nothing in it runs. If it should, drop these words."


@dataclass
class Preamble:
    zone: tzinfo
    cadence: list[Cue] = field(default_factory=list)
    active_hours: Window | None = None
    shelved: str = ""
    settings: list[Node] = field(default_factory=list)
    """The lines that were taken out of the tree for stating one of these."""
    problems: list[Problem] = field(default_factory=list)


def take_title(root: Node, *, is_second: bool = False) -> Node | None:
    """Put the contents of the file's title in its place, unless that heading is a task's."""
    headings = [node for node in root.children if node.kind is Kind.SECTION]
    if not headings or headings[0].level != 1 or not _is_file_title(headings[0], has_peers=len(headings) > 1):
        return None
    title = headings[0]
    index = root.children.index(title)
    is_bare = all(child.kind in (Kind.COMMENT, Kind.RULE) for child in title.children)
    root.children[index : index + 1], title.children = title.children, []
    # A template's title often stays above the user's own.
    has_second = is_bare and any(terms("heartbeat").found_in(heading.text) for heading in headings[1:2])
    return (take_title(root, is_second=True) if has_second and not is_second else None) or title


def _is_file_title(heading: Node, *, has_peers: bool) -> bool:
    if terms("heartbeat").found_in(without_asides(heading.text)):
        return True
    if len(heading.fields(TIMING_KEYS)) == 1 and (has_peers or heading.fields(WORK_KEYS)):
        return False
    if read_marks(heading).reason or title_reason(heading, heading.text) or is_rules_section(heading, heading.text):
        return False
    cue = find_cue(heading, heading.text)
    return cue is None or (cue.is_weak and not has_peers and any(node.level for node in heading.children))


def read_preamble(root: Node, title: Node | None, zone: tzinfo) -> Preamble:
    preamble = Preamble(zone, shelved=field_reason(root) or (read_marks(title).reason if title else ""))
    if not preamble.shelved and (disclaimer := find_disclaimer(root)):
        line, preamble.shelved = disclaimer
        preamble.problems.append(Problem(line.line, Severity.WARNING, _DISCLAIMED))
    for node in [child for section in rules_sections(root) for child in section.fields({Key.TIMEZONE})][:1]:
        _take_setting(node, preamble)
    preamble.zone = file_zone(root, title, preamble.zone)
    _raise_file_fields(root)
    others: list[Node] = []
    for node in root.children:
        is_setting = node.field is not None and _take_setting(node, preamble)
        preamble.settings += [node] * is_setting
        others += node.children if is_setting else [node]
    root.children = others
    _take_cadence(root, title, preamble)
    if preamble.active_hours is None:
        sections = (node for node in root.children if terms("active_hours").fills(without_asides(node.text)))
        noted = (field for section in rules_sections(root) for field in section.fields({Key.ACTIVE_HOURS}))
        preamble.active_hours = next((window for node in (*sections, *noted) for window in _windows(node)), None)
    return preamble


def _raise_file_fields(root: Node) -> None:
    """The one section that ends in `Heartbeat interval: 2h` says so of the file, if there is more to time."""
    sections = [node for node in root.children if node.level and _ends_in_file_field(node)]
    if len(sections) == 1 and untimed_blocks(root):
        root.children.append(sections[0].children.pop())


def _ends_in_file_field(section: Node) -> bool:
    last = section.children[-1].field if len(section.children) > 1 and not section.fields(WORK_KEYS) else None
    return last is not None and terms("file_label").fills(normal_label(last.label))


def _take_setting(node: Node, preamble: Preamble) -> bool:
    value = bare_value(node)
    if node.key is Key.SCHEDULE and terms("switched_off").fills(value):
        preamble.cadence = [Cue(event=node.text, line=node.line)]
        return True
    if node.key in TIMING_KEYS | {Key.TIMEZONE, Key.ACTIVE_HOURS} and is_placeholder(value):
        return True
    if node.key is Key.TIMEZONE:
        try:
            preamble.zone = zone_in(value, preamble.zone)
        except ValueError as error:
            preamble.problems.append(Problem(node.line, Severity.WARNING, f"{error} This line is ignored."))
        return True
    if node.key is Key.ACTIVE_HOURS:
        preamble.active_hours = find_window(value)
        if preamble.active_hours is None and "24" not in value:
            message = f"“{value}” is not read as hours, so it limits nothing. Write them as “08:00-22:00”."
            preamble.problems.append(Problem(node.line, Severity.WARNING, message))
        return True
    return is_switch(node) or (node.key is Key.ENABLED and bool(preamble.shelved))


def _take_cadence(root: Node, title: Node | None, preamble: Preamble) -> None:
    stated = {node: cue for node, cue in field_cues(root).items() if not cue.event or _is_on_demand(cue)}
    if not stated and (opening := opening_cue(root)) and not times_own_list(opening[0]):
        stated = {opening[0]: opening[1]}
    preamble.cadence = list(stated.values()) or preamble.cadence or implied_cadence(root, title)
    preamble.problems += _scattered(list(stated), root)
    for node in stated:
        index = root.children.index(node)
        root.children[index : index + 1] = node.children if not node.field or node.field.value else []
        preamble.settings.append(node)


def _scattered(schedules: list[Node], root: Node) -> list[Problem]:
    """Schedules with text between them were meant for parts of that text."""
    if len(schedules) < 2:
        return []
    first, last = schedules[0], schedules[-1]
    between = root.children[root.children.index(first) : root.children.index(last)]
    message = f"This and line {first.line} both time the whole heartbeat. To time one part, put a heading over it."
    return [] if all(split_label(node.text) for node in between) else [Problem(last.line, Severity.WARNING, message)]


def _is_on_demand(cue: Cue) -> bool:
    """Any other event at the top of a file, as in `Trigger: a timer`, is only what wakes it."""
    return terms("on_demand").fills(without_asides(cue.event))


def find_window(text: str) -> Window | None:
    span = terms("window").found_in(text)
    if span is None:
        return None
    return parse_window(span[0].strip()) or parse_window(re.sub(r" and ", "-", span[0].strip()))


def _windows(section: Node) -> list[Window]:
    return [window for node in section.walk() if node.kind is not Kind.CODE and (window := find_window(node.text))]


def quiet_hours(nodes: list[Node]) -> Window | None:
    """The first stretch of the day that the given rules call quiet."""
    for node in nodes:
        if node.kind is Kind.CODE or not (terms("quiet").found_in(node.text) or node.key is Key.QUIET_HOURS):
            continue
        names_hours = node.key is Key.QUIET_HOURS or terms("quiet_title").starts(node.text)
        for window in _windows(node):
            if names_hours or window.end < window.start or window.start < _SMALL_HOURS:
                return window
    return None
