"""What is drawn on a PDF's page: rules, which make tables and strike words out, tick boxes and pictures."""

from bisect import bisect
from collections.abc import Iterator
from ctypes import c_float, c_int
from itertools import pairwise
from typing import Any

from pypdfium2 import PdfMatrix, PdfPage, raw

from memories.documents.formats.layout import Box, Grid

# All of these are in points.
THICKEST_RULE = 4
SMALLEST_TICK_BOX, LARGEST_TICK_BOX = 6, 18
SNAP = 3  # rules this near to each other meet

MOST_EDGES, MOST_CORNERS = 1000, 2500  # of tables on a page. Any more is a chart, whose cells take minutes to find.
OUTLINED_LETTERS = 200  # this many small curved shapes are text that a printer has turned into drawings

Point = tuple[float, float]


class Drawing:
    """Places are measured from the top left of the page as it is shown."""

    def __init__(self, page: PdfPage) -> None:
        left, bottom, right, top = page.get_bbox()
        self.upright = {
            0: PdfMatrix(1, 0, 0, -1, -left, top),
            90: PdfMatrix(0, 1, 1, 0, -bottom, -left),
            180: PdfMatrix(-1, 0, 0, 1, right, -bottom),
            270: PdfMatrix(0, -1, -1, 0, top, right),
        }[page.get_rotation()]
        self.squares: list[Box] = []
        self._pictures: list[Box] = []
        self._rules: list[Box] = []
        self._curls: list[Box] = []  # small, and not square: ticks, or the outlines of letters
        for number in range(raw.FPDFPage_CountObjects(page.raw)):
            self._add(raw.FPDFPage_GetObject(page.raw, number), self.upright)
        level = (rule for rule in self._rules if rule.width > rule.height)
        self._level = sorted([*level, *_marked_as_struck(page, self.upright)], key=_middle)

    def is_picture_of(self, page: Box) -> bool:
        covered = sum(box.width * box.height for box in self._pictures)
        return covered > page.width * page.height / 5 or len(self._curls) > OUTLINED_LETTERS

    def rules_between(self, top: float, bottom: float) -> list[Box]:
        return self._level[bisect(self._level, top, key=_middle) : bisect(self._level, bottom, key=_middle)]

    def is_ticked(self, square: Box) -> bool:
        return any(map(square.holds, self._curls))

    def grids(self) -> list[Grid]:
        if len({rule.width > rule.height for rule in self._rules}) < 2:
            return []
        from pdfplumber import table  # slow to import, and a tagged PDF does without it

        edges = table.merge_edges([*map(_edge, self._rules)], SNAP, SNAP, SNAP, SNAP)
        edges = [edge for edge in edges if max(edge["width"], edge["height"]) >= SNAP]
        if len(edges) > MOST_EDGES or len(corners := table.edges_to_intersections(edges, SNAP, SNAP)) > MOST_CORNERS:
            return []
        cells = table.intersections_to_cells(corners)
        found = (table.Table(None, group) for group in table.cells_to_tables(cells))  # type: ignore[arg-type]
        return [
            Grid(Box(*one.bbox), [[cell and Box(*cell) for cell in row.cells] for row in one.rows])
            for one in found
            if len(one.columns) > 1
        ]

    def _add(self, thing: Any, outer: PdfMatrix) -> None:
        match raw.FPDFPageObj_GetType(thing):
            case raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append(_bounds(thing, outer))
            case raw.FPDF_PAGEOBJ_FORM:
                inner = _matrix(thing).multiply(outer)
                for number in range(raw.FPDFFormObj_CountObjects(thing)):
                    self._add(raw.FPDFFormObj_GetObject(thing, number), inner)
            case raw.FPDF_PAGEOBJ_PATH if _is_thin(box := _bounds(thing, outer)):
                self._rules.append(box)  # Word draws each border as a thin filled rectangle
            case raw.FPDF_PAGEOBJ_PATH:
                raw.FPDFPath_GetDrawMode(thing, c_int(), is_outline := c_int())
                for points in _figures(thing, _matrix(thing).multiply(outer)):
                    self._add_figure(points, is_outline=bool(is_outline))

    def _add_figure(self, points: list[Point], *, is_outline: bool) -> None:
        box, sides = _around(*points), [_around(*ends) for ends in pairwise(points)]
        straight = [side for side in sides if min(side.width, side.height) < 1]
        is_small = max(box.width, box.height) <= LARGEST_TICK_BOX
        is_boxy = len(straight) >= 3 and all(min(side.width, side.height) < box.width / 2 for side in sides)
        if _is_thin(box) and straight == sides:
            self._rules.append(box)
        elif is_outline and is_small and is_boxy and abs(box.width - box.height) < 2:  # its corners may be round
            self.squares += [box] if box.width >= SMALLEST_TICK_BOX else []
        elif is_small and straight != sides:
            self._curls.append(box)
        elif is_outline:  # and not shading, whose edges are no table's
            self._rules += straight


def placed(matrix: PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    return _around(matrix.on_point(left, bottom), matrix.on_point(right, top))


def annotations(page: PdfPage, kind: int) -> Iterator[Any]:
    """Those of one kind that are shown. Each is open only until the next is asked for."""
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        note = raw.FPDFPage_GetAnnot(page.raw, number)
        if raw.FPDFAnnot_GetSubtype(note) == kind and not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            yield note
        raw.FPDFPage_CloseAnnot(note)


def _marked_as_struck(page: PdfPage, upright: PdfMatrix) -> Iterator[Box]:
    """A PDF viewer's strike-out tool draws nothing on the page. It notes a box around each line of the words."""
    for note in annotations(page, raw.FPDF_ANNOT_STRIKEOUT):
        for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
            raw.FPDFAnnot_GetAttachmentPoints(note, number, box := raw.FS_QUADPOINTSF())
            corners = (box.x1, box.y1), (box.x2, box.y2), (box.x3, box.y3), (box.x4, box.y4)
            yield _around(*(upright.on_point(*corner) for corner in corners))


def _figures(path: Any, matrix: PdfMatrix) -> Iterator[list[Point]]:
    """The points of each unbroken line in a path."""
    points: list[Point] = []
    x, y = c_float(), c_float()
    for number in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        if points and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if points:
        yield points


def _matrix(thing: Any) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(thing, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _bounds(thing: Any, matrix: PdfMatrix) -> Box:
    sides = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(thing, *sides)
    return placed(matrix, *(side.value for side in sides))


def _around(*points: Point) -> Box:
    across, down = zip(*points, strict=True)
    return Box(min(across), min(down), max(across), max(down))


def _is_thin(box: Box) -> bool:
    return min(box.width, box.height) <= THICKEST_RULE


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2


def _edge(rule: Box) -> dict[str, Any]:
    """The line along the middle of a rule, as pdfplumber describes one."""
    across, down = (rule.left + rule.right) / 2, _middle(rule)
    is_level = rule.width > rule.height
    line = rule._replace(top=down, bottom=down) if is_level else rule._replace(left=across, right=across)
    place = {"x0": line.left, "x1": line.right, "top": line.top, "doctop": line.top, "bottom": line.bottom}
    return place | {"width": line.width, "height": line.height, "orientation": "h" if is_level else "v"}
