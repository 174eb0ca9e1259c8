"""Finds a document's headings, mostly from their words, since pasted text has no bold type."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memories.documents import labels, people
from memories.documents.blocks import BULLET
from memories.documents.lines import Kind, Line
from memories.language import lexicon, privacy
from memories.language.words import any_of, term_set

LONGEST_HEADING = 14  # words
TITLE_BLOCK = 10  # lines

_SIGN_OFF = re.compile(r"(?:yours (?:sincerely|faithfully)|(?:with )?(?:kind|best|warm) (?:regards|wishes))[,.]?", re.I)
_SIGNATURE = re.compile(rf"{people.NAME}(?:, | - )(?P<post>[A-Z][\w ()&/-]+)")
_SAYS_SOMETHING = any_of(
    r"^(?:dear|dr|mrs?|ms|miss|s?he|they|his|her), ^\w+s (?:with|when|out|off), "
    r"^(?!what|how|who|why|things)(?:[\w']+ ){0,3}(?:is|was|has|can\w*|will|does|had|gets|finds|takes|attends|uses"
    r"|wears|\w+ed (?:at|on|in|to)|(?:loves|hates|likes|enjoys|dislikes|needs|struggles)(?= (?!and)))"
)
_TITLE_CASE = re.compile(r"[A-Z]\S*(?: [A-Z]\S*| and| of| for){2,}")
_SCHOOL = re.compile(r"^Ysgol |\w (?:School|Academy|College|Nursery|Primary)$|^(?:Year|Y|P|S) ?\d\d?$")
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
        if labels.is_goal(self.wider) and labels.PROVISION.match(self.heading):
            return True
        return not any(map(labels.is_never_read, self))

    def after(self, heading: str) -> "Place":
        in_section = labels.SECTION.match(self.wider)
        is_listed_advice = heading.lower().startswith("appendix") and not self.is_read
        if labels.SECTION.match(heading) and not is_listed_advice:
            return Place(heading)
        if in_section and heading.lower() != "appendices":
            return Place(self.wider, heading)
        if labels.is_goal(heading) or heading.lower() == "appendices" or labels.RECOMMENDATIONS.search(heading):
            return Place(heading)
        # Taking a new subject for a subheading of "Targets" would lose it; under "Recommendations" it only waits.
        stays = (
            labels.AREA_OF_NEED.fullmatch(heading)
            if labels.is_goal(self.wider)
            else not labels.is_usual_heading(heading)
        )
        return Place(self.wider if stays else "", heading)


def placed(lines: list[Line]) -> Iterator[tuple[Place, Line | None]]:
    """Each line with its place. A heading gives its own place, and no line."""
    lines = _title_marked(_signatures_joined(_without_contents(lines)))
    place, under_heading = Place(), False
    for at, line in enumerate(lines):
        before = lines[at - 1] if at and not under_heading else None
        heading, rest = _run_in(line)
        if not heading and _is_heading(line, before, *lines[at + 1 : at + 3]):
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
    section = labels.SECTION.match(line.text.removeprefix(BULLET))
    if section and not people.named_in(line.text):  # "Appendix C: Dr Day, Paediatrician" is an item of a list
        rest = section.string[section.end() :].lstrip(" .:-")
        if not rest.endswith(".") and len(rest.split()) <= LONGEST_HEADING:
            return section.string.rstrip(":."), None
        return section[0], line._replace(text=rest, kind=Kind.PARAGRAPH)
    if line.label and (
        labels.is_never_read(line.label) or labels.RECOMMENDATIONS.match(line.label) or labels.ACTIONS.match(line.label)
    ):
        return line.label, line
    return "", line


def _is_heading(line: Line, before: Line | None, after: Line | None = None, beyond: Line | None = None) -> bool:
    """`before` is None straight after a heading, where a short line is more often the start of a list."""
    text = line.text.removeprefix(BULLET).removesuffix(":")
    if after is None or not _is_short(line) or text.endswith((".", "!")) or people.named_in(text):
        return False
    if line.text.startswith(BULLET) and not line.emphasised:
        # A numbered heading has prose after it. An item of a list has another item next to it.
        in_list = before is None or (before.text.startswith(BULLET) and not before.text.endswith("."))
        before_prose = _is_body(after) and not after.text.startswith(BULLET)
        is_likely = labels.is_usual_heading(text) or (before_prose and not _SAYS_SOMETHING.search(text))
        return labels.is_topic(text) or (len(text.split()) <= 5 and is_likely and not in_list)
    if labels.is_usual_heading(text) or labels.AREA_OF_NEED.fullmatch(text):
        return True
    # A heading is not read for facts, so a line that may hold one stays a line.
    between_prose = before is not None and before.text.endswith(".") and after.text.endswith(".")
    if _NAMED_THINGS & term_set(text) and (len(text.split()) < 5 or before is None) and not between_prose:
        return False
    if _SAYS_SOMETHING.search(text) or _SCHOOL.search(text) or _ends_the_text(text) or privacy.identifies(text):
        return False
    over_subheading = before is not None and _is_body(before) and beyond is not None and beyond.text.startswith(BULLET)
    return line.emphasised or (text.isupper() and not re.search(r"\d", text)) or _is_body(after) or over_subheading


def _is_short(line: Line) -> bool:
    text = line.text.removeprefix(BULLET)
    is_cased = text[:1].isupper() and not text.endswith((",", ";"))
    is_one_phrase = ". " not in text and (
        "? " not in text or text.endswith(("?", ")"))
    )  # not a question and its answer
    return line.kind is Kind.PARAGRAPH and is_cased and is_one_phrase and len(text.split()) <= LONGEST_HEADING


def _is_body(line: Line) -> bool:
    return line.text.startswith(BULLET) or line.kind is not Kind.PARAGRAPH or line.text.endswith((".", ":", "!", '"'))


def _title_marked(lines: list[Line]) -> list[Line]:
    """A title is bold in Word. As text it has only its capitals, and its place shortly before the first sentence."""
    if not any(line.text.endswith(".") for line in lines[1:TITLE_BLOCK]) or not _TITLE_CASE.fullmatch(lines[0].text):
        return lines
    return [lines[0]._replace(emphasised=True), *lines[1:]]


def _without_contents(lines: list[Line]) -> list[Line]:
    """A list of contents names every section, and what follows it is not in the last one named."""
    start = next((at for at, line in enumerate(lines[:100]) if labels.CONTENTS.fullmatch(line.text)), len(lines))
    end, listed = start + 1, set()
    for line, after in zip(lines[end:], lines[end + 1 :], strict=False):
        name = "".join(re.findall("[a-z]+", line.text.lower()))[:9]
        is_numbered = re.search(r"(?:\.\.|:) ?\d\d?$", line.text)
        if not (is_numbered or (name not in listed and not _is_body(line) and not _is_body(after))):
            break
        end += 1
        listed.add(name)
    return lines[:start] + lines[end:]


def _signatures_joined(lines: list[Line]) -> list[Line]:
    """A name over a post, as under a letter, says who the child's paediatrician is only when they are read together."""
    joined: list[Line] = []
    for line in lines:
        is_post = (
            _is_short(line)
            and not line.text.endswith(".")
            and people.POST.search(line.text.partition(" (")[0][-20:])
            and "," not in line.text
        )
        if is_post and joined and re.fullmatch(people.NAME, joined[-1].text):
            line = line._replace(text=f"{joined.pop().text}, {line.text}", emphasised=False)
        joined.append(line)
    return joined


def _ends_the_text(text: str) -> bool:
    signature = _SIGNATURE.fullmatch(text)
    return bool(_SIGN_OFF.fullmatch(text) or (signature and people.POST.search(signature["post"])))
