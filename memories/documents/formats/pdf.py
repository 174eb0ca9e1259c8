"""PDF. PDFium finds the words and the rules; `tags` or `layout` puts them back into paragraphs and rows."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_low

from pypdfium2 import PdfDocument, PdfiumError, raw

from memories.documents.blocks import Block, Content, UnreadableError, check_length, check_pages
from memories.documents.formats import columns, layout
from memories.documents.formats.drawing import Drawing
from memories.documents.formats.layout import FURNITURE, Box, Line, Sheet, lines_of
from memories.documents.formats.lettering import STRUCK, UNKNOWN, upright_text, words_on
from memories.documents.formats.wrapping import MARKER, breaks_off, continues, joined

MARGIN = 0.1  # of a page's height, at the top and at the bottom
BODY_TOP = 70  # points: the first line under Word's usual margin is lower than this
MOST_WORDS_ON_A_SCAN = 12  # a scanner's stamp, or a header

_PAGE_NUMBER = re.compile(r"(?:page |- )?#(?: of #| ?/ ?#| -| \| p ?a ?g ?e)?", re.I)
_STRUCK_OUT = re.compile(rf"(?:.{STRUCK})+(?: (?:.{STRUCK})+)*")
_WORD_PROCESSOR = re.compile(r"\b(?:Word|LibreOffice)\b")  # other programs guess their tags from the page


def read(data: bytes) -> Content:
    pdf = _opened(data)
    check_pages(len(pdf))
    pdf.init_forms()
    sheets, drawings, scanned, characters = [], [], [], 0
    for number, page in enumerate(pdf, 1):
        text = upright_text(page)
        check_length(characters=(characters := characters + text.count_chars()), lines=0)
        drawings.append(drawing := Drawing(page))
        sheets.append(sheet := Sheet(number, Box(0, 0, *page.get_size()), words_on(text, drawing), []))
        if len(sheet.words) <= MOST_WORDS_ON_A_SCAN and drawing.is_picture_of(sheet.box):
            scanned.append(number)
        page.close()

    if scanned and all(sheet.number in scanned for sheet in sheets if sheet.words):
        raise UnreadableError("This PDF is a scan: it holds pictures of pages and no text. Paste its text instead.")
    words = [word.text for sheet in sheets for word in sheet.words]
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

    try:
        tree = tags.tree_of(data)
    except Exception:  # pdfminer fails in many ways on damage that PDFium repairs, and the words are all there
        return None
    return tags.blocks_of(sheets, tree)


def _by_layout(sheets: list[Sheet], drawings: list[Drawing]) -> list[Block]:
    for sheet, drawing in zip(sheets, drawings, strict=True):
        sheet.grids.extend(drawing.grids())
    _drop_running_lines(sheets)
    return layout.blocks_of([part for sheet in sheets for part in columns.in_reading_order(sheet)])


def _unstruck(block: Block) -> Block:
    """A plan that is being amended keeps its old wording, struck out."""
    return block._replace(cells=[_STRUCK_OUT.sub("", cell).replace("  ", " ").strip(" ") for cell in block.cells])


def _drop_running_lines(sheets: list[Sheet]) -> None:
    """Headers and footers: lines in the margin that come again at the same height, but for their numbers."""
    marginal = [[(line, _likeness(line)) for line in _in_margins(sheet)] for sheet in sheets]
    seen = Counter(likeness for lines in marginal for _, likeness in lines)
    for sheet, lines in zip(sheets, marginal, strict=True):
        running = {
            word
            for line, (text, height) in lines
            if line[0].tag == FURNITURE or seen[text, height] > max(1, len(sheets) / 4) or _PAGE_NUMBER.fullmatch(text)
            for word in line
        }
        sheet.words[:] = [word for word in sheet.words if word not in running]


def _in_margins(sheet: Sheet) -> Iterator[Line]:
    depth = MARGIN * sheet.box.height
    for line in lines_of(sheet.words):
        box = line[0].box
        is_marginal = box.top < depth or box.bottom > sheet.box.bottom - depth
        if is_marginal and not any(grid.box.holds(box) for grid in sheet.grids):
            yield line


def _likeness(line: Line) -> tuple[str, int]:
    """Its words and height. Two pages that open with "Outcome 1" and "Outcome 2" have no header."""
    text, top = " ".join(word.text for word in line), median_low(word.box.top for word in line)
    opens_page = BODY_TOP < top < 2 * BODY_TOP and "page" not in text.lower()
    return text if opens_page else re.sub(r"\d+", "#", text), round(top / 4)


def _rows_rejoined(blocks: list[Block]) -> list[Block]:
    """Drops a header row that a new page repeats, and mends a table or a row that a page break cut in two."""
    kept: list[Block] = []
    header: list[str] = []
    page = None
    for block in blocks:
        if not (block.is_row and kept and len(block.cells) == len(kept[-1].cells)):
            header = block.cells
            kept.append(block)
        elif block.page == page:
            header = block.cells if block.opens_table else header
            kept.append(block)
        elif block.cells == header:
            continue
        elif _is_remainder(block.cells, kept[-1].cells):
            kept[-1] = kept[-1]._replace(cells=list(map(_rejoined, kept[-1].cells, block.cells)))
        else:
            kept.append(block._replace(opens_table=block.opens_table and block.emphasised))
        page = block.page
    return kept


def _is_remainder(row: list[str], before: list[str]) -> bool:
    """A small letter alone proves little: "daily" and "weekly" may be whole cells."""
    pairs = [(start, rest) for start, rest in zip(before, row, strict=True) if start and rest]
    if any(continues(start, rest, was_full=breaks_off(start, rest)) for start, rest in pairs):
        return True
    cut = [rest for start, rest in pairs if rest[0].islower() and not start[0].islower() and start[-1] not in ".?!"]
    if row[0]:
        return row[0] in cut
    # A row that is filled but for its first cell shares that cell with the row above.
    return bool(cut) or len(row) == 2 or not all(row[1:])


def _rejoined(start: str, rest: str) -> str:
    return (f"{start}\n{rest}" if MARKER.match(rest) else joined(start, rest)).strip()
