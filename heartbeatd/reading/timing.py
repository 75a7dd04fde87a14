"""When one node runs, from all the places that say so: its own line, its fields and its opening sentence."""

import re
from dataclasses import dataclass, replace

from heartbeatd.reading.dialects.clauses import first_clause
from heartbeatd.reading.dialects.cue import Cue, cue_of, refusal
from heartbeatd.reading.dialects.events import OCCASION, is_event, occasion_in
from heartbeatd.reading.dialects.mood import is_rule_line, starts_with_verb
from heartbeatd.reading.dialects.prose import glossed_heartbeat, since_last_run
from heartbeatd.reading.dialects.sentences import later_cue, opening_cue
from heartbeatd.reading.dialects.slots import find_cue, is_bare_schedule, own_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Field, Key, normal_label
from heartbeatd.reading.document.markup import asides, plain, unquoted, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.identity import slug
from heartbeatd.reading.phrases import find_schedule_mention, parse_duration, parse_window
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.vocabulary import language_of, terms, wording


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
    elif own and own.is_weak and any(terms("per_heartbeat").ends(aside[1]) for aside in asides(text)):
        own = _every_heartbeat(node, text)
    sources = field_cues(node)
    if any(not cue.event for cue in sources.values()):
        sources = {source: cue for source, cue in sources.items() if not cue.event}
    if own and own.phrase and not (own.is_weak or own.warning) and all(cue.event for cue in sources.values()):
        sources = {}
    is_settled = own is not None and not own.is_weak and (own.phrase is None or own.is_complete)
    if not sources and not is_settled and node.kind is Kind.SECTION:
        sources = dict(filter(None, [opening_cue(node) or later_cue(node)]))
    if not sources and own and own.is_weak and (order := _asks_every_heartbeat(node)):
        sources = order
    cues = list(sources.values())
    if own and (not cues or (own.phrase and not own.is_weak and not own.warning)):
        cues.append(own)
    if not cues and _follows_another(node, names):
        cues = [Cue(line=node.line)]
    if not cues and parent is None and (occasion := _occasion_in_heading(node, text) or _opening_message(node)):
        cues = [occasion]
    return Timing(cues, own, sources) if cues else None


def lists_jobs(nodes: list[Node]) -> bool:
    """A list holds separate jobs, and not the steps of one, if an item opens with a schedule or has its own time."""
    cues = ((node, find_cue(node, node.text)) for node in nodes if node.kind is Kind.ITEM or node.is_lead_in)
    firm = ((node, cue) for node, cue in cues if cue and cue.repeats and not cue.is_weak)
    return any(node.text.startswith(cue.wording) or terms("clock").found_in(cue.wording) for node, cue in firm)


def _occasion_in_heading(node: Node, text: str) -> Cue | None:
    """A numbered heading is a step, and one over timed tasks only groups them."""
    cue = occasion_in(node, text) if node.kind is Kind.SECTION and not node.literal else None
    if cue is None or node.content.lstrip("*_")[:1].isdigit() or terms("step").starts(text):
        return None
    return None if any(find_cue(child, child.text) for child in node.children) else cue


def _opening_message(section: Node) -> Cue | None:
    """No heartbeat can watch for `When you receive a hook`, as it can for `When a parcel arrives`."""
    firsts = (
        first for first in section.children[:1] if section.level and first.kind is Kind.PARAGRAPH and not first.field
    )
    clause = next((first_clause(first.text) for first in firsts), "")
    if not (is_event(clause) and terms("inbound").starts(clause)) or section.content[:1].isdigit():
        return None
    return Cue(event=clause, line=section.line, is_weak=True, warning=OCCASION)


def _every_heartbeat(node: Node, text: str) -> Cue | None:
    """`(two of these per heartbeat)` outweighs the `Daily` in a name."""
    cue = cue_of(wording(language_of(text), "every_heartbeat"))
    return cue and replace(cue, rest=text, line=node.line)


def _asks_every_heartbeat(node: Node) -> dict[Node, Cue]:
    """So does `Do this every heartbeat`, under that name."""
    for first in node.children[:1]:
        words = terms("every_heartbeat").found_in(first.text) if first.kind is Kind.PARAGRAPH else None
        if words and (cue := cue_of(words[0])):
            return {first: replace(cue, rest=first.text, line=first.line)}
    return {}


def _is_remark(cue: Cue, node: Node, parent: Cue | None, *, is_step: bool) -> bool:
    """A time that is only part of the text, given where it stands."""
    if cue.phrase and cue.phrase.is_dated and node.checked and parent and parent.repeats:
        return True  # The day on which it was last done.
    if not node.children and terms("hush").ends(cue.rest) and not starts_with_verb(cue.rest) and not cue.is_frequency:
        return True
    if terms("maybe_step").starts(node.text) or (parent and _guards_parent(cue, node, parent)):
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
    return parent is not None and (parent.is_complete or not has_clock)


def _guards_parent(cue: Cue, node: Node, parent: Cue) -> bool:
    """`If it is past 8:` under a heading with a clock time is how a half-hourly host was told to wait for that time."""
    if cue.phrase is None or parent.phrase is None or node.level or not terms("condition_opener").starts(node.text):
        return False
    is_hours_only = not cue.repeats and not any(part.says_days for part in cue.phrase.parts)
    return is_hours_only and any(part.times or part.spans for part in parent.phrase.parts) and not parent.is_frequency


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
    subject = terms("runs_itself").starts(value)
    if subject and (cue := cue_of(value[subject.end() :])):
        return cue
    if cue := cue_of(_with_unit(label, value), in_field=True) or _with_remark(value) or since_last_run(value):
        return cue
    if is_event(without_asides(value)):
        return Cue(event=value)
    if terms("rate").fills(value) and not parent.fields(WORK_KEYS):
        return None  # It caps how much a playbook does, and says nothing of when.
    if field.key is Key.SCHEDULE or _opens_with_schedule(value) or terms("counted_opener").starts(value):
        return refusal(value)
    if terms("wake_word").found_in(value):
        return None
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
