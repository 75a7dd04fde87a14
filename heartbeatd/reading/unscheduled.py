"""Is there work in a stretch of text, or only rules, help and description? Text without work makes no run."""

import re

from heartbeatd.model import Problem, Severity
from heartbeatd.reading.dialects import marks, mood
from heartbeatd.reading.document.fields import WORK_KEYS, Key, split_label
from heartbeatd.reading.document.markup import has_words, plain
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.evidence import lacks_work
from heartbeatd.reading.task_fields import bare_value, fits
from heartbeatd.reading.vocabulary import terms

_SETTING = re.compile(r"[\w.-]+: ?\S+")
_COUNTER = re.compile(r"[^:：]{0,40}[^:：\d][:：] ?\d+")
_TAGLINE = re.compile(r"([*_])[^*_].*\1", re.DOTALL)
_BESIDE_ENTRIES = (
    "Beside a `tasks:` block, this is context for every task and does not run. If it should, make it an entry."
)
_NO_ORDER = "The text here asks for nothing, so it does not run. To run it, say what to do."


def drop_empty_drafts(found: Sorted) -> None:
    """A heading that only groups other tasks, or only names a period, is not a task."""
    heads = {draft.heads[0] for draft in found.drafts} | found.every_heartbeat
    timed = {draft.heads[0] for draft in found.drafts if draft.cue} | found.every_heartbeat
    kept = []
    for draft in found.drafts:
        head = draft.heads[0]
        is_group = any(
            node in (timed if draft.has_schedule_field else heads) for node in head.walk() if node is not head
        )
        if draft.lines and not _is_hollow(draft, is_group=is_group):
            kept.append(draft)
        elif draft.shelved:
            found.unlisted |= dict.fromkeys(draft.heads + draft.body, draft.shelved)
        else:
            found.context.body += _without_bare_headings(draft.body)
            found.unused += [draft] * bool(draft.cue and draft.cue.is_complete and not (head.level or head.children))
    found.drafts = kept


def _is_hollow(draft: Draft, *, is_group: bool) -> bool:
    head, cue = draft.heads[0], draft.cue
    is_named_work = bool(draft.opening) and not head.is_title
    if is_named_work or (cue and cue.error) or head.fields(WORK_KEYS) or (cue is None and not head.is_title):
        return False
    if any(_is_work(node, is_aside=is_group) for node in draft.body):
        return False
    return is_group or cue is None or cue.is_weak or (draft.title in cue.wording and not draft.has_schedule_field)


def settle_default(found: Sorted, root: Node, title: Node | None, *, has_cadence: bool, prose_is_context: bool) -> None:
    """Leave in the default draft only what the heartbeat should run, and move the rest to the context."""
    default = found.default
    has_company = bool(found.drafts) or marks.PLACEHOLDER in found.unlisted.values()
    opening = _prose_in([root]) if has_company and not has_cadence else set()
    heads = {draft.heads[0] for draft in found.drafts}
    asides = opening | _prose_in(
        [node for node in root.walk() if node is not root and heads.intersection(node.children)]
    )
    work = {node for node in default.body if _is_work(node, is_aside=node in asides)}
    if work and not (has_cadence or found.every_heartbeat or prose_is_context) and lacks_work(work, found, title):
        found.problems += [Problem(line, Severity.WARNING, _NO_ORDER) for line in _lines_to_point_at(work)]
        work = set()
    moved = {node for node in opening - work if not fits(node)}
    if prose_is_context:
        asked = {node for head in found.every_heartbeat for node in head.walk()}
        unrun = (node for node in work - asked if mood.starts_with_verb(node.text))
        found.problems += [Problem(node.line, Severity.WARNING, _BESIDE_ENTRIES) for node in unrun]
        work, moved = work & asked, set(default.body) - asked
    if not work:
        moved = set(default.body)
    found.context.body += _without_bare_headings([node for node in default.body if node in moved])
    found.context.body.sort(key=lambda node: node.line)
    default.body = _without_bare_headings([node for node in default.body if node not in moved], keep_lead_ins=True)


def _lines_to_point_at(unrun: set[Node]) -> list[int]:
    """Each line that might have been meant as work, or else the first."""
    items = (node for node in unrun if node.kind is Kind.ITEM and not mood.tells(node, is_expected=False))
    prose = (node for node in unrun if node.kind is Kind.PARAGRAPH and not mood.only_describes(node))
    unclear = [node.line for node in (*items, *prose)]
    return unclear or [min(node.line for node in unrun)]


def _prose_in(holders: list[Node]) -> set[Node]:
    """What stands directly in these blocks, outside any list or subsection."""
    blocks = (child for holder in holders for child in holder.children if child.kind not in (Kind.ITEM, Kind.SECTION))
    led = (block for block in blocks if not any(child.kind in (Kind.ITEM, Kind.SECTION) for child in block.children))
    return {node for block in led for node in block.walk()}


def _is_work(node: Node, *, is_aside: bool) -> bool:
    """An aside stands beside tasks and not in one, so it is work only if it gives an order."""
    if node.is_context or node.kind in (Kind.SECTION, Kind.TABLE):
        return False
    if node.kind is Kind.CODE:
        return not is_aside and not terms("help").found_in(node.content)
    if node.kind is Kind.ROW:
        return any(mood.starts_with_verb(plain(cell)) for cell in node.cells) or not is_aside
    if not has_words(node.text) or mood.is_rule_line(node.text) or fits(node) or _is_status(node):
        return False
    if node.kind is Kind.ITEM or node.key in WORK_KEYS:
        return not node.is_title or mood.starts_with_verb(node.text)
    if terms("help").found_in(node.text) or terms("nothing_set_up").starts(node.text) or _SETTING.fullmatch(node.text):
        return False
    if node.is_lead_in:
        return mood.starts_with_verb(node.text) and any(child.kind is Kind.CODE for child in node.children)
    if _TAGLINE.fullmatch(node.content):
        return mood.gives_order(node.text)
    return mood.asks(node) or not (is_aside or terms("self_reference").found_in(node.text))


def _is_status(node: Node) -> bool:
    if _COUNTER.fullmatch(node.text) and not mood.starts_with_verb(node.text):
        return True
    label, value = split_label(node.text) or ("", "")
    if terms("log").fills(label) and mood.states(value):
        return True
    return node.key in (Key.STATUS, Key.ENABLED) and not mood.starts_with_verb(bare_value(node))


def _without_bare_headings(nodes: list[Node], *, keep_lead_ins: bool = False) -> list[Node]:
    """Drop each heading and lead-in whose contents all went elsewhere."""
    kept = set(nodes)
    for node in reversed(nodes):
        is_order = keep_lead_ins and node.kind is not Kind.SECTION and mood.starts_with_verb(node.text)
        is_bold_line = node.kind is Kind.SECTION and not (node.level or node.children)
        is_holder = (node.is_title and not is_bold_line) or node.kind is Kind.TABLE
        if is_holder and not is_order and not kept.intersection(node.children):
            kept.remove(node)
    return [node for node in nodes if node in kept]
