import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.documents import details, forms
from memories.documents.formats.plain import read_text
from memories.documents.lines import lines_of
from memories.documents.passages import MAX_LENGTH, MAX_SENTENCE_LENGTH, passages_of
from memories.extraction.types import Turn
from memories.vocabulary import ContentType
from tests.documents import saving
from tests.helpers import on

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/documents.jsonl").read_bytes().splitlines()]
TODAY = date(2027, 1, 1)


def lines(text):
    return lines_of(read_text(text).blocks)


def read(text):
    return saving.read(read_text(text))


@pytest.mark.parametrize(
    "text",
    [
        "Family history\nHer father has dyslexia.",
        "Family history: her father and both of his brothers have a diagnosis of dyslexia.",
        "Section E: Outcomes\nCommunication\nMia takes turns in a game.",
        "By the end of Year 6, Mia will read a chapter book.",
        "Your right to appeal\nYou may appeal to the tribunal.",
        "Section K: Advice\nName\tRole\nMrs Ann Okoro\tMother",
        "114 Alma Terrace\nEastwold\nEW3 6DA",
        "What is dyslexia?\nIt affects reading.",
        "NHS number: 999 123 4567\nDate of birth: 04/11/2016\n27 Weaver Close",
        "Fenmoor Community Health NHS Trust\n\nDear Mrs Okoro,\n\ncc GP; Dr Menon",
    ],
)
def test_what_holds_no_fact_about_the_child_is_kept_but_not_read(text):
    assert passages_of(lines(text))
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Outcome\nMia meets the criteria for autism.", "criteria"),
        ("Developmental and family history\nMia was born at 30 weeks.", "30 weeks"),
        (
            "Family history\nHer dad is deaf.\n\nOn examination she was well, and she still takes melatonin.",
            "melatonin",
        ),
        ("Apologies\nMr Day\n\nMia has settled well and now has speech therapy every week.", "therapy"),
        ("What is not going well?\nMia is bullied.", "bullied"),
        ("Section E: Outcomes\nOutcome\tProvision\nMia will read.\tDaily phonics", "phonics"),
        ("Diagnoses\nAutism\nADHD\nMia was seen today.", "ADHD"),
        ("This report confirms that she has dyslexia, as one in ten children do.", "dyslexia"),
        ("Section K: Advice\nName\tRole\nDr Ann Day\tPaediatrician", "Day"),
        ("Medication:\nSertraline 50 mg once daily\nAllergies: Sesame", "Sertraline"),
        ("Section F\nOutcome\tWhat will be provided\tHow often\nE1\tPhonics\tDaily", "Phonics"),
        ("Mia is in Year 4\nShe is happy.", "Year 4"),
        ("Struggles with maths\nShe is happy.", "maths"),
        ("Should this be provided in Welsh? Yes\nShe is happy.", "Welsh? Yes"),
        ("Targets\n• To read.\nScience\nMia loves birds.", "birds"),
    ],
)
def test_facts_are_not_lost_to_a_heading(text, wanted):
    assert any(wanted in passage for _, passage in read(text))


def test_a_list_of_contents_is_not_where_the_sections_start():
    text = "Contents\nSection A: Views\nSection E: Outcomes\nPersonal details\nYear group: 4"
    assert read(text) == [("Personal details", "Year group: 4")]


def test_the_sections_of_a_draft_say_so():
    assert read("Draft EHC Plan\n\nSection F. Mia will have a laptop.")[-1][0] == "Draft plan / Section F"


@pytest.mark.parametrize("text", ["Needs: ☐ ADHD ☒ Autism", "Needs: ADHD ☐ Autism ☒", "Needs:\t☐\tADHD\t☒\tAutism"])
def test_an_option_that_is_not_ticked_is_left_out(text):
    assert read(text) == [("", "Needs: Autism")]


def test_a_missing_cell_does_not_give_one_provision_the_hours_of_another():
    text = "Provision\nHours\nBy whom\nPhonics\n2 hours\nTA\nA laptop\nSchool\nSpeech therapy\n1 hour\nTherapist"
    assert [text for _, text in read(text) if "Hours:" in text] == ["Provision: Phonics; Hours: 2 hours; By whom: TA"]


def test_a_long_paragraph_is_cut_between_sentences():
    text = " ".join(f"Mia saw Dr. Okoro and Mrs. Day about her asthma {n} times a month." for n in range(40))
    pieces = [piece for _, piece in read(text)]
    assert all(len(piece) <= MAX_LENGTH and piece.endswith("month.") for piece in pieces)
    assert " ".join(pieces) == text


def test_standard_wording_that_does_not_mention_the_child_is_not_read():
    own = "Mia is in a class of thirty children, and this plan says that Mia needs a smaller one."
    assert read(f"{own}\n\nThis plan is confidential, and the authority must review it each year.") == [("", own)]


def test_an_emoji_keeps_its_joiner_and_a_word_does_not():
    assert read("Mia has au\u200dtism 🤷\u200d♀") == [("", "Mia has autism 🤷\u200d♀")]


def test_a_passage_is_read_once_under_each_heading():
    text = "Likes\n• Dogs\n\nMia is happy.\n\nMia is happy.\n\nDislikes\n• Dogs"
    assert read(text) == [("Likes", "• Dogs"), ("Likes", "Mia is happy."), ("Dislikes", "• Dogs")]


@pytest.mark.parametrize("row", ["{}\t{}", "| {} | {} |", "{} | {}", "{:20}{}", "{}\n{}"])
def test_a_table_reads_the_same_however_it_was_typed(row):
    text = "\n".join(row.format(*cells) for cells in [("Subtest", "Percentile"), ("Working memory", "4")])
    assert read(text) == [("", "Subtest: Working memory; Percentile: 4")]


def test_a_table_does_not_take_the_column_names_of_the_one_before():
    text = "Medication\tDose\tWhen\nMelatonin\t2 mg\tBedtime\n\nSchool\tFrom\tTo\nElm School\t2021\t2024"
    assert read(text)[1:] == [("", "School: Elm School; From: 2021; To: 2024")]


def test_a_need_is_read_apart_from_the_provision_beside_it():
    text = "Need\tProvision\tHow often\nMia has a lisp.\tSpeech therapy\tWeekly"
    assert [text for _, text in read(text)] == ["Need: Mia has a lisp.", "Provision: Speech therapy; How often: Weekly"]


def test_headings_may_be_numbered_without_a_stop():
    text = "1 Background\nMia is six.\n2 At home\nMia sleeps well.\n3 Recommendations\nA laptop for writing."
    assert [heading for heading, _ in read(text)] == ["Background", "At home", "Recommendations"]


def test_an_amount_stays_with_its_sentence_in_a_row_that_is_read_as_prose():
    text = forms.without_asides("Provision: Staff will read with her.\nHow often: Daily; By whom: TA")
    assert text.split() == ["Provision:", "Staff", "will", "read", "with", "her", "Daily;"]


PARTS = ["\n", "\n\n", "\t", "|", "• ", ": ", ".", " ", "☐", "☒", "1. ", "Section F", "Provision", "Name", "Contents"]
PARTS += ["How often", "Date", "31/02/2026", "Mia", "has autism", "Targets", "Dr Day", "Role", "Score", "x" * 800, "?"]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=40).map("".join))
def test_any_text_becomes_passages_that_can_be_stored_and_read(text):
    found = lines(text)
    for passage in passages_of(found):
        assert passage.text.encode() and len(passage.text) <= MAX_SENTENCE_LENGTH
        assert "\0" not in passage.text + passage.heading
        turn = Turn("user", passage.text, on("2026-01-01"), unread=True, heading=passage.heading)
        assert all(proposal.quote in passage.text for proposal in forms.proposals(turn, 0, ContentType.PLAN) or ())
        assert len(forms.without_asides(passage.text)) == len(passage.text)
    assert (details.date_of(found, title="", today=TODAY) or TODAY) <= TODAY
    details.date_of_birth(found)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_whole_document_says_when_it_was_written_and_what_it_is(case):
    found = lines(case["document"]["text"])
    assert details.date_of(found, title="", today=TODAY).isoformat() == case["date"]
    assert details.content_type_of(found, title="") == case["content_type"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date of birth: 1 May 2016\nDate: 01/02/2026", "2026-02-01"),
        ("Final plan dated 14 July 2026.", "2026-07-14"),
        ("Meeting held 19 November 2026 at school.", "2026-11-19"),
        ("Tuesday 3rd March 2026\nDear Sir", "2026-03-03"),
        ("Date: 2026-03-04", "2026-03-04"),
        ("Date of birth: 1 May 2016\nNext review: 3 March 2026", None),
        ("Date of birth\n1 May 2016", None),
        ("Mia was diagnosed on 3 May 2021.", None),
        ("Date: 3 March 2031", None),
    ],
)
def test_only_a_documents_own_date_counts(text, expected):
    assert details.date_of(lines(text), title="", today=TODAY) == (expected and date.fromisoformat(expected))


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("", "Year group: 9", ["In Year 9"]),
        ("", "Class: 4", None),
        ("", "Ann Teague, Speech Therapist", ["Speech Therapist is Ann Teague"]),
        ("", "Tom Day, SEND Team Manager", None),
        ("", "School: Worried about her reading", None),
        ("", "Allergies: None known", []),
        ("Section I", "Name of school: Larchfield Academy", ["Plan names Larchfield Academy"]),
        ("Present", "Name: Mr Tom Day; Role: SENCO", ["SENCO is Mr Tom Day"]),
        ("Present", "Name: Mrs Ann Okoro; Role: Mother", []),
        ("Section F", "Provision: Phonics; How often: Daily; By whom: TA", ["Plan specifies phonics, daily"]),
        ("Present", "Sam Day (SD), Class Teacher", ["Class Teacher is Sam Day"]),
        ("Section K", "• Report by Dr Ann Day, Paediatrician, May 2025", ["Paediatrician is Dr Ann Day"]),
        ("Section K", "Name: Dr Ann Day; Role: Paediatrician; Date: 3 May 2019", []),
        ("History", "• Diagnosed with autism by Dr Ann Day, Paediatrician", None),
        ("", "Test: Balance; Percentile: 2nd; Range: Low", ["Balance result is low (2nd percentile)"]),
        ("Section F", "• A scribe\n• Daily phonics", ["Plan specifies a scribe", "Plan specifies daily phonics"]),
        ("Section F", "• Speak slowly\n• Use pictures", None),
        ("Section 2B", "ALP to be provided: An aid. A desk.", ["Plan specifies an aid", "Plan specifies a desk"]),
        ("Section 2B", "Start date: 2 November 2026", []),
        ("Section K", "Role: SENCO; Name: Tom Day; Attached: Yes", ["SENCO is Tom Day"]),
        ("Section F", "Support: Phonics; Hours per week: 1", ["Plan specifies phonics, 1 hour per week"]),
        ("Section G", "Health need: Asthma", ["Has asthma"]),
        ("Section G", "Health need: Possible asthma", []),
        ("Section I", "Name: Larchfield Academy", ["Plan names Larchfield Academy"]),
        ("Actions", "Action: Try a laptop; Who: TD", ["Recommended: try a laptop"]),
        ("Last actions", "Action: Try a laptop; Progress: Done", None),
        ("Things I don't like", "• Dogs\n• Having my hair cut", ["Dislikes dogs", "Dislikes having hair cut"]),
        ("Likes and dislikes", "• Dogs", None),
    ],
)  # fmt: skip
def test_a_field_or_a_row_is_read_by_its_labels(heading, text, expected):
    found = forms.proposals(Turn("user", text, on("2026-01-01"), unread=True, heading=heading), 0, ContentType.PLAN)
    assert (found and [proposal.fact for proposal in found]) == expected
