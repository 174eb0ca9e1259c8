"""Word's .docx, as it reads with tracked changes accepted. Headers, footers and comments are left out.

python-docx opens the package. Its paragraphs skip insertions, content controls and text boxes, so the XML is walked.
"""

import io
from collections.abc import Iterator
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from memories.documents.blocks import BULLET, MAX_UNPACKED_BYTES, Block, Content, UnreadableError, check_pages
from memories.documents.formats.wrapping import MARKER

PARAGRAPH, TABLE, ROW, CELL, RUN, TEXT, BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:t", "w:txbxContent"))
PAGE_BREAK = qn("w:lastRenderedPageBreak")
VALUE = qn("w:val")

_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}


def read(data: bytes) -> Content:
    with ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"This file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB, the limit.")
        if not any(name.startswith("word/") for name in package.namelist()):
            raise UnreadableError("This is not a Word document, although it is named like one. Save it as a PDF.")
    document = docx.Document(io.BytesIO(data))
    body = document.element.body
    check_pages(1 + len(body.xpath(".//w:br[@w:type='page']")))
    reader = _Reader({style.style_id: (style.name or "").lower() for style in document.styles}, body)
    blocks = list(reader.blocks(body))
    check_pages(reader.page or 1)
    if not any(block.text.strip() for block in blocks) and body.xpath(".//w:drawing | .//w:pict"):
        raise UnreadableError("This holds only pictures, such as a scan or a photo, and no text. Paste its text.")
    return Content(blocks)


class _Reader:
    def __init__(self, style_names: dict[str, str], body: Element) -> None:
        self.style_names = style_names
        # A .docx has no pages, but Word notes where they fell when it last showed them.
        self.page = 1 if body.find(f".//{PAGE_BREAK}") is not None else None

    def blocks(self, container: Element) -> Iterator[Block]:
        for element in _within(container, PARAGRAPH, TABLE):
            if element.tag == TABLE:
                for row in _within(element, ROW):
                    yield from self._row(row)
            else:
                yield from self._paragraph(element)
                for box in _within(element, BOX):
                    yield from self.blocks(box)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        runs = list(_within(paragraph, RUN))
        breaks = [run for run in runs if run.find(PAGE_BREAK) is not None]
        page = self.page and self.page + bool(breaks and breaks[0] is runs[0])
        self.page = self.page and self.page + len(breaks)

        shown = [(run, _text_of(run)) for run in runs if not _is_on(run, "vanish", "strike", "dstrike")]
        style = self.style_names.get(paragraph.style, "")
        is_heading = style.startswith(("heading", "title"))
        is_bold = all(_is_on(run, "b") for run, text in shown if text.strip())
        is_listed = style.startswith(("list bullet", "list number")) or _has(paragraph, "w:pPr", "w:numPr")
        for number, line in enumerate("".join(text for _, text in shown).split("\n")):
            line = line.strip()
            if marker := MARKER.match(line):
                line = marker[0].replace("\t", " ") + line[marker.end() :]
            elif line and is_listed and not number:
                line = BULLET + line
            if line:
                yield Block([cell for cell in line.split("\t") if cell], page, is_heading or is_bold)

    def _row(self, row: Element) -> Iterator[Block]:
        first_page = self.page
        cells: list[str] = []
        inside: list[Block] = []
        last_page = first_page
        for cell in _within(row, CELL):
            self.page = first_page  # Word notes one break in every cell that it cuts through
            blocks = list(self.blocks(cell))
            last_page = self.page and max(self.page, last_page or 0)
            cells += ["\n".join(block.text for block in blocks), *[""] * (min(cell.grid_span, 63) - 1)]
            inside += blocks
        self.page = last_page
        if not any(cells[1:]):
            yield from inside
        elif not _has(row, "w:trPr", "w:del"):
            yield Block(cells, inside[0].page, all(block.emphasised for block in inside))


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, however they are wrapped, leaving out what Word does not show."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and not _has(child, "w:sdtPr", "w:showingPlcHdr"):
            yield from _within(child, *tags)


def _text_of(run: Element) -> str:
    return "".join((part.text or "") if part.tag == TEXT else _CHARACTERS.get(part.tag, "") for part in run)


def _has(element: Element, *path: str) -> bool:
    return element.find("/".join(map(qn, path))) is not None


def _is_on(run: Element, *formats: str) -> bool:
    found = (run.find(f"{qn('w:rPr')}/{qn(f'w:{name}')}") for name in formats)
    return any(setting is not None and setting.get(VALUE) not in ("0", "false", "off") for setting in found)
