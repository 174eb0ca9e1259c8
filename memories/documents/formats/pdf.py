"""PDF. PDFium finds the words and the rules; `tags` or `layout` puts them back into paragraphs and rows."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_low

from pypdfium2 import PdfDocument, PdfiumError, raw

from memories.documents.blocks import Block, Content, UnreadableError, check_pages
from memories.documents.formats import layout
from memories.documents.formats.drawing import Drawing
from memories.documents.formats.layout import FURNITURE, Box, Sheet, lines_of
from memories.documents.formats.lettering import STRUCK, UNKNOWN, words_on

MARGIN = 0.1  # of a page's height, at the top and at the bottom
MOST_WORDS_ON_A_SCAN = 12  # a scanner's stamp, or a header

_PAGE_NUMBER = re.compile(r"(?:page |- )?#(?: of #| ?/ ?#| -| \| p ?a ?g ?e)?", re.I)
_STRUCK_OUT = re.compile(rf"(?:.{STRUCK})+(?: (?:.{STRUCK})+)*")
_WORD_PROCESSOR = re.compile(r"\b(?:Word|LibreOffice)\b")  # other programs guess their tags from the page


def read(data: bytes) -> Content:
    pdf = _opened(data)
    check_pages(len(pdf))
    sheets, drawings, scanned = [], [], []
    for number, page in enumerate(pdf, 1):
        drawings.append(drawing := Drawing(page))
        sheets.append(sheet := Sheet(number, Box(0, 0, *page.get_size()), words_on(page, drawing), []))
        if len(sheet.words) <= MOST_WORDS_ON_A_SCAN and _is_mostly_picture(sheet, drawing):
            scanned.append(number)
            sheet.words.clear()
        page.close()

    words = [word.text for sheet in sheets for word in sheet.words]
    if scanned and not words:
        raise UnreadableError("This PDF is a scan: it holds pictures of pages and no text. Paste its text instead.")
    if sum(UNKNOWN in word for word in words) * 4 > len(words):
        raise UnreadableError("This PDF's fonts do not say which letters they show. Ask for the Word file instead.")
    blocks = _by_tags(pdf, data, sheets) or _by_layout(sheets, drawings)
    return Content([_unstruck(block) for block in _rows_rejoined(blocks)], tuple(scanned))


def _opened(data: bytes) -> PdfDocument:
    if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:  # PDFium would open what there is of it, and say nothing
        raise UnreadableError("This PDF is damaged: its end is missing. Download or save it again.")
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("This PDF is locked with a password. Save a copy without one.") from None
        raise


def _by_tags(pdf: PdfDocument, data: bytes, sheets: list[Sheet]) -> list[Block] | None:
    made_by = " ".join(map(pdf.get_metadata_value, ("Creator", "Producer")))
    if not pdf.is_tagged() or not _WORD_PROCESSOR.search(made_by):
        return None
    from memories.documents.formats import tags  # its parser is slow to import

    return tags.blocks_of(sheets, tags.tree_of(data))


def _by_layout(sheets: list[Sheet], drawings: list[Drawing]) -> list[Block]:
    for sheet, drawing in zip(sheets, drawings, strict=True):
        sheet.grids.extend(drawing.grids())
    _drop_running_lines(sheets)
    return layout.blocks_of(sheets)


def _unstruck(block: Block) -> Block:
    """A plan that is being amended keeps its old wording, struck out."""
    return block._replace(cells=[_STRUCK_OUT.sub("", cell).replace("  ", " ").strip(" ") for cell in block.cells])


def _is_mostly_picture(sheet: Sheet, drawing: Drawing) -> bool:
    return sum(box.width * box.height for box in drawing.pictures) > sheet.box.width * sheet.box.height / 5


def _drop_running_lines(sheets: list[Sheet]) -> None:
    """Headers and footers: lines in the margin that come again at the same height, but for their numbers."""
    marginal = []
    for sheet in sheets:
        depth = MARGIN * (sheet.box.bottom - sheet.box.top)
        for line in lines_of(sheet.words):
            box = line[0].box
            if box.top < sheet.box.top + depth or box.bottom > sheet.box.bottom - depth:
                text = re.sub(r"\d+", "#", " ".join(word.text for word in line))
                marginal.append((sheet, line, (text, round(median_low(word.box.top for word in line) / 4))))
    seen = Counter(mark for _, _, mark in marginal)
    for sheet, line, mark in marginal:
        is_running = line[0].tag == FURNITURE or seen[mark] > max(1, len(sheets) / 4)
        if (is_running and not any(grid.box.holds(line[0].box) for grid in sheet.grids)) or _PAGE_NUMBER.fullmatch(
            mark[0]
        ):
            sheet.words[:] = [word for word in sheet.words if word not in line]


def _rows_rejoined(blocks: list[Block]) -> Iterator[Block]:
    """Drops a header row that a new page repeats, and mends a row that a page break cut in two."""
    kept: list[Block] = []
    header: list[str] = []
    page = None
    for block in blocks:
        last = kept[-1] if kept else Block([""])
        if not block.is_row or len(block.cells) != len(last.cells):
            header = block.cells
        elif block.page != page and block.cells == header:
            continue
        elif block.page != page and _is_remainder(block, last):
            last.cells[:] = [f"{start} {rest}".strip() for start, rest in zip(last.cells, block.cells, strict=True)]
            page = block.page
            continue
        kept.append(block)
        page = block.page
    return iter(kept)


def _is_remainder(row: Block, before: Block) -> bool:
    pairs = zip(before.cells, row.cells, strict=True)
    if any(rest[:1].islower() and start[-1:] not in ".?!" for start, rest in pairs):
        return True
    # A row that is filled but for its first cell shares that cell with the row above.
    return not row.cells[0] and (len(row.cells) == 2 or not all(row.cells[1:]))
