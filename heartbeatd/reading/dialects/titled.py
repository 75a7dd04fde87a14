"""A title with fields, when no heading holds them together. Each such group becomes a section."""

import re
from functools import cache
from itertools import pairwise, takewhile

from heartbeatd.reading.dialects.configuration import without_settings_heading
from heartbeatd.reading.dialects.cue import cue_of
from heartbeatd.reading.dialects.plain_titles import under_timed_names
from heartbeatd.reading.dialects.slots import is_bare_schedule
from heartbeatd.reading.document.fields import (
    TIMING_KEYS,
    WORK_KEYS,
    Field,
    Key,
    key_of,
    nearest_label,
    normal_label,
    read_field,
    split_label,
)
from heartbeatd.reading.document.markup import plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import fold, labels, terms

# No command is cut out of the middle of a line.
_SHARING_KEYS = TIMING_KEYS | {Key.TASK, Key.REMIND, Key.CONDITION, Key.DELIVER, Key.NOTIFY, Key.TIMEZONE}
_LONGEST_TITLE = 60
_DASH = re.compile(r" [-–] |—+|[=→]")


def group_fields(parent: Node, conflicts: list[range], *, is_top: bool = False) -> None:
    children = [part for child in parent.children for part in _unshared(child)]
    parent.children = [part for child in children for part in without_settings_heading(_own_section(child))]
    for child in parent.children:
        group_fields(child, conflicts)
    parent.children = _under_bare_times(parent.children) if not parent.field else parent.children
    parent.children = under_timed_names(parent.children) if not parent.field else parent.children
    _adopt_schedule(parent)
    _free_timed_lists(parent)
    starts = _group_starts(parent.children)
    if len(starts) > 1 and not is_top and _in_conflict(parent.children[starts[1]], conflicts):
        return  # The two sides of a merge are one task, which must keep its title and id.
    if starts and parent.lines and parent.lines == parent.children[0].lines:
        return  # Its fields share its line.
    has_peer = any(child.kind is Kind.SECTION and not child.lines for child in parent.children)
    if len(starts) > 1 or ((is_top or has_peer) and starts and parent.fields(WORK_KEYS)):
        parent.children = _grouped(parent.children, starts)


def _free_timed_lists(parent: Node) -> None:
    """Several items such as `every: 4h`, each over its own list, are tasks and not the fields of one."""
    timed = [node for node in parent.fields(TIMING_KEYS) if node.children and node.field and node.field.value]
    if len(timed) > 1:
        sections = {id(node): _as_section(node) for node in timed}
        parent.children = [sections.get(id(node), node) for node in parent.children]


def _as_section(field: Node) -> Node:
    members, field.children = field.children, []
    return Node(Kind.SECTION, children=[field, *members])


def _under_bare_times(nodes: list[Node]) -> list[Node]:
    """One line that is only a schedule times its whole section. Several each head the text that follows them."""
    heads = [index for index, pair in enumerate(pairwise(nodes)) if _is_bare_time(pair[0]) and _is_body(pair[1])]
    if len(heads) < 2:
        return nodes
    result = nodes[: heads[0]]
    for start, end in pairwise([*heads, len(nodes)]):
        head, members = nodes[start], list(takewhile(_is_body, nodes[start + 1 : end]))
        result.append(Node(Kind.SECTION, head.lines, head.source, head.content, members))
        result += nodes[start + 1 + len(members) : end]
    return result


def _is_bare_time(node: Node) -> bool:
    is_line = node.kind is Kind.PARAGRAPH and not (node.field or node.children or node.literal)
    return is_line and is_bare_schedule(node.text)


def _is_body(node: Node) -> bool:
    return node.kind not in (Kind.SECTION, Kind.RULE) and not _is_bare_time(node)


def _in_conflict(node: Node, conflicts: list[range]) -> bool:
    return node.field is not None and any(node.line in span for span in conflicts)


def _adopt_schedule(parent: Node) -> None:
    """The value decides: `Runs: hourly` and `Schedual: hourly` time their section, as `Schedule` would."""
    has_work = bool(parent.fields(WORK_KEYS))
    is_timed = bool(parent.fields(TIMING_KEYS))
    for child in parent.children:
        if child.kind is Kind.COMMENT and (parent.lines or child.source.startswith("#  ")):
            continue  # Only a file's header is written in comments. Elsewhere, this was commented out.
        dashed = read_field(_DASH.sub(":", child.content, count=1)) if not child.field else None
        if dashed and dashed.key in TIMING_KEYS and not child.literal:
            stated = cue_of(plain(dashed.value), in_field=True)
            child.field = dashed if stated and stated.phrase else None
        child.field = child.field or _listed_schedule(child)
        labelled = None if child.children or child.key not in (None, Key.RUN) else split_label(child.content)
        if labelled is None or child.kind not in (Kind.ITEM, Kind.PARAGRAPH, Kind.SECTION) or child.literal:
            continue
        label, value = normal_label(labelled[0]), plain(labelled[1])
        cue = cue_of(without_asides(value), in_field=has_work) if terms("timing_label").fills(label) else None
        is_in_form = has_work or (is_timed and terms("timing_part").fills(label))
        is_timing = cue is not None and (cue.repeats or (is_in_form and not child.field and cue.phrase is not None))
        if is_timing or (has_work and key_of(nearest_label(label) or "") is Key.SCHEDULE):
            child.field, is_timed = Field(Key.SCHEDULE, *labelled), True


def _listed_schedule(node: Node) -> Field | None:
    """`Suggested interval:` over a list of nothing but schedules."""
    label = node.text.rstrip(":：")
    is_label = node.is_lead_in and node.children and terms("timing_label").fills(normal_label(label))
    is_list = is_label and all(is_bare_schedule(child.text) and not child.children for child in node.children)
    return Field(Key.SCHEDULE, label, "") if is_list else None


@cache
def _label_in_line() -> re.Pattern[str]:
    names = sorted((label for label, name in labels().items() if name in _SHARING_KEYS), key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z*])(?:\*\*)?({'|'.join(map(re.escape, names))})(?:\*\*)?:", re.IGNORECASE)


def _unshared(node: Node) -> list[Node]:
    """Part `Title 时间：… 任务：…`, as it comes when pasted from a web page."""
    if node.kind not in (Kind.PARAGRAPH, Kind.ITEM, Kind.SECTION) or node.key in WORK_KEYS | {Key.GATE}:
        return [node]
    found = list(_label_in_line().finditer(fold(node.content)))
    cuts = {key_of(match[1]): match.start() for match in reversed(found)}
    if len(cuts) < 2 or not cuts.keys() & TIMING_KEYS:
        return [node]
    offsets = sorted(cuts.values())
    parts = [node.content[start:end].strip(" \u3000|;；，,") for start, end in pairwise([*offsets, len(node.content)])]
    fields = [Node(Kind.PARAGRAPH, node.lines, part, part, field=read_field(part), literal=True) for part in parts]
    title = node.content[: offsets[0]].strip(" \u3000|;；，,:：-—")
    if title or node.kind is Kind.SECTION:
        return [Node(Kind.SECTION, node.lines, title, title, fields + node.children, level=node.level)]
    return fields + node.children


def _own_section(node: Node) -> Node:
    """Turn `- Task: …` with `Schedule: …` indented under it, or the reverse, into a section with both as fields."""
    if node.kind is not Kind.ITEM or node.field is None:
        return node
    if node.key is Key.TITLE and node.fields(TIMING_KEYS):
        return Node(Kind.SECTION, node.lines, node.source, node.field.value, node.children)
    partner = WORK_KEYS if node.key in TIMING_KEYS else TIMING_KEYS if node.key in WORK_KEYS else frozenset()
    if not node.field.value or not node.fields(partner):
        return node
    children, node.children = node.children, []
    return Node(Kind.SECTION, children=[node, *children])


def _is_title(node: Node) -> bool:
    if node.key is Key.TITLE:
        return True
    is_line = node.kind is Kind.PARAGRAPH or (node.kind is Kind.ITEM and node.ordered)
    is_short = len(node.text) <= _LONGEST_TITLE and not node.text.endswith((".", "。"))
    return is_line and is_short and not node.field and not node.children


def _group_starts(nodes: list[Node]) -> list[int]:
    """The index at which each task starts: at its title, or where the labels start over."""
    starts: list[int] = []
    start: int | None = None
    seen: set[Key] = set()
    for index, node in enumerate(nodes):
        if node.key is None or node.key is Key.TITLE:
            continue
        titled = index > 0 and _is_title(nodes[index - 1])
        shares_line = index > 0 and node.lines == nodes[index - 1].lines
        if start is None or (not shares_line and _starts_over(node.key, seen, titled=titled)):
            start, seen = index - titled, set()
        seen.add(node.key)
        if node.key in TIMING_KEYS and starts[-1:] != [start]:
            starts.append(start)
    return starts


def _starts_over(key: Key, seen: set[Key], *, titled: bool) -> bool:
    has_time, has_work = bool(seen & TIMING_KEYS), bool(seen & WORK_KEYS)
    if titled:
        return has_time == has_work or (has_time and key in TIMING_KEYS)
    return has_time and has_work and key in seen and key in TIMING_KEYS | WORK_KEYS


def _grouped(nodes: list[Node], starts: list[int]) -> list[Node]:
    result = nodes[: starts[0]]
    for start, end in pairwise([*starts, len(nodes)]):
        stop = next((index for index in range(start, end) if nodes[index].kind in (Kind.SECTION, Kind.RULE)), end)
        head, members = nodes[start], nodes[start:stop]
        if _is_title(head):
            title = head.field.value if head.field else head.content
            result.append(Node(Kind.SECTION, head.lines, head.source, title, members[1:]))
        elif any(member.key in WORK_KEYS for member in members):
            result.append(Node(Kind.SECTION, children=members))
        else:
            result += members
        result += nodes[stop:end]
    return result
