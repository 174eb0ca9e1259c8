"""Saves a document's text again in the ways that Word does. The markup follows files that Word itself has saved."""

import io
import re
import zipfile
from itertools import groupby
from xml.sax.saxutils import escape

from memories.documents.formats.plain import read_text
from memories.documents.formats.wrapping import MARKER
from memories.documents.lines import lines_of
from memories.documents.passages import passages_of

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
LINKS = """<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1"
Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>
</Relationships>"""
NUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="3"/></w:numPr>'
STYLES = f'<w:style w:type="paragraph" w:styleId="Item"><w:name w:val="Item"/><w:pPr>{NUMBERED}</w:pPr></w:style>'


def read(content):
    """What an extractor is shown of an opened file."""
    return [(passage.heading, passage.text) for passage in passages_of(lines_of(content.blocks)) if passage.is_read]


def run(text, formats=""):
    return f'<w:r w:rsidR="00A41C7E"><w:rPr>{formats}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def field(code, shown="", settings=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{settings and f"<w:ffData>{settings}</w:ffData>"}</w:fldChar></w:r>'
        f'<w:r><w:instrText> {code} </w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>{shown}'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def paragraph(*parts):
    return f"<w:p>{''.join(parts)}</w:p>"


def package(*body, namespace=TRANSITIONAL, styles="", numbering=""):
    names = f'xmlns:w="{namespace}" xmlns:mc="{COMPATIBILITY}"'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as parts:
        parts.writestr("_rels/.rels", LINKS)
        parts.writestr("word/document.xml", f"<w:document {names}><w:body>{''.join(body)}</w:body></w:document>")
        parts.writestr("word/styles.xml", f"<w:styles {names}>{STYLES}{styles}</w:styles>")
        parts.writestr("word/numbering.xml", f"<w:numbering {names}>{numbering}</w:numbering>")
        parts.writestr("word/header1.xml", f"<w:hdr {names}>{paragraph(run('Autism Outreach'))}</w:hdr>")
    return file.getvalue()


def as_docx(text):
    body = []
    for width, blocks in groupby(read_text(autocorrected(text)).blocks, lambda block: len(block.cells)):
        if width == 1:
            body += (_boxed(_edited(b.text)) if len(b.text) % 7 == 0 else _edited(b.text) for b in blocks)
        else:
            rows = ("".join(f"<w:tc>{_edited(cell)}</w:tc>" for cell in block.cells) for block in blocks)
            body.append(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>")
    return package(*body)


def as_plain_text(text):
    """Word's "Plain Text": Windows-1252, each paragraph and each cell on one line, and stars for bullets."""
    cells = (cell for block in read_text(autocorrected(text)).blocks for cell in block.cells)
    return "".join(re.sub("^[•-] ", "* ", cell) + "\r\n" for cell in cells).encode("cp1252")


def autocorrected(text):
    text = re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’").replace(" - ", " – ")
    return text.replace("Dr ", "Dr\xa0")


def _edited(text):
    """A paragraph with a history: Word starts a run at each edit and each spelling query, even inside a word."""
    marker = MARKER.match(text)
    style = '<w:pPr><w:pStyle w:val="Item"/></w:pPr>' if marker else ""
    ways = (
        lambda piece: run(piece) + "<w:r><w:softHyphen/></w:r>",
        lambda piece: f'<w:proofErr w:type="spellStart"/>{run(piece)}<w:proofErr w:type="spellEnd"/>',
        lambda piece: f"<w:del><w:r><w:delText>not </w:delText></w:r></w:del><w:ins>{run(piece)}</w:ins>",
        lambda piece: field("MERGEFIELD Needs", run(piece)),
        lambda piece: f"<w:sdt><w:sdtPr/><w:sdtContent>{run(piece)}</w:sdtContent></w:sdt>",
        lambda piece: f'<w:bookmarkStart w:name="_GoBack"/><w:hyperlink>{run(piece)}</w:hyperlink>',
    )
    pieces = re.findall(".{1,23}", text[marker.end() :] if marker else text)
    return paragraph(style, *(ways[number % len(ways)](piece) for number, piece in enumerate(pieces)))


def _boxed(content):
    """Word writes a text box twice, the second time for older versions."""
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    return paragraph(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
