"""Put each block under the heading, bold title or lead-in that it belongs to."""

import re
from collections import deque
from itertools import groupby, pairwise, takewhile

from heartbeatd.reading.document.fields import WORK_KEYS, Key, key_of, read_field, split_label
from heartbeatd.reading.document.markup import has_words, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms

_BOLD_TITLE = re.compile(r"(\*\*|__)(?:(?!\1).){1,100}(?<![.。!！:：])\1")
_TAGGED_TITLE = re.compile(r"\*\*[^*:：]{1,60}\*\* ?(?:[-–|·]|—+) ?(?P<tag>.{1,40})(?<![.。!！?？:：])")
_FRAMED_TITLE = re.compile(r"【([^【】]{1,60})】|[=-]{2,} ([^=]{1,80}?) [=-]{2,}")
_FOOTER_LINE = re.compile(r"([*_])[^*_].*\1", re.DOTALL)
_LISTED = re.compile(r"[-*+] |\d+[.)] |[a-z_]+: |[a-z]+ [a-z]+ [a-z]+ ")
_FILE_WIDE_KEYS = (Key.SCHEDULE, Key.TIMEZONE, Key.ACTIVE_HOURS, Key.QUIET_HOURS)
_BOLD_LEVEL = 7
_LED_BLOCKS = (Kind.ITEM, Kind.CODE, Kind.TABLE)


def outline(blocks: list[Node]) -> list[Node]:
    for block in blocks:
        if block.kind is Kind.ITEM:
            block.children = outline(block.children)
    _mark_hash_comments(blocks)
    _mark_hashed_fields(blocks)
    _mark_framed_titles(blocks)
    return _under_headings(_under_lead_ins(_under_numbers(blocks)))


def _mark_hash_comments(blocks: list[Node]) -> None:
    """`#` starts a comment as often as a heading. It is a heading when it reads like a title."""
    hashed = [block for block in blocks if block.level == 1]
    comments = {block for block in hashed if _reads_as_comment(block)}
    for upper, lower in pairwise(hashed):
        if _adjacent(upper, lower) and terms("stamp_label").fills(lower.text.replace("：", ":").partition(":")[0]):
            comments.add(lower)
        elif _adjacent(upper, lower) and (_LISTED.match(lower.content) or upper.text.endswith((":", "："))):
            comments |= {lower} if terms("heartbeat").starts(upper.text) else {upper, lower}
    comments |= _header_lines(blocks)
    for block in comments:
        block.kind, block.level = Kind.COMMENT, 0


def _header_lines(blocks: list[Node]) -> set[Node]:
    """The `#` lines straight under the file's title. The last may be a heading, unless it is a note or a field."""
    pairs = takewhile(lambda pair: pair[0].level == pair[1].level == 1 and _adjacent(*pair), pairwise(blocks))
    lines = [lower for _, lower in pairs]
    label, _ = (split_label(lines[-1].text) if lines else None) or ("", "")
    is_note = (
        terms("note_label").fills(label)
        or key_of(label) in _FILE_WIDE_KEYS
        or (lines and not without_asides(lines[-1].text))
    )
    return set(lines if is_note else lines[:-1])


def _mark_hashed_fields(blocks: list[Node]) -> None:
    """`## Interval: 2h` with nothing under it is a field in large type."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        field = read_field(block.content) if block.level else None
        is_bare = following is None or following.kind is Kind.RULE or 0 < following.level <= block.level
        if field and field.value and field.key in _FILE_WIDE_KEYS and is_bare:
            block.kind, block.level, block.field = Kind.PARAGRAPH, 0, field


def _mark_framed_titles(blocks: list[Node]) -> None:
    """Plain text has titles such as `=== Mornings ===` and 【早上】. They count as bold ones.

    Where a task has begun before the first of them, they only lay out its text.
    """
    is_framed = is_in_task = False
    for block, following in pairwise(blocks):
        framed = _FRAMED_TITLE.fullmatch(block.content) if block.kind is Kind.PARAGRAPH and not is_in_task else None
        if framed and (following.kind is Kind.ITEM or framed[2] or _is_text_below(block, following)):
            block.kind, block.content, block.field = Kind.SECTION, framed[1] or framed[2], None
            is_framed = True
        elif block.level or block.kind is Kind.RULE:
            is_framed = is_in_task = False
        elif not is_framed and (block.is_lead_in or block.key in WORK_KEYS or _is_bold_title(block)):
            is_in_task = True


def _is_text_below(title: Node, block: Node) -> bool:
    return block.kind is Kind.PARAGRAPH and _adjacent(title, block) and not block.content.startswith("【")


def _reads_as_comment(block: Node) -> bool:
    is_sentence = block.text.endswith((".", "。")) or terms("help").found_in(block.text) is not None
    return is_sentence or not has_words(block.text) or block.content.startswith(("- ", "* ", "+ ", "#"))


def _adjacent(first: Node, second: Node) -> bool:
    return bool(first.lines) and first.lines[-1] + 1 == second.line


def _is_bold_title(block: Node) -> bool:
    if block.kind is not Kind.PARAGRAPH or block.field or block.is_lead_in:
        return False
    if block.source.startswith(">") and terms("admonition").fills(block.text):
        return False
    return _BOLD_TITLE.fullmatch(without_asides(block.content)) is not None


def _is_tagged_title(block: Node, following: Node | None) -> bool:
    """`**Reviews** - hourly`, straight over its text. With an order after the dash, it is a line of work."""
    tagged = _TAGGED_TITLE.fullmatch(block.content) if block.kind is Kind.PARAGRAPH and not block.field else None
    if not tagged or following is None or following.kind is Kind.SECTION or not _adjacent(block, following):
        return False
    is_peer = following.kind is Kind.PARAGRAPH and following.content.startswith("**") and not following.field
    return not is_peer and not terms("work_verb").starts(tagged["tag"])


def _under_numbers(blocks: list[Node]) -> list[Node]:
    """People put bullets straight under a numbered item, and leave out the indent.

    After a list that has none between its numbers, they may as well start a new one.
    """
    result: list[Node] = []
    for is_list, run in groupby(blocks, key=lambda block: block.kind is Kind.ITEM):
        items = list(run)
        is_nested = is_list and _has_bullets_between_numbers(items)
        for block in items:
            step = result[-1] if result and result[-1].ordered else None
            is_bullet = is_list and not block.ordered
            if step and is_bullet and (is_nested or step.text.endswith((":", "："))) and _adjacent(_last(step), block):
                step.children.append(block)
            else:
                result.append(block)
    return result


def _has_bullets_between_numbers(items: list[Node]) -> bool:
    numbered = [index for index, item in enumerate(items) if item.ordered]
    return any(later - earlier > 1 for earlier, later in pairwise(numbered))


def _last(block: Node) -> Node:
    return _last(block.children[-1]) if block.children else block


def _under_lead_ins(blocks: list[Node]) -> list[Node]:
    """A line that ends in a colon owns the list, fence, table or run of lines that follows it."""
    waiting, result = deque(blocks), []
    while waiting:
        result.append(_with_what_it_leads(waiting))
    return result


def _with_what_it_leads(waiting: deque[Node]) -> Node:
    block = waiting.popleft()
    while block.is_lead_in and waiting and _is_led(block, waiting[0]):
        block.children.append(_with_what_it_leads(waiting))
    return block


def _is_led(lead_in: Node, block: Node) -> bool:
    last = lead_in.children[-1] if lead_in.children else None
    if block.kind in _LED_BLOCKS:
        return last is None or last.kind is block.kind is Kind.ITEM or _adjacent(last, block)
    if block.is_lead_in and block.field and last and last.field and not lead_in.field:
        return _adjacent(last, block)
    if block.is_lead_in and last is None:
        return _is_bold(lead_in) and not (_is_bold(block) or block.field)
    if block.kind is not Kind.PARAGRAPH or block.is_lead_in or _is_bold_title(block) or (lead_in.field and block.field):
        return False
    return last is None or (last.kind is Kind.PARAGRAPH and _adjacent(last, block))


def _is_bold(block: Node) -> bool:
    return block.content.startswith("**")


def _under_headings(blocks: list[Node]) -> list[Node]:
    top: list[Node] = []
    open_sections: list[Node] = []
    footer = _footer(blocks)
    for block, following in zip(blocks[: len(blocks) - len(footer)], [*blocks[1:], None], strict=False):
        if _is_bold_title(block) or _is_tagged_title(block, following):
            block.kind = Kind.SECTION
        level = _closing_level(block, open_sections[-1].children if open_sections else [])
        while level and open_sections and (open_sections[-1].level or _BOLD_LEVEL) >= level:
            open_sections.pop()
        (open_sections[-1].children if open_sections else top).append(block)
        if block.kind is Kind.SECTION:
            open_sections.append(block)
    return top + footer


def _footer(blocks: list[Node]) -> list[Node]:
    """Lines in italics under a closing rule speak of the file, and not of its last section."""
    for index in reversed(range(len(blocks))):
        if blocks[index].kind is Kind.RULE:
            return blocks[index:]
        if blocks[index].kind is not Kind.PARAGRAPH or not _FOOTER_LINE.fullmatch(blocks[index].content):
            break
    return []


def _closing_level(block: Node, before: list[Node]) -> int:
    """The block ends every open section of this level or deeper; 0 ends none."""
    if block.kind is Kind.SECTION:
        return block.level or _BOLD_LEVEL
    # After a bold title and its list, a bold lead-in is that title's peer.
    is_peer = block.is_lead_in and not block.field and _is_bold(block)
    return _BOLD_LEVEL if block.kind is Kind.RULE or (is_peer and before and before[-1].kind is Kind.ITEM) else 0
