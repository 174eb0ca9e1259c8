"""Sets a document's text as a PDF in the way that Word exports one. The traits follow files that Word has exported.

Borders are thin filled rectangles, a bullet is a letter of Wingdings and is tagged as text, and headers, footers and
repeated rows are artifacts. A paragraph, a table or a row that runs over a page gets a new tag there.
With `tagged=False` it is what Word prints to a PDF.
"""

import re
from itertools import groupby

from pdfminer.fontmetrics import FONT_METRICS

from memories.documents import labels
from memories.documents.formats.plain import read_text
from memories.documents.formats.wrapping import MARKER

LEFT, RIGHT, TOP, BOTTOM = 72, 523, 760, 90
SIZE, LEADING, AFTER, PADDING, INDENT = 11, 14.5, 8, 5.4, 18
FONTS = {"Plain": "Helvetica", "Bold": "Helvetica-Bold", "Pictures": "Wingdings-Regular"}


def width_of(text, font="Plain", size=SIZE):
    widths = FONT_METRICS[FONTS[font]][1] if font != "Pictures" else {}
    return sum(widths.get(letter, 600) for letter in text) * size / 1000


def wrapped(text, width, font):
    lines = [""]
    for word in re.findall(r"[^ -]*-(?=\w)|[^ ]+ ?", text):
        if lines[-1] and width_of(lines[-1] + word.strip(), font) > width:
            lines.append("")
        lines[-1] += word
    return lines


class Export:
    def __init__(self, header="Education, Health and Care Plan"):
        self.header, self.pages, self.tags = header, [], []
        self.new_page()

    def new_page(self):
        self.pages.append([])
        self.y = TOP
        self.show(self.header, LEFT, 800, is_artifact=True)
        self.show(f"Page {len(self.pages)}", 280, 40, is_artifact=True)

    def show(self, text, x, y, font="Plain", *, size=SIZE, matrix="1 0 0 1", is_artifact=False):
        """Returns the piece, for a tag to hold."""
        page, number = len(self.pages) - 1, len(self.pages[-1])
        mark = "/Artifact <</Type /Pagination>>" if is_artifact else f"/P <</MCID {number}>>"
        self.draw(f"{mark} BDC BT /{font} {size} Tf {matrix} {x} {y} Tm <{text.encode('cp1252').hex()}> Tj ET EMC")
        return f"<</Type /MCR /Pg {10 + 2 * page} 0 R /MCID {number}>>"

    def draw(self, operators):
        self.pages[-1].append(operators)

    def add(self, kind, *parts):
        self.tags.append(tag(kind, *parts))
        return self

    def paragraph(self, text, font="Plain"):
        marker, pieces = MARKER.match(text), []
        left = LEFT + 2 * INDENT * bool(marker)
        for line in wrapped(text[marker.end() :] if marker else text, RIGHT - left, font):
            if self.y < BOTTOM:
                self.new_page()
            if marker and not pieces:
                pieces.append(self.show("§", LEFT + INDENT, self.y, "Pictures"))
            pieces.append(self.show(line, left, self.y, font))
            self.y -= LEADING
        self.y -= AFTER
        for page in range(len(self.pages)):
            if own := on_page(page, pieces):
                self.tags.append(tag("L", tag("LI", tag("LBody", *own))) if marker else tag("P", *own))
        return self

    def table(self, rows, *, is_ruled=True):
        has_header = all(map(labels.COLUMN.fullmatch, rows[0]))
        self.is_ruled, self.repeated = is_ruled, None
        shown = [self._row(rows[0], "Bold" if has_header else "Plain")]
        self.repeated = rows[0] if has_header else None
        shown += [self._row(row, "Plain") for row in rows[1:]]
        self.y -= LEADING
        for page in range(len(self.pages)):
            parts = ([on_page(page, cell) for cell in row] for row in shown)
            if tags := [tag("TR", *(tag("TD", tag("P", *cell)) for cell in row)) for row in parts if any(row)]:
                self.add("Table", *tags)
        return self

    def _row(self, cells, font, *, is_artifact=False):
        """A cell that is None is merged into the one before or above it, and Word gives it no tag."""
        step = (RIGHT - LEFT) / len(cells)
        columns = [wrapped(cell or "", step - 2 * PADDING, font) for cell in cells]
        pieces = [[] for _ in cells]
        for number in range(max(map(len, columns))):
            if self.y < BOTTOM:
                self._rule(LEFT, self.y + SIZE, RIGHT - LEFT, 0.48)
                self.new_page()
                if self.repeated:
                    self._row(self.repeated, "Bold", is_artifact=True)
            if number == 0 or self.y == TOP:
                self._rule(LEFT, self.y + SIZE, RIGHT - LEFT, 0.48)
            for at in range(len(cells) + 1):
                self._rule(LEFT + at * step, self.y + SIZE - LEADING, 0.48, LEADING)
            for at, lines in enumerate(columns):
                for line in filter(None, lines[number : number + 1]):
                    pieces[at].append(
                        self.show(line, LEFT + at * step + PADDING, self.y, font, is_artifact=is_artifact)
                    )
            self.y -= LEADING
        self._rule(LEFT, self.y + SIZE, RIGHT - LEFT, 0.48)
        return [own for cell, own in zip(cells, pieces, strict=True) if cell is not None]

    def _rule(self, *place):
        if self.is_ruled:
            self.draw(" ".join(map(str, place)) + " re f*")

    def saved(self, *, tagged=True, fields="", spare=("null", "null"), roles=""):
        """`spare` is objects 8 and 9, for a field or a tag to refer to."""
        fonts = " ".join(f"/{name} {number} 0 R" for number, name in enumerate(FONTS, 5))
        kids = " ".join(f"{10 + 2 * page} 0 R" for page in range(len(self.pages)))
        marks = "/MarkInfo <</Marked true>> /StructTreeRoot 3 0 R" * tagged
        objects = {
            1: f"<</Type /Catalog /Pages 2 0 R /AcroForm <</Fields []>> {marks}>>",
            2: f"<</Type /Pages /Count {len(self.pages)} /Kids [{kids}] /MediaBox [0 0 595 842]>>",
            3: f"<</Type /StructTreeRoot /RoleMap <<{roles}>> /K {tag('Document', *self.tags)}>>",
            4: "<</Producer (Microsoft Word for Microsoft 365)>>",
        }
        for number, name in enumerate(FONTS.values(), 5):
            objects[number] = f"<</Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding>>"
        objects |= dict(enumerate(spare, 8))
        for at, operators in enumerate(self.pages):
            stream = "\n".join(operators)
            stream = stream if tagged else re.sub(r"/\w+ <<.*?>> BDC| EMC", "", stream)
            own = f"/Resources <</Font <<{fonts}>>>> /Contents {11 + 2 * at} 0 R /Annots [{fields}]"
            objects[10 + 2 * at] = f"<</Type /Page /Parent 2 0 R {own}>>"
            objects[11 + 2 * at] = f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"
        body, index = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, content in objects.items():
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        trailer = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R>>\nstartxref\n{len(body)}\n%%EOF"
        return (body + index + trailer).encode()


def tag(kind, *parts):
    return f"<</S /{kind} /K [{' '.join(parts)}]>>"


def on_page(page, pieces):
    return [piece for piece in pieces if f"/Pg {10 + 2 * page} 0 R" in piece]


def as_pdf(text, *, tagged=True):
    export = Export()
    for width, blocks in groupby(read_text(text).blocks, lambda block: len(block.cells)):
        if width > 1:
            export.table([block.cells for block in blocks])
            continue
        for block in blocks:
            export.paragraph(
                block.text, "Bold" if block.text.isupper() or labels.is_usual_heading(block.text) else "Plain"
            )
    return export.saved(tagged=tagged)
