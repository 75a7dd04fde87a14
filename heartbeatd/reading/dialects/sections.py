"""What a section holds, by its title and its lines: work, rules, records, or tasks that were put away."""

import re

from heartbeatd.reading.dialects.logs import hints_at_log
from heartbeatd.reading.dialects.marks import CLAUSE_BREAK, DISABLED, EXAMPLE, FINISHED, LABEL_BREAK, LOG, state_reason
from heartbeatd.reading.dialects.mood import (
    asks,
    is_reading,
    is_rule_line,
    is_ticked,
    lines_under,
    only_tells,
    opens_with_request,
    starts_with_verb,
    states,
)
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS
from heartbeatd.reading.document.markup import names_in, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import language_of, terms


def title_reason(node: Node, text: str) -> str:
    """Why nothing under this heading or lead-in runs; empty if its title does not say so."""
    title = without_asides(text).rstrip(":： ")
    names = [*names_in(title), re.split("[,，：]|: ", title)[0]]
    if reason := next(filter(None, map(_state_in_name, names)), ""):
        return reason
    if any(map(terms("example").fills, names)) and (node.level or not terms("check_verb").starts(title)):
        return EXAMPLE
    if terms("stopped_title").found_in(title) and not _is_about_checking(node, title):
        return DISABLED
    if is_ticked(node) and terms("already").ends(title):
        return FINISHED
    if any(map(terms("log").fills, names)):
        return LOG * _holds_records(node)
    is_hinted = hints_at_log(title) or terms("closed").starts(title)
    return LOG * bool(node.kind is Kind.SECTION and is_hinted and _is_report(node))


def _state_in_name(name: str) -> str:
    noun = terms("work_noun").ends(name)
    state = name[: noun.start()] if noun else name
    return state_reason(state) or DISABLED * terms("parked").fills(state)


def _is_report(section: Node) -> bool:
    """A title that only hints at a log, as `Network status` does, needs lines that agree."""
    is_checklist = terms("oversight").starts(section.text) or starts_with_verb(section.text)
    is_expected = bool(terms("log_word").ends(section.text) or terms("closed").starts(section.text))
    if is_expected and section.children and all(_is_table_of_facts(child) for child in section.children):
        return True
    tells = not is_checklist and only_tells(lines_under(section), is_expected=is_expected)
    return tells and not any(map(_is_job, section.walk()))


def _is_table_of_facts(block: Node) -> bool:
    rows = block.children
    return block.kind is Kind.TABLE and all(row.cells and not starts_with_verb(plain(row.cells[0])) for row in rows)


def _is_about_checking(node: Node, title: str) -> bool:
    """`Find paused orders` and `If it is disabled:` speak of other things than the tasks under them."""
    is_order = starts_with_verb(title) or terms("condition_opener").starts(title) or terms("oversight").found_in(title)
    is_work_noun = terms("work_noun").ends(title) or terms("stopped_title").ends(title) or title.endswith("的")
    words = match[0] if (match := terms("stopped_title").found_in(title)) else ""
    is_adjective = words.isascii() and words.isalpha()
    is_state = is_work_noun or (not is_adjective and len(words) * 3 > len(title))
    return not is_state or bool(is_order and not terms("work_noun").ends(title)) or bool(node.fields(WORK_KEYS))


def _holds_records(node: Node) -> bool:
    """`Status` may also head things to check, and `Log:` may be an order."""
    if node.level and node.content[:1].isdigit() and starts_with_verb(node.text):
        return False
    if node.kind is Kind.SECTION:
        firsts = (first for first in node.children[:1] if not first.checked)
        return not any(opens_with_request(first.text) or _recurs(first) for first in firsts)
    return any(re.search(r"\d:\d\d|20\d\d", child.text) for child in node.children)


def _recurs(line: Node) -> bool:
    cue = find_cue(line, line.text)
    return cue is not None and cue.repeats and not cue.is_weak and not states(cue.rest)


def is_rules_section(node: Node, text: str) -> bool:
    title = without_asides(text).rstrip(":： ")
    if terms("check_verb").starts(title) and language_of(title) == "en":
        return False
    parts = (*names_in(title), *(plain(part) for part in LABEL_BREAK.split(title)[:1]))
    if any(terms("rules").ends(part) or terms("reference").ends(part) for part in parts):
        return not _lists_checks(node)
    if node.kind is not Kind.SECTION or starts_with_verb(title) or node.fields(TIMING_KEYS | WORK_KEYS):
        return False
    # With nothing to do in it, a section is context if its title or most of its lines lean that way.
    lines = lines_under(node)
    if terms("maybe_rules").ends(title):
        return not any(map(asks, lines))
    if any(map(terms("command_list").fills, parts)):
        jobs = (block for block in node.walk() if block.kind is not Kind.TABLE and _is_job(block))
        return not any(jobs) and not any(starts_with_verb(line.text) for line in lines)
    is_subject = node.level != 1 and not names_work(title) and not terms("step").starts(title)
    return is_subject and only_tells(lines + _rows_of_facts(node)) and not any(map(_is_job, node.walk()))


def _rows_of_facts(section: Node) -> list[Node]:
    return [row for table in section.walk() if _is_table_of_readings(table) for row in table.children]


def _is_table_of_readings(block: Node) -> bool:
    rows = block.children if _is_table_of_facts(block) else []
    has_order = any(opens_with_request(plain(cell)) for row in rows for cell in row.cells)
    return not has_order and sum(map(is_reading, rows)) * 2 > len(rows)


def names_work(title: str) -> bool:
    """Under `Checks`, `The pump is on` is something to make sure of."""
    return bool(terms("work_title").found_in(title) or terms("recurrence_opener").found_in(title))


def _is_job(block: Node) -> bool:
    """It is work by its form, whatever its words."""
    if block.kind is Kind.TABLE:
        return not _is_table_of_readings(block)
    if block.kind is Kind.CODE or block.key in TIMING_KEYS:
        return True
    cue = find_cue(block, block.text)
    return cue is not None and not cue.is_weak and not is_rule_line(cue.rest)


def _lists_checks(node: Node) -> bool:
    """Whatever its title says, a list that is mostly checks to make is work."""
    if any(map(_leads_to_checks, node.children)):
        return True
    entries = [child for child in node.children if child.kind in (Kind.ITEM, Kind.SECTION)]
    checks = sum(map(_is_check, entries))
    return checks > 1 and checks * 2 > len(entries)


def _leads_to_checks(block: Node) -> bool:
    """`Suggested checks:`, over a list that is not one of rules."""
    is_named_so = block.is_lead_in and terms("checklist_label").fills(block.text) and not state_reason(block.text)
    items = [child for child in block.children if child.kind is Kind.ITEM]
    return is_named_so and bool(items) and not any(is_rule_line(item.text) for item in items)


def _is_check(entry: Node) -> bool:
    """A subsection counts by its first line, which may name its subject before the verb."""
    if entry.kind is Kind.ITEM:
        return terms("check_verb").starts(entry.text) is not None
    if entry.fields(TIMING_KEYS) and entry.fields(WORK_KEYS):
        return True
    clauses = (clause.strip() for line in entry.children[:1] for clause in CLAUSE_BREAK.split(line.text))
    return any(map(terms("check_verb").starts, clauses))


def rules_sections(root: Node) -> list[Node]:
    return [node for node in root.children if node.kind is Kind.SECTION and is_rules_section(node, node.text)]
