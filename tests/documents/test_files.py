import io
import textwrap
import threading
import zipfile

import pypdfium2
import pytest
from PIL import Image

from memories.documents import files
from memories.documents.blocks import MAX_BYTES, MAX_UNPACKED_BYTES
from memories.documents.formats import layout, pdf, plain, word
from tests.documents.saving import STRICT, field, package, paragraph, read, run


def saved(thing, *arguments):
    thing.save(file := io.BytesIO(), *arguments)
    return file.getvalue()


def scan():
    return saved(Image.new("L", (600, 800), 240), "PDF")


def blank_pdf(pages):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(595, 842)
    return saved(document)


def zipped(name, size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(name, bytes(size))
    return file.getvalue()


def word_file(*paragraphs):
    return package(*map(paragraph, paragraphs))


@pytest.mark.parametrize(("name", "reader"), [("plan.pdf", pdf), ("watermarked.pdf", pdf), ("plan.docx", word)])
def test_every_format_gives_the_same_passages(sample, name, reader):
    expected = read(plain.read(sample("plan.txt")))
    assert read(reader.read(sample(name))) == expected
    assert len(expected) == 15
    assert expected[-4][1] == "Provision: Occupational therapy; How often: Once a term; By whom: Occupational therapist"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_reads_the_same_however_notepad_saved_it(sample, encoding, newline):
    text = sample("plan.txt").decode("utf-8-sig")
    assert read(plain.read(text.replace("\n", newline).encode(encoding))) == read(plain.read_text(text))


@pytest.mark.parametrize("width", [60, 72, 100])
def test_hard_wrapped_text_is_joined_again(width):
    paragraphs = [
        "Mia was assessed in May by Dr Okoro and has a diagnosis of autism, which she was told about at the time.",
        "She becomes very anxious when a routine changes without warning, and she does not like to be asked why.",
    ]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert [text for _, text in read(plain.read_text(wrapped))] == paragraphs


def test_word_text_that_is_struck_out_hidden_or_a_prompt_is_left_out():
    content = word.read(
        word_file(
            '<w:r><w:t xml:space="preserve">Mia has </w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>15</w:t></w:r>'
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>10</w:t></w:r><w:r><w:t>25 hours.</w:t></w:r>",
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:r><w:t>Click</w:t></w:r></w:sdtContent></w:sdt>",
            "<w:r><w:lastRenderedPageBreak/><w:pict><w:txbxContent><w:p><w:r><w:t>In a box.</w:t></w:r></w:p>"
            "</w:txbxContent></w:pict></w:r>",
        )
    )
    assert [(block.text, block.page) for block in content.blocks] == [("Mia has 25 hours.", 1), ("In a box.", 2)]


def old_box(default, checked=""):
    return field("FORMCHECKBOX", settings=f'<w:checkBox><w:default w:val="{default}"/>{checked}</w:checkBox>')


@pytest.mark.parametrize(
    ("empty", "ticked"),
    [
        (old_box(0), old_box(1)),
        (old_box(1, '<w:checked w:val="0"/>'), old_box(0, "<w:checked/>")),
        [f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F0A8", "F0FE")],
        (run("☐"), run("☒")),
    ],
    ids=["form field", "form field, changed", "symbol", "content control"],
)
def test_an_option_that_is_not_ticked_in_word_is_left_out(empty, ticked):
    content = word.read(word_file(run("Needs: ") + empty + run(" ADHD ") + ticked + run(" Autism")))
    assert read(content) == [("", "Needs: Autism")]


def test_the_choice_in_a_drop_down_list_is_read():
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="3"/><w:listEntry w:val="4"/></w:ddList>'
    content = word.read(word_file(run("Year group: ") + field("FORMDROPDOWN", settings=menu)))
    assert read(content) == [("", "Year group: 4")]


def test_words_strict_format_is_read():
    content = word.read(package(paragraph(run("Mia has asthma.")), namespace=STRICT))
    assert read(content) == [("", "Mia has asthma.")]


def test_a_line_break_inside_a_sentence_does_not_end_it():
    content = word.read(word_file(run("Mia is allergic to") + "<w:r><w:br/></w:r>" + run("peanuts.")))
    assert read(content) == [("", "Mia is allergic to peanuts.")]


def test_prose_is_not_taken_for_a_heading_beside_tables_in_small_type():
    words = [
        layout.Word("word", layout.Box(50, 30 * row, 70, 30 * row + size), size, False)
        for row, size in enumerate([12, 9, 9, 9])
    ]
    assert not layout.blocks_of([layout.Sheet(1, layout.Box(0, 0, 595, 842), words, [])])[0].emphasised


def test_columns_without_rules_are_not_read_across():
    lines = [("Mia has a diagnosis", "Her brother has"), ("of autism.", "epilepsy.")]
    words = [
        layout.Word(text, layout.Box(left, 100 + 13 * row, left + 5 * len(text), 110 + 13 * row), 10, False)
        for row, line in enumerate(lines)
        for left, text in zip((50, 300), line, strict=True)
    ]
    (block,) = layout.blocks_of([layout.Sheet(1, layout.Box(0, 0, 595, 842), words, [])])
    assert block.cells == ["Mia has a diagnosis of autism.", "Her brother has epilepsy."]


def test_a_scanned_page_among_others_is_reported(upload, sample):
    document = pypdfium2.PdfDocument(sample("plan.pdf"))
    document.import_pages(pypdfium2.PdfDocument(scan()))
    assert upload("plan.pdf", saved(document)).data["scanned_pages"] == [4]


UNREADABLE = {
    "a scan": ("a.pdf", lambda sample: scan(), "is a scan"),
    "a photo": ("a.jpg", lambda sample: saved(Image.new("L", (9, 9)), "JPEG"), "is a picture"),
    "a locked PDF": ("a.pdf", lambda sample: sample("locked.pdf"), "password"),
    "a locked Word file": ("a.docx", lambda sample: sample("locked.docx"), "password"),
    "an old Word file": ("a.doc", lambda sample: sample("old.doc"), ".doc."),
    "an old Word file renamed": ("a.docx", lambda sample: sample("old.doc"), ".doc."),
    "a PDF renamed": ("a.docx", lambda sample: sample("plan.pdf"), "a PDF, so .docx is the wrong extension"),
    "text renamed": ("a.pdf", lambda sample: sample("plan.txt"), "wrong extension"),
    "a spreadsheet": ("a.xlsx", lambda sample: zipped("xl/a", 9), "extension .xlsx"),
    "no bytes": ("a.pdf", lambda sample: b"", "empty"),
    "no words": ("a.txt", lambda sample: b" \r\n", "empty"),
    "not text": ("a.txt", lambda sample: bytes(range(256)), "not plain text"),
    "Word for Mac's text": ("a.txt", lambda sample: "Mia can’t swim.".encode("mac_roman"), "Mac OS encoding"),
    "half a PDF": ("a.pdf", lambda sample: sample("plan.pdf")[:9000], "damaged"),
    "a PDF without its end": ("a.pdf", lambda sample: sample("plan.pdf")[:-7], "its end is missing"),
    "half a Word file": ("a.docx", lambda sample: sample("plan.docx")[:9000], "damaged"),
    "too many pages": ("a.pdf", lambda sample: blank_pdf(201), "201 pages"),
    "too large": ("a.txt", lambda sample: bytes(MAX_BYTES + 1), "25 MB"),
    "too large unpacked": ("a.docx", lambda sample: zipped("word/a", MAX_UNPACKED_BYTES + 1), "100 MB"),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause(child, upload, sample, case):
    name, make, cause = UNREADABLE[case]
    refused = upload(name, make(sample))
    assert refused.status_code == 400
    assert cause in refused.data["fields"]["file"][0]
    assert not child.documents.exists()


def test_a_file_that_takes_too_long_is_stopped_and_frees_its_place(upload, sample, monkeypatch):
    monkeypatch.setattr(files, "SECONDS_TO_READ", 0.01)
    for _ in range(3):
        assert "too long to open" in upload("plan.pdf", sample("plan.pdf")).data["detail"]


def test_a_file_is_turned_away_while_every_reader_is_busy(upload, sample, monkeypatch):
    monkeypatch.setattr(files, "READERS", threading.Semaphore(0))
    monkeypatch.setattr(files, "SECONDS_TO_WAIT", 0)
    assert upload("plan.pdf", sample("plan.pdf")).status_code == 503
