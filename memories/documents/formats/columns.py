"""Finds text that is set in two columns on a page with no tags, so that it is read down and not across."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from memories.documents.formats.layout import Box, Line, Sheet, lines_of, right_edge

NARROWEST_GUTTER = 12  # points
FEWEST_FULL_LINES = 4  # in each column
FULL = 0.75  # of a column's width
BLANK = 0.6  # of the size of the type, between two paragraphs


def in_reading_order(sheet: Sheet) -> Iterator[Sheet]:
    """The page in parts, or whole if it has no columns."""
    left = min((word.box.left for word in sheet.words), default=0)
    right = right_edge(sheet)
    middle = (left + right) / 2
    rest = sheet.box
    for is_across, run in groupby(lines_of(sheet.words), lambda line: _crosses(line, middle, sheet)):
        if is_across:
            continue
        words = [word for line in run for word in line]
        top, bottom = min(word.box.top for word in words), max(word.box.bottom for word in words)
        sides = [_part(sheet, Box(start, top, end, bottom)) for start, end in pairwise((left, middle, right))]
        if _are_columns(*(lines_of(side.words) for side in sides), width=middle - left):
            yield _part(sheet, rest._replace(bottom=top))._replace(margin=right)
            yield from (side._replace(margin=max(word.box.right for word in side.words)) for side in sides)
            rest = rest._replace(top=bottom)
    yield sheet if rest == sheet.box else _part(sheet, rest)._replace(margin=right)


def _part(sheet: Sheet, box: Box) -> Sheet:
    words = [word for word in sheet.words if box.holds(word.box)]
    return Sheet(sheet.number, box, words, [grid for grid in sheet.grids if box.holds(grid.box)])


def _crosses(line: Line, middle: float, sheet: Sheet) -> bool:
    boxes = [word.box for word in line] + [grid.box for grid in sheet.grids if grid.box.holds(line[0].box)]
    return any(box.left < middle + NARROWEST_GUTTER / 2 and box.right > middle - NARROWEST_GUTTER / 2 for box in boxes)


def _are_columns(left: list[Line], right: list[Line], *, width: float) -> bool:
    """Both hold running prose. In a table without borders, the paragraphs of the two sides start level."""
    if any(sum(_runs_on(*pair, width) for pair in pairwise(side)) < FEWEST_FULL_LINES for side in (left, right)):
        return False
    starts = [
        {round(line[0].box.top) for before, line in pairwise(side) if _is_apart(before, line)} for side in (left, right)
    ]
    return len(starts[0] & starts[1]) * 2 <= min(map(len, starts))


def _runs_on(before: Line, line: Line, width: float) -> bool:
    return before[-1].box.right - before[0].box.left > FULL * width and line[0].text[0].islower()


def _is_apart(before: Line, line: Line) -> bool:
    return line[0].box.top - before[0].box.bottom > BLANK * line[0].size
