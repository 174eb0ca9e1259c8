"""Text, typed, pasted or saved. Tabs, bars or runs of spaces divide the cells of a row."""

import re
from collections.abc import Iterator
from itertools import pairwise

from charset_normalizer import from_bytes

from memories.documents.blocks import Block, Content, UnreadableError, check_length
from memories.documents.formats.pasting import rows_rejoined
from memories.documents.formats.wrapping import MARKER, continues, joined, with_gaps_as_tabs

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Notepad and Word offer in the UK
WRAPPED_BETWEEN = range(40, 140)  # characters
RAGGED = 0.85  # text copied from a PDF was wrapped by width, so its full lines differ in length

_RULE = re.compile(r"[-=_*|:+ ]{3,}")
_MAC_APOSTROPHE = re.compile(r"[a-z]Õ(?:s|t|ve|re|ll)\b")  # Word for Mac offers it first; "canÕt" would lose its "not"
_LOST_BOX = re.compile(r"(?<!\S)\?(?!\S)")
_PAGE_NUMBER = re.compile(r"page \d+(?: of \d+)?|\d+ ?\| ?p ?a ?g ?e|- \d+ -", re.I)


def read(data: bytes) -> Content:
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5, preemptive_behaviour=False).best()
    if decoded is None:
        raise UnreadableError("This is not plain text, or is in an encoding that cannot be read. Save it as UTF-8.")
    if "\0" in (text := str(decoded)):
        raise UnreadableError("This is not plain text: it holds NUL characters. Save it again as UTF-8.")
    if _MAC_APOSTROPHE.search(text):
        raise UnreadableError("This is in the old Mac OS encoding, which cannot be read. Save it as UTF-8.")
    return read_text("".join(map(_with_lost_boxes, text.splitlines(keepends=True))))


def _with_lost_boxes(line: str) -> str:
    """Word's plain text has "?" for every tick box, ticked or not, so no option in a row of them can be believed."""
    marked, count = _LOST_BOX.subn("☐", line)
    return marked if count > 1 else line


def read_text(text: str) -> Content:
    check_length(characters=len(text), lines=0)
    lines = [line for line in text.splitlines() if not _is_furniture(line.strip())]
    check_length(characters=0, lines=sum(map(bool, lines)))
    lines = list(map(_tabbed, _unbarred(list(rows_rejoined(lines)))))
    width = _wrapped_at(lines)
    paragraphs: list[str] = []
    openings = set()
    for before, line, after in _with_neighbours(lines):
        if "\t" in line and "\t" in after and "\t" not in before:
            openings.add(len(paragraphs))
        if line and before and "\t" not in before + line and _runs_on(before, line, width):
            paragraphs[-1] = joined(paragraphs[-1], line)
        elif line:
            paragraphs.append(line)
    return Content([_block(text)._replace(opens_table=at in openings) for at, text in enumerate(paragraphs)])


def _with_neighbours(lines: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *lines], lines, [*lines[1:], ""], strict=False)


def _is_furniture(line: str) -> bool:
    return bool(_RULE.fullmatch(line) or _PAGE_NUMBER.fullmatch(line))


def _unbarred(lines: list[str]) -> Iterator[str]:
    """A bar in a line by itself, as in a letterhead, divides no cells."""
    for before, line, after in _with_neighbours(lines):
        bare = line.strip()
        if bare.startswith("|") and bare.endswith("|"):
            yield bare[1:-1].replace("|", "\t")
        else:
            yield line.replace("|", "\t") if "|" in before + after else line


def _tabbed(line: str) -> str:
    """The line with a tab between its cells, and nowhere else."""
    bare = line.strip()
    marker = MARKER.match(bare)
    lead, rest = (marker[0].replace("\t", " "), bare[marker.end() :]) if marker else ("", bare)
    if "\t" in rest:
        return line.strip(" ")
    return lead + with_gaps_as_tabs(rest, widest_space=2)


def _wrapped_at(lines: list[str]) -> int | None:
    """The length of a full line, if lines were broken to fit: some then stop in the middle of a sentence."""
    prose = [line for line in lines if "\t" not in line]
    broken = sorted(
        len(line)
        for line, after in pairwise(prose)
        if len(line) in WRAPPED_BETWEEN and after[:1].islower() and not MARKER.match(after) and line[-1] not in ".?!:"
    )
    overlong = sum(len(line) >= WRAPPED_BETWEEN.stop for line in prose)
    return broken[len(broken) // 2] if len(broken) > overlong else None


def _runs_on(before: str, line: str, width: int | None) -> bool:
    needed = len(before) + 1 + len(line.split()[0])
    slack = 1 if before[-1] in ".?!" else RAGGED
    return continues(before, line, was_full=width is not None and needed > width * slack)


def _block(paragraph: str) -> Block:
    markdown_heading = re.match(r"#{1,6} ", paragraph)
    text = paragraph[markdown_heading.end() :] if markdown_heading else paragraph
    return Block(text.replace("**", "").split("\t"), emphasised=bool(markdown_heading))
