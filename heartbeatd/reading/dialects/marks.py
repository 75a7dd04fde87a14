"""What a block says about itself: that it is switched off, finished, an example, a log or a rule."""

import re
from dataclasses import dataclass

from heartbeatd.reading.dialects.cue import cue_of
from heartbeatd.reading.dialects.logs import hints_at_log
from heartbeatd.reading.dialects.mood import (
    asks,
    is_rule_line,
    is_ticked,
    lines_under,
    only_tells,
    opens_with_request,
    starts_with_verb,
    states,
)
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key, read_field, split_label
from heartbeatd.reading.document.markup import asides, has_words, names_in, plain, without_asides, without_decoration
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.vocabulary import language_of, terms

DISABLED = "it is disabled"
STRUCK = "it is struck out"
FINISHED = "it is finished"
EXAMPLE = "it is an example"
PLACEHOLDER = "it is a placeholder"
LOG = "it is a log"
ELSEWHERE = "the file says that it runs elsewhere"
MAYBE_ELSEWHERE = "Words here or above hand this to something else, so it is not run. If it should be, drop them."

_PRIORITY = re.compile(r"\[(?:(?:high|medium|low|active|paused|completed)\|?){1,2}\]\s*", re.IGNORECASE)
_BREAK = re.compile(r"\s+(?:[-–|#←→]|<?--?>?|//)\s+|\s*[—:：]+\s*")
_CLAUSE_BREAK = re.compile(r"[,，;；]| [-—] ")
_TEMPLATE = re.compile(r"\{\{[^{}]{0,200}\}\}")
_BLANK = re.compile(r"\[[^\[\]]{1,80}\](?!\()|<[^<>]{1,80}>|【[^【】]{1,80}】|\{[^{}]{1,80}\}")
OFF_SIGNS = ("⏸", "⏹")
_CROSSES = ("❌", "✗", "✘", "✖", "🚫", "⛔", "×")


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    """The line without its mark, so that a task keeps its title when it is switched off."""
    reason: str = ""
    may_be_order: bool = False
    """As in `Ignore: newsletters`, which stops nothing unless the line has a time of its own."""


def read_marks(node: Node) -> Marked:
    """The marks that stand in the node's own line."""
    text = node.text
    if node.content.lstrip("*_ ").startswith("~~") and not _is_correction(node):
        struck = re.findall(r"~~(.+?)~~", node.content)
        return Marked(plain(" ".join(struck)) or text, STRUCK)
    if node.content.lstrip("*_ ").startswith(OFF_SIGNS):
        return Marked(text, DISABLED)
    if priority := _PRIORITY.match(text):
        flags = priority[0].lower()
        return Marked(text[priority.end() :], DISABLED if "paused" in flags else FINISHED * ("completed" in flags))
    return _worded_mark(text, is_title=node.kind is Kind.SECTION) or Marked(text)


def _is_correction(node: Node) -> bool:
    """In `~~09:00~~ 10:00: send it`, only the old time is gone."""
    struck = re.match(r"[*_ ]*~~(.+?)~~", node.content)
    return bool(struck and re.search(r"\d", struck[1]) and re.match(r"\d\d?[:：]\d\d", node.text))


def _worded_mark(text: str, *, is_title: bool) -> Marked | None:
    for aside in asides(text):
        if not is_title and _is_mid_sentence(aside, text):
            continue
        first, *others = _CLAUSE_BREAK.split(aside[1])
        if reason := next(filter(None, map(state_reason, (re.split("[:：]", first)[0], *others))), ""):
            is_listed = any(map(terms("stop_verb").fills, (first, *others))) and bool(others)
            return Marked(without_decoration(text[: aside.start()] + text[aside.end() :]), reason, is_listed)
    breaks = list(_BREAK.finditer(text[:CUE_REACH].rstrip(":：")))
    if not breaks:
        return None
    if reason := state_reason(text[: breaks[0].start()]):
        return Marked(text[breaks[0].end() :], reason, terms("stop_verb").fills(text[: breaks[0].start()]))
    last = plain(text[breaks[-1].end() :])
    last = _CLAUSE_BREAK.split(last)[0] if is_title else last
    # In a list, "Backups: done" reports on something, where "Backups - done" marks the item itself.
    is_mark = (is_title or ":" not in breaks[-1][0] or last.isupper()) and not terms("step").starts(text)
    reason = state_reason(last) if is_mark else ""
    return Marked(text[: breaks[-1].start()], reason, terms("stop_verb").fills(last)) if reason else None


def _is_mid_sentence(aside: re.Match[str], text: str) -> bool:
    """`Find the items marked [done] in the list` is not done itself."""
    before, after = text[: aside.start()].strip(), text[aside.end() :].strip()
    return before[-1:].isalpha() and after[:1].isalpha() and cue_of(before) is None


def state_reason(words: str) -> str:
    """Why a status such as `paused` or 已完成 keeps a task from running; empty if it does not."""
    words = plain(words)
    return DISABLED if terms("disabled").fills(words) else FINISHED if terms("finished").fills(words) else ""


def title_reason(node: Node, text: str) -> str:
    """Why nothing under this heading or lead-in runs; empty if its title does not say so."""
    title = without_asides(text).rstrip(":： ")
    names = [*names_in(title), re.split("[,，：]|: ", title)[0]]
    if reason := next(filter(None, map(_state_in_name, names)), ""):
        return reason
    if any(map(terms("example").fills, names)):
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
    if node.kind is Kind.SECTION:
        firsts = (first for first in node.children[:1] if not first.checked)
        return not any(opens_with_request(first.text) or _recurs(first) for first in firsts)
    return any(re.search(r"\d:\d\d|20\d\d", child.text) for child in node.children)


def _recurs(line: Node) -> bool:
    cue = find_cue(line, line.text)
    return cue is not None and cue.repeats and not cue.is_weak and not states(cue.rest)


def is_stock_line(line: str) -> bool:
    """Help text that came with the host's template."""
    return terms("help").found_in(line.lstrip("#_*> ")) is not None and language_of(line) == "en"


def is_placeholder(text: str, *, has_body: bool = False) -> bool:
    """`TODO` and `Task 1` stand in for work, unless the work stands under them."""
    if not has_body and (terms("placeholder").fills(text.strip("()（）")) or terms("invitation").fills(text)):
        return True
    blanks = _BLANK.findall(text)
    is_blank = any(terms("blank_word").found_in(blank) or "_" in blank for blank in blanks) or _TEMPLATE.search(text)
    return bool(is_blank or "..." in text or "…" in text) and not has_words(_BLANK.sub("", _TEMPLATE.sub("", text)))


def is_rules_section(node: Node, text: str) -> bool:
    title = without_asides(text).rstrip(":： ")
    if terms("check_verb").starts(title) and language_of(title) == "en":
        return False
    parts = (*names_in(title), *(plain(part) for part in _BREAK.split(title)[:1]))
    if any(terms("rules").ends(part) or terms("reference").ends(part) for part in parts):
        return not _lists_checks(node)
    if node.kind is not Kind.SECTION or starts_with_verb(title) or node.fields(TIMING_KEYS | WORK_KEYS):
        return False
    # With nothing to do in it, a section is context if its title or most of its lines lean that way.
    lines = lines_under(node)
    if terms("maybe_rules").ends(title):
        return not any(map(asks, lines))
    if terms("command_list").fills(title):
        return not any(map(_is_job, node.walk())) and not any(starts_with_verb(line.text) for line in lines)
    is_subject = node.level != 1 and not names_work(title) and not terms("step").starts(title)
    return is_subject and only_tells(lines) and not any(map(_is_job, node.walk()))


def names_work(title: str) -> bool:
    """Under `Checks`, `The pump is on` is something to make sure of."""
    return bool(terms("work_title").found_in(title) or terms("recurrence_opener").found_in(title))


def _is_job(block: Node) -> bool:
    """It is work by its form, whatever its words."""
    if block.kind in (Kind.CODE, Kind.TABLE) or block.key in TIMING_KEYS:
        return True
    cue = find_cue(block, block.text)
    return cue is not None and not cue.is_weak and not is_rule_line(cue.rest)


def _lists_checks(node: Node) -> bool:
    """Whatever its title says, a list that is mostly checks to make is work."""
    entries = [child for child in node.children if child.kind in (Kind.ITEM, Kind.SECTION)]
    checks = sum(map(_is_check, entries))
    return checks > 1 and checks * 2 > len(entries)


def _is_check(entry: Node) -> bool:
    """A subsection counts by its first line, which may name its subject before the verb."""
    if entry.kind is Kind.ITEM:
        return terms("check_verb").starts(entry.text) is not None
    clauses = (clause.strip() for line in entry.children[:1] for clause in _CLAUSE_BREAK.split(line.text))
    return any(map(terms("check_verb").starts, clauses))


def is_tagged_as_example(text: str) -> bool:
    """`(example)` anywhere, or `Example:` in front."""
    tags = [aside[1] for aside in asides(text)]
    if (labelled := split_label(text)) and labelled[1]:
        tags.append(labelled[0])
    return any(terms("example_tag").fills(tag) for tag in tags)


def has_struck_schedule(node: Node) -> bool:
    """Striking out the only schedule stops the task. It must not fall to the default heartbeat."""
    if any(plain(child.field.value) for child in node.fields(TIMING_KEYS) if child.field):
        return False
    if any(cue_of(words.strip("()（）")) for words in re.findall(r"~~(.+?)~~", node.content)):
        return find_cue(node, node.text) is None
    fields = (read_field(child.content.replace("~~", "")) for child in node.children if "~~" in child.content)
    return any(field and field.key in TIMING_KEYS for field in fields)


def is_crossed_out(node: Node) -> bool:
    line = node.content.strip("*_ \ufe0f")
    return line.startswith(_CROSSES) or line.endswith(_CROSSES[:-1])


def field_reason(node: Node) -> str:
    """Why an `Enabled` or `Status` field among the node's children, or a first line like `Paused.`, switches it off."""
    for opening in node.children[:1] if node.level else ():
        if opening.kind is Kind.PARAGRAPH and not opening.children and state_reason(opening.text) == DISABLED:
            return DISABLED
    for label, answer in filter(None, (split_label(child.text) for child in node.children if not child.field)):
        if terms("yes").fills(answer) and (reason := state_reason(label)):
            return reason
    for child in node.fields({Key.ENABLED, Key.STATUS}):
        written = child.field.value if child.field else ""
        value = plain(written)
        if written.startswith(OFF_SIGNS) or (not has_words(value) and written.startswith(_CROSSES)):
            return DISABLED
        first, *others = _CLAUSE_BREAK.split(without_asides(value))
        if terms("no").fills(first) or any(state_reason(words) == DISABLED for words in others):
            return DISABLED
        if reason := state_reason(first):
            return reason
    return ""
