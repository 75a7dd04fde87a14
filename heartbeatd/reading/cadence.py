"""How often the heartbeat runs, where the file says so in its title or in a sentence."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.handover import runs_elsewhere
from heartbeatd.reading.dialects.mood import gives_order, shows_order, starts_with_verb
from heartbeatd.reading.dialects.prose import (
    bare_statement,
    cadence_under_heading,
    cycle_in_title,
    glossed_heartbeat,
    may_be_users_day,
    stated_cadence,
)
from heartbeatd.reading.dialects.sections import rules_sections, title_reason
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS
from heartbeatd.reading.document.markup import names_in
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.timing import field_cues
from heartbeatd.reading.vocabulary import said, terms


def implied_cadence(root: Node, title: Node | None) -> list[Cue]:
    cue = (find_cue(title, title.text) or cycle_in_title(title.text)) if title else None
    if cue and cue.phrase and not (cue.is_weak or terms("day_as_name").fills(cue.wording)):
        return [cue]
    first_block = next((node.line for node in root.children if node.kind in (Kind.SECTION, Kind.ITEM)), math.inf)
    for node in (*root.children, *_closing_lines(root)):
        is_sentence = node.kind in (Kind.PARAGRAPH, Kind.COMMENT) and not (node.field or times_own_list(node))
        is_opening = node.line < first_block
        heads_file = is_opening and (first_block < math.inf or terms("runs_itself").starts(node.text))
        if is_sentence and heads_file and (cue := _said_alone(node)):
            return [_all_cadence(node, cue)]
        if is_sentence and (cue := stated_cadence(node.text, is_opening=is_opening)):
            return [_cadence_of(node, cue)]
    for node in (first for section in _settings_sections(root) for first in section.children[:1]):
        if node.kind is Kind.PARAGRAPH and not node.children and (cue := cadence_under_heading(node.text)):
            node.is_context = True
            return [_cadence_of(node, cue)]
    for node, cue in chain(_in_frame_sections(root), _about_waking(root)):
        return [_all_cadence(node, cue)]
    glosses = ((node, glossed_heartbeat(bare_value(node) if node.field else node.text)) for node in root.walk())
    return [replace(cues[1], line=node.line) for node, cues in glosses if cues][:1]


def times_own_list(node: Node) -> bool:
    """`Daily:` over its own list is one task, even when the file has no other yet."""
    return bool(node.children) and cue_of(node.text) is not None


def _said_alone(line: Node) -> Cue | None:
    cue = bare_statement(line.text) if line.kind in (Kind.PARAGRAPH, Kind.ITEM) and not line.children else None
    return cue if cue and not starts_with_verb(cue.rest) else None


def _in_frame_sections(root: Node) -> Iterator[tuple[Node, Cue]]:
    """A section such as `When to run` or `Agent info` is no job, so the schedule in it is the file's."""
    rules, untimed = set(rules_sections(root)), untimed_blocks(root)
    for section in filter(_is_frame, root.children):
        if untimed <= {section}:
            continue
        stated = {line: cue for line, cue in field_cues(section).items() if cue.phrase and not line.children}
        stated |= {line: cue for line in section.children if not line.field and (cue := _said_in_frame(line))}
        others = (block for line in section.children if line not in stated for block in line.walk())
        has_work = section.fields(WORK_KEYS) or (section not in rules and any(map(shows_order, others)))
        if len(stated) == 1 and not has_work:
            yield from stated.items()


def untimed_blocks(root: Node) -> set[Node]:
    """What a cadence could be meant for. A task with its own `Schedule` is left out, so adding one changes nothing."""
    return {
        node for node in root.children if node.kind not in (Kind.COMMENT, Kind.RULE) and not node.fields(TIMING_KEYS)
    }


def _is_frame(node: Node) -> bool:
    is_named_so = bool(node.level) and any(map(terms("frame_title").fills, names_in(node.text.rstrip("?？"))))
    return is_named_so and find_cue(node, node.text) is None


def _said_in_frame(line: Node) -> Cue | None:
    is_sentence = line.kind is Kind.PARAGRAPH and not line.children
    return _said_alone(line) or (stated_cadence(line.text, is_opening=True) if is_sentence else None)


def _about_waking(root: Node) -> Iterator[tuple[Node, Cue]]:
    """`You are woken: hourly` times the heartbeat in any section that is live and has no schedule of its own."""
    live = (node for node in root.children if node.level and not title_reason(node, node.text))
    untimed = (node for node in live if not node.fields(TIMING_KEYS) and not find_cue(node, node.text))
    for line in (line for holder in (root, *untimed) for line in holder.children if not line.field):
        cue = find_cue(line, line.text) if terms("wake_word").found_in(line.text) else None
        subject = terms("runs_itself").starts(line.text)
        if subject and terms("wake_word").found_in(subject[0]) and (alone := _said_alone(line)):
            yield line, alone
        elif cue and cue.repeats and terms("waking").fills(cue.rest) and not may_be_users_day(cue.rest, cue):
            yield line, cue


def _all_cadence(line: Node, cue: Cue) -> Cue:
    """The line is no task of its own. Any order in it, and what it leads to, is the heartbeat's work."""
    line.field, line.literal, line.is_context = None, True, not (line.children or gives_order(cue.rest))
    return replace(cue, line=line.line, rest="", assumption=said("assumed_cadence", cue.wording))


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
    about = sorted({*_settings_sections(root), *rules_sections(root)}, key=lambda node: node.line)
    return [child for node in about for child in node.children] + list(root.walk())[-1:]


def _settings_sections(root: Node) -> list[Node]:
    return [node for node in root.children if node.kind is Kind.SECTION and terms("settings").fills(node.text)]
