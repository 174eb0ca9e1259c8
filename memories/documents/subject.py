"""Whom a document is about: the child, another child, or no one child at all, like a leaflet or a gas bill."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from children.models import Child
from memories.documents import labels
from memories.documents.details import OPENING, date_of_birth
from memories.documents.lines import Line
from memories.documents.passages import SENTENCE_END, Passage
from memories.language import dates, lexicon
from memories.language.words import any_of, term_set, words

OLDEST = 25  # years: the age at which a plan ends
LEAST_SHARE = 0.2  # of the sentences
PRONOUNS_PER_NAME = 10  # at most, for the person whom a text is about
FEW_WORDS = 25  # too few to tell anything from

# A name is told from "Attendance" or "Homework" by doing what only a child does.
_SUBJECT = re.compile(
    r"(?<![\w'-])(?P<title>(?:Dr|Mrs?|Ms|Miss|brother|sister|cousin|friend|mother|father),? )?"
    r"(?P<name>[A-ZÀ-Þ][a-zà-ÿ]+)(?: [A-Z][\w'-]+)? "
    r"(?:(?:has|was) (?:a diagnosis|(?:been )?diagnosed|born|autism|ADHD|dyslexia|epilepsy|an EHC)"
    r"|is (?:an? \d+|(?:in|a) Year|autistic)"
    r"|(?:currently )?(?:attends|loves|likes|enjoys|hates|dislikes|finds|struggles|wears|will receive))\b"
)
_NOT_A_CHILD = frozenset(
    words("""he she they it who also and child pupil student patient person mum dad mother father parent school class
    everyone nobody son daughter still now often really currently staff family teacher panel council authority the""")
)
_ANONYMOUS = any_of(r"x+, (?-i:[A-Z]{2}), anon\w*, redacted, removed, withheld, name, child, pupil, student")
_TWIN = any_of("twins?, triplets?")
_ADULT = any_of(r"this (?:(?!(?:an?|the|young|little|1?\d)\b)[\w-]+ ){0,4}(?:lady|gentleman|woman|man)")
_PATIENT = any_of(r"(?:re|patient): (?:mrs?|ms), (?:mrs?|ms) \S+ (?:attended .{0,40}clinic|was (?:seen|admitted))")
_PRONOUNS = {"he": any_of("he, him, his"), "she": any_of("she, her")}
_EITHER = any_of("(?:he|she|him|his|her)(?: or | ?/ ?)(?:he|she|him|his|her), s/he")
_ONE_CHILD = any_of(
    r"(?:my|our|your) (?:son|daughter), (?:my|our) child, (?:child|pupil|student) (?-i:[A-Z]), "
    r"(?:the|this|your) (?:child|pupil|student|young person) (?:is|has|was), i (?:do not |don't )?(?:like|love|hate)"
)
_CHILDREN = any_of(
    r"(?<!other )(?<!younger )(?<!older )(?<!with )(?<!to )"
    r"(?:children(?!'s| and families)|pupils|students|learners|people), "
    r"(?:a|each|every|any) (?:child|pupil|student|learner), your child (?:may|might)"
)
_READER = any_of("(?<!thank )you, (?<!thank you for )your(?! child)")
_READERS_LIFE = any_of("(?<!if )(?<!let )(?<!thank )you(?! can| may| do not need), your(?! child)")
_SCHOOLING = any_of(
    r"school, nursery, class\w*, lessons?, teach\w+, diagnos\w+, medication, allerg\w+, provision, therap\w+, "
    r"sensory, percentile, ehcp?, phonics, literacy, maths, reading, \w*writing, spelling, speech, peers, adults?"
)
_DAILY_LIFE = any_of(
    r"eats?, ate, wakes, slept, naps?, bed, bedtime, napp(?:y|ies), toilet\w*, meltdowns?, upset, scared, loves, hates"
)
_NEEDS = frozenset({*lexicon.CONDITIONS, *lexicon.THERAPIES, *lexicon.MEDICINES, *lexicon.ROLES})


class Subject(NamedTuple):
    is_child: bool
    other_name: str = ""  # what it calls its subject, if not what the family calls the child


def subject_of(lines: Sequence[Line], passages: Sequence[Passage], *, title: str, child: Child, today: date) -> Subject:
    """By whom it says that it is about or, failing that, by whom its sentences speak of."""
    named = named_subject(lines, child=child)
    if not (named and named.is_child) and _is_of_an_adult(lines, today=today):
        return Subject(is_child=False)
    if named:
        return named
    is_in_title = _first_name(child) in words(title.replace("'s", "").replace("’s", ""))
    is_month = re.fullmatch(dates.MONTH, _first_name(child))  # "Newsletter, May"
    return Subject((is_in_title and not is_month) or _speaks_of(child, passages))


def named_subject(lines: Sequence[Line], *, child: Child) -> Subject | None:
    """By a name or a date of birth. None if it gives neither as its subject's."""
    own, born = _first_name(child), date_of_birth(lines)
    is_birthday = born is not None and born == child.date_of_birth
    greeted = (words(line.text)[1:2] for line in lines[:OPENING] if line.text.startswith("Dear "))
    if any(own in name for name in _name_fields(lines)):
        return Subject(is_child=True)
    if not (name := _other_name(lines, child)):
        return Subject(is_child=True) if is_birthday or [own] in greeted else None
    # Samuel is their Sam, and Edward with Teddy's date of birth is their Teddy, unless there may be two of them.
    is_long_form = len(own) > 2 and name.startswith(own) and not (born and child.date_of_birth)
    is_child = is_birthday or (is_long_form and not _describes_another(child, lines))
    return Subject(is_child and not _may_be_a_sibling(name, child, lines), name.title()[:100])


def _describes_another(child: Child, lines: Sequence[Line]) -> bool:
    """By surname or pronoun: Sameer Khan is not Sam Okoro, and Samantha is not their son."""
    surname, fields = set(words(child.name)[1:]), _name_fields(lines)
    if surname and any(len(name) > 1 for name in fields) and all(map(surname.isdisjoint, fields)):
        return True
    uses = {pronoun: sum(len(sign.findall(line.text)) for line in lines) for pronoun, sign in _PRONOUNS.items()}
    return child.pronouns in uses and uses[child.pronouns] < max(uses.values())


def _may_be_a_sibling(name: str, child: Child, lines: Sequence[Line]) -> bool:
    siblings = list(child.siblings)
    has_twin = child.date_of_birth and any(sibling.date_of_birth == child.date_of_birth for sibling in siblings)
    is_theirs = any(name.startswith(_first_name(sibling)) for sibling in siblings)
    return bool(has_twin) or is_theirs or any(_TWIN.search(line.text) for line in lines)


def _first_name(child: Child) -> str:
    return "".join(words(child.name)[:1])


def _other_name(lines: Sequence[Line], child: Child) -> str:
    """Mentioning a brother does not make it his, even if the child's own name has been struck out."""
    text = "\n".join(line.text for line in lines)
    mentions = Counter(words(text.replace("'s", "")))
    subjects = Counter(words(found["name"])[0] for found in _SUBJECT.finditer(text) if not found["title"])
    others = {name for name in subjects if mentions[name] * PRONOUNS_PER_NAME >= mentions["he"] + mentions["she"]}
    others |= {word for name in _name_fields(lines) for word in name[:2]}
    others -= {*_NOT_A_CHILD, *words(child.name)}
    name = max(sorted(others), key=lambda name: (subjects[name], mentions[name]), default="")
    return name if _first_name(child) and mentions[name] > 2 * mentions[_first_name(child)] else ""


def _name_fields(lines: Sequence[Line]) -> list[list[str]]:
    return [words(line.value) for line in lines[:OPENING] if _is_name_field(line)]


def _is_name_field(line: Line) -> bool:
    is_name = re.match(r"[A-ZÀ-Þ][\w'-]+(?:,? [A-ZÀ-Þ][\w'-]+){0,3}(?:$|,| \(| -)", line.value)
    is_subject_line = line.label.lower() == "re" and not re.search(r"birth|D\.?O\.?B", line.value, re.I)
    is_given = is_name and not _ANONYMOUS.match(line.value)
    return bool(is_given and labels.CHILDS_NAME.fullmatch(line.label)) and not is_subject_line


def _is_of_an_adult(lines: Sequence[Line], *, today: date) -> bool:
    if born := date_of_birth(lines):
        return today.year - born.year > OLDEST + 1
    return any(_ADULT.search(line.text) for line in lines[:OPENING])


def _speaks_of(child: Child, passages: Sequence[Passage]) -> bool:
    """Whether its sentences speak of this one child at least as often as of others, and keep to the subject.

    Notes and tables of provision speak of nobody, so words about school, health and home count as keeping to it.
    """
    sentences = [
        (text, passage.heading)
        for passage in passages
        if passage.is_read
        for text in SENTENCE_END.split(_EITHER.sub("", passage.text))
    ]
    name = _name_or_initials(child)
    pronouns = [_PRONOUNS[child.pronouns]] if child.pronouns in _PRONOUNS else _PRONOUNS.values()
    signs = [name, _ONE_CHILD, *pronouns]
    rest = [(text, heading) for text, heading in sentences if not any(sign.search(text) for sign in signs)]
    of_child, least = len(sentences) - len(rest), LEAST_SHARE * len(sentences)

    # A letter that names the child may well be mostly to the parent. One that does not may be about the parent.
    others = [_CHILDREN]
    if not any(name.search(text) for text, _ in sentences):
        if any(_PATIENT.match(text) for text, _ in sentences):
            return False
        others += [_READERS_LIFE] if of_child else [_READER, *_PRONOUNS.values()]
    of_others = sum(any(sign.search(text) for sign in others) for text, _ in rest)
    if of_others > of_child and of_others >= least:
        return False
    is_short = sum(len(text.split()) for text, _ in sentences) <= FEW_WORDS
    return is_short or of_child + sum(_is_on_topic(*sentence) for sentence in rest) >= least


def _is_on_topic(text: str, heading: str) -> bool:
    has_sign = labels.AREA_OF_NEED.search(heading) or _SCHOOLING.search(text) or _DAILY_LIFE.search(text)
    return bool(has_sign or _NEEDS & term_set(text))


def _name_or_initials(child: Child) -> re.Pattern[str]:
    """With its capital, as Will, Grace and Max are also words."""
    first, *others = child.name.split() or ["?"]
    spellings = {re.escape(first[0].upper() + first[1:]), re.escape(_first_name(child).title() or first)}
    if others:
        spellings.add(rf"{re.escape(first[0].upper())}\.?{re.escape(others[-1][0].upper())}")
    return re.compile(rf"(?<!\w)(?<!\d )(?:{'|'.join(spellings)})(?!\w| \d{{4}})")
