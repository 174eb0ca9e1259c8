"""What Word does to a document as it saves it, and that none of it changes what is read."""

import pytest

from memories.documents.formats import pdf, plain, word
from tests.documents.exporting import BOTTOM, LEADING, LEFT, Export, tag, width_of
from tests.documents.saving import package, paragraph, read, run

either_pdf = pytest.mark.parametrize("tagged", [True, False], ids=["exported", "printed"])
HEADER = ["Provision", "How often", "By whom"]
ROUNDED = "2 0 m 8 0 l 9 0 10 1 10 2 c 10 8 l 10 9 9 10 8 10 c 2 10 l 1 10 0 9 0 8 c 0 2 l 0 1 1 0 2 0 c"


def passages(export, **options):
    return [text for _, text in read(pdf.read(export.saved(**options)))]


def line_of(export, *parts):
    """A paragraph of one line. Each part is text, or draws something at a place and says how wide that is."""
    x, pieces = LEFT, []
    for part in parts:
        if isinstance(part, str):
            pieces.append(export.show(part, x, export.y))
        x += width_of(part) if isinstance(part, str) else part(export, x, pieces)
    export.y -= 2 * LEADING
    return export.add("P", *pieces)


def ruled(text, height):
    def draw(export, x, pieces):
        pieces.append(export.show(text, x, export.y))
        export.draw(f"{x} {export.y + height} {width_of(text)} 0.7 re f*")
        return width_of(text)

    return draw


def raised(text):
    def draw(export, x, pieces):
        pieces.append(export.show(text, x, export.y + 4, size=7))
        return width_of(text, size=7)

    return draw


def drawn_box(*, is_ticked, outline="0 0 10 10 re"):
    def draw(export, x, pieces):
        y = export.y - 1
        export.draw(f"q 0.72 w 1 0 0 1 {x} {y} cm {outline} S Q")
        export.draw(f"{x} {y} m {x + 10} {y + 10} l S {x} {y + 10} m {x + 10} {y} l S" * is_ticked)
        return 11

    return draw


def wingding(letter):
    def draw(export, x, pieces):
        pieces.append(export.show(letter, x, export.y, "Pictures"))
        return 10

    return draw


@either_pdf
def test_struck_out_words_are_left_out_and_underlined_ones_are_not(tagged):
    export = line_of(Export(), "Mia gets ", ruled("no more than 15", 3), ruled("25", -1.5), " hours of support.")
    line_of(export, ruled("She has epilepsy.", 3))
    assert passages(export, tagged=tagged) == ["Mia gets 25 hours of support."]


@either_pdf
@pytest.mark.parametrize(
    ("empty", "ticked"),
    [
        (drawn_box(is_ticked=False), drawn_box(is_ticked=True)),
        (drawn_box(is_ticked=False, outline=ROUNDED), drawn_box(is_ticked=True, outline=ROUNDED)),
        (wingding("¨"), wingding("þ")),
    ],
    ids=["drawn", "rounded", "Wingdings"],
)
def test_an_option_that_is_not_ticked_in_a_pdf_is_left_out(empty, ticked, tagged):
    export = line_of(Export(), "Needs: ", empty, " ADHD ", ticked, " Autism ", empty, " Epilepsy")
    assert passages(export, tagged=tagged) == ["Needs: Autism"]


@either_pdf
def test_a_drawn_box_in_a_cell_of_its_own_belongs_to_its_row(tagged):
    export = Export(header="")
    first = export.y
    export.table([["ADHD", ""], ["Autism", ""]])
    for row, is_ticked in enumerate([False, True]):
        export.y = first - row * LEADING
        drawn_box(is_ticked=is_ticked)(export, 320, [])
    assert passages(export, tagged=tagged) == ["Autism"]


@either_pdf
def test_the_answers_in_a_pdf_form_are_read(tagged):
    export = Export(header="")
    for text, x, y in ("ADHD", 90, 700), ("Autism", 160, 700), ("Year group:", LEFT, 660):
        export.add("P", export.show(text, x, y))
    fields = [("/AS /Off", "76 698 86 708"), ("/AS /Yes", "146 698 156 708"), ("/V (Year 4)", "135 657 200 670")]
    widgets = " ".join(f"<</Subtype /Widget {answer} /Rect [{place}]>>" for answer, place in fields)
    assert passages(export, tagged=tagged, fields=widgets) == ["Autism", "Year group: Year 4"]


@either_pdf
def test_a_footnotes_mark_is_no_part_of_a_number_but_an_ordinals_ending_is(tagged):
    export = line_of(Export(), "Mia is in Year 4", raised("1"), " and was seen on 3", raised("rd"), " May.")
    assert passages(export, tagged=tagged) == ["Mia is in Year 4 and was seen on 3rd May."]


@either_pdf
def test_a_row_that_runs_over_a_page_is_one_row(tagged):
    export = Export()
    export.y = BOTTOM + LEADING
    provision = "A programme of phonics that is planned by a specialist teacher and reviewed with her"
    export.table([HEADER, [provision, "Daily", "TA"], ["Hydrotherapy", "Weekly", "Physiotherapist"]])
    assert len(export.pages) == 2
    assert passages(export, tagged=tagged) == [
        f"Provision: {provision}; How often: Daily; By whom: TA",
        "Provision: Hydrotherapy; How often: Weekly; By whom: Physiotherapist",
    ]


@either_pdf
def test_a_row_under_a_merged_cell_is_not_joined_to_the_one_on_the_page_before(tagged):
    export = Export()
    export.y = BOTTOM + LEADING
    export.table([["Area", *HEADER[:2]], ["Reading", "Phonics", "Daily"], [None, "Paired reading", "Weekly"]])
    assert len(export.pages) == 2
    assert passages(export, tagged=tagged)[-1] == "Provision: Paired reading; How often: Weekly"


@either_pdf
@pytest.mark.parametrize(
    "row", [["Hydrotherapy", "weekly", "TA"], ["Support", "Weekly", "Staff"]], ids=["small letter", "like a header"]
)
def test_a_whole_row_at_the_top_of_a_page_stays_a_row(row, tagged):
    export = Export()
    export.y = BOTTOM + LEADING
    export.table([["Provision", "How often", "Given by"], ["Phonics", "Daily", "TA"], row])
    assert len(export.pages) == 2
    assert passages(export, tagged=tagged)[-1] == "Provision: {}; How often: {}; Given by: {}".format(*row)


def test_a_table_without_borders_is_read_by_its_tags():
    provision = "Speech therapy from a qualified therapist. Mia works in a pair."
    export = Export().table([HEADER, [provision, "Weekly", "SALT"], ["Phonics", None, "TA"]], is_ruled=False)
    assert passages(export) == [
        f"Provision: {provision}\nHow often: Weekly; By whom: SALT",
        "Provision: Phonics; By whom: TA",
    ]


def test_the_header_of_a_single_page_is_dropped():
    assert passages(Export(header="Autism and ADHD pathway.").paragraph("Mia has asthma.")) == ["Mia has asthma."]


def test_columns_are_read_in_the_order_of_their_tags():
    export = Export()
    left = [export.show("Mia has a diagnosis of", LEFT, 700), export.show("Autism.", LEFT, 686)]
    right = [export.show("Her brother Tom has had", 320, 700), export.show("Epilepsy.", 320, 686)]
    export.add("Table", tag("TR", tag("TD", tag("P", *left)))).add("Table", tag("TR", tag("TD", tag("P", *right))))
    assert passages(export) == ["Mia has a diagnosis of Autism.", "Her brother Tom has had Epilepsy."]


@either_pdf
def test_a_paragraph_goes_on_over_a_page_after_a_full_stop(tagged):
    export = Export()
    first = "Mia was seen in clinic with her mother in the spring, and she was pleased to show her drawings."
    export.y = BOTTOM
    export.paragraph(f"{first} Afterwards she slept.")
    assert passages(export, tagged=tagged) == [f"{first} Afterwards she slept."]
    assert len(export.pages) == 2


@either_pdf
def test_a_paragraph_that_fills_the_last_line_of_a_page_ends_there(tagged):
    export = Export()
    first = "Mia was seen in clinic with her mother in the spring, and she was pleased to show her drawings."
    export.y = BOTTOM
    export.paragraph(first).paragraph("Afterwards she slept.")
    assert passages(export, tagged=tagged) == [first, "Afterwards she slept."]
    assert len(export.pages) == 2


@either_pdf
@pytest.mark.parametrize("start", ["", "• "], ids=["paragraph", "item"])
def test_a_sentence_goes_on_over_a_page(start, tagged):
    export = Export()
    text = f"{start}Mia was seen in clinic with her mother in the spring, and we agreed that she does not have ADHD or "
    export.y = BOTTOM
    export.paragraph(f"{text}epilepsy.")
    assert passages(export, tagged=tagged) == [f"{text}epilepsy."]
    assert len(export.pages) == 2


def test_text_that_runs_up_a_cell_is_read():
    export = Export()
    cells = export.show("Year group", 80, 640, matrix="0 1 -1 0"), export.show("Year 4", 120, 690)
    export.add("Table", tag("TR", *(tag("TD", tag("P", cell)) for cell in cells)))
    assert passages(export) == ["Year group: Year 4"]


def test_words_without_tags_among_tagged_ones_are_not_lost():
    export = Export().paragraph("Mia has asthma and uses an inhaler.")
    export.show("She has eczema.", LEFT, 500)
    assert passages(export) == ["Mia has asthma and uses an inhaler.", "She has eczema."]


def test_a_section_that_word_letters_itself_is_known_in_both_formats():
    level = (
        '<w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="upperLetter"/><w:lvlText w:val="Section %1"/></w:lvl>'
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
        '<w:num w:numId="3"><w:abstractNumId w:val="0"/></w:num>'
    )
    sections = {"D": ("Social care", "Mia has a social worker."), "E": ("In a year", "Mia takes turns.")}
    export, body = Export(), []
    for letter, (title, text) in sections.items():
        body += paragraph('<w:pPr><w:pStyle w:val="Item"/></w:pPr>', run(title)), paragraph(run(text))
        label, rest = export.show(f"Section {letter}", LEFT, export.y), export.show(title, 130, export.y)
        export.y -= 2 * LEADING
        export.add("L", tag("LI", tag("Lbl", label), tag("LBody", rest))).paragraph(text)
    expected = [("Section D Social care", "Mia has a social worker.")]
    assert read(word.read(package(*body, numbering=numbering))) == read(pdf.read(export.saved())) == expected


def test_what_a_style_sets_counts_as_if_it_were_set_on_the_text():
    styles = (
        '<w:style w:styleId="Strong"><w:rPr><w:b/><w:caps/></w:rPr></w:style>'
        '<w:style w:styleId="Label"><w:basedOn w:val="Strong"/></w:style>'
        '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr></w:style>'
    )
    row = f"<w:tr>{f'<w:tc>{paragraph(run(str(1)))}</w:tc>' * 2}</w:tr>"
    body = (
        paragraph('<w:pPr><w:pStyle w:val="Label"/></w:pPr>', run("Sleep")),
        paragraph(run("Mia wakes "), run("twice", '<w:rStyle w:val="Old"/>'), run("once.")),
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/></w:tblPr>{row * 2}</w:tbl>',
    )
    blocks = word.read(package(*body, styles=styles)).blocks
    shown = [("SLEEP", True), ("Mia wakes once.", False), ("1\t1", True), ("1\t1", False)]
    assert [(block.text, block.emphasised) for block in blocks] == shown


@pytest.mark.parametrize(("font", "letters"), [("Wingdings", "¨þ"), ("Wingdings 2", "£R")])
def test_tick_boxes_typed_as_letters_of_wingdings_are_known(font, letters):
    empty, ticked = (run(letter, f'<w:rFonts w:ascii="{font}"/>') for letter in letters)
    content = word.read(package(paragraph(run("Needs: "), empty, run(" ADHD "), ticked, run(" Autism"))))
    assert read(content) == [("", "Needs: Autism")]


def test_options_whose_boxes_were_lost_in_plain_text_are_not_believed():
    saved = "☐ ADHD ☒ Autism\r\nIs Mia in pain ? She is not.\r\n".encode("cp1252", "replace")
    assert read(plain.read(saved)) == [("", "Is Mia in pain ? She is not.")]
