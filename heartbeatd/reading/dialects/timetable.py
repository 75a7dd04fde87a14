"""A table that only gives the times of sections which stand elsewhere in the file."""

from collections import Counter

from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, Key
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.identity import slug


def time_named_sections(root: Node) -> None:
    """Hand the schedule of each row to the one untimed heading of the same name."""
    tables = [node for node in root.walk() if node.kind is Kind.TABLE]
    headings = [node for node in root.walk() if node.level and node.children] if tables else []
    counts = Counter(slug(heading.text) for heading in headings)
    named = {slug(heading.text): heading for heading in headings if counts[slug(heading.text)] == 1}
    for table in tables:
        table.children = [row for row in table.children if not _hand_over(row, named.get(slug(row.text)))]


def _hand_over(row: Node, section: Node | None) -> bool:
    if section is None or not row.fields(TIMING_KEYS) or section.fields(TIMING_KEYS) or find_cue(section, section.text):
        return False
    if any(child.level or child.kind is Kind.TABLE or find_cue(child, child.text) for child in section.children):
        return False
    section.children += [
        cell
        for cell in row.children
        if cell.key is not Key.TASK or cell.field is None or cell.field.value != row.content
    ]
    return True
