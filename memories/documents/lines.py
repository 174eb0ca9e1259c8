"""Turns blocks into lines of clean text. A table's row becomes a line in which each cell has its column's name."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from memories.documents import labels, tables
from memories.documents.blocks import BULLET, Block
from memories.documents.formats.wrapping import bulleted
from memories.language.words import plain

BOXES = frozenset("☐☒☑")

_FIELD = re.compile(r"(?P<label>[A-Za-z][\w'/(). -]{0,50}?) ?: ?(?P<value>.*)")
_INVISIBLE = re.compile(
    r"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffd]"
    r"|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])"  # a joiner, unless it makes one emoji of two
)
_ENDLESS_WORD = re.compile(r"\S{200}")  # normalising a run of accents takes quadratic time
_LIGATURES = {ord(ligature): unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
_OTHER_BOXES = str.maketrans("\uf06f\uf0a8□◻❑❒🞎\uf078\uf0fd⌧⊠🗷\uf0fe🗹", "☐☐☐☐☐☐☐☒☒☒☒☒☑☑")
_QUESTION_NUMBER = re.compile(r"^\d[A-Z]\.\d\d?[.)]?\s+", re.M)  # "1A.4) Current school"
_CHAPTER = re.compile(r"(?P<number>\d\d?)\s(?P<title>[A-Z][^\t\d.]{2,60})")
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
    blocks = list(tables.rebuilt(_chapters_marked([block for block in tidy if any(block.cells)])))
    lines: list[Line] = []
    header: list[str] = []
    for width, run in groupby(blocks, lambda block: len(block.cells)):
        for number, block in enumerate(run):
            if width == 1:
                lines.append(_paragraph(block.text, block.page, block.emphasised))
                header = header if _is_subheading(block.text) else []
            elif _is_header(block, is_first=block.opens_table or (number == 0 and len(header) != width)):
                header = block.cells
            elif len(header) == width and not (width % 2 == 0 and labels.FIELD.fullmatch(block.cells[0])):
                lines += _row(block, header)
            else:
                lines += _fields(block)
    return lines


def _tidied(cell: str) -> str:
    cell = _ENDLESS_WORD.sub(r"\g<0> ", _INVISIBLE.sub("", cell))
    cell = plain(unicodedata.normalize("NFC", cell)).translate(_LIGATURES | _OTHER_BOXES)
    cell = _QUESTION_NUMBER.sub("", cell)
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


def _chapters_marked(blocks: list[Block]) -> list[Block]:
    """A heading such as "4 Assessment" is told from "4 Quay Road" by being one of a series, with text between."""
    chapters: dict[int, str] = {}
    for at, block in enumerate(blocks):
        found = _CHAPTER.fullmatch(block.text)
        if found and int(found["number"]) == len(chapters) + 1 and at - 1 not in chapters:
            chapters[at] = BULLET + found["title"]
    if len(chapters) < 3:
        return blocks
    return [Block([chapters[at]], block.page, True) if at in chapters else block for at, block in enumerate(blocks)]


def _paragraph(text: str, page: int | None, emphasised: bool = False) -> Line:
    field = _FIELD.fullmatch(text)
    is_field = field and field["value"] and len(field["label"].split()) <= 6 and not labels.SECTION.match(text)
    return Line(text, Kind.FIELD if is_field else Kind.PARAGRAPH, page, emphasised)


def _is_subheading(text: str) -> bool:
    """Whether the rows after this line may still belong to the table before it."""
    is_wider = labels.SECTION.match(text) or labels.is_usual_heading(text)
    return len(text) <= labels.LONGEST and not text.endswith(".") and not is_wider


def _is_header(row: Block, *, is_first: bool) -> bool:
    names = [cell.replace("\n", " ").removesuffix(":") for cell in row.cells if cell]
    if len(names) < 2 or any(len(name) > labels.LONGEST or name.endswith((".", *BOXES)) for name in names):
        return False
    known = sum(bool(labels.COLUMN.fullmatch(name)) for name in names)
    if known == len(names) or not is_first:
        return known == len(names)
    is_form = labels.FIELD.fullmatch(names[0]) and not labels.COLUMN.fullmatch(names[1])
    has_figures = any(name.isdigit() for name in names[1:])
    return not (is_form or has_figures) and (row.emphasised or known * 2 > len(names) or (len(names) > 2 and known > 0))


def _row(row: Block, header: list[str]) -> Iterator[Line]:
    parts = []
    has_support = any(labels.SUPPORT.search(name) and not labels.NEEDS.fullmatch(name) for name in header)
    for name, cell in zip(header, row.cells, strict=True):
        name = name.replace("\n", " ").rstrip(":?")
        is_private = len(name) < 20 and labels.PRIVATE_FIELD.search(name)
        named = f"{name}: {cell}" if name else cell
        is_goal = labels.is_goal(name) or labels.GOAL.match(named) or labels.GOAL_NUMBER.fullmatch(named)
        if cell and (is_private or is_goal):
            yield Line(named, Kind.SET_ASIDE, row.page)
        elif cell and has_support and labels.NEEDS.fullmatch(name):
            yield Line(named, Kind.ROW, row.page)  # true of the child, unlike the promise beside it
        elif cell:
            parts.append(named)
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
        is_label = len(label) <= labels.LONGEST and ":" not in label and not label.endswith(".")
        if is_label and at + 1 < len(cells):
            value = cells[at + 1] if len(cells) % 2 == 0 else "; ".join(cells[at + 1 :])
            at = at + 2 if len(cells) % 2 == 0 else len(cells)
            if labels.SECTION.fullmatch(label):
                yield Line(f"{label}: {value}", Kind.PARAGRAPH, row.page, row.emphasised)
            elif labels.AREA_OF_NEED.fullmatch(label) and value.endswith("."):
                # A heading beside its paragraphs, which is over them once the table is saved as text.
                yield from (_paragraph(text, row.page) for text in (label, *value.split("\n")))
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
