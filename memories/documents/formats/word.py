"""Word's .docx, as it reads with tracked changes accepted. Headers, footers and comments are left out.

python-docx parses the XML. Its `Document` skips insertions, content controls and text boxes, and cannot open Word's
Strict format, so the elements are walked here.
"""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from memories.documents.blocks import MAX_UNPACKED_BYTES, Block, Content, UnreadableError, check_pages
from memories.documents.formats import symbols
from memories.documents.formats.styles import Styles, find, is_on, value
from memories.documents.formats.wrapping import MARKER, breaks_off, continues, joined, with_gaps_as_tabs

PARAGRAPH, TABLE, ROW, CELL, RUN, TEXT, BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:t", "w:txbxContent"))
PAGE_BREAK = qn("w:lastRenderedPageBreak")
BOLD, CAPITALS, FONTS, RAISED = map(qn, ("w:b", "w:caps", "w:rFonts", "w:vertAlign"))
WIDEST_SPACE = 5  # presses of the space bar. Any more, and the PDF shows a gap between two cells.

_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = [qn("w:vanish"), qn("w:strike"), qn("w:dstrike")]
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


def read(data: bytes) -> Content:
    with ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise UnreadableError(f"This file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB, the limit.")
        if not any(name.startswith("word/") for name in package.namelist()):
            raise UnreadableError("This is not a Word document, although it is named like one. Save it as a PDF.")
        links = _part(package, "_rels/.rels")
        main = next(link.get("Target") for link in links if link.get("Type").endswith("/officeDocument"))
        body = _part(package, main.lstrip("/")).find(qn("w:body"))
        styles, numbering = (
            list(_part(package, name)) if name in package.namelist() else []
            for name in ("word/styles.xml", "word/numbering.xml")
        )
    check_pages(1 + len(body.xpath(".//w:br[@w:type='page']")))
    reader = _Reader(Styles(styles, numbering), body)
    blocks = list(reader.blocks(body))
    check_pages(reader.page or 1)
    if not any(block.text.strip() for block in blocks) and body.xpath(".//w:drawing | .//w:pict"):
        raise UnreadableError("This holds only pictures, such as a scan or a photo, and no text. Paste its text.")
    return Content(blocks)


def _part(package: ZipFile, name: str) -> Element:
    return parse_xml(package.read(name).replace(_STRICT, nsmap["w"].encode()))


class _Reader:
    def __init__(self, styles: Styles, body: Element) -> None:
        self.styles = styles
        # A .docx has no pages, but Word notes where they fell when it last showed them.
        self.page = 1 if body.find(f".//{PAGE_BREAK}") is not None else None

    def blocks(self, container: Element) -> Iterator[Block]:
        for element in _within(container, PARAGRAPH, TABLE):
            if element.tag == TABLE:
                for number, row in enumerate(_within(element, ROW)):
                    yield from self._row(
                        row, is_first=not number, is_bold=not number and self._has_bold_header(element)
                    )
            else:
                yield from self._paragraph(element)
                for box in _within(element, BOX):
                    yield from self.blocks(box)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        runs = list(_within(paragraph, RUN))
        breaks = [run for run in runs if run.find(PAGE_BREAK) is not None]
        page = self.page and self.page + bool(breaks and breaks[0] is runs[0])
        self.page = self.page and self.page + len(breaks)

        styles = self.styles.of(paragraph, "w:pPr", "w:pStyle")
        shown = [self._run(run, styles) for run in runs]
        is_heading = any(value(style, "w:name").lower().startswith(("heading", "title")) for style in styles[:2])
        is_bold = all(is_bold for text, is_bold in shown if text.strip())
        label = self.styles.label([paragraph, *styles])
        for number, line in enumerate(_lines("".join(text for text, _ in shown))):
            if marker := MARKER.match(line):
                line = marker[0].replace("\t", " ") + line[marker.end() :]
            elif not number:
                line = label + line
            cells = with_gaps_as_tabs(line, widest_space=WIDEST_SPACE).split("\t")
            yield Block([cell for cell in cells if cell], page, is_heading or is_bold)

    def _run(self, run: Element, styles: list[Element]) -> tuple[str, bool]:
        """Its text as shown, and whether that is bold."""
        sources = [run, *self.styles.of(run, "w:rPr", "w:rStyle"), *styles]
        settings = {one.tag: one for source in reversed(sources) for one in source.iterfind(f"{qn('w:rPr')}/*")}
        if any(is_on(settings.get(way)) for way in _HIDDEN):
            return "", False
        text = "".join(map(_shown, run))
        if value(settings.get(RAISED)) == "superscript" and text.isdigit():
            return "", False  # a footnote's mark that was typed, which would make 15 hours 151
        font = settings[FONTS].get(qn("w:ascii"), "") if FONTS in settings else ""
        if symbols.is_pictorial(font):
            text = symbols.pictured(text, font)
        return text.upper() if is_on(settings.get(CAPITALS)) else text, is_on(settings.get(BOLD))

    def _has_bold_header(self, table: Element) -> bool:
        """Word's built-in table styles make the first row bold, unless the table turns that off."""
        look = find(table, "w:tblPr", "w:tblLook")
        return (look is None or look.get(qn("w:firstRow")) not in ("0", "false")) and any(
            part.get(qn("w:type")) == "firstRow" and is_on(find(part, "w:rPr", "w:b"))
            for style in self.styles.of(table, "w:tblPr", "w:tblStyle")
            for part in style.iterfind(qn("w:tblStylePr"))
        )

    def _row(self, row: Element, *, is_first: bool, is_bold: bool) -> Iterator[Block]:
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
        elif find(row, "w:trPr", "w:del") is None:
            yield Block(cells, inside[0].page, is_bold or all(block.emphasised for block in inside), is_first)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, however they are wrapped, leaving out what Word does not show."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and find(child, "w:sdtPr", "w:showingPlcHdr") is None:
            yield from _within(child, *tags)


def _lines(paragraph: str) -> list[str]:
    """A line break ends a line, unless it was typed in the middle of a sentence."""
    lines: list[str] = []
    for line in map(str.strip, paragraph.split("\n")):
        if line and lines and continues(lines[-1], line, was_full=breaks_off(lines[-1], line)):
            lines[-1] = joined(lines[-1], line)
        elif line:
            lines.append(line)
    return lines


def _shown(part: Element) -> str:
    if part.tag == TEXT:
        return part.text or ""
    if part.tag == qn("w:sym"):
        return symbols.pictured(chr(int(part.get(qn("w:char"), "20"), 16)), part.get(qn("w:font"), ""))
    # The tick boxes and drop-down lists of older forms hold no text: their state is in the field's settings.
    if (box := find(part, "w:ffData", "w:checkBox")) is not None:
        return "☒" if is_on(find(box, "w:default" if find(box, "w:checked") is None else "w:checked")) else "☐"
    if (menu := find(part, "w:ffData", "w:ddList")) is not None:
        chosen = int(value(menu, "w:result") or value(menu, "w:default") or 0)
        return "".join(value(entry) for entry in menu.findall(qn("w:listEntry"))[chosen : chosen + 1])
    return _CHARACTERS.get(part.tag, "")
