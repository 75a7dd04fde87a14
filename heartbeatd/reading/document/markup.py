"""Inline Markdown and decoration, as far as they hide the words of a line."""

import re
from functools import lru_cache

from heartbeatd.reading.vocabulary import terms

_CODE_SPAN = r"(?P<code>`[^`\n]+`)"
_EMPHASIS = re.compile(
    _CODE_SPAN + r"|\*\*(?P<bold>[^\s*/].{0,300}?)\*\*"
    r"|(?<![\w*/])(?P<mark>__|[*_])(?P<italic>[^\s*/_](?:.{0,300}?[^\s*])?)(?P=mark)(?![\w*]|\.\w)"
)
_STRUCK = re.compile(_CODE_SPAN + r"|~~.{1,400}?~~")
_PICTURES = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\u20e3\u2139•·"
_DECORATION = re.compile(rf"(?:\d\ufe0f?\u20e3|[\s{_PICTURES}])*")
_NUMERAL = "[一二三四五六七八九十]{1,3}"
COMMA_AFTER_NUMBER = r"、(?!\d+ ?[、号號日月点點时時])"
"""It ends an item's number, unless it is in a list of days or hours such as 1、15 号."""
_NUMBERING = re.compile(rf"(?:\d\d?(?:[.)]\s|[．）]|{COMMA_AFTER_NUMBER})|\d\d?\.(?=[^\d\s])|{_NUMERAL}[、.])\s*")
_OUTLINE_NUMBER = re.compile(rf"(?:\d\d?(?:\.\d){{1,2}}\.?|[A-H][.)]|[IVX]{{1,4}}\.|:[a-z_]{{3,30}}:) |（{_NUMERAL}）")
_BRACKETED = re.compile(r"[(（\[【]([^()（）\[\]【】]{1,200})[)）\]】](?!\()|`[^`\n]+`")


def without_emphasis(text: str) -> str:
    """Drop the marks of bold and italics. Code spans stay as they are."""
    for _ in range(2):  # Italics may stand inside bold.
        text = _EMPHASIS.sub(lambda match: match["code"] or match["bold"] or match["italic"], text)
    return text


def without_struck(text: str) -> str:
    return _STRUCK.sub(lambda match: match["code"] or "", text).strip()


def without_decoration(text: str) -> str:
    """Drop the emoji and spaces at both ends."""
    end = len(text) - _decoration_length(text[::-1])
    return text[_decoration_length(text) : end]


def _decoration_length(text: str) -> int:
    match = _DECORATION.match(text)
    return match.end() if match else 0


@lru_cache(maxsize=256)
def plain(text: str) -> str:
    """The words of a line: no emphasis, struck-out text, emoji at the ends or numbering."""
    words = without_decoration(without_emphasis(without_struck(text)))
    numbering = _NUMBERING.match(words)
    return without_decoration(words[numbering.end() :]) if numbering else words


def unquoted(text: str) -> str:
    """The inside of a value that is wholly one code span."""
    span = re.fullmatch(r"(`+)(?!`)(.+?)\1", text)
    return span[2].strip() if span and span[1] not in span[2] else text


def asides(text: str) -> list[re.Match[str]]:
    """Each bracketed part of a line, with its inside as group 1. Links and code spans have none."""
    return [match for match in _BRACKETED.finditer(text) if match[1]]


def without_asides(text: str) -> str:
    return without_decoration(_BRACKETED.sub(lambda match: "" if match[1] else match[0], text))


def names_in(title: str) -> list[str]:
    """A title without its asides, each half of one that is given twice (`Rules / 规则`), and it without its number."""
    whole = without_asides(title).rstrip(":： ")
    return list(dict.fromkeys([whole, *whole.split(" / ")[:2], without_outline_number(whole)]))


def without_outline_number(title: str) -> str:
    """Drop `2.1`, `B.`, `Task 3:` or `:sunny:`. They stay in `plain` text, since a task's id comes from that."""
    number = _OUTLINE_NUMBER.match(title) or terms("numbered_task").starts(title)
    return title[number.end() :].lstrip() if number else title


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
