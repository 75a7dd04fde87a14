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


def event_in(text: str, first_clause: str, *, is_title: bool) -> Cue | None:
    """An event in so many words: a title as a whole, brackets, or the clause that opens a line."""
    if terms("settings").fills(without_asides(text)):
        return None
    for aside in asides(text):
        if terms("event" if is_title else "on_demand").fills(aside[1]):
            return Cue(event=aside[1], rest=text[: aside.start()] + text[aside.end() :])
    if is_title:
        names = (without_asides(text), re.split(" [-–—] ", text)[0])
        return Cue(event=text, rest=text) if any(map(terms("event").fills, names)) else None
    is_event = first_clause != text and terms("event").fills(first_clause)
    return Cue(event=first_clause, rest=text, is_weak=True) if is_event else None


def occasion_in(node: Node, words: str) -> Cue | None:
    """`After a storm` may be an event, or only the next step, so the user is asked."""
    is_occasion = terms("occasion").fills(without_asides(words))
    return Cue(event=words, rest=node.text, line=node.line, is_weak=True, warning=OCCASION) if is_occasion else None
