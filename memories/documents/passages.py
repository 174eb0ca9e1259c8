"""Cuts a document into the passages that an extractor reads. The cuts depend on the words alone, not on the format."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memories.documents import headings, labels, people
from memories.documents.blocks import BULLET
from memories.documents.headings import Place
from memories.documents.lines import Kind, Line
from memories.language import privacy
from memories.language.words import any_of

MAX_LENGTH = 560  # characters: about 90 words, the longest passage that the built-in extractor was trained on
MAX_SENTENCE_LENGTH = 1500
MAX_HEADING_LENGTH = 200
DRAFT = "Draft plan"  # starts the heading of each section of one, as nothing in it is settled

SENTENCE_END = re.compile(r"(?<!\bDr\.)(?<!\bM[rs]\.)(?<!\bMrs\.)(?<!\b[A-Za-z\d]\.)(?<=[.?!]) (?=[A-Z\"(])|\n")

_LETTERS = re.compile(r"[^\W\d]{2,}")
_DRAFT_TITLE = re.compile(
    r"(?:draft|proposed)(?: [\w,& ]{0,50}(?:plan|ehcp|idp)\b.{0,40})?|.{0,50}(?:plan|ehcp)\W+draft\W?", re.I
)
_RELATIVE = any_of(
    r"(?:grand)?(?:mother|father|parent)s?, mum, dad, [mp]aternal, "
    r"(?:brother|sister|sibling|twin|cousin|aunt|uncle)s?, famil\w+, relatives?, apolog\w+"
)
_PERSONAL = any_of(
    r"s?he(?! or she)(?<!he or she), him, his(?! or her), her(?<!his or her), my, your (?:son|daughter), "
    r"(?:your|the) child (?:is|has|was), decided, agreed, refused, diagnosed, \d+ (?:hours|minutes)"
)
# A letterhead, an addressee or a greeting: capitalised words, and no sentence.
_WORD = r"(?:[A-Z][\w'&.-]*|and|of|for|registration|&|/)"
_BODY = r"(?i:council|borough|trust|nhs|ltd|limited|services?|department|hospital|centre|team|board|hcpc)"
_STATIONERY = re.compile(
    rf"(?!.*(?:School|Academy|Nursery|College)$)(?:{_WORD},? ){{0,9}}{_BODY}(?:,? {_WORD}){{0,9}}"
    r"|(?:Dr|Mrs?|Ms|Miss|Mr and Mrs)\.?(?: [A-Z][\w'.-]*){1,3}|Dear [\w' ./]{2,40},?"
    r"|(?i:yours \w+,?|(?:private (?:and|&) )?confidential|c\.?c\.?[: ].*|(?:to the )?parents? ?/ ?\w+ of .*)"
)


class Passage(NamedTuple):
    text: str
    heading: str
    page: int | None  # on which it starts
    is_read: bool


def passages_of(lines: list[Line]) -> list[Passage]:
    passages: list[Passage] = []
    is_draft = any(_DRAFT_TITLE.fullmatch(line.text) for line in lines[:10])
    names, seen = _commonest_names(lines), set()
    for place, run in groupby(headings.placed(lines), key=lambda pair: pair[0]):
        heading = f"{DRAFT} / {place}" if is_draft and labels.SECTION.match(place.wider) else str(place)
        heading = heading[:MAX_HEADING_LENGTH]
        body = [line for _, line in run if line]
        wanted = [_is_read(line, place) and not _is_in_address(body, at) for at, line in enumerate(body)]
        for is_read in True, False:
            for text, page in _packed([line for line, read in zip(body, wanted, strict=True) if read is is_read]):
                is_news = is_read and (heading, text) not in seen and not _is_about_nobody(text, names)
                passages.append(Passage(text, heading, page, is_news))
                seen.add((heading, text))
    return passages


def _commonest_names(lines: list[Line]) -> set[str]:
    """The words most often written with a capital, and never without. One of them is what the child is called."""
    counts = Counter(word for line in lines if _is_prose(line) for word in _LETTERS.findall(line.text))
    names = [word for word, _ in counts.most_common() if word.istitle() and word.lower() not in counts]
    return set(names[:3])


def _is_about_nobody(text: str, names: set[str]) -> bool:
    """Standard wording about the law, a service or a test, which stands under any heading."""
    signs = {sign.lower() for sign in labels.IN_GENERAL.findall(text)}
    is_paragraph = text.endswith(".") and "\n" not in text
    return len(signs) > 1 and is_paragraph and not _PERSONAL.search(text) and names.isdisjoint(_LETTERS.findall(text))


def _is_in_address(lines: list[Line], at: int) -> bool:
    """A town, on a line between a street and a postcode."""
    is_bare = 0 < at < len(lines) - 1 and lines[at].kind is Kind.PARAGRAPH and len(lines[at].text.split()) < 3
    return is_bare and all(privacy.identifies(lines[beside].text) for beside in (at - 1, at + 1))


def _is_read(line: Line, place: Place) -> bool:
    text = line.text.removeprefix(BULLET)
    is_goal = line.kind is not Kind.ROW and labels.GOAL.match(text)  # a row's goals have been set aside
    if line.kind is Kind.SET_ASIDE or is_goal or labels.BLANK.fullmatch(text.rstrip(".")):
        return False
    if not place.is_read:
        return _belongs_elsewhere(line, place)
    if re.search(r"\b(?:date of birth|d\.?o\.?b)\b", text, re.I) and not text.endswith("."):
        return False
    if _is_prose(line):
        return True
    if labels.PLACEMENT.search(place.wider) and line.label.lower() == "name":
        return not place.heading  # the school's, unlike the one under a signature
    is_clerical = any(kind.fullmatch(line.label) for kind in (labels.CHILDS_NAME, labels.CLERICAL_FIELD))
    if line.kind is Kind.FIELD and not _STATIONERY.fullmatch(text):
        return not (is_clerical or labels.PRIVATE_FIELD.search(line.label) or privacy.identifies(line.label))
    return not (privacy.identifies(text) or _STATIONERY.fullmatch(line.text))


def _belongs_elsewhere(line: Line, place: Place) -> bool:
    """Facts about the child that stand under a heading which is not read."""
    if line.label and (labels.SCHOOL.fullmatch(line.label) or labels.YEAR_GROUP.fullmatch(line.label)):
        return True
    if labels.PEOPLE.search(str(place)) and people.named_in(line.text.removeprefix(BULLET)):
        return not labels.PRIVATE_FIELD.search(line.label)
    if labels.FAMILY_HISTORY.fullmatch(place.heading) or labels.PARTICULARS.search(place.heading or place.wider):
        is_private = labels.PRIVATE_FIELD.search(line.label) or privacy.identifies(line.text)
        is_theirs = _RELATIVE.search(line.text) or (line.label and labels.FAMILY_HISTORY.fullmatch(place.heading))
        is_wider_read = not place.heading or Place(place.wider).is_read
        return _is_prose(line) and not is_private and not is_theirs and is_wider_read
    if labels.is_goal(place.wider):
        return line.kind is not Kind.PARAGRAPH and bool(labels.PROVISION.search(line.text))
    return False


def _is_prose(line: Line) -> bool:
    """An address or a form's field has few words in lower case. Prose is screened fact by fact, like a chat."""
    return sum(word.islower() for word in line.text.split()) > 6


def _packed(lines: list[Line]) -> Iterator[tuple[str, int | None]]:
    """A paragraph, a field or a row is a passage, or several if it is long. The items of a list share one."""
    text, page = "", None
    for line in lines:
        for piece in _pieces(line.text):
            in_list = piece.startswith(BULLET) and (text.endswith(":") or BULLET in text)
            if in_list and len(text) + len(piece) < MAX_LENGTH:
                text += f"\n{piece}"
                continue
            if text:
                yield text, page
            text, page = piece, line.page
    if text:
        yield text, page


def _pieces(text: str) -> Iterator[str]:
    """The text in pieces that end where sentences do."""
    start = end = 0
    for stop in [*(found.end() for found in SENTENCE_END.finditer(text)), len(text)]:
        if stop - start > MAX_LENGTH and end > start:
            yield from _within_limit(text[start:end].strip())
            start = end
        end = stop
    yield from _within_limit(text[start:].strip())


def _within_limit(text: str) -> list[str]:
    if len(text) <= MAX_SENTENCE_LENGTH:
        return [text]
    return [
        piece.strip()
        for piece in re.findall(rf"(?s).{{1,{MAX_SENTENCE_LENGTH}}}(?:\s|$)|.{{{MAX_SENTENCE_LENGTH}}}", text)
    ]
