"""A table that only gives the times of sections which stand elsewhere in the file."""

from collections import Counter

from heartbeatd.reading.dialects.mood import lines_under, only_tells
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, Key
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.identity import slug


def time_named_sections(root: Node) -> None:
    """Hand the schedule of each row to the one untimed heading of the same name."""
    tables = [node for node in root.walk() if node.kind is Kind.TABLE]
    headings = [node for node in root.walk() if node.level and node.children] if tables else []
    rows = [row for table in tables for row in table.children]
    named = _by_sole_name(headings)
    sections = {row: named.get(name) for name, row in _by_sole_name(rows).items()}
    for table in tables:
        table.children = [row for row in table.children if not _hand_over(row, sections.get(row))]


def _by_sole_name(nodes: list[Node]) -> dict[str, Node]:
    counts = Counter(slug(node.text) for node in nodes)
    return {slug(node.text): node for node in nodes if counts[slug(node.text)] == 1}


def _hand_over(row: Node, section: Node | None) -> bool:
    if section is None or not row.fields(TIMING_KEYS) or section.fields(TIMING_KEYS) or find_cue(section, section.text):
        return False
    if any(child.level or child.kind is Kind.TABLE or find_cue(child, child.text) for child in section.children):
        return False
    if only_tells(lines_under(section)):
        return False  # The row's own words are then the only order.
    section.children += [cell for cell in row.children if not _is_name_of(row, cell)]
    return True


def _is_name_of(row: Node, cell: Node) -> bool:
    return cell.field is not None and cell.key is Key.TASK and cell.field.value == row.content
