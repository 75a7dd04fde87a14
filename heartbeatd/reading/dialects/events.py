"""Work that waits for something to happen, and has no time."""

import re

from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.document.markup import asides, without_asides
from heartbeatd.reading.document.node import Node
from heartbeatd.reading.vocabulary import terms

OCCASION = (
    "This is taken as an event, so it runs only when you start it. "
    "Add “(on demand)” to confirm that, or “(every heartbeat)” to have it watched for."
)


def is_event(words: str) -> bool:
    """`On each scheduled check` has the form of an event, but is the heartbeat."""
    return terms("event").fills(words) and not terms("wake_word").found_in(words)


def event_in(text: str, first_clause: str, *, is_title: bool) -> Cue | None:
    """An event in so many words: a title as a whole, brackets, or the clause that opens a line."""
    if terms("settings").fills(without_asides(text)):
        return None
    for aside in asides(text):
        if is_event(aside[1]) if is_title else terms("on_demand").fills(aside[1]):
            return Cue(event=aside[1], rest=text[: aside.start()] + text[aside.end() :])
    if is_title:
        names = (without_asides(text), re.split(" [-–—] ", text)[0])
        return Cue(event=text, rest=text) if any(map(is_event, names)) else None
    opens_so = first_clause != text and is_event(first_clause)
    return Cue(event=first_clause, rest=text, is_weak=True) if opens_so else None


def occasion_in(node: Node, words: str) -> Cue | None:
    """`After a storm` may be an event, or only the next step, so the user is asked."""
    is_occasion = terms("occasion").fills(without_asides(words)) and not terms("wake_word").found_in(words)
    return Cue(event=words, rest=node.text, line=node.line, is_weak=True, warning=OCCASION) if is_occasion else None
