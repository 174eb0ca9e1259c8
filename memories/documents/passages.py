"""Cuts a document into the passages that an extractor reads. The cuts depend on the words alone, not on the format."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memories.documents import headings, labels
from memories.documents.blocks import BULLET
from memories.documents.headings import Place
from memories.documents.lines import Kind, Line
from memories.language import privacy

MAX_LENGTH = 560  # characters: about 90 words, the longest passage that the built-in extractor was trained on
MAX_SENTENCE_LENGTH = 1500
MAX_HEADING_LENGTH = 200

_SENTENCE_END = re.compile(r"(?<!\bDr\.)(?<!\bM[rs]\.)(?<!\bMrs\.)(?<!\b[A-Za-z\d]\.)(?<=[.?!]) (?=[A-Z\"(])|\n")


class Passage(NamedTuple):
    text: str
    heading: str
    page: int | None  # on which it starts
    is_read: bool


def passages_of(lines: list[Line]) -> list[Passage]:
    passages: list[Passage] = []
    for place, run in groupby(headings.placed(lines), key=lambda pair: pair[0]):
        heading = str(place)[:MAX_HEADING_LENGTH]
        body = [line for _, line in run if line]
        read = [line for line in body if _is_read(line, place)]
        unread = [line for line in body if not _is_read(line, place)]
        passages += (Passage(text, heading, page, True) for text, page in _packed(read))
        passages += (Passage(text, heading, page, False) for text, page in _packed(unread))
    return passages


def _is_read(line: Line, place: Place) -> bool:
    if not place.is_read or line.kind is Kind.GOAL:
        return False
    if line.kind is Kind.FIELD:
        return not (labels.PRIVATE_FIELD.search(line.label) or labels.CHILDS_NAME.fullmatch(line.label)) or _is_prose(
            line
        )
    return _is_prose(line) or not privacy.identifies(line.text)


def _is_prose(line: Line) -> bool:
    """An address or a form's field has few words in lower case. Prose is screened fact by fact, like a chat."""
    return sum(word.islower() for word in line.text.split()) > 6


def _packed(lines: list[Line]) -> Iterator[tuple[str, int | None]]:
    """A paragraph is a passage, or several if it is long. Items of a list, fields and rows share one."""
    text, page, shared = "", None, False
    for line in lines:
        shares = line.kind is not Kind.PARAGRAPH or line.text.startswith(BULLET) or line.text.endswith(":")
        for piece in _pieces(line.text):
            if text and shared and shares and len(text) + len(piece) < MAX_LENGTH:
                text += f"\n{piece}"
                continue
            if text:
                yield text, page
            text, page, shared = piece, line.page, shares
    if text:
        yield text, page


def _pieces(text: str) -> Iterator[str]:
    """The text in pieces that end where sentences do."""
    start = end = 0
    for stop in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        if stop - start > MAX_LENGTH and end > start:
            yield from _within_limit(text[start:end].strip())
            start = end
        end = stop
    yield from _within_limit(text[start:].strip())


def _within_limit(text: str) -> list[str]:
    return (
        [text] if len(text) <= MAX_SENTENCE_LENGTH else textwrap.wrap(text, MAX_SENTENCE_LENGTH, break_on_hyphens=False)
    )
