"""Markdown blocks, by markdown-it, with one change: people mean a new line as a new statement."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from heartbeatd.reading.document.fields import read_field, split_label
from heartbeatd.reading.document.markup import COMMA_AFTER_NUMBER
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.document.source import Source
from heartbeatd.reading.limits import MAX_NESTING, LimitError
from heartbeatd.reading.vocabulary import terms

_CHECKBOX = re.compile(r"\[([ xX✓√]?)\](?:\s+|$|(?=[^\x00-\x7f]))")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TIGHT_HEADING = re.compile(r"(#{1,6})(?=[^\x00-\x7f])|(#{2,6})(?=[A-Za-z])")
_CLOCK = re.compile(r"\d:\d\d")
_BULLET = re.compile(
    r"^(\s*)(?:[•·●－▪◦‣]\s*|-\u3000|-(?=[^\x00-\x7f]|\*\*\w)|^-(?=[A-Za-z][a-z]{2,} [a-z])|(?=\[[ xX]\] \S))"
)
_CHINESE_NUMBER = re.compile(rf"^(\s*\d\d?)(?:{COMMA_AFTER_NUMBER}\s*|\.(?=[\u4e00-\u9fff]))")
_CIRCLED = re.compile(r"^(\s*)([①-⑳])\s*")
_WRAP_WIDTH = 50
_TOKENS_PER_LEVEL = 2  # A list, and its item.


def read_blocks(source: Source) -> list[Node]:
    """The top-level blocks in order. Only list items and tables have children yet."""
    lines = source.live
    markdown = (line if number in source.fenced else _with_plain_bullet(line) for number, line in enumerate(lines, 1))
    tokens = _parser().parse("\n".join(markdown))
    for token in tokens:
        if token.map and token.level > _TOKENS_PER_LEVEL * MAX_NESTING + 1:
            message = f"Lists and quotes may nest {MAX_NESTING} deep, and this is deeper. Flatten it."
            raise LimitError(token.map[0] + 1, message)
    return list(_blocks(iter(tokens), lines))


def _with_plain_bullet(line: str) -> str:
    """Markdown does not know every bullet and number that people type."""
    line = _CIRCLED.sub(lambda match: f"{match[1]}{unicodedata.normalize('NFKC', match[2])}. ", line)
    return _BULLET.sub(r"\1- ", _CHINESE_NUMBER.sub(r"\1. ", line))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _TOKENS_PER_LEVEL * (MAX_NESTING + 2)}).enable("table")
    parser.disable(["code", "html_block", "lheading", "reference", "inline", "text_join"])
    parser.block.ruler.at("paragraph", _statement)
    return parser


def _statement(state: StateBlock, start: int, limit: int, silent: bool) -> bool:
    """The paragraph rule: take one line, and those after it only where a sentence was wrapped."""

    def line(index: int) -> str:
        return state.src[state.bMarks[index] + state.tShift[index] : state.eMarks[index]] if index < limit else ""

    end = start + 1
    while _is_wrapped(line(end - 1), line(end), indented=end < limit and state.sCount[end] > 0):
        end += 1
    token = state.push("statement", "", 0)
    token.content = "\n".join(line(index) for index in range(start, end))
    opens_block = start == 0 or state.isEmpty(start - 1)
    if opens_block and state.level == 0 and _UNDERLINE.fullmatch(line(end)) and _could_be_title(token.content):
        token.markup = line(end)[0]
        end += 1
    token.map = [start, end]
    state.line = end
    return True


def _is_wrapped(previous: str, line: str, *, indented: bool) -> bool:
    if line[:1].isdigit() and terms("open_phrase").ends(previous) and previous[-1:].isalpha():
        return True
    unfinished = not previous.endswith((".", ":", "!", "?", "。", "：")) and (indented or len(previous) >= _WRAP_WIDTH)
    return unfinished and "a" <= line[:1] <= "z" and split_label(_CLOCK.sub("", line)) is None


def _could_be_title(content: str) -> bool:
    """People also put `---` straight under a sentence, and mean a rule by it."""
    return "\n" not in content and not content.endswith((".", "。")) and read_field(content) is None


def _blocks(tokens: Iterator[Token], lines: list[str]) -> Iterator[Node]:
    """Consume tokens up to the end of the enclosing list item. Lists and quotes leave no node of their own."""
    for token in tokens:
        match token.type:
            case "list_item_close":
                return
            case "list_item_open":
                yield _item(token, list(_blocks(tokens, lines)))
            case "heading_open":
                yield _node(Kind.SECTION, token, lines, next(tokens).content, level=len(token.markup))
            case "statement":
                yield _paragraph(token, lines)
            case "fence":
                yield _node(Kind.CODE, token, lines, token.content.rstrip("\n"))
            case "hr":
                yield _node(Kind.RULE, token, lines, "")
            case "table_open":
                yield _table(tokens, lines)


def _node(kind: Kind, token: Token, lines: list[str], content: str, level: int = 0) -> Node:
    start, end = token.map or (0, 0)
    return Node(kind, tuple(range(start + 1, end + 1)), "\n".join(lines[start:end]), content, level=level)


def _paragraph(token: Token, lines: list[str]) -> Node:
    if token.markup:
        return _node(Kind.SECTION, token, lines, token.content, level=1 if token.markup == "=" else 2)
    if hashes := _TIGHT_HEADING.match(token.content):
        return _node(Kind.SECTION, token, lines, token.content[hashes.end() :], level=hashes.end())
    node = _node(Kind.PARAGRAPH, token, lines, token.content)
    node.field = read_field(node.content)
    return node


def _item(token: Token, blocks: list[Node]) -> Node:
    head = blocks.pop(0) if blocks and blocks[0].kind is Kind.PARAGRAPH else Node(Kind.PARAGRAPH)
    box = _CHECKBOX.match(head.content)
    content = head.content[box.end() :] if box else head.content
    item = Node(Kind.ITEM, head.lines, head.source, content, blocks, read_field(content))
    item.ordered = bool(token.info)
    item.checked = bool(box and box[1].strip())
    return item


def _table(tokens: Iterator[Token], lines: list[str]) -> Node:
    rows: list[Node] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append(_node(Kind.ROW, token, lines, ""))
        elif token.type == "inline":
            rows[-1].cells += (token.content,)
    header, *body = rows
    source = f"{header.source}\n{lines[header.line]}"
    return Node(Kind.TABLE, (header.line, header.line + 1), source, children=body, cells=header.cells)
