"""The file's lines, and what must be lifted out of them before they are read as Markdown."""

import re
from dataclasses import dataclass, field

from heartbeatd.model import Problem, Severity

_LINE_END = re.compile(r"\r\n?|\n")
_CONFLICT_START = re.compile(r"<{7}(?: |$)")
_CONFLICT_MIDDLE = re.compile(r"={7}$|\|{7}(?: |$)")
_CONFLICT_END = re.compile(r">{7}(?: |$)")
_FENCE = re.compile(r"[\s>]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})")
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--")
_LINK_COMMENT = re.compile(r"\[(?://|comment)\]: (?:#|<>)")
_SUMMARY = re.compile(r"(?:<details>)?\s*<summary>([^<*]+)</summary>")


@dataclass
class Source:
    written: list[str]
    """The lines as they stand in the file."""
    live: list[str]
    """The same lines, without HTML comments and conflict markers."""
    conflicts: list[range] = field(default_factory=list)
    """Line numbers, from the first marker to the last."""
    markers: list[int] = field(default_factory=list)
    fenced: set[int] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


def read_source(text: str) -> Source:
    written = [line.rstrip() for line in _LINE_END.split(text.removeprefix("\ufeff"))]
    source = Source(written, [_with_plain_indent(line) for line in written])
    _lift_conflict_markers(source)
    _lift_comments(source)
    return source


def _with_plain_indent(line: str) -> str:
    """Markdown knows no indent made with the wide and unbreakable spaces that pasted text has."""
    line = line.replace("\xa0", " ").replace("\u200b", "")
    body = line.lstrip(" \t\u3000")
    return line[: len(line) - len(body)].replace("\u3000", "  ") + body


def _lift_conflict_markers(source: Source) -> None:
    start = None
    for number, line in enumerate(source.written, 1):
        if _CONFLICT_START.match(line):
            start = start or number
        elif _CONFLICT_END.match(line):
            source.conflicts.append(range(start or number, number + 1))
            start = None
        elif not (start and _CONFLICT_MIDDLE.match(line)):
            continue
        source.markers.append(number)
        source.live[number - 1] = ""
    if start:
        source.conflicts.append(range(start, len(source.written) + 1))


def _lift_comments(source: Source) -> None:
    """Comments and fences hide each other, so one pass follows both."""
    fence, in_comment, opened = "", False, 0
    for number, line in enumerate(source.live, 1):
        if fence:
            source.fenced.add(number)
            mark = line.strip(" \t>")
            fence = "" if mark.startswith(fence) and not mark.strip(fence[0]) else fence
        elif not in_comment and (opening := _FENCE.match(line)):
            fence, opened = opening[1], number
        else:
            opened = opened if in_comment and "-->" not in line else number
            rest, in_comment = _without_comments(line, in_comment)
            source.live[number - 1] = "" if _LINK_COMMENT.match(rest) else _unfolded(rest)
    if fence or in_comment:
        what, closer = ("code fence", fence) if fence else ("comment", "-->")
        message = f"This {what} is never closed, so no task below it is read. End it with {closer}."
        source.problems.append(Problem(opened, Severity.WARNING, message))


def _unfolded(line: str) -> str:
    """A `<details>` block is a section, with its summary as the title."""
    if summary := _SUMMARY.fullmatch(line):
        return f"**{summary[1].strip()}**"
    return {"<details>": "", "</details>": "***"}.get(line, line)


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    """Return what is left of the line, and whether a comment is still open at its end."""
    kept: list[str] = []
    position = 0
    while True:
        if in_comment:
            end = line.find("-->", position)
            if end < 0:
                return "".join(kept).rstrip(), True
            position = end + len("-->")
        match = _CODE_OR_COMMENT.search(line, position)
        if not match:
            return "".join([*kept, line[position:]]).rstrip(), False
        in_comment = match[0] == "<!--"
        kept.append(line[position : match.start() if in_comment else match.end()])
        position = match.end()
