"""A line such as `Stock count (Mondays)` with no mark of a title, which heads the lines straight below it."""

from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.mood import asks, gives_order, is_rule_line, states
from heartbeatd.reading.dialects.prose import stated_cadence
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import split_label
from heartbeatd.reading.document.markup import asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms

_LONGEST_NAME = 80


def under_timed_names(nodes: list[Node]) -> list[Node]:
    result: list[Node] = []
    head: Node | None = None
    is_bare = has_work = False
    for index, node in enumerate(nodes):
        if head and _is_next(nodes[index - 1], node, head) and _belongs(node, head, is_bare=is_bare):
            head.children.append(node)
            continue
        result.append(node)
        is_followed = any(_is_next(node, other, node) for other in nodes[index + 1 : index + 2])
        cue = _timed_name(node) if is_followed else None
        is_bare = cue is not None and not cue.rest
        # Before any work, a schedule on its own is that of the whole section or file.
        is_for_all = cue and not (has_work or node.ordered) and (is_bare or stated_cadence(node.text, is_opening=True))
        head = node if cue and not is_for_all else None
        has_work = has_work or head is not None or node.kind is Kind.ITEM or asks(node)
    return result


def _is_next(upper: Node, lower: Node, head: Node) -> bool:
    """A blank line ends what a name heads, unless it stands between the name and its list."""
    if (
        upper is head
        and head.kind is Kind.PARAGRAPH
        and lower.kind is Kind.ITEM
        and not terms("clock").starts(head.text)
    ):
        return True
    return any(block.lines[-1:] == (lower.line - 1,) for block in upper.walk())


def _timed_name(line: Node) -> Cue | None:
    if line.kind not in (Kind.PARAGRAPH, Kind.ITEM) or line.field or line.literal or line.children:
        return None
    is_sentence = line.text.endswith((".", "。", "!", "！")) and not terms("clock").starts(line.text)
    cue = None if is_sentence or len(line.text) > _LONGEST_NAME else find_cue(line, line.text)
    is_firm = cue is not None and cue.phrase is not None and not (cue.is_weak or cue.phrase.is_dated)
    return cue if cue and is_firm and _is_name(cue.rest) else None


def _is_name(words: str) -> bool:
    is_order = gives_order(words) and not terms("work_verb").fills(words)
    return not (is_order or is_rule_line(words) or states(words) or split_label(words))


def _belongs(block: Node, head: Node, *, is_bare: bool) -> bool:
    """An item's neighbours in its list are its peers, unless it is nothing but a schedule, or a numbered name."""
    if block.kind is Kind.ITEM and head.kind is Kind.PARAGRAPH:
        return True
    is_lower = is_bare if not head.ordered else not block.ordered and (is_bare or bool(asides(head.text)))
    is_member = block.kind in (Kind.PARAGRAPH, Kind.CODE) or (block.kind is Kind.ITEM and is_lower)
    return is_member and not (block.field or block.literal) and find_cue(block, block.text) is None
