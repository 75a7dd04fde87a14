"""A heading such as `Schedule` or 配置, which holds no task but the settings of what encloses it."""

from heartbeatd.reading.dialects.cue import cue_of
from heartbeatd.reading.dialects.slots import find_cue
from heartbeatd.reading.document.fields import WORK_KEYS, Field, Key, key_of, split_label
from heartbeatd.reading.document.markup import asides, names_in, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.vocabulary import terms


def without_settings_heading(node: Node) -> list[Node]:
    """The fields under a heading such as `Schedule` or `配置` belong to what encloses it."""
    if node.kind is not Kind.SECTION or asides(node.text) or node.fields(WORK_KEYS):
        return [node]
    if not any(map(terms("settings").fills, names_in(node.text))):
        return [node]
    first = next(iter(node.children), None)
    if first and not first.field and not first.children and (words := _as_setting(first.text, node.text)):
        first.field = Field(Key.SCHEDULE, node.text, words)
    fields = [child for child in node.children if child.field and child.field.value]
    node.children = [child for child in node.children if not (child.field and child.field.value)]
    for child in node.children if fields else ():
        child.is_context = split_label(child.content) is not None and find_cue(child, child.text) is None
    return [*fields, node]


def _as_setting(text: str, heading: str) -> str:
    """The schedule that opens such a section. Under `Interval`, a bare length of time is one too."""
    is_label = key_of(heading) is Key.SCHEDULE
    label, value = split_label(text) or ("", "")
    values = (text, without_asides(text), without_asides(plain(value)) if terms("default").fills(label) else "")
    return next((value for value in values if (cue := cue_of(value, in_field=is_label)) and cue.phrase), "")
