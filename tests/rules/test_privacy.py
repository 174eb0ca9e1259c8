import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.language.privacy import identifies, mask, private_detail


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("Ring 07700 900123", "a phone number"),
        ("Office: (020) 7946 0958.", "a phone number"),
        ("Call +44 (0)7700-900-123", "a phone number"),
        ("Tel:07700900123", "a phone number"),
        ("Numbers are 07700900123/07700900456", "a phone number"),
        ("Write to a.b+c@school.example.org", "an e-mail address"),
        ("NHS no. 943 476 5919", "an NHS number"),
        ("Her number is 9434765919", "an NHS number"),
        ("Portal password is sunflower", "a password"),
        ("password Biscuit!42", "a password"),
        ("The PIN for her iPad is 4821", "a password"),
    ],
)
def test_a_private_detail_is_named(text, detail):
    assert private_detail(text) == detail


@pytest.mark.parametrize(
    "text",
    [
        "Review is on 03/11/2026 at 09:30",
        "Seen on 01-02-2026 10:30",
        "Seen on 01.02.2026",
        "Takes 0.5 mg at 07.30, then 2.5 mg",
        "WISC scores were 102 98 115 87",
        "Has 1:1 for 32.5 hours in 2025-2026",
        "Budget is £12,500.00",
        "Forgets his password",
        "Has a password book",
        "Password is forgotten",
        "In Y6 3rd set",
        "Has 22q11 deletion syndrome",
        "In Year 4 at Mill Lane Primary",
    ],
)
def test_dates_doses_and_scores_are_not_private(text):
    assert not identifies(text)
    assert mask(text) == text


def test_details_are_masked_and_the_rest_is_untouched():
    text = "Mrs Okoro (ok@example.org, 0161 496 0000), ls1 4ap. NHS 943-476-5919."
    assert mask(text) == "Mrs Okoro ([email], [phone]), [postcode]. NHS [nhs number]."


@given(st.from_regex(r"(0|\+44 ?)7[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{3}", fullmatch=True), st.text("abc .,\n", max_size=9))
def test_no_digit_of_a_mobile_number_survives(number, around):
    assert not any(character.isdigit() for character in mask(f"{around} {number} {around}"))


@given(st.text("0127 -@.abLS+()", max_size=40))
def test_masked_text_holds_no_contact_detail(text):
    assert private_detail(mask(text)) is None


FULL_WIDTH = {digit: digit + 0xFEE0 for digit in range(ord("0"), ord("9") + 1)}


@pytest.mark.parametrize("digits", [{}, FULL_WIDTH], ids=["plain", "full-width"])
@pytest.mark.parametrize("gap", [" ", "\u00a0", "\u202f", "  ", "\t", "\u2013", " \u2013 ", "\u2011", "\u200b"])
@pytest.mark.parametrize(
    ("number", "detail", "label"),
    [
        ("07700 900 123", "a phone number", "[phone]"),
        ("+44 7700 900123", "a phone number", "[phone]"),
        ("943 476 5919", "an NHS number", "[nhs number]"),
    ],
)
def test_a_pasted_number_is_found_and_masked(number, detail, label, gap, digits):
    around = "It is\u00a0{} \u2013 thanks"
    text = around.format(number.replace(" ", gap).translate(digits))
    assert private_detail(text) == detail
    assert mask(text) == around.format(label)
