"""The time zone that a file, a section or a task names for its times."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo

from heartbeatd.reading.document.fields import Key
from heartbeatd.reading.document.markup import asides, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.task_fields import bare_value
from heartbeatd.reading.vocabulary import terms
from heartbeatd.schedule import resolve_zone

_NAME_END = re.compile(r"[,;()，；（）。]|\.(?: |$)| unless ")


def zone_in(value: str, configured: tzinfo) -> tzinfo:
    """People often name a zone twice, as in `Asia/Tokyo (JST)`, or go on to another sentence."""
    for name in (without_asides(value).strip(), *(aside[1] for aside in asides(value)), re.split(r"\. |。", value)[0]):
        try:
            return resolve_zone(name, configured)
        except ValueError:
            continue
    return resolve_zone(value, configured)


def file_zone(root: Node, title: Node | None, configured: tzinfo) -> tzinfo:
    """From its title, or from a sentence outside any section."""
    sentences = (node for node in root.children if node.kind in (Kind.PARAGRAPH, Kind.COMMENT))
    names = [*(_in_heading(title) if title else ()), *(name for node in sentences for name in _in_sentence(node))]
    return _first_known(names, configured) or configured


def block_zone(block: Node, schedule: str, configured: tzinfo) -> tzinfo | None:
    """From its field, its heading outside the schedule, or its first sentence. The builder reports a bad field."""
    names = [
        *map(bare_value, block.fields({Key.TIMEZONE})),
        *(name for name in _in_heading(block) if name not in schedule),
        *(name for node in block.children[:1] if _only_names_zone(node) for name in _in_sentence(node)),
    ]
    return _first_known(names, configured)


def _first_known(names: list[str], configured: tzinfo) -> tzinfo | None:
    for name in names:
        with suppress(ValueError):
            return zone_in(name, configured)
    return None


def tagged_zone(words: str, configured: tzinfo) -> tzinfo | None:
    """The zone that these words from a pair of brackets name."""
    return _first_known([words], configured) if terms("zone_tag").fills(words) else None


def _in_heading(node: Node) -> Iterator[str]:
    """`Timetable (UTC)` names a zone, but `Weather (Tokyo)` only a place."""
    if node.level:
        yield from (aside[1] for aside in asides(node.text[:CUE_REACH]) if terms("zone_tag").fills(aside[1]))
        yield from _in_sentence(node)


def _only_names_zone(line: Node) -> bool:
    """`Times are UTC, so convert them` is about the work."""
    is_sentence = line.kind is Kind.PARAGRAPH and terms("zone_opener").starts(line.text) is not None
    return is_sentence and not _NAME_END.search(without_asides(line.text).rstrip(".。 "))


def _in_sentence(node: Node) -> Iterator[str]:
    """`All times are Pacific`."""
    if opening := terms("zone_opener").found_in(node.text) or terms("zone_label").found_in(node.text):
        yield _NAME_END.split(node.text[opening.end() :])[0].strip(" :：")
