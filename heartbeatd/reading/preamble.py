"""What holds for the whole file: its title, zone, cadence, and active and quiet hours."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import time, tzinfo

from heartbeatd.model import Problem, Severity, Window
from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.handover import runs_elsewhere
from heartbeatd.reading.dialects.marks import (
    DISABLED,
    ELSEWHERE,
    field_reason,
    is_placeholder,
    is_rules_section,
    read_marks,
    title_reason,
)
from heartbeatd.reading.dialects.prose import cadence_under_heading, cycle_in_title, glossed_heartbeat, stated_cadence
from heartbeatd.reading.dialects.slots import find_cue, first_clause
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key, normal_label, split_label
from heartbeatd.reading.document.markup import asides, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.phrases import parse_window
from heartbeatd.reading.task_fields import bare_value, is_switch
from heartbeatd.reading.timing import field_cues, opening_cue
from heartbeatd.reading.vocabulary import terms
from heartbeatd.schedule import resolve_zone

_SMALL_HOURS = time(2)
_DISCLAIMED = "This says that the file is not to be run, so nothing in it runs. If it should, drop these words."
_NAME_END = re.compile(r"[,;()，；（）。]|\.(?: |$)| unless ")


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
    preamble = Preamble(zone, shelved=_file_reason(root, title))
    if not preamble.shelved and (disclaimer := _disclaimer(root)):
        line, preamble.shelved = disclaimer
        preamble.problems.append(Problem(line.line, Severity.WARNING, _DISCLAIMED))
    for node in [child for section in _rules_sections(root) for child in section.fields({Key.TIMEZONE})][:1]:
        _take_setting(node, preamble)
    sentences = (node for node in root.children if node.kind in (Kind.PARAGRAPH, Kind.COMMENT))
    preamble.zone = _stated_zone([*filter(None, [title]), *sentences], preamble.zone)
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
        preamble.active_hours = next((window for node in sections for window in _windows(node)), None)
    return preamble


def _raise_file_fields(root: Node) -> None:
    """A file that ends in `Heartbeat interval: 2h` says so of itself, and not of its last section."""
    for section in [node for node in root.children[-1:] if node.level and not node.fields(WORK_KEYS)]:
        for last in section.children[1:][-1:]:
            if last.field and terms("file_label").fills(normal_label(last.field.label)):
                root.children.append(section.children.pop())


def _file_reason(root: Node, title: Node | None) -> str:
    """Why nothing in the file runs. `The heartbeat is off at night` over tasks is no such reason."""
    says_so = any(first.kind is Kind.PARAGRAPH and terms("file_off").starts(first.text) for first in root.children[:1])
    has_more = says_so and any(node.kind in (Kind.ITEM, Kind.SECTION) for node in root.children)
    return field_reason(root) or (read_marks(title).reason if title else "") or DISABLED * (says_so and not has_more)


def _disclaimer(root: Node) -> tuple[Node, str] | None:
    """A line that says that the whole file is only a record, or is not in use, with the reason that it gives."""
    for node in root.walk():
        if node.kind in (Kind.PARAGRAPH, Kind.ITEM) and terms("file_is_record").found_in(node.text):
            return node, ELSEWHERE
    reports = (node for node in root.children if node.level and terms("log").fills(node.text))
    firsts = (first for section in (root, *reports) for first in section.children[:1] if not first.level)
    return next(((node, DISABLED) for node in firsts if _says_off(node.text)), None)


def _says_off(text: str) -> bool:
    """`The heartbeat is off at night` does not say so."""
    label, value = split_label(text) or ("", "")
    clause = first_clause(value if terms("log").fills(label) else text)
    return terms("file_off").starts(clause) is not None and not terms("part_time").found_in(clause)


def _take_setting(node: Node, preamble: Preamble) -> bool:
    value = bare_value(node)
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


def _stated_zone(nodes: list[Node], configured: tzinfo) -> tzinfo:
    """`All times are Pacific`, in the title or in a sentence outside any section."""
    for node in nodes:
        if opening := terms("zone_opener").found_in(node.text):
            with suppress(ValueError):
                return zone_in(_NAME_END.split(node.text[opening.end() :])[0].strip(" :："), configured)
    return configured


def zone_in(value: str, configured: tzinfo) -> tzinfo:
    """People often name a zone twice, as in `Asia/Tokyo (JST)`."""
    for name in (without_asides(value).strip(), *(aside[1] for aside in asides(value))):
        try:
            return resolve_zone(name, configured)
        except ValueError:
            continue
    return resolve_zone(value, configured)


def _take_cadence(root: Node, title: Node | None, preamble: Preamble) -> None:
    stated = {node: cue for node, cue in field_cues(root).items() if not cue.event}
    if not stated and (opening := opening_cue(root)) and not _is_beside_lists(opening[0], root):
        stated = {opening[0]: opening[1]}
    preamble.cadence = list(stated.values()) or _implied_cadence(root, title)
    for node in stated:
        index = root.children.index(node)
        root.children[index : index + 1] = node.children if not node.field or node.field.value else []
        preamble.settings.append(node)


def _is_beside_lists(node: Node, root: Node) -> bool:
    """`Daily:` over its own list is one task, even when the file has no other yet."""
    return bool(node.children) and cue_of(node.text) is not None


def _implied_cadence(root: Node, title: Node | None) -> list[Cue]:
    if title and (cue := find_cue(title, title.text) or cycle_in_title(title.text)) and cue.phrase and not cue.is_weak:
        return [cue]
    first_block = next((node.line for node in root.children if node.kind in (Kind.SECTION, Kind.ITEM)), math.inf)
    for node in (*root.children, *_closing_lines(root)):
        is_sentence = node.kind in (Kind.PARAGRAPH, Kind.COMMENT) and not node.field
        if is_sentence and (cue := stated_cadence(node.text, is_opening=node.line < first_block)):
            return [_cadence_of(node, cue)]
    for node in (first for section in _settings_sections(root) for first in section.children[:1]):
        if node.kind is Kind.PARAGRAPH and not node.children and (cue := cadence_under_heading(node.text)):
            node.is_context = True
            return [_cadence_of(node, cue)]
    glosses = ((node, glossed_heartbeat(bare_value(node) if node.field else node.text)) for node in root.walk())
    return [replace(cues[1], line=node.line) for node, cues in glosses if cues][:1]


def _cadence_of(sentence: Node, cue: Cue) -> Cue:
    """A sentence that says no more than this is no task of its own, nor a job of the scheduler that it names."""
    sentence.is_context = sentence.is_context or (runs_elsewhere(sentence.text) and not sentence.children)
    rest = sentence.text.partition(cue.wording)[2]
    ends_there = rest.startswith((".", "。")) or terms("pointer").fills(rest)
    if not sentence.children and (sentence.is_context or ends_there or terms("heartbeat").found_in(sentence.text)):
        sentence.literal = True
    return replace(cue, line=sentence.line)


def _closing_lines(root: Node) -> list[Node]:
    """A footer, and the sections that describe the file, may state its cadence too."""
    about = sorted({*_settings_sections(root), *_rules_sections(root)}, key=lambda node: node.line)
    return [child for node in about for child in node.children] + list(root.walk())[-1:]


def _settings_sections(root: Node) -> list[Node]:
    return [node for node in root.children if node.kind is Kind.SECTION and terms("settings").fills(node.text)]


def _rules_sections(root: Node) -> list[Node]:
    return [node for node in root.children if node.kind is Kind.SECTION and is_rules_section(node, node.text)]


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
