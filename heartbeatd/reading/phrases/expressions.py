"""Finding a cron expression or an RRULE at the start of a phrase, or in its brackets."""

import re
from datetime import tzinfo

from heartbeatd.reading.phrases import messages
from heartbeatd.reading.phrases.errors import Refusal
from heartbeatd.reading.phrases.tokens import is_decoration
from heartbeatd.schedule.cron import CRON_MACROS, cron_schedule
from heartbeatd.schedule.rrule import Recurrence, rrule_schedule

_WEEKDAY = "(?:sun|mon|tues|wednes|thurs|fri|satur)day|sun|mon|tue|wed|thu|fri|sat"
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NUMERIC_FIELD = r"(?:[0-9*][0-9*/,:-]*|[rh](?:\([0-9-]+\))?(?:/[0-9]+)?)"
_FIELD = rf"(?:[0-9*?/#lw]|[,-](?=\S)|{_WEEKDAY}|{_MONTH})+(?![a-z0-9:\u3400-\u9fff])"
_CRON = re.compile(
    rf"(?:(?:cron_)?tz=(?P<zone>\S+) +)?"
    rf"(?P<expression>{_NUMERIC_FIELD} +{_NUMERIC_FIELD}(?: +{_FIELD})+|(?:{'|'.join(CRON_MACROS)})\b)",
    re.IGNORECASE,
)
_RRULE_PART = r"(?:rrule: ?)?(?:dtstart[;:=]|freq=|by[a-z]+=|interval=|count=|until=|wkst=)[a-z0-9_=;:,+/-]*"
_RRULE = re.compile(rf"(?P<expression>{_RRULE_PART}(?:\s+{_RRULE_PART})*)", re.IGNORECASE)
_LABEL = re.compile(r"^(?:cron(?:tab)?(?: expression| ?表达式)?)\b ?[:=(]? *", re.IGNORECASE)
_QUOTES = re.compile(r"[`\"'“”「」\\]")
_COMMENT = re.compile(r" # .*")
_BRACKETS = re.compile(r"\(([^()]+)\)")
_EMPHASIS = re.compile(r"(\*\*|__)(?=\S)(.+?\S)\1(?!\*)")


def split_expression(text: str) -> tuple[str, str] | None:
    """The expression in a `plain` text, and its other words."""
    if found := _opening_expression(text):
        return found
    brackets = _BRACKETS.search(text) if "*" in text or "=" in text else None
    found = _opening_expression(brackets[1]) if brackets else None
    return (found[0], f"{text[: brackets.start()]} {found[1]} {text[brackets.end() :]}") if brackets and found else None


def _opening_expression(text: str) -> tuple[str, str] | None:
    text = _QUOTES.sub("", _COMMENT.sub("", text).replace("\\n", " "))
    text = "".join(character for character in text if not is_decoration(character)).strip()
    if emphasis := _EMPHASIS.match(text):
        text = emphasis[2] + text[emphasis.end() :]
    text = _LABEL.sub("", text)
    if rule := _RRULE.match(text):
        return rule["expression"].rstrip(","), text[rule.end() :]
    cron = _CRON.match(text)
    if cron and _is_meant_as_cron(cron["expression"]):
        return cron["expression"], f"{text[cron.end() :]} {cron['zone'] or ''}"
    return None


def read_expression(expression: str, zone: tzinfo) -> Recurrence:
    try:
        if "=" in expression or expression.upper().startswith("DTSTART"):
            return rrule_schedule(expression, zone)
        return Recurrence(cron_schedule(expression, zone), assumed_time=False, assumed_day=False)
    except ValueError as error:
        raise Refusal(messages.BAD_EXPRESSION(error)) from error


def _is_meant_as_cron(expression: str) -> bool:
    """ "9:00 12:00 Mon" has the shape too, and "* * *" is a rule in Markdown."""
    fields = expression.split()
    if "*" in expression:
        return len(fields) > 3 or any(character.isdigit() for character in expression)
    return expression.startswith("@") or (len(fields) >= 5 and ":" not in expression)
