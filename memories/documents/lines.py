"""Turns blocks into lines of clean text. A table's row becomes a line in which each cell has its column's name."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, takewhile
from typing import NamedTuple

from memories.documents import labels
from memories.documents.blocks import BULLET, Block
from memories.documents.formats.wrapping import bulleted
from memories.language.words import plain, term_set

LONGEST_LABEL = 60  # characters
MOST_COLUMNS = 8
BOXES = frozenset("☐☒☑")

_FIELD = re.compile(r"(?P<label>[A-Za-z][\w'/(). -]{0,50}?) ?: ?(?P<value>.*)")
_INVISIBLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffd]")
_MEASURE = re.compile(
    r"\d|ly\b|\b(?:once|twice|every|each|all|as|when|per|throughout|ongoing|\w*days?|week|term)\b", re.I
)
_ENDLESS_WORD = re.compile(r"\S{200}")  # normalising a run of accents takes quadratic time
_LIGATURES = {ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
_UNTICKED_BEFORE = re.compile(r"☐[^☐☒☑]*")
_UP_TO_A_BOX = re.compile(r"(?<=[☐☒☑:])")


class Kind(Enum):
    PARAGRAPH = auto()
    FIELD = auto()  # "Year group: Year 4"
    ROW = auto()
    SET_ASIDE = auto()  # a cell in a column of outcomes or of contact details


class Line(NamedTuple):
    text: str
    kind: Kind
    page: int | None
    emphasised: bool = False

    @property
    def label(self) -> str:
        return self.text.partition(":")[0] if self.kind is Kind.FIELD else ""

    @property
    def value(self) -> str:
        return self.text.partition(":")[2].strip()


def lines_of(blocks: list[Block]) -> list[Line]:
    tidy = [
        block._replace(cells=[_tidied(cell) for cell in block.cells]) for whole in blocks for block in whole.unboxed()
    ]
    lines: list[Line] = []
    header: list[str] = []
    for width, run in groupby(_tables_rebuilt([block for block in tidy if any(block.cells)]), lambda b: len(b.cells)):
        for number, block in enumerate(run):
            if width == 1:
                lines.append(_paragraph(block.text, block.page, block.emphasised))
                header = header if _is_subheading(block.text) else []
            elif _is_header(block, is_first=number == 0 and len(header) != width):
                header = block.cells
            elif len(header) == width and not (width % 2 == 0 and labels.FIELD.fullmatch(block.cells[0])):
                lines += _row(block, header)
            else:
                lines += _fields(block)
    return lines


def _tidied(cell: str) -> str:
    cell = _ENDLESS_WORD.sub(r"\g<0> ", _INVISIBLE.sub("", cell))
    cell = plain(unicodedata.normalize("NFC", cell)).translate(_LIGATURES)
    lines = (
        _ticked(" ".join(line.replace(":\t", "\t").replace("\t", ": ", 1).replace("\t", ", ").split()))
        for line in cell.split("\n")
    )
    return "\n".join(line for line in map(bulleted, lines) if line.strip(BULLET))


def _ticked(line: str) -> str:
    """Without the options whose boxes are empty, whichever side of its option a box stands."""
    if len(line) < 2 or not BOXES.intersection(line):
        return line
    if line[-1] in BOXES:
        line = "".join(part for part in _UP_TO_A_BOX.split(line) if not part.endswith("☐"))
    return " ".join(re.sub("[☒☑]", " ", _UNTICKED_BEFORE.sub("", line)).split())


def _tables_rebuilt(blocks: list[Block]) -> Iterator[Block]:
    """Saved as text, a table may be one cell to a line. Its labels show where the rows were."""
    at = 0
    while at < len(blocks):
        rows = _table_from(blocks, at) or _field_from(*blocks[at : at + 2])
        yield from rows or [blocks[at]]
        at += sum(len(row.cells) for row in rows) or 1


def _table_from(blocks: list[Block], at: int) -> list[Block]:
    """The header and rows of the table that starts here, if one does."""
    header = [block.text for block in takewhile(_is_column, blocks[at : at + MOST_COLUMNS])]
    width = len(header)
    # "Recommendations" may be the heading over a table whose first column is "Recommendation".
    if width < 2 or term_set(header[0]) & term_set(header[1]) or all(map(labels.AREA_OF_NEED.fullmatch, header)):
        return []
    rows = []
    for start in range(at + width, len(blocks) - width + 1, width):
        cells = blocks[start : start + width]
        if not (all(map(_could_be_cell, cells)) and all(map(_suits_column, cells, header))):
            break
        rows.append(Block([cell.text for cell in cells], cells[0].page))
    return [Block(header), *rows] if rows else []


def _field_from(label: Block, value: Block | None = None) -> list[Block]:
    if value is None or not _could_be_cell(value) or _is_bare_label(value):
        return []
    is_asked = label.text.endswith((":", "?")) and _could_be_cell(label) and not value.text.endswith(".")
    is_short = max(len(label.text), len(value.text)) <= LONGEST_LABEL
    is_asked = is_asked and is_short and not labels.is_usual_heading(label.text[:-1])
    return [Block([label.text, value.text], label.page)] if is_asked or _is_bare_label(label) else []


def _suits_column(cell: Block, name: str) -> bool:
    """An empty cell leaves no line and shifts the rest, which would give one provision the hours of the next."""
    return not (labels.AMOUNT.search(name) or labels.SCORE.search(name)) or bool(_MEASURE.search(cell.text))


def _is_column(block: Block) -> bool:
    is_heading = block.emphasised or labels.SECTION.match(block.text)
    return not (block.is_row or is_heading) and bool(labels.COLUMN.fullmatch(block.text))


def _is_bare_label(block: Block) -> bool:
    return not block.is_row and not block.emphasised and bool(labels.FIELD.fullmatch(block.text.removesuffix(":")))


def _could_be_cell(block: Block) -> bool:
    text = block.text.removeprefix(BULLET)
    is_heading = labels.SECTION.match(text) or labels.is_usual_heading(text) or re.fullmatch("[A-Z -]{9,}", text)
    return not (block.is_row or block.emphasised or is_heading or block.text.startswith(BULLET))


def _paragraph(text: str, page: int | None, emphasised: bool = False) -> Line:
    field = _FIELD.fullmatch(text)
    is_field = field and field["value"] and len(field["label"].split()) <= 6 and not labels.SECTION.match(text)
    return Line(text, Kind.FIELD if is_field else Kind.PARAGRAPH, page, emphasised)


def _is_subheading(text: str) -> bool:
    """Whether the rows after this line may still belong to the table before it."""
    is_wider = labels.SECTION.match(text) or labels.is_usual_heading(text)
    return len(text) <= LONGEST_LABEL and not text.endswith(".") and not is_wider


def _is_header(row: Block, *, is_first: bool) -> bool:
    names = [cell.replace("\n", " ").removesuffix(":") for cell in row.cells if cell]
    if len(names) < 2 or any(len(name) > LONGEST_LABEL or name.endswith((".", *BOXES)) for name in names):
        return False
    known = sum(bool(labels.COLUMN.fullmatch(name)) for name in names)
    if known == len(names) or not is_first:
        return known == len(names)
    is_form = labels.FIELD.fullmatch(names[0]) and not labels.COLUMN.fullmatch(names[1])
    return not is_form and (row.emphasised or known * 2 > len(names) or (len(names) > 2 and known > 0))


def _row(row: Block, header: list[str]) -> Iterator[Line]:
    parts = []
    for name, cell in zip(header, row.cells, strict=True):
        name = name.replace("\n", " ").rstrip(":?")
        is_private = len(name) < 20 and labels.PRIVATE_FIELD.search(name)
        if cell and (is_private or labels.is_goal(name) or labels.GOAL.match(f"{name}: {cell}")):
            yield Line(f"{name}: {cell}", Kind.SET_ASIDE, row.page)
        elif cell:
            parts.append(f"{name}: {cell}" if name else cell)
    if parts:
        # A cell of sentences or of bullets gets lines of its own.
        ends = ["\n" if part.endswith((".", "!")) or "\n" in part else "; " for part in parts[:-1]]
        yield Line("".join(map("".join, zip(parts, [*ends, ""], strict=True))), Kind.ROW, row.page)


def _fields(row: Block) -> Iterator[Line]:
    """A row with no header above it: pairs of a label and a value, or pieces of text side by side."""
    cells = _ticked_cells([cell for cell in row.cells if cell])
    at = 0
    while at < len(cells):
        label = cells[at].replace("\n", " ").rstrip(":?")
        is_label = len(label) <= LONGEST_LABEL and ":" not in label and not label.endswith(".")
        if is_label and at + 1 < len(cells):
            value = cells[at + 1] if len(cells) % 2 == 0 else "; ".join(cells[at + 1 :])
            at = at + 2 if len(cells) % 2 == 0 else len(cells)
            if labels.SECTION.fullmatch(label):
                yield Line(f"{label}: {value}", Kind.PARAGRAPH, row.page, row.emphasised)
            else:
                yield Line(f"{label}: {value}", Kind.FIELD, row.page)
        else:
            yield from (_paragraph(text, row.page) for text in cells[at].split("\n"))
            at += 1


def _ticked_cells(cells: list[str]) -> list[str]:
    """As `_ticked`, for boxes that have cells of their own."""
    if not BOXES.intersection(cells):
        return cells
    return [text] if (text := _ticked(" ".join(cells))) else []
