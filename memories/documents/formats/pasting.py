"""Text that was copied from Word. A tab follows each bullet and each cell, and every paragraph ends its line.

So a row whose cells hold lists or several paragraphs is spread over many lines, which are put together again here.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from memories.documents import labels
from memories.documents.blocks import BULLET

MOST_LINES = 60  # in a row

# Saved as ANSI, a bullet of Wingdings is "?".
_MARKER = re.compile(
    r"(?<![^\t])(?:[•·o§?\uf076\uf0a7\uf0b7\uf0d8]|(?:\d\d?|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)])\t(?!$)"
)


def rows_rejoined(pasted: list[str]) -> Iterator[str]:
    """Each row as one line, with a line feed between the paragraphs of a cell."""
    lines = [_MARKER.sub(BULLET, line) for line in pasted]
    at, width = 0, 0
    while at < len(lines):
        width = lines[at].count("\t") + 1 if _is_header(lines[at]) else width
        if pasted[at][:1].isalnum() and lines[at].startswith(BULLET) and lines[at].count("\t") == width - 2 > 0:
            lines[at] = lines[at].replace(BULLET, pasted[at].partition("\t")[0] + "\t", 1)  # a column of numbers
        row = _row_from(lines, at, width) or lines[at : at + 1]
        at += len(row)
        if "\t" in row[0] or len(row) > 1:
            rest = _rest_of_last_cell(row, lines[at : at + MOST_LINES], width)
            row, at = row + rest, at + len(rest)
        elif not _is_subheading(row[0]):
            width = 0
        yield "\n".join(filter(None, row))


def _is_header(line: str) -> bool:
    """Only a table that names its columns is sure to be one. Elsewhere, tabs may just line up a few words."""
    names = line.split("\t")
    return len(names) > 1 and sum(bool(labels.COLUMN.fullmatch(name.strip(" :"))) for name in names) * 2 > len(names)


def _is_subheading(line: str) -> bool:
    return 0 < len(line) <= labels.LONGEST and not line.endswith(".") and not labels.SECTION.match(line)


def _row_from(lines: list[str], start: int, width: int) -> list[str]:
    """The lines from here that have just enough tabs between them to make a row, if any do."""
    row: list[str] = []
    cells = 1
    for line in lines[start : start + MOST_LINES] if width else ():
        if (row and _is_header(line)) or (cells == 1 and "\t" not in line and not _is_paragraph(line)):
            break
        row.append(line)
        cells += line.count("\t")
        if cells >= width:
            return row if cells == width else []
    return []


def _rest_of_last_cell(row: list[str], after: list[str], width: int) -> list[str]:
    """Nothing marks the end of a row. What lies between two belongs to the cell that it is more like."""
    last = row[-1].rpartition("\t")[2]
    count = next((at for at, line in enumerate(after) if "\t" in line or not _is_paragraph(line)), len(after))
    if _row_from(after, count, width) and "\t" in after[count] and not _is_header(after[count]):
        first = _shape(after[count].partition("\t")[0])
        return list(takewhile(lambda line: _shape(line) == _shape(last) or _shape(line) != first, after[:count]))
    if last.startswith(BULLET) or last.endswith(":"):
        return list(takewhile(lambda line: line.startswith(BULLET), after[:count]))
    return after[:count] if width and last.endswith(".") else []  # an empty line or a heading follows a table


def _is_paragraph(line: str) -> bool:
    return line.startswith(BULLET) or line.rstrip().endswith((".", ":"))


def _shape(paragraph: str) -> tuple[bool, bool, bool]:
    return paragraph.startswith(BULLET), paragraph.rstrip().endswith("."), bool(labels.GOAL.match(paragraph))
