"""Weigh a heartbeat as a whole. One unclear line among manners or readings must not cost a run every half hour."""

import re
from itertools import takewhile

from heartbeatd.reading.dialects import logs, marks, mood, sections
from heartbeatd.reading.document.markup import asides, plain
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.draft import Sorted
from heartbeatd.reading.vocabulary import terms

_SETTING = re.compile(r"\[[\w.]+\]|[\w.-]+ ?(?::|= ?.+|: ?\S+)")
_JSON = re.compile(r'[{\[]\s*["{}\]]')
_BARE_CRON = re.compile(r"(?:[\d*/,-]+ +){4}[\d*/,-]+(?: +#.*)?")
_LINES = (Kind.ITEM, Kind.PARAGRAPH)
_OUTVOTED_AT = 2


def lacks_work(work: set[Node], found: Sorted, title: Node | None) -> bool:
    """`work` are the lines of the default heartbeat that could be work, each taken alone."""
    body = [node for node in found.default.body if not node.is_context]
    if _is_disowned(work, found, title):
        return True
    if any(map(_demands, work)):
        return False
    if any(
        sections.names_work(name) and not logs.hints_at_log(name) for node in _over(work, body) for name in _names(node)
    ):
        return False
    if any(node.level and " " in node.text and mood.opens_with_request(node.text) for node in body):
        return False
    if title and _leans_away(title.text):
        return True
    is_leftover = any(draft.shelved for draft in found.drafts) and all(node.kind is Kind.PARAGRAPH for node in work)
    if is_leftover and not any(terms("work_verb").found_in(node.text) for node in work):
        return True
    stamps = [node for node, reason in found.unlisted.items() if reason == marks.LOG]
    has_heading = any(node.level for node in body)
    unclear = {node for node in work if _may_ask(node, has_heading=has_heading)}
    lines = [node for node in body + stamps if not node.is_title]
    return all(_is_outvoted(unclear, [node for node in lines if node.kind is kind]) for kind in _LINES)


def _is_outvoted(unclear: set[Node], lines: list[Node]) -> bool:
    """People list their work first and their rules after it, so those rules have no vote."""
    opening = list(takewhile(unclear.__contains__, lines))
    if opening and all(mood.is_rule_line(line.text) for line in lines[len(opening) :]):
        return False
    count = len(unclear.intersection(lines))
    return count * _OUTVOTED_AT <= len(lines) - count


def _is_disowned(work: set[Node], found: Sorted, title: Node | None) -> bool:
    """The file says that it has no periodic work, or is only a sample, and nothing in it is plainly a check."""
    if any(map(_is_plainly_a_check, work)):
        return False
    lines = [node for node in (*found.default.body, *found.unlisted) if node.kind in _LINES]
    first = min(lines, key=lambda node: node.line, default=None)
    is_form = title is not None and any(terms("example").fills(aside[1]) for aside in asides(title.text))
    is_blank_form = is_form and not any(map(mood.asks, work))
    is_manners = title is not None and terms("only_manners").found_in(title.text) is not None
    return (
        is_blank_form
        or is_manners
        or _is_help_on_writing(work, found)
        or (first is not None and terms("no_periodic_work").starts(first.text) is not None)
    )


def _is_plainly_a_check(node: Node) -> bool:
    if node.kind in (Kind.CODE, Kind.ROW) or mood.has_empty_box(node) or mood.orders_check(node.text):
        return True
    return node.kind is Kind.ITEM and terms("reports_to_user").starts(node.text) is not None


def _is_help_on_writing(work: set[Node], found: Sorted) -> bool:
    """Prose that tells how to fill the file in, or that stands over a heading which is still empty."""
    if any(node.kind is not Kind.PARAGRAPH for node in work):
        return False
    orders = [node for node in work if mood.asks(node)]
    is_unfilled = any(
        last.level and not last.children and sections.names_work(last.text) for last in found.default.body[-1:]
    )
    is_meta = [bool(terms("about_writing").found_in(node.text)) for node in orders or work]
    return all(is_meta) or (is_unfilled and any(is_meta))


def _demands(node: Node) -> bool:
    if node.kind is Kind.CODE:
        return not _is_data(node.content)
    if node.kind is Kind.ROW:
        return any(mood.opens_with_request(plain(cell)) and " " in cell for cell in node.cells)
    is_label = mood.is_reading(node) and not terms("check_verb").starts(node.text)
    return mood.asks(node) and not is_label


def _over(work: set[Node], body: list[Node]) -> list[Node]:
    """The blocks that hold some of the work. An empty `Tasks` says nothing of the text beside it."""
    return [node for node in body if not work.isdisjoint(node.walk())]


def _names(node: Node) -> tuple[str, ...]:
    return node.cells[:1] if node.kind is Kind.TABLE and node.children else (node.text,) * node.is_title


def _leans_away(title: str) -> bool:
    """The file calls itself a status, a log, settings or manners."""
    return any(terms(sort).ends(title) for sort in ("record_title", "manners_title"))


def _may_ask(line: Node, *, has_heading: bool) -> bool:
    if mood.tells(line, is_expected=False) or terms("about_file").found_in(line.text):
        return False
    return has_heading or not mood.only_describes(line)


def _is_data(code: str) -> bool:
    """JSON, or settings and cron times that hold no order."""
    lines = [line.strip() for line in code.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    return _JSON.match(code) is not None or all(
        _SETTING.fullmatch(line) or _BARE_CRON.fullmatch(line) for line in lines
    )
