"""A sentence that times the whole section that it stands in."""

import re
from dataclasses import replace

from heartbeatd.reading.dialects.cue import Cue, cue_of
from heartbeatd.reading.dialects.logs import has_stamp_label, is_edit_note
from heartbeatd.reading.dialects.marks import read_marks
from heartbeatd.reading.dialects.mood import asks
from heartbeatd.reading.dialects.prose import bare_statement, glossed_heartbeat, since_last_run
from heartbeatd.reading.dialects.slots import find_cue, own_cue
from heartbeatd.reading.document.markup import asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.phrases import find_schedule_mention
from heartbeatd.reading.vocabulary import terms

_OPENING_LINES = 3


def opening_cue(section: Node) -> tuple[Node, Cue] | None:
    """A sentence at the top of a section that times all of it, such as `Run these every Monday.`"""
    for node in section.children[:_OPENING_LINES]:
        if node.kind is not Kind.PARAGRAPH and not (node.kind is Kind.ITEM and node is section.children[0]):
            return None
        is_taken = node.field or node.shelved or has_stamp_label(node.text) or (node.literal and node.is_context)
        is_taken = is_taken or (node.is_lead_in and read_marks(node).reason)
        cue = None if is_taken else _sentence_cue(node) or _heading_sentence(node, section)
        if cue and _times_the_rest(node, section):
            return node, replace(cue, line=node.line)
        if node.children:
            return None
    return None


def later_cue(section: Node) -> tuple[Node, Cue] | None:
    """The one line of a section that only says how often, as `Check every hour. Note the time of the last check.`"""
    lines = (node for node in section.children if node.kind in (Kind.ITEM, Kind.PARAGRAPH) and not node.field)
    stated = [
        (node, cue) for node in lines if not (node.children or node.literal) and (cue := bare_statement(node.text))
    ]
    if len(stated) != 1 or terms("rules").ends(section.text):
        return None
    node, cue = stated[0]
    is_bookkeeping = not cue.rest or terms("last_run").found_in(cue.rest)
    others = [child for child in section.children if child is not node]
    is_one_job = any(map(asks, others)) and not any(find_cue(child, child.text) for child in others)
    return (node, replace(cue, line=node.line)) if is_bookkeeping and is_one_job else None


def _sentence_cue(node: Node) -> Cue | None:
    glossed = glossed_heartbeat(node.text) if node.kind is Kind.PARAGRAPH and not node.is_lead_in else None
    cue = glossed[1] if glossed else cue_of(node.text)
    if node.kind is Kind.ITEM:
        return cue if cue and cue.repeats and cue.is_complete and not node.children else None
    if cue and (cue.phrase or not _is_labelled(node.text)):
        return cue
    if guard := since_last_run(node.text):
        return replace(guard, rest=node.text)
    text = next((node.text.replace(aside[0], "") for aside in asides(node.text) if is_edit_note(aside[1])), node.text)
    mention = find_schedule_mention(text)
    if not mention or mention not in text or not terms("recurrence_opener").found_in(mention):
        return None
    before, _, after = (part.strip(" ,，.。:：") for part in text.partition(mention))
    points_below = terms("pointer").fills(before) and (terms("pointer").fills(after) or node.is_lead_in)
    cue = cue_of(mention) if points_below else None
    return cue and replace(cue, rest=node.text)


def _heading_sentence(node: Node, section: Node) -> Cue | None:
    """`Every Friday, go round the plots.` straight under a heading times the untimed steps that follow it."""
    first, *steps = section.children
    if node is not first or node.kind is not Kind.PARAGRAPH or node.children or not section.level or not steps:
        return None
    if any(step.kind is Kind.PARAGRAPH or find_cue(step, step.text) for step in steps):
        return None
    cue = find_cue(node, node.text)
    return replace(cue, rest=node.text) if cue and cue.repeats and node.text.startswith(cue.wording) else None


def _is_labelled(text: str) -> bool:
    return re.search(r"[:：]\s*[^\d\s]", text) is not None


def _times_the_rest(node: Node, section: Node) -> bool:
    """A lead-in times only its own list when something else that is timed, or another list, stands beside it."""
    others = [child for child in section.children if child is not node]
    if not node.children:
        return not any(child.kind is Kind.PARAGRAPH and cue_of(child.text) for child in others)
    return not any(
        child.kind in (Kind.ITEM, Kind.SECTION) or (child.is_lead_in and own_cue(child, child.text)) for child in others
    )
