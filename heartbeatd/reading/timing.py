"""When one node runs, from all the places that say so: its own line, its fields and its opening sentence."""

import re
from dataclasses import dataclass, replace

from heartbeatd.reading.dialects.cue import Cue, cue_of, refusal
from heartbeatd.reading.dialects.events import occasion_in
from heartbeatd.reading.dialects.logs import has_stamp_label, is_edit_note
from heartbeatd.reading.dialects.mood import is_rule_line, starts_with_verb
from heartbeatd.reading.dialects.prose import glossed_heartbeat, since_last_run
from heartbeatd.reading.dialects.slots import find_cue, first_clause, is_bare_schedule
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Field, Key, normal_label, split_label
from heartbeatd.reading.document.markup import asides, plain, unquoted, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.identity import slug
from heartbeatd.reading.phrases import find_schedule_mention, parse_duration, parse_window
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.vocabulary import language_of, terms, wording

_OPENING_LINES = 3


@dataclass(frozen=True, slots=True)
class Timing:
    cues: list[Cue]
    """The most explicit first."""
    own: Cue | None
    """The one in the node's own line, even if another overrules it."""
    sources: dict[Node, Cue]
    """The children that state a cue."""

    @property
    def is_weak(self) -> bool:
        return all(cue.is_weak for cue in self.cues)

    @property
    def recurs(self) -> bool:
        """It says so in words: a bare time of day may be a record of one."""
        return any(cue.repeats for cue in self.cues) or any(source.field for source in self.sources)

    @property
    def is_time_of_day(self) -> bool:
        phrase = self.cues[0].phrase
        return not self.recurs and phrase is not None and phrase.has_clock_time and not phrase.is_dated

    def words(self, text: str) -> str:
        """The node's own line without its schedule."""
        if self.own is None:
            return text
        is_pointer = terms("pointer").fills(self.own.rest) and not self.own.is_weak
        return "" if is_pointer or (self.own.is_guard and text.endswith((":", "："))) else self.own.rest

    def keeps(self, source: Node) -> bool:
        """Whether an opening sentence says more than when. A bare guard must go, or the model would obey it again."""
        return bool(self.sources[source].rest) and not source.is_lead_in


def read_timing(
    node: Node, text: str, parent: Cue | None, names: frozenset[str], *, is_among_jobs: bool = False
) -> Timing | None:
    """`names` are the titles and ids in the file, which tell an `After` field from prose."""
    own = own_cue(node, text)
    if own and _is_remark(own, node, parent, is_step=node.ordered and not is_among_jobs):
        own = None
    elif own is None and is_among_jobs and parent is None and first_clause(text) != text:
        own = occasion_in(node, first_clause(text))
    sources = field_cues(node)
    if any(not cue.event for cue in sources.values()):
        sources = {source: cue for source, cue in sources.items() if not cue.event}
    if own and own.phrase and not (own.is_weak or own.warning) and all(cue.event for cue in sources.values()):
        sources = {}
    is_settled = own is not None and not own.is_weak and (own.phrase is None or _is_complete(own))
    if not sources and not is_settled and node.kind is Kind.SECTION and (opening := opening_cue(node)):
        sources = {opening[0]: opening[1]}
    if not sources and own and own.is_weak and (order := _asks_every_heartbeat(node)):
        sources = order
    cues = list(sources.values())
    if own and (not cues or (own.phrase and not own.is_weak and not own.warning)):
        cues.append(own)
    if not cues and _follows_another(node, names):
        cues = [Cue(line=node.line)]
    if not cues and parent is None and (occasion := _occasion_in_heading(node, text)):
        cues = [occasion]
    return Timing(cues, own, sources) if cues else None


def lists_jobs(nodes: list[Node]) -> bool:
    """A list holds separate jobs, and not the steps of one, if an item opens with a schedule or has its own time."""
    cues = ((node, find_cue(node, node.text)) for node in nodes if node.kind is Kind.ITEM)
    firm = ((node, cue) for node, cue in cues if cue and cue.repeats and not cue.is_weak)
    return any(node.text.startswith(cue.wording) or terms("clock").found_in(cue.wording) for node, cue in firm)


def _occasion_in_heading(node: Node, text: str) -> Cue | None:
    """A numbered heading is a step, and one over timed tasks only groups them."""
    cue = occasion_in(node, text) if node.kind is Kind.SECTION and not node.literal else None
    if cue is None or node.content.lstrip("*_")[:1].isdigit() or terms("step").starts(text):
        return None
    return None if any(find_cue(child, child.text) for child in node.children) else cue


def _asks_every_heartbeat(node: Node) -> dict[Node, Cue]:
    """`Do this every heartbeat` outweighs the `Daily` in a name."""
    for first in node.children[:1]:
        words = terms("every_heartbeat").found_in(first.text) if first.kind is Kind.PARAGRAPH else None
        if words and (cue := cue_of(words[0])):
            return {first: replace(cue, rest=first.text, line=first.line)}
    return {}


def _is_complete(cue: Cue) -> bool:
    phrase = cue.phrase
    return phrase is not None and (phrase.has_clock_time or phrase.every_heartbeat or cue.is_frequency)


def _is_remark(cue: Cue, node: Node, parent: Cue | None, *, is_step: bool) -> bool:
    """A time that is only part of the text, given where it stands."""
    if cue.phrase and cue.phrase.is_dated and node.checked and parent and parent.repeats:
        return True  # The day on which it was last done.
    if not node.children and terms("hush").ends(cue.rest) and not starts_with_verb(cue.rest) and not cue.is_frequency:
        return True
    if cue.phrase and not cue.repeats and parse_window(cue.wording):
        return is_rule_line(cue.rest) or terms("quiet").found_in(node.text) is not None
    if not cue.is_weak:
        return False
    if node.kind is Kind.SECTION:
        return parent is not None and parent.phrase is not None and parent.phrase.has_clock_time
    has_clock = cue.phrase is not None and cue.phrase.has_clock_time
    # A numbered step may mention a time of day, but one that also names its days is no longer a step.
    if (is_step if cue.event else node.ordered) and not (has_clock and terms("weekday_prefix").found_in(cue.wording)):
        return True
    return parent is not None and (_is_complete(parent) or not has_clock)


def _follows_another(node: Node, names: frozenset[str]) -> bool:
    leader = next(filter(None, map(bare_value, node.fields({Key.AFTER}))), "")
    return bool(leader) and (bool(node.fields(WORK_KEYS)) or slug(leader) in names)


def field_cues(parent: Node) -> dict[Node, Cue]:
    """The cue of each of the node's schedule fields that has one."""
    cues = ((node, _field_cue(node, node.field, parent)) for node in parent.fields(TIMING_KEYS) if node.field)
    return {node: replace(cue, line=node.line) for node, cue in cues if cue}


def _field_cue(node: Node, field: Field, parent: Node) -> Cue | None:
    value = _without_comment(plain(field.value)) or _listed_value(node)
    if not value:
        is_unfinished = field.key is Key.SCHEDULE and not node.children and parent.fields(WORK_KEYS)
        return (
            Cue(error=f"“{field.label}” has no value. Give one, such as “{_sample(field)}”.") if is_unfinished else None
        )
    label = normal_label(field.label)
    is_effort = terms("effort_label").fills(label) and parse_duration(value.lstrip("~<≈ ")) is not None
    if is_effort and not parent.fields(WORK_KEYS):
        return None
    if glossed := glossed_heartbeat(value):
        return glossed[0]
    if cue := cue_of(_with_unit(label, value), in_field=True) or _with_remark(value) or since_last_run(value):
        return cue
    if terms("event").fills(without_asides(value)):
        return Cue(event=value)
    if terms("rate").fills(value) and not parent.fields(WORK_KEYS):
        return None  # It caps how much a playbook does, and says nothing of when.
    if field.key is Key.SCHEDULE or _opens_with_schedule(value):
        return refusal(value)
    is_state = terms("condition_word").found_in(value) or re.search(r"[<>≥≤=%]", value)
    return None if is_state else Cue(event=value)


def _without_comment(value: str) -> str:
    """People write these fields as they would in YAML: `"0 9 * * *"  # mornings`."""
    return unquoted(value.split(" # ")[0].strip()).strip("\"'“”")


def _sample(field: Field) -> str:
    return wording(language_of(field.label), "sample_schedule")


def _listed_value(node: Node) -> str:
    """A field may list its times, or fence its cron line, under an empty label."""
    values = [child.content if child.kind is Kind.CODE else child.text for child in node.children]
    is_list = all(is_bare_schedule(value) for value in values) and not any(child.children for child in node.children)
    return "; ".join(values) if is_list else ""


def _with_unit(label: str, value: str) -> str:
    """A bare number counts the unit in its label, as in `interval_hours: 2`, or else minutes. `6h30` is a length."""
    if not terms("interval_label").found_in(label):
        return value
    if re.fullmatch(r"\d+(?:\.\d+)?", value):
        unit = terms("unit").found_in(label)
        return f"every {value} {unit[0] if unit else 'minutes'}"
    return f"every {value}" if re.fullmatch(r"\d+h\d+", value) else value


def _with_remark(value: str) -> Cue | None:
    """A schedule followed by a condition, or by a remark in brackets that has nothing to do with time."""
    for mark in list(re.finditer(r"[,，;；(（]| [-—] | (?=if |unless |only |when |while )", value))[:4]:
        remark = value[mark.start() :].strip(" ,，;；()（）-—.。")
        is_condition = terms("condition_opener").starts(remark) is not None
        is_aside = bool(asides(value[mark.start() :])) and mark[0] in "(（" and not terms("time_word").found_in(remark)
        cue = cue_of(value[: mark.start()], in_field=True) if is_condition or is_aside else None
        if cue and cue.phrase and not find_schedule_mention(remark):
            return replace(cue, condition=remark)
    return None


def _opens_with_schedule(value: str) -> bool:
    mention = find_schedule_mention(value)
    return mention is not None and bool(terms("recurrence_opener").starts(value) or terms("clock").starts(value))


def opening_cue(section: Node) -> tuple[Node, Cue] | None:
    """A sentence at the top of a section that times all of it, such as `Run these every Monday.`"""
    for node in section.children[:_OPENING_LINES]:
        if node.kind is not Kind.PARAGRAPH and not (node.kind is Kind.ITEM and node is section.children[0]):
            return None
        is_labelled = node.field or has_stamp_label(node.text)
        cue = None if is_labelled else _sentence_cue(node) or _heading_sentence(node, section)
        if cue and _times_the_rest(node, section):
            return node, replace(cue, line=node.line)
        if node.children:
            return None
    return None


def _sentence_cue(node: Node) -> Cue | None:
    glossed = glossed_heartbeat(node.text) if node.kind is Kind.PARAGRAPH and not node.is_lead_in else None
    cue = glossed[1] if glossed else cue_of(node.text)
    if node.kind is Kind.ITEM:
        return cue if cue and cue.repeats and _is_complete(cue) and not node.children else None
    if cue and (cue.phrase or not _is_labelled(node.text)):
        return cue
    if guard := since_last_run(node.text):
        return replace(guard, rest=node.text)
    text = next((node.text.replace(aside[0], "") for aside in asides(node.text) if is_edit_note(aside[1])), node.text)
    mention = find_schedule_mention(text)
    if not mention or mention not in text or not terms("recurrence_opener").found_in(mention):
        return None
    before, _, after = (part.strip(" ,，.。:：") for part in text.partition(mention))
    points_below = terms("pointer").fills(before) and (terms("pointer").fills(after) or node.is_lead_in)
    cue = cue_of(mention) if points_below else None
    return cue and replace(cue, rest=node.text)


def _heading_sentence(node: Node, section: Node) -> Cue | None:
    """`Every Friday, go round the plots.` straight under a heading times the untimed steps that follow it."""
    first, *steps = section.children
    if node is not first or node.kind is not Kind.PARAGRAPH or node.children or not section.level or not steps:
        return None
    if any(step.kind is Kind.PARAGRAPH or find_cue(step, step.text) for step in steps):
        return None
    cue = find_cue(node, node.text)
    return replace(cue, rest=node.text) if cue and cue.repeats and node.text.startswith(cue.wording) else None


def _is_labelled(text: str) -> bool:
    return re.search(r"[:：]\s*[^\d\s]", text) is not None


def _times_the_rest(node: Node, section: Node) -> bool:
    """A lead-in times only its own list when something else that is timed, or another list, stands beside it."""
    others = [child for child in section.children if child is not node]
    if not node.children:
        return not any(child.kind is Kind.PARAGRAPH and cue_of(child.text) for child in others)
    return not any(
        child.kind in (Kind.ITEM, Kind.SECTION) or (child.is_lead_in and own_cue(child, child.text)) for child in others
    )


def own_cue(node: Node, text: str) -> Cue | None:
    """The cue in the node's own line."""
    cue = find_cue(node, text)
    _, value = split_label(text) or ("", text)
    clauses = (text, value, text.rpartition(", ")[2])
    is_guard = not value or any(map(terms("condition_opener").starts, clauses))
    if cue is None and is_guard and not node.literal and (guard := since_last_run(text)):
        return replace(guard, rest=text, line=node.line, is_weak=True, is_guard=True)
    return cue
