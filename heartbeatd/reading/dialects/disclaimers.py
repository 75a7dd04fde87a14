"""Sentences that switch off the whole file."""

import re
from collections.abc import Iterator
from itertools import takewhile

from heartbeatd.reading.dialects.clauses import first_clause
from heartbeatd.reading.dialects.marks import DISABLED, ELSEWHERE, LABEL_BREAK
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, split_label
from heartbeatd.reading.document.markup import without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms

_FILE_NAME = re.compile(r"(?<!heartbeat)\.(?:md|txt|json|csv|ya?ml|toml)\b", re.IGNORECASE)


def find_disclaimer(root: Node) -> tuple[Node, str] | None:
    """A line that says that the whole file is only a record, or is not in use, with the reason that it gives."""
    for node in _outside_tasks(root):
        if node.kind in (Kind.PARAGRAPH, Kind.ITEM) and terms("file_is_record").found_in(node.text):
            return node, ELSEWHERE
    if title := next((node for node in root.children if node.level and _titles_off_state(node.text)), None):
        return title, DISABLED
    reports = (node for node in root.children if node.level and terms("log").fills(node.text))
    firsts = (
        first for section in (root, *reports) for first in section.children[:1] if not (first.level or first.children)
    )
    header = (
        node for node in takewhile(lambda node: node.kind is Kind.PARAGRAPH, root.children) if split_label(node.text)
    )
    return next(((node, DISABLED) for node in (*firsts, *header) if _says_off(node.text)), None)


def _outside_tasks(parent: Node) -> Iterator[Node]:
    """Inside a task, or after a file's name, `this file` is the one that the work is about."""
    for node in parent.children:
        if parent.lines and _FILE_NAME.search(node.text):
            return
        if not (node.fields(TIMING_KEYS) or find_cue(node, node.text)):
            yield node
            yield from _outside_tasks(node)


def _titles_off_state(title: str) -> bool:
    """`Current state: stage 1 - disabled`."""
    label, value = split_label(title) or ("", "")
    return terms("file_state").fills(label) and terms("switched_off").fills(LABEL_BREAK.split(value)[-1])


def _says_off(text: str) -> bool:
    """`The heartbeat is off at night` does not say so."""
    label, value = split_label(text) or ("", "")
    if terms("heartbeat").fills(label):
        return terms("switched_off").fills(first_clause(without_asides(value)))
    clause = first_clause(without_asides(value if terms("log").fills(label) else text))
    is_off = terms("file_off").starts(clause) is not None or (clause != text and terms("withdrawn").fills(clause))
    return is_off and not terms("part_time").found_in(clause)
