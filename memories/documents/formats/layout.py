"""A PDF holds only words and where they stand. This finds its paragraphs and rows again."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from memories.documents.blocks import Block
from memories.documents.formats.wrapping import MARKER, breaks_off, continues, joined

# All of these are multiples of the size of the type.
COLUMN_GAP = 1.8
TAB_GAP = 1.3  # in a line whose spaces cannot have been stretched
WIDEST_LEADING = 2.4
PARAGRAPH_GAP = 0.2  # beyond the usual distance between lines
SPACE = 0.5  # and a little for rounding
HEADING_SIZE = 1.1

BODY_SHARE = 0.15  # of the words in lower case, at least, are set in the size of the body text

# Tags for words that have none of their own.
FURNITURE = -1  # a header, a footer or a repeated row
ANSWER = -2  # in a form: only its place says what it answers


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, other: "Box") -> bool:
        across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= across < self.right and self.top <= down < self.bottom

    def surrounds(self, other: "Box") -> bool:
        return self.holds(other) and self.width > other.width


class Word(NamedTuple):
    text: str
    box: Box
    size: float
    is_bold: bool
    tag: int | None = None  # which piece of its page it is, in a tagged PDF
    has_space: bool = False  # after it. A line keeps the space at which it was wrapped.


class Grid(NamedTuple):
    box: Box
    rows: list[list[Box | None]]  # None where a merged cell covers the place


class Sheet(NamedTuple):
    number: int
    box: Box
    words: list[Word]
    grids: list[Grid]
    margin: float | None = None  # on the right, if this is only a part of a page


Line = list[Word]


def lines_of(words: list[Word]) -> list[Line]:
    lines: list[Line] = []
    for word in sorted(words, key=lambda word: word.box.top + word.box.bottom):
        if lines and _are_level(lines[-1][0].box, word.box):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.box.left) for line in lines]


def _are_level(upper: Box, lower: Box) -> bool:
    """Either may be the smaller: raised type reaches only half-way down its line."""
    return lower.top + lower.bottom < 2 * upper.bottom or upper.top + upper.bottom > 2 * lower.top


def blocks_of(sheets: list[Sheet]) -> list[Block]:
    flow = _Flow(_Type(_body_size([word for sheet in sheets for word in sheet.words]), _usual_leading(sheets)))
    for sheet in sheets:
        flow.add(sheet.words, sheet.grids, page=sheet.number, right=sheet.margin or right_edge(sheet))
    return flow.blocks


def _body_size(words: list[Word]) -> float:
    """Not simply the commonest size: tables and diagrams in small type may hold more words than the prose."""
    sizes = Counter(word.size for word in words if word.text.isalpha() and word.text.islower())
    return max((size for size, count in sizes.items() if count >= BODY_SHARE * sizes.total()), default=float("inf"))


def _outside(grids: list[Grid], words: list[Word]) -> list[Word]:
    return [word for word in words if not any(grid.box.holds(word.box) for grid in grids)]


def right_edge(sheet: Sheet) -> float:
    """Where lines must end. On a page with no full line, the right margin is taken to match the left."""
    left = min((word.box.left for word in sheet.words), default=0) - sheet.box.left
    longest = max((word.box.right for word in sheet.words), default=0)
    mirrored = sheet.box.right - left
    return longest if longest > mirrored * 0.8 else mirrored


def _usual_leading(sheets: list[Sheet]) -> float:
    """The distance between lines that are plainly of one sentence, as a multiple of the size of their type."""
    distances = Counter(
        round((line[0].box.bottom - before[0].box.bottom) / (line[0].size or 1), 1)
        for sheet in sheets
        for before, line in pairwise(lines_of(_outside(sheet.grids, sheet.words)))
        if line[0].text[0].islower()
    )
    return min(distances.most_common(1)[0][0], WIDEST_LEADING) if distances else 1.4


class _Type(NamedTuple):
    """How the body text is set."""

    size: float
    leading: float

    def stands_out(self, words: list[Word]) -> bool:
        lettered = [word for word in words if word.text[0].isalpha()] or words  # a bullet or number may be plain
        return all(word.is_bold or word.size > self.size * HEADING_SIZE for word in lettered)

    def are_close(self, before: Line, line: Line) -> bool:
        in_sentence = line[0].text[0].islower() and before[-1].text[-1] not in ".?!:;"
        leading = WIDEST_LEADING if in_sentence else self.leading + PARAGRAPH_GAP
        return line[-1].box.bottom - before[-1].box.bottom <= leading * line[-1].size


@dataclass
class _Tail:
    """The last line that was added to a flow."""

    line: Line
    page: int
    right: float
    columns: list[float]  # where each cell of its block starts


class _Flow:
    """The blocks of a document, or of one cell."""

    def __init__(self, body: _Type) -> None:
        self.body = body
        self.blocks: list[Block] = []
        self.tail: _Tail | None = None

    def add(self, words: list[Word], grids: list[Grid], *, page: int, right: float) -> None:
        outer = [grid for grid in grids if not any(other.box.surrounds(grid.box) for other in grids)]
        parts: list[Grid | Line] = [*outer, *lines_of(_outside(outer, words))]
        for part in sorted(parts, key=lambda part: (part.box if isinstance(part, Grid) else part[0].box).top):
            if isinstance(part, Grid):
                self.blocks += self._rows(part, words, [grid for grid in grids if grid not in outer], page)
                self.tail = None
            else:
                self._add_line(part, page, right)

    def _rows(self, grid: Grid, words: list[Word], inner: list[Grid], page: int) -> Iterator[Block]:
        words = [word for word in words if grid.box.holds(word.box)]
        for row in grid.rows:
            cells = [self._cell(box, words, inner, page) if box else [] for box in row]
            # A nested table that touches its cell's edge is found twice: inside the cell, and as more rows.
            boxes = list(filter(None, row))
            words = [word for word in words if not any(box.holds(word.box) for box in boxes)]
            yield from row_of(cells if any(row[1:]) else cells[:1], is_first=row is grid.rows[0])
        yield from self._cell(grid.box, words, [], page)  # where a border is missing, and so there is no cell

    def _cell(self, box: Box, words: list[Word], grids: list[Grid], page: int) -> list[Block]:
        inside = [word for word in words if box.holds(word.box)]
        padding = min((word.box.left - box.left for word in inside), default=0)
        flow = _Flow(self.body)
        flow.add(inside, [grid for grid in grids if box.holds(grid.box)], page=page, right=box.right - padding)
        return flow.blocks

    def _add_line(self, line: Line, page: int, right: float) -> None:
        pieces = _pieces(line)
        tail, self.tail = self.tail, _Tail(line, page, right, [piece[0].box.left for piece in pieces])
        if tail and (places := self._places(tail, pieces, page)):
            cells = self.blocks[-1].cells
            for place, piece in zip(places, pieces, strict=True):
                cells[place] = joined(cells[place], _text(piece))
            self.tail.columns = tail.columns
        else:
            self.blocks.append(Block(cells_of(line), page, self.body.stands_out(line)))

    def _places(self, tail: _Tail, pieces: list[Line], page: int) -> list[int]:
        """Which cell of the last block each piece of a line goes on with. Empty if the line starts a block."""
        line = [word for piece in pieces for word in piece]
        if page == tail.page and not self.body.are_close(tail.line, line):
            return []
        if len(tail.columns) > 1:
            return _places_in_row(tail, pieces)
        is_after_break = page != tail.page or line[0].box.bottom < tail.line[0].box.top  # of a page or a column
        if len(pieces) > 1 or (is_after_break and ends_paragraph(tail.line)):
            return []
        if self.body.stands_out(tail.line) != self.body.stands_out(line) and not line[0].text[0].islower():
            return []
        return [0] if runs_on(tail.line, line, right=tail.right) else []


def row_of(cells: list[list[Block]], *, is_first: bool) -> Iterator[Block]:
    """A row of one cell is only a box around what it holds."""
    inside = [block for cell in cells for block in cell]
    if len(cells) == 1:
        yield from inside
    elif inside:
        texts = ["\n".join(block.text for block in cell) for cell in cells]
        page = min(block.page or 0 for block in inside)
        yield Block(texts, page, all(block.emphasised for block in inside), is_first)


def ends_paragraph(line: Line) -> bool:
    """For the last line of a page, which has no gap beneath it to judge by."""
    return line[-1].text.rstrip("\"'”’)").endswith((".", "?", "!", ":")) and not line[-1].has_space


def runs_on(before: Line, line: Line, *, right: float) -> bool:
    return continues(_text(before), _text(line), was_full=was_full(before, line, right=right))


def was_full(before: Line, line: Line, *, right: float) -> bool:
    """Whether the first word of `line` would not have fitted after `before`."""
    needed = before[-1].box.right + SPACE * line[0].size + line[0].box.width
    return needed > right or breaks_off(_text(before), line[0].text)


def cells_of(line: Line, *, may_be_justified: bool = True) -> list[str]:
    return [_text(piece) for piece in _pieces(line, may_be_justified=may_be_justified)]


def _places_in_row(tail: _Tail, pieces: list[Line]) -> list[int]:
    """For columns with no rules between them: a table without borders, or a page set in two columns."""
    places = [
        place
        for piece in pieces
        for place, left in enumerate(tail.columns)
        if abs(left - piece[0].box.left) < piece[0].size / 2
    ]
    if len(places) != len(pieces):
        return []
    return places if places[0] or any(piece[0].text[0].islower() for piece in pieces) else []


def _pieces(line: Line, *, may_be_justified: bool = True) -> list[Line]:
    """The line, cut at gaps too wide to be spaces. In a justified line every space is wide, and none is a gap."""
    gaps = [word.box.left - before.box.right for before, word in pairwise(line)]
    spaces = sorted(gaps)[len(gaps) // 2] if may_be_justified and len(gaps) > 4 else 0
    least = COLUMN_GAP if may_be_justified else TAB_GAP
    pieces = [line[:1]]
    for gap, word in zip(gaps, line[1:], strict=True):
        if gap > max(least * word.size, 2 * spaces) and not MARKER.fullmatch(_text(pieces[-1])):
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _text(line: Line) -> str:
    return " ".join(word.text for word in line)
