"""Contact details, ID numbers and passwords: found so that they are never stored, and masked before text leaves."""

import re
from collections.abc import Callable, Iterator

# Pasted text has other spaces, dashes and digits than typed text. Each maps to one character, so places are kept.
_AS_TYPED = (
    {full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)}
    | dict.fromkeys([0x09, 0xA0, *range(0x2000, 0x200E), 0x202F, 0x205F, 0x2060, 0x3000, 0xFEFF], ord(" "))
    | dict.fromkeys([0xAD, *range(0x2010, 0x2016), 0x2212], ord("-"))
)
_DIGIT_OR_AT = re.compile(r"[\d@\uff20]")
# Whatever is masked has an @, the end of a postcode or ten digits. Most texts have none of them.
_WORTH_SEARCHING = re.compile(r"[@\uff20]|\d(?:[^\W\d]{2}|(?:\D*\d){9})")
_GAP = "[ -]{0,4}"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# A UK number has ten or eleven digits and starts with 0. Dots are left out, as dates are written with them.
_PHONE = re.compile(
    r"(?<![\d+])(?<!\b\d[.,:/-])(?<!\b\d\d[.,:/-])(?:"
    rf"(?:\+|00)[1-9]\d{{0,2}}{_GAP}(?:\(0\){_GAP})?\d(?:(?:\.|{_GAP})\d){{7,11}}"
    rf"|\(?0[1-9]\d{{1,4}}\)?(?:{_GAP}\d){{5,8}}"
    r"|0[1-9]\d{1,3}\.\d{3,6}(?:\.\d{3,4})?"
    r")(?!\d)"
)
_TEN_DIGITS = re.compile(rf"(?<![\w/])(?<!\d[.,])(?<!\+44 )\d{{3}}{_GAP}\d{{3}}{_GAP}\d{{4}}(?![\d/])")
_HEALTH_NUMBER_LABEL = re.compile(r"\b(?:nhs|chi|h&c)\b[^\d.]{0,25}$", re.I)
_PASSWORD = re.compile(
    r"\b(?:password|passcode|passphrase|pwd|pin (?:number|code)|(?-i:PIN))\b"
    # "The password is sunflower" gives one away; "Forgets his password" and "password is hard to recall" do not.
    r"(?:(?: (?:for|to|on|at)(?: [\w'-]+){1,4}?)?(?: is| was| ?[:=]) ?(?!\w+(?:ed|en)\b)\S+ ?(?:[,;.]|$| and\b)"
    r"|(?: [\w'-]+){0,5}?:? (?=\S{0,40}[\d!@#$%*])(?!\d{1,2}/|\d+(?:st|nd|rd|th)\b|20\d\d\b)\S{4,})",
    re.I,
)
_POSTCODE = re.compile(
    r"\b(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? {0,2}\d(?!st\b|nd\b|rd\b|th\b|hr\b)[ABD-HJLNP-UW-Z]{2}|"
    r"(?-i:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}))\b",
    re.I,
)
_STREET = re.compile(
    r"(?<!Year )(?<!year )\b\d{1,4}[a-z]?,? (?:[A-Z][\w']+ ){1,3}(?:Road|Rd|Street|Lane|Avenue|Ave|Close|Drive|Way|Row|"
    r"Crescent|Court|Terrace|Gardens|Grove|Place|Square|Mews|Walk)\b(?! (?:Primary|School|Academy|Infant|Junior|High))"
    r"|(?i:\b(?:home address|address is|lives? at (?:number |flat )?\d))"
)
_OTHER_ID = re.compile(
    r"\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b"
    r"|\b(?:nhs|chi|hospital|passport|insurance|ni|account|card|pupil|case|claim|ref|reference|upn|sort)"
    r"(?: (?:number|no|code|ref|reference))?(?: is|:|\.)? #?[\w/-]{0,8}\d(?:[ -]?\d){4}"
    r"|\b(?:date of birth|d\.?o\.?b)\b|\b(?:username|user name|login|log-in) (?:is|for)\b",
    re.I,
)


def private_detail(text: str) -> str | None:
    """Name a detail that no memory may hold, however it is written, if the text has one."""
    text = text.translate(_AS_TYPED)
    if _EMAIL.search(text):
        return "an e-mail address"
    if next(_nhs_numbers(text), None):
        return "an NHS number"
    if next(_phone_numbers(text), None):
        return "a phone number"
    return "a password" if _PASSWORD.search(text) else None


def identifies(text: str) -> bool:
    """Whether the text has a private detail, an address or a reference number: stricter, for extracted facts."""
    text = text.translate(_AS_TYPED)
    return bool(private_detail(text) or _POSTCODE.search(text) or _STREET.search(text) or _OTHER_ID.search(text))


def mask(text: str) -> str:
    """Put a label in place of each e-mail address, NHS number, phone number and postcode."""
    if not (_DIGIT_OR_AT.search(text) and _WORTH_SEARCHING.search(text)):
        return text
    text = _masked(text, _EMAIL.finditer, "[email]")
    text = _masked(text, _phone_numbers, "[phone]")
    text = _masked(text, _nhs_numbers, "[nhs number]")
    return _masked(text, _POSTCODE.finditer, "[postcode]")


def _masked(text: str, find: Callable[[str], Iterator[re.Match[str]]], label: str) -> str:
    kept, start = [], 0
    for found in find(text.translate(_AS_TYPED)):
        kept.append(text[start : found.start()])
        start = found.end()
    return label.join([*kept, text[start:]])


def _nhs_numbers(text: str) -> Iterator[re.Match[str]]:
    return filter(_is_nhs_number, _TEN_DIGITS.finditer(text))


def _phone_numbers(text: str) -> Iterator[re.Match[str]]:
    return filter(_is_phone_number, _PHONE.finditer(text))


def _is_nhs_number(found: re.Match[str]) -> bool:
    """The check digit is not asked for: a mistyped number is as private as a right one."""
    labelled = _HEALTH_NUMBER_LABEL.search(found.string[max(0, found.start() - 30) : found.start()])
    return bool(labelled) or not found[0].startswith("0")


def _is_phone_number(found: re.Match[str]) -> bool:
    return sum(character.isdigit() for character in found[0]) >= 10
