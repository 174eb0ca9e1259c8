"""Finds a document's headings, mostly from their words, since pasted text has no bold type."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memories.documents import labels
from memories.documents.blocks import BULLET
from memories.documents.lines import Kind, Line
from memories.language import lexicon
from memories.language.words import any_of, term_set

LONGEST_HEADING = 14  # words

_SIGN_OFF = re.compile(r"(?:yours (?:sincerely|faithfully)|(?:with )?(?:kind|best|warm) (?:regards|wishes))[,.]?", re.I)
_NAME = r"(?:(?:Dr|Mrs?|Ms|Miss|Mx|Prof\w*)\.? )?(?:[A-Z][\w'.-]* ){0,2}[A-Z][\w'-]+"
_POST = any_of(
    r"\w+ologist, \w+trician, \w+iatrist, therapist, physiotherapist, consultant, nurse, \w*teacher, sen[d]?co, manager, officer"
)
_SIGNATURE = re.compile(rf"{_NAME}(?:, | - )(?P<post>[A-Z][\w ()&/-]+)")
_SAYS_SOMETHING = any_of(
    r"^dear, ^(?:dr|mrs?|ms|miss), has, takes, attends, loves, hates, likes, enjoys, dislikes, uses, wears"
)
_NAMED_THINGS = frozenset({*lexicon.CONDITIONS, *lexicon.MEDICINES})


class Place(NamedTuple):
    """Where a line stands: under a heading, which may divide a wider one."""

    wider: str = ""
    heading: str = ""

    def __str__(self) -> str:
        return " / ".join(filter(None, self))

    @property
    def is_read(self) -> bool:
        # Some plans set out each outcome with its provision beneath.
        if labels.is_goal(self.wider) and re.search(r"\bprovision\b|\bSection F\b", self.heading, re.I):
            return True
        return not any(map(labels.is_never_read, self))

    def after(self, heading: str) -> "Place":
        if labels.SECTION.match(heading):
            return Place(heading)
        if labels.SECTION.match(self.wider):
            # What follows the last section is not part of it.
            return (
                Place("", heading) if labels.is_never_read(heading) and not self.is_read else Place(self.wider, heading)
            )
        if labels.is_goal(heading) or labels.ADVICE.search(heading):
            return Place(heading)
        is_new_subject = labels.TOPIC.fullmatch(heading) or labels.is_never_read(heading)
        return Place("" if is_new_subject else self.wider, heading)


def placed(lines: list[Line]) -> Iterator[tuple[Place, Line | None]]:
    """Each line with its place. A heading gives its own place, and no line."""
    lines = _signatures_joined(lines)
    place, under_heading = Place(), False
    for at, line in enumerate(lines):
        before, after = lines[at - 1] if at and not under_heading else None, lines[at + 1 : at + 3]
        heading, rest = _run_in(line)
        if not heading and _is_heading(line, before, after):
            heading, rest = line.text.removeprefix(BULLET).rstrip(":."), None
        under_heading = bool(heading) and rest is None
        if line.kind is Kind.PARAGRAPH and at > len(lines) - 12 and _ends_the_text(line.text):
            place = Place()
        if heading and rest and not labels.SECTION.match(heading):
            yield place.after(heading), rest  # it covers its own paragraph only
        elif heading:
            yield (place := place.after(heading)), rest
        else:
            yield place, line


def _run_in(line: Line) -> tuple[str, Line | None]:
    """The heading in "Section B. Mia has ..." or "Recommendations: ...", and the rest of the line."""
    if section := labels.SECTION.match(line.text.removeprefix(BULLET)):
        rest = section.string[section.end() :].lstrip(" .:-")
        if not rest.endswith(".") and len(rest.split()) <= LONGEST_HEADING:
            return section.string.rstrip(":."), None
        return section[0], line._replace(text=rest, kind=Kind.PARAGRAPH)
    if line.label and (labels.is_never_read(line.label) or labels.ADVICE.search(line.label)):
        return line.label, line
    return "", line


def _is_heading(line: Line, before: Line | None, after: list[Line]) -> bool:
    """`before` is None straight after a heading, where a short line is more often the start of a list."""
    text = line.text.removeprefix(BULLET).removesuffix(":")
    if not after or not _is_short(line) or (text.endswith(".") and not line.emphasised):
        return False
    is_listed = line.text.startswith(BULLET)
    is_known = labels.TOPIC.fullmatch(text) or labels.AREA_OF_NEED.fullmatch(text)
    if is_known or (labels.is_never_read(text) and not is_listed):
        return True
    if _SAYS_SOMETHING.search(text) or _SIGNATURE.fullmatch(text) or _SIGN_OFF.fullmatch(text):
        return False
    if _NAMED_THINGS & term_set(text) and not text.endswith("?") and len(text.split()) < 5:
        return False
    if line.emphasised or (text.isupper() and not re.search(r"\d", text)):
        return True
    if is_listed:  # a numbered heading has prose after it; an item in a list has another item next to it
        in_list = before is None or (
            before.text.startswith(BULLET) and _is_short(before) and not before.text.endswith(".")
        )
        is_named = labels.is_never_read(text) or labels.ADVICE.search(text)
        return len(text.split()) <= 5 and bool(is_named or (not in_list and _is_body(after[0], bullets=False)))
    return not re.search(r"\d{3}", text) and _is_body(after[0])


def _is_short(line: Line) -> bool:
    text = line.text.removeprefix(BULLET)
    is_cased = text[:1].isupper() and not text.endswith((",", ";"))
    return line.kind is Kind.PARAGRAPH and is_cased and len(text.split()) <= LONGEST_HEADING and ". " not in text


def _is_body(line: Line, *, bullets: bool = True) -> bool:
    if line.text.startswith(BULLET):
        return bullets
    return line.kind is not Kind.PARAGRAPH or line.text.endswith((".", ":", "!", '"'))


def _signatures_joined(lines: list[Line]) -> list[Line]:
    """A name over a post, as under a letter, says who the child's paediatrician is only when they are read together."""
    joined: list[Line] = []
    for line in lines:
        is_post = (
            _is_short(line) and not line.text.endswith(".") and _POST.search(line.text[-20:]) and "," not in line.text
        )
        if is_post and joined and re.fullmatch(_NAME, joined[-1].text) and " " in joined[-1].text:
            line = line._replace(text=f"{joined.pop().text}, {line.text}", emphasised=False)
        joined.append(line)
    return joined


def _ends_the_text(text: str) -> bool:
    signature = _SIGNATURE.fullmatch(text)
    return bool(_SIGN_OFF.fullmatch(text) or (signature and _POST.search(signature["post"])))
