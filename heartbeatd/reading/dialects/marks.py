"""What a block says about itself: that it is switched off, finished, an example or a placeholder."""

import re
from dataclasses import dataclass

from heartbeatd.reading.dialects.cue import cue_of
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import TIMING_KEYS, Key, key_of, read_field, split_label
from heartbeatd.reading.document.markup import asides, has_words, plain, without_asides, without_decoration
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.vocabulary import language_of, terms

DISABLED = "it is disabled"
STRUCK = "it is struck out"
FINISHED = "it is finished"
EXAMPLE = "it is an example"
PLACEHOLDER = "it is a placeholder"
LOG = "it is a log"
MODE = "it names a mode, and no work"
ELSEWHERE = "the file says that it runs elsewhere"
MAYBE_ELSEWHERE = "Words here or above hand this to something else, so it is not run. If it should be, drop them."
MAYBE_LOG = "This reads like a record of what happened, so it is not run. If it should be, say what to do."
MAYBE_STOPPED = "This is taken as put aside, so it does not run. Add “(paused)” to confirm that, or reword it."

_PRIORITY = re.compile(r"\[(?:(?:high|medium|low|active|paused|completed)\|?){1,2}\]\s*", re.IGNORECASE)
LABEL_BREAK = re.compile(r"\s+(?:[-–|#←→]|<?--?>?|//)\s+|\s*[—:：]+\s*|\s[❌⏸⏹🚫⛔]\ufe0f?\s*")
CLAUSE_BREAK = re.compile(r"[,，;；]| [-—] ")
_TEMPLATE = re.compile(r"\{\{[^{}]{0,200}\}\}")
_BLANK = re.compile(r"\[[^\[\]]{1,80}\](?!\()|<[^<>]{1,80}>|【[^【】]{1,80}】|\{[^{}]{1,80}\}")
_RULED_BLANK = re.compile(r"[^:：]{1,40}[:：] ?_{4,}")
OFF_SIGNS = ("⏸", "⏹")
CROSSES = ("❌", "✗", "✘", "✖", "🚫", "⛔", "×")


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
        first, *others = CLAUSE_BREAK.split(aside[1])
        if reason := next(filter(None, map(state_reason, (_state_in_tag(first), *others))), ""):
            is_listed = any(map(terms("stop_verb").fills, (first, *others))) and bool(others)
            return Marked(without_decoration(text[: aside.start()] + text[aside.end() :]), reason, is_listed)
    breaks = list(LABEL_BREAK.finditer(text[:CUE_REACH].rstrip(":：")))
    if not breaks:
        return None
    if reason := state_reason(text[: breaks[0].start()]):
        is_case = reason == FINISHED and breaks[0][0].strip() in ("→", "->")  # As in `Done → tell me`.
        return Marked(text[breaks[0].end() :], reason, is_case or terms("stop_verb").fills(text[: breaks[0].start()]))
    last = plain(text[breaks[-1].end() :])
    last = CLAUSE_BREAK.split(last)[0] if is_title else last
    # In a list, "Backups: done" reports on something, where "Backups - done" marks the item itself.
    is_mark = (is_title or ":" not in breaks[-1][0] or last.isupper()) and not terms("step").starts(text)
    is_mark = is_mark and not (len(breaks) > 1 and all("→" in each[0] for each in breaks))  # A chain of steps.
    reason = state_reason(last) or DISABLED * says_paused(last) if is_mark else ""
    return Marked(text[: breaks[-1].start()], reason, terms("stop_verb").fills(last)) if reason else None


def _state_in_tag(tag: str) -> str:
    """`paused: too noisy` gives the state first, and `status: paused` last."""
    label, _, value = re.sub("[：=]", ":", tag).partition(":")
    return value if key_of(label) is Key.STATUS else label


def _is_mid_sentence(aside: re.Match[str], text: str) -> bool:
    """`Find the items marked [done] in the list` is not done itself."""
    before, after = text[: aside.start()].strip(), text[aside.end() :].strip()
    after = after.lstrip('》”’"」')
    return (
        before[-1:].isalpha() and (after[:1].isalpha() or "《" in before.rpartition("》")[2]) and cue_of(before) is None
    )


def state_reason(words: str) -> str:
    """Why a status such as `paused` or 已完成 keeps a task from running; empty if it does not."""
    words = plain(words)
    return DISABLED if terms("disabled").fills(words) else FINISHED if terms("finished").fills(words) else ""


def says_paused(words: str) -> bool:
    """`paused (no key)`, but not `paused (at night)`, nor `off`, which may be what to do with a lamp."""
    state = without_asides(words)
    is_plain = state_reason(state) == DISABLED and terms("stopped_title").found_in(state) is not None
    return is_plain and not terms("part_time").found_in(words)


def is_stock_line(line: str) -> bool:
    """Help text that came with the host's template."""
    return terms("help").found_in(line.lstrip("#_*> ")) is not None and language_of(line) == "en"


def is_placeholder(text: str, *, has_body: bool = False) -> bool:
    """`TODO` and `Task 1` stand in for work, unless the work stands under them."""
    if not has_body and (terms("placeholder").fills(text.strip("()（）[]`")) or terms("invitation").fills(text)):
        return True
    if not has_body and _says_there_is_none(text.strip("()（）")):
        return True
    blanks = _BLANK.findall(text)
    is_blank = any(terms("blank_word").found_in(blank) or "_" in blank for blank in blanks) or _TEMPLATE.search(text)
    return bool(is_blank or "..." in text or "…" in text) and not has_words(_BLANK.sub("", _TEMPLATE.sub("", text)))


def is_blank_in_form(line: Node) -> bool:
    """`Thing to watch: ____`."""
    return not line.children and _RULED_BLANK.fullmatch(line.text) is not None


def _says_there_is_none(text: str) -> bool:
    """`None yet - add some as needed`."""
    first, *others = re.split(r"[,，;；。]|\. | ?[—–] ?| - ", text[:CUE_REACH], maxsplit=1)
    is_invitation = any(
        terms("adding").found_in(rest) and not terms("check_verb").starts(rest.strip()) for rest in others
    )
    return is_invitation and terms("placeholder").fills(first)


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
    return line.startswith(CROSSES) or line.endswith(CROSSES[:-1])


def _pauses_schedule(field: Node) -> bool:
    return any(says_paused(aside[1]) for aside in asides(field.text[:CUE_REACH]))


def field_reason(node: Node) -> str:
    """Why an `Enabled` or `Status` field among the node's children, or a first line like `Paused.`, switches it off."""
    for opening in node.children[:1] if node.level else ():
        if opening.kind is Kind.PARAGRAPH and not opening.children and state_reason(opening.text) == DISABLED:
            return DISABLED
    if node.lines and any(map(_pauses_schedule, node.fields(TIMING_KEYS))):
        return DISABLED
    for label, answer in filter(None, (split_label(child.text) for child in node.children if not child.field)):
        if terms("yes").fills(answer) and (reason := state_reason(label)):
            return reason
    for child in node.fields({Key.ENABLED, Key.STATUS}):
        written = child.field.value if child.field else ""
        value = plain(written)
        if written.startswith(OFF_SIGNS) or (not has_words(value) and written.startswith(CROSSES)):
            return DISABLED
        first, *others = CLAUSE_BREAK.split(without_asides(value))
        if terms("no").fills(first) or any(state_reason(words) == DISABLED for words in others):
            return DISABLED
        if reason := state_reason(first):
            return reason
    return ""
