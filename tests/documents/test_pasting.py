"""Text that was copied from Word and saved in Notepad reads like the Word file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.documents.formats import plain, word
from memories.documents.formats.pasting import rows_rejoined
from tests.documents.saving import NUMBERED, package, paragraph, read, run

HEADER = ["Provision", "How often", "Outcomes"]
AFTER = "Mia has asthma."


def as_docx(rows):
    def line(text):
        marker, _, words = text.rpartition("\t")
        return paragraph(f"<w:pPr>{NUMBERED}</w:pPr>" * bool(marker), run(words))

    cells = ("".join(f"<w:tc>{''.join(map(line, cell.split(chr(10))))}</w:tc>" for cell in row) for row in rows)
    return package(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>", paragraph(), line(AFTER))


def as_pasted(rows, encoding):
    text = "".join("\t".join(row) + "\n" for row in rows) + f"\n{AFTER}\n"
    return text.replace("\n", "\r\n").encode(encoding, "replace")


TABLES = {
    "lists": [
        HEADER,
        ["•\tPhonics\no\tIn a group\n\uf0a7\tOf three", "Daily", "•\tMia reads fluently\n•\tMia spells well"],
        ["Speech therapy", "a.\tWeekly\nb.\tTermly", "•\tMia speaks clearly\n•\tMia asks for help"],
    ],
    "paragraphs": [
        HEADER,
        ["Phonics.\nIt is in a group.", "Daily\n\nFor 20 minutes", "Mia reads fluently.\nMia spells well."],
        ["Speech therapy", "Weekly", "Mia speaks clearly.\nMia asks for help."],
    ],
    "a list that opens a row": [HEADER, ["Phonics", "Daily", "Mia reads."], ["•\tSwimming\n•\tGym", "Weekly", ""]],
    "numbered rows": [HEADER, ["1.\tPhonics", "Daily", "Mia reads."], ["2.\tSwimming", "Weekly", "Mia swims."]],
    "a column of numbers": [["Ref", *HEADER], ["1.", "Phonics", "Daily", "Mia reads."], ["2.", "Gym", "Weekly", ""]],
    "a form": [["Likes", "•\tHorses\n•\tDrawing"], ["Dislikes", "•\tHand dryers\n•\tCrowds"]],
}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", TABLES)
def test_a_row_that_is_spread_over_lines_is_one_row(name, encoding):
    passages = read(plain.read(as_pasted(TABLES[name], encoding)))
    assert passages == read(word.read(as_docx(TABLES[name])))
    assert [text for _, text in passages if "Mia" in text] == [AFTER]  # an outcome is only a hope


def test_prose_between_lines_with_tabs_is_not_taken_for_a_cell():
    assert read(plain.read_text(f"Name:\tMia Okoro\n{AFTER}\nDate:\t3 May 2026")) == [("", AFTER)]


def test_columns_lined_up_with_spaces_are_cells_in_word_too():
    line = "School        Oakfield Primary School"
    assert read(word.read(package(paragraph(run(line))))) == read(plain.read_text(line))


def test_a_title_is_a_heading_without_its_bold_type():
    title, *rest = "Sensory Profile Summary", "Spring term", "Second visit", AFTER
    docx = package(paragraph(run(title, "<w:b/>")), *(paragraph(run(line)) for line in rest))
    assert read(plain.read_text("\n".join([title, *rest]))) == read(word.read(docx))


def test_the_first_item_of_a_bare_list_is_no_title():
    assert read(plain.read_text("Blue Ear Defenders\nWeighted Blanket"))[0] == ("", "Blue Ear Defenders")


def test_a_raised_number_is_no_part_of_the_one_before():
    mark = run("1", '<w:vertAlign w:val="superscript"/>')
    assert read(word.read(package(paragraph(run("Mia is 12"), mark, run("."))))) == [("", "Mia is 12.")]


@given(st.lists(st.sampled_from(["\t".join(HEADER), "Ww\tXx", "Yy.", "•\tZz", "Ww\tXx\tYy.", "", "Zz"])))
def test_no_word_is_lost_or_moved(lines):
    assert " ".join(rows_rejoined(lines)).split() == " ".join(lines).split()
