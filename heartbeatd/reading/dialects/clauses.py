"""The places where a line may part its schedule from its work."""

import re

from heartbeatd.reading.document.markup import without_asides, without_decoration
from heartbeatd.reading.limits import CUE_REACH
from heartbeatd.reading.vocabulary import language_of

_DASH_OUTSIDE_HOURS = r"(?<!:\d\d)(?<![\d ][AaPp][Mm])\s[-–]\s|\s[-–]\s(?!\d\d?(?::\d\d| ?[AaPp][Mm]\b))"
_LABEL_BREAK = rf"(?<!\d)[:：](?!//)|[:：](?!\d\d|//)|{_DASH_OUTSIDE_HOURS}|\s[|·@]\s|\s--\s|[—→｜]+|->|=>"
BREAK = re.compile(
    rf"(?P<aside>[(（][^()（）]*[)）]|`[^`]*`)|(?P<label>{_LABEL_BREAK})|,(?!\d\d\d\b)|[，;；。]|\.(?:\s|$)"
)
_WORD_END = re.compile(r"(?<=[^\s])(?=[\s(])|(?<=[^\x00-\x7f])|(?<=\S)(?=[^\x00-\x7f])")
_EDGES = " \t:：,，;；-–—|｜→·、"
LONGEST_SLOT = 100
_LONGEST_RUN_IN = {"en": 60, "zh": 32}


def breaks_in(text: str, *, labels_only: bool = False) -> list[re.Match[str]]:
    found = BREAK.finditer(text[:CUE_REACH])
    return [match for match in found if not match["aside"] and (match["label"] or not labels_only)]


def first_clause(text: str) -> str:
    return text[: next((match.start() for match in breaks_in(text)), len(text))]


def last_column(text: str) -> tuple[str, str, str] | None:
    """The line without its asides, cut at its last colon, dash or bar: what is before, the mark, and what is after."""
    bare = without_asides(text)
    marks = breaks_in(bare, labels_only=True)
    return (bare[: marks[-1].start()], marks[-1][0], bare[marks[-1].end() :]) if marks else None


def word_ends(text: str) -> list[int]:
    longest = _LONGEST_RUN_IN[language_of(text[:LONGEST_SLOT])]
    reach = min([longest, *(match.start() for match in breaks_in(text, labels_only=True))])
    return [match.start() for match in _WORD_END.finditer(text[: reach + 1] + " ") if 0 < match.start() <= reach]


def trimmed(text: str) -> str:
    return without_decoration(text.strip(_EDGES)).strip(_EDGES)
