"""How often the heartbeat runs, where the file says so in its title or in a sentence."""

import math
from dataclasses import replace

from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.handover import runs_elsewhere
from heartbeatd.reading.dialects.prose import cadence_under_heading, cycle_in_title, glossed_heartbeat, stated_cadence
from heartbeatd.reading.dialects.sections import rules_sections
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.vocabulary import terms


def implied_cadence(root: Node, title: Node | None) -> list[Cue]:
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
    about = sorted({*_settings_sections(root), *rules_sections(root)}, key=lambda node: node.line)
    return [child for node in about for child in node.children] + list(root.walk())[-1:]


def _settings_sections(root: Node) -> list[Node]:
    return [node for node in root.children if node.kind is Kind.SECTION and terms("settings").fills(node.text)]
