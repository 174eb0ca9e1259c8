"""What a document says about itself: when it was written, what kind it is and when its subject was born."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from memories.documents.lines import Kind, Line
from memories.language import dates
from memories.language.words import any_of
from memories.vocabulary import ContentType

OPENING, CLOSING = 60, 15  # lines
EARLIEST = date(1970, 1, 1)

# What may stand before a document's own date, the most telling first. Most dates in a report are not its own.
_DATE_LEADS = tuple(
    re.compile(rf"(?:{lead})(?: on)?", re.I)
    for lead in (
        r"date (?:of )?(?:this |latest )?amend\w+(?: final)?(?: ehc)?(?: plan)?|(?:plan )?amended",
        r"date (?:of )?(?:this |the )?(?:final |draft |proposed )?"
        r"(?:ehcp?|(?:ehc )?plan|idp|csp|statement|report|advice|letter|issue|meeting)(?: issued| written)?"
        r"|(?:report|letter|issue|meeting|plan) date|(?:date )?(?:typed|written|issued)"
        r"|(?:this )?(?:(?:amended|final|draft|ehcp?) )*(?:ehcp|plan|report|letter)(?: is| was)?"
        r" (?:dated|issued|written|finalised)"
        r"|(?!.*(?:last|previous))(?:[\w ]{0,40} )?(?:meeting|review|minutes) held",
        r"dated?|",
        r"(?:date of )?(?:clinic|assessment|appointment|visit|review meeting|annual review)(?: date)?|(?:date )?seen"
        r"|(?:[\w' -]{0,60} )?(?:report|minutes|letter)|i (?:saw|reviewed|assessed) [\w' -]{2,60}",
    )
)
_OTHER_NUMERIC = re.compile(r"\b(?:(\d\d?)[.-](\d\d?)[.-](\d{4}|\d\d)|(\d{4})-(\d\d)-(\d\d))\b")
_SHORT_MONTH = re.compile(r"\b(\d\d?)-([A-Za-z]{3})-(\d{4})\b")
_BORN = re.compile(r"\b(?:date of birth|d\.?o\.?b)\b[.: ]*", re.I)
_PARENT = any_of("parent, carer, guardian, mother, father")

_KINDS = (
    (ContentType.MEETING, any_of(r"(?<!\d )minutes, meeting (?:notes|record|held), of (?:\S+ ){0,3}meeting$")),
    (ContentType.LETTER, any_of("^dear, letter")),
    (ContentType.REFERENCE, any_of("guide, guidance, leaflet, fact ?sheet, information sheet, policy, handbook")),
    (ContentType.REPORT, any_of("(?:report|advice|(?<!needs )assessment)(?!.* (?:service|team))")),
    (ContentType.PLAN, any_of("plan, ehcp?, idp, csp, iep, statement of, ^section [a-k]")),
    (ContentType.MEETING, any_of("meeting, annual review, ^present")),
)


def date_of(lines: Sequence[Line], *, title: str, today: date) -> date | None:
    """Numeric dates are read day first, as in all UK paperwork."""
    ends = [*lines[:OPENING], *lines[OPENING:][-CLOSING:]]
    texts = [*(line.text for line in ends if line.kind in (Kind.PARAGRAPH, Kind.FIELD)), title]
    found = [
        (rank, at, day)
        for at, text in enumerate(texts)
        for rank, day in _dates_in(text[:200])
        if EARLIEST <= day <= today
    ]
    return min(found)[2] if found else None


def date_of_birth(lines: Sequence[Line]) -> date | None:
    """The first that it gives, which is its subject's, unless it is marked as a parent's or follows their name."""
    for at, line in enumerate(lines[:OPENING]):
        label = _BORN.search(line.text)
        if label and not (_PARENT.match(line.text) or (at and _PARENT.match(lines[at - 1].label))):
            written = dates.WRITTEN.match(_with_usual_dates(line.text[label.end() :][:40]))
            return next((day for day, _ in dates.periods(written[0])), None) if written else None
    return None


def _with_usual_dates(text: str) -> str:
    text = _SHORT_MONTH.sub(r"\1 \2 \3", text)
    return _OTHER_NUMERIC.sub(lambda n: f"{n[1]}/{n[2]}/{n[3]}" if n[1] else f"{n[6]}/{n[5]}/{n[4]}", text)


def _dates_in(text: str) -> Iterator[tuple[int, date]]:
    text, start = _with_usual_dates(text), 0
    for written in dates.WRITTEN.finditer(text):
        lead = re.sub(r"\w+day,? (?:the )?$", "", text[start : written.start()]).strip(" :,.-(")
        start = written.end()
        is_alone = not text[start:].strip(" .") and not written.start() > len("Wednesday, the ")
        if written["year"] or written["season"] or not (lead or is_alone):
            continue
        for day, _ in dates.periods(written[0]):
            yield from ((rank, day) for rank, pattern in enumerate(_DATE_LEADS) if pattern.fullmatch(lead))


def content_type_of(lines: Sequence[Line], *, title: str) -> ContentType:
    """By the title if that tells, or else by the first short line that does."""
    opening = [line.text[:60] for line in lines[:25]]
    titles = [
        text for text, line in zip(opening, lines, strict=False) if len(line.text) < 80 and not line.text.endswith(".")
    ]
    salutations = [text for text in opening if text.startswith("Dear ")]
    for text in (title, *salutations, *titles, *opening[:1]):
        if kind := next((kind for kind, sign in _KINDS if sign.search(text)), None):
            return kind
    return ContentType.NOTE
