"""What a sentence does, whatever it is about: it orders, asks, forbids or only tells."""

import re

from heartbeatd.reading.document.fields import split_label
from heartbeatd.reading.document.markup import plain
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.vocabulary import terms

_CLAUSE_END = re.compile(r"[.,:;!?→]\s+|[。，：；！？→就则]|\s[-–—]\s")
_EMPTY_BOX = re.compile(r"\s*(?:\S+\s+)?\[ ?\]")
_VALUE = re.compile(r": |[：=]")
_VERB_REACH = 16
_DONE_SIGNS = ("✅", "✔", "✓", "☑")
_LAMPS = (*_DONE_SIGNS, "🟢", "⏳")
_ADDRESS = re.compile(r"(?!https?:)`?[\w.~:-]*/[!-~]+(?<!\.sh)(?<!\.py)(?<!\.js)(?<!`)`?")


def starts_with_verb(text: str) -> bool:
    polite = terms("politeness").starts(text)
    words = text[polite.end() :].lstrip() if polite else text
    verb = terms("work_verb").starts(words)
    rest = words[verb.end() :].lstrip() if verb else ""
    return verb is not None and not (terms("already").starts(rest) or terms("copula").starts(rest))


def gives_order(text: str) -> bool:
    return any(map(starts_with_verb, _clauses(text)))


def orders_check(text: str) -> bool:
    return any(map(terms("check_verb").starts, _clauses(text)))


def opens_with_request(text: str) -> bool:
    """`Report sent` opens with a verb too, but tells an outcome."""
    is_order = starts_with_verb(text) and not terms("outcome").found_in(text) and not split_label(text)
    return bool(is_order or terms("check_verb").starts(text) or terms("question").found_in(text))


def is_rule_line(text: str) -> bool:
    """A line that says how to behave, and gives nothing to do."""
    if terms("prohibition").starts(text) or (terms("manners").found_in(text) and not _wants(text)):
        return True
    return terms("silence_token").found_in(text) is not None and not any(map(_orders_work, _clauses(text)))


def _orders_work(clause: str) -> bool:
    """`Reply HEARTBEAT_OK` and `report it` only say what to do with the result of other work."""
    return starts_with_verb(clause) and not terms("reply_verb").found_in(clause[:_VERB_REACH])


def orders_reply(text: str) -> bool:
    """`Send it in this format:` leads to a sample of the result, and not of a task."""
    return any(starts_with_verb(clause) and not _orders_work(clause) for clause in _clauses(text))


def _clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(text[:CUE_REACH])


def asks(line: Node) -> bool:
    """The line wants something done: by an order, a question or a box to tick."""
    return (_wants(line.text) or has_empty_box(line)) and not is_rule_line(line.text)


def shows_order(block: Node) -> bool:
    """As `asks`, for a block of any kind."""
    cells = (plain(cell) for cell in block.cells)
    return block.kind is Kind.CODE or asks(block) or any(map(opens_with_request, cells))


def _wants(text: str) -> bool:
    return gives_order(text) or terms("question").found_in(text) is not None


def has_empty_box(line: Node) -> bool:
    return line.kind is Kind.ITEM and _EMPTY_BOX.match(line.source) is not None


def only_describes(line: Node) -> bool:
    """Prose with no sign of a request in it. In Chinese, a verb may stand anywhere."""
    has_verb = not line.text.isascii() and terms("work_verb").found_in(line.text)
    return line.kind is Kind.PARAGRAPH and not (has_verb or asks(line) or terms("request_word").found_in(line.text))


def recounts(text: str) -> bool:
    """The words tell of the past, or give a reading."""
    return any(map(terms("past").found_in, {text, text.rpartition(": ")[2]})) and not terms("open_ended").found_in(text)


def states(text: str) -> bool:
    """The words say how a thing is or was. `Orders that are late` only names what to look for."""
    is_statement = any(terms(sort).found_in(text) for sort in ("past", "statement", "outcome"))
    return is_statement and not terms("open_ended").found_in(text)


def is_ticked(line: Node) -> bool:
    return line.content.startswith(_DONE_SIGNS) or line.content.endswith(_DONE_SIGNS)


def lines_under(parent: Node) -> list[Node]:
    """Its sentences and list items at any depth, less those that only introduce others."""
    blocks = (block for block in parent.walk() if block.kind in (Kind.ITEM, Kind.PARAGRAPH) and block is not parent)
    return [block for block in blocks if not block.is_title or starts_with_verb(block.text)]


def only_tells(lines: list[Node], *, is_expected: bool = False) -> bool:
    """None of the lines asks for anything, and most of them tell or forbid something.

    In a list, `The pump is on` may be something to make sure of, so it counts only where a report `is_expected`.
    """
    if any(asks(line) and not (is_expected and is_ticked(line)) for line in lines):
        return False
    return sum(tells(line, is_expected=is_expected) for line in lines) * 2 > len(lines)


def is_reading(line: Node) -> bool:
    """`Queue: 0`, in a line or in the row of a table."""
    values = [plain(cell) for cell in line.cells[1:]] or _VALUE.split(line.text[:CUE_REACH])[1:][-1:]
    if any(cell.startswith(_LAMPS) for cell in line.cells[1:]) or any(value.startswith(_LAMPS) for value in values):
        return True
    is_fact = any(terms("reading").fills(value) or _ADDRESS.fullmatch(value) for value in values)
    return is_fact and not any(sign in line.source for sign in "<>≥≤")


def tells(line: Node, *, is_expected: bool) -> bool:
    if is_rule_line(line.text) or recounts(line.text) or is_reading(line) or (is_expected and is_ticked(line)):
        return True
    return (is_expected or line.kind is Kind.PARAGRAPH) and states(line.text)
