"""Facts from a form's fields and a table's rows, for the built-in extractor. Their labels say what they mean."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memories.documents import labels
from memories.extraction.types import Proposal, Turn
from memories.language import lexicon
from memories.language.words import any_of, term_set
from memories.vocabulary import Category, ContentType

CONFIDENCE = 0.9
LONGEST_ENTRY = 130  # characters, leaving room in a fact for how much and how often

_CELL = re.compile(r"(?:^|; |\n)(?P<label>[A-Z][^:;\n.]{0,59}): ")
_SENTENCE = any_of(r"will, is, are, was, has, have, should, must, would, can, needs, (?:s?he|they|we), (?-i:I)")
_NAME = re.compile(r"(?P<name>(?:[A-Z][\w'.-]* ){1,3}[A-Z][\w'-]+)(?:(?:,| -| \() ?(?P<post>[\w &/-]+)\)?)?")
_YEAR = re.compile(r"(?:(?:year|yr|y) ?)?(?P<number>\d\d?)|(?P<named>[PS]\d|Reception)", re.I)

_SCHOOL = re.compile(
    r"(?:name of |current )?(?:school|setting|nursery|college|placement|education\w* (?:institution|setting))(?: ?/ ?\w+| name| attended)?",
    re.I,
)
_PLAN_DATE = re.compile(
    r"date (?:of )?(?:this )?(?P<plan>(?:(?:first|final|amended|draft) )*(?:ehc plan|ehcp|plan|idp|csp))(?: issued)?",
    re.I,
)
_NEXT_REVIEW = re.compile(r"(?:date of )?(?:next|proposed) (?:annual )?review(?: date| due)?", re.I)
_ROLE = any_of("role, job title, designation, position, profession")
_SCORE = any_of(r"scores?, (?:per)?centile, ss, age equivalent")
_BAND = any_of(r"descri\w+, range, classification, interpretation")
_SUPPORT = any_of(r"provision, support, alp, intervention, ^what")
_ADVICE = any_of(r"recommendations?, actions?")
_AMOUNT = any_of(r"how (?:often|much|long), frequency, duration, hours, amount, quantity, ^when$")
_ASIDE = any_of(r"who\w*, by, staff\w*, date, timescale, deadline, cost, fund\w+, responsib\w+, organisation, lead")
_PLACEMENT = any_of("section (?:i|2d), part 4")
_PLANS_PROVISION = any_of(r"section (?:[fgh]\d?|2[bc]), provision, alp")


class Entry(NamedTuple):
    fact: str
    category: Category
    status: str = "current"


def proposals(turn: Turn, index: int, content_type: ContentType) -> list[Proposal] | None:
    """None if the passage is not a field or a row of a kind known here, and should be read as prose."""
    cells = {label: turn.text[start:end].strip(" .") for label, start, end in _cells(turn.text)}
    if not cells or "\n" in turn.text.strip() and len(cells) == 1:
        return None
    is_promise = content_type is ContentType.PLAN and bool(_PLANS_PROVISION.search(turn.heading))
    entries = _support(cells, is_promise=is_promise)
    if entries is None:
        entries = _field(*cells.popitem(), turn.heading) if len(cells) == 1 else _row(cells)
    if entries is None:
        return None
    return [Proposal(entry.fact, entry.category, turn.text, CONFIDENCE, entry.status, index) for entry in entries]


def without_asides(text: str) -> str:
    """A row with spaces in place of the cells that say who and by when, which are not facts by themselves."""
    cells = list(_cells(text))
    for label, start, end in cells[1:]:
        if _ASIDE.search(label):
            start -= len(label) + len(": ")
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _cells(text: str) -> Iterator[tuple[str, int, int]]:
    """Each label, with where its value starts and ends."""
    found = list(_CELL.finditer(text)) if _CELL.match(text) else []
    for cell, after in zip(found, [*found[1:], None], strict=False):
        yield cell["label"], cell.end(), after.start() if after else len(text)


def _field(label: str, value: str, heading: str) -> list[Entry] | None:
    if labels.BLANK.fullmatch(value) or label.lower() == "organisation responsible":
        return []
    if not _is_phrase(value):
        return None
    if _SCHOOL.fullmatch(label) and value[0].isupper():
        if _PLACEMENT.search(heading) and not label.startswith("Current"):  # it may be next year's school
            return [Entry(f"Plan names {value}", Category.EHCP)]
        return [Entry(f"Attends {value}", Category.SCHOOL)]
    if re.fullmatch(r"type of (?:school|setting|placement)", label, re.I):
        return [Entry(f"Type of school is {_lowered(value)}", Category.SCHOOL)]
    if re.fullmatch(r"(?:current |nc |school )?year(?: group)?|class", label, re.I) and (
        year := _YEAR.fullmatch(value)
    ):
        is_class_number = label.lower() == "class" and value.isdigit()
        return [] if is_class_number else [Entry(f"In {year['named'] or 'Year ' + year['number']}", Category.SCHOOL)]
    if plan := _PLAN_DATE.fullmatch(label):
        return [Entry(f"{plan['plan']} is dated {value}", Category.EHCP)]
    if _NEXT_REVIEW.fullmatch(label):
        return [Entry(f"Next review is due {value}", Category.EHCP)]
    if label.lower() == "attendance" and value.endswith("%"):
        return [Entry(f"Attendance is {value}", Category.SCHOOL)]
    if re.fullmatch(r"(?:known |drug )?allerg(?:y|ies)", label, re.I) and not re.search(r"\bno|allerg", value, re.I):
        return [Entry(f"Is allergic to {_lowered(value)}", Category.DIAGNOSIS)]
    if (person := _NAME.fullmatch(value)) and _is_post(label):
        return [
            Entry(
                f"{person['post'] if _is_post(person['post'] or '') else label} is {person['name']}",
                Category.PROFESSIONAL,
            )
        ]
    return None


def _row(cells: dict[str, str]) -> list[Entry] | None:
    if (role := _under(_ROLE, cells)) and (person := _NAME.match(cells.get("Name", ""))):
        return [Entry(f"{role[0]} is {person['name']}", Category.PROFESSIONAL)] if _is_post(role[0]) else []
    scores = [f"{_lowered(label)} {value}" for label, value in cells.items() if _SCORE.search(label)]
    if scores and all(map(_is_phrase, cells.values())):
        skill, band = next(iter(cells.values())), _under(_BAND, cells)
        result = f"is {band[0].lower()} ({', '.join(scores)})" if band else f"result is {', '.join(scores)}"
        return [Entry(f"{skill} {result}", Category.BEHAVIOUR)]
    return None


def _support(cells: dict[str, str], *, is_promise: bool) -> list[Entry] | None:
    """What a plan promises or a report advises, with how much and how often."""
    main = {
        label: value for label, value in cells.items() if not _ASIDE.search(re.sub(r"(?i)to be provided", "", label))
    }
    advice, support = _under(_ADVICE, main), _under(_SUPPORT, main) if is_promise else []
    things = advice or support
    if len(cells) < 2 or len(things) != 1 or not _is_phrase(things[0]) or any(map(_SENTENCE.search, main.values())):
        return None
    told = ", ".join(map(_lowered, [*things, *filter(_is_phrase, _under(_AMOUNT, main))]))
    if advice:
        return [Entry(f"Recommended: {told}", Category.PROVISION, "pending")]
    return [] if labels.BLANK.fullmatch(things[0]) else [Entry(f"Plan specifies {told}", Category.EHCP)]


def _under(column: re.Pattern[str], cells: dict[str, str]) -> list[str]:
    return [value for label, value in cells.items() if column.search(label)]


def _is_phrase(value: str) -> bool:
    return 0 < len(value) <= LONGEST_ENTRY and not re.search(r"\n|\w{4}\. ", value) and not _SENTENCE.search(value)


def _is_post(text: str) -> bool:
    return len(text) < 50 and bool(labels.POST.search(text) or term_set(text).intersection(lexicon.ROLES))


def _lowered(text: str) -> str:
    """Without the capital that starts a cell, unless it starts a name such as "Toe by Toe"."""
    first, *rest = text.split()
    is_name = (
        first != first.capitalize()
        or any(word.istitle() for word in rest[:2])
        or first in ("Lego", "Makaton", "Numicon")
    )
    return text if is_name and first != "A" else text[0].lower() + text[1:]
