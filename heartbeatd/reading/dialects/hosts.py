"""Hosts that keep live tasks in one part of the file only."""

from heartbeatd.model import Problem, Severity
from heartbeatd.reading.dialects.sections import is_rules_section, title_reason
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms


def keep_to_live_part(root: Node, title: Node | None, lines: list[str]) -> list[Problem]:
    """Shelve what PicoClaw or nanobot would not run. Others write `Active Tasks` too, so that alone is not enough."""
    if marker := next(filter(_is_live_marker, root.walk()), None):
        _keep_below_marker(root, marker)
        return []
    live = next((node for node in root.children if node.level == 2 and terms("live_section").fills(node.text)), None)
    has_stock_title = title is not None and terms("live_section_title").fills(title.text)
    is_nanobots = has_stock_title or any("nanobot" in line.lower() for line in lines)
    return _keep_to_section(root, live) if live and is_nanobots else []


def _is_live_marker(node: Node) -> bool:
    return node.kind is Kind.PARAGRAPH and terms("live_marker").found_in(node.text) is not None


def _keep_to_section(root: Node, live: Node) -> list[Problem]:
    problems = []
    for node in root.children:
        node.is_context = node.is_context or node.kind is Kind.PARAGRAPH
        if node is live or not _holds_work(node):
            continue
        node.shelved = f"only text under “{live.text}” is live"
        if node.kind is not Kind.SECTION or any(child.kind is not Kind.COMMENT for child in node.children):
            message = f"This does not run, since {node.shelved} in this kind of file. If it should, move it there."
            problems.append(Problem(node.line, Severity.WARNING, message))
    return problems


def _keep_below_marker(root: Node, marker: Node) -> None:
    """Raise all that follows the marker to the top, out of the section that the marker happens to stand in."""
    below = _cut_after(root, marker) or []
    for node in root.children:
        node.is_context = node.is_context or terms("host_instructions").fills(node.text)
        if node.kind is not Kind.PARAGRAPH and _holds_work(node):
            node.shelved = f"only text below line {marker.line} is live"
    root.children += below


def _cut_after(parent: Node, marker: Node) -> list[Node] | None:
    for index, child in enumerate(parent.children):
        below = child.children if child is marker else _cut_after(child, marker)
        if below is not None:
            below = below + parent.children[index + 1 :]
            del parent.children[index + (child is not marker) :]
            return below
    return None


def _holds_work(node: Node) -> bool:
    if node.kind in (Kind.COMMENT, Kind.RULE) or node.is_context:
        return False
    return node.kind is not Kind.SECTION or not (is_rules_section(node, node.text) or title_reason(node, node.text))
