"""Whom a statement is about: the child, a brother or sister, the parent or someone else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memories.extraction.types import Person
from memories.language.quoting import Quote
from memories.language.words import plain

_SIBLING = r"brother|sister|sibling|twin|bro|sis"
_ADULT = r"husband|wife|partner|dad|father|mum|mother|dh|ex|gran\w*ma|gran|grandad|nan|nana|aunt\w*|uncle|colleague"
_OTHER_CHILD = r"cousin|nephew|niece|friend|mate|neighbour|classmate"
_OWNER = r"(?:my|our|his|her|their|[a-z]+'s)"
_ADJECTIVE = r"(?:(?:older|younger|elder|big|little|baby|twin|half|step|best|own|other)[ -]?){0,2}"
_OTHERS = (
    rf"(?P<other>\b(?:{_OWNER}|an?) {_ADJECTIVE}(?:{_OTHER_CHILD}|{_SIBLING}|colleague)'?s (?:little |wee )?"
    r"(?:son|daughter|boy|girl|lad|child|kid|one|eldest|youngest)\b"
    rf"|\b(?:my|our) {_ADJECTIVE}(?:{_SIBLING})\b|\b(?:{_OWNER}|an?) {_ADJECTIVE}(?:{_OTHER_CHILD})\b"
    r"|\b(?:another|a|this other|some) (?:boy|girl|lad|kid|child|pupil) (?:in|at|from) (?:\w+ ){0,2}?(?:class|school|year|nursery|group)\b)"
    rf"|(?P<sibling>\b{_OWNER} {_ADJECTIVE}(?:{_SIBLING})\b|\bmy other (?:son|daughter|child|one|boy|girl)\b)"
    rf"|(?P<adult>\b{_OWNER} {_ADJECTIVE}(?:{_ADULT})\b)"
)
_PRONOUNS = {"he": re.compile(r"\b(?:he|hes|his|him)\b", re.I), "she": re.compile(r"\b(?:she|shes|her)\b", re.I)}
# What follows the subject of a statement about that person's own needs or life.
_OWN_LIFE = re.compile(
    r"(?:,? \(?(?-i:[A-Z])\w+\)?,?)?(?: \(\d+\))?(?: who| also| just| already| still| now)*"
    r"(?:'s(?= (?:got|been|just|on|an?|in|at|autistic|dyslexic)\b)| (?:has|have|is|was|got|gets|takes|goes|attends|started|had|loves|hates|uses|needs|sees)\b)",
    re.I,
)
_PARENTS_HEALTH = re.compile(
    r"\b(?:i am|i'?m|i have|i'?ve(?: got)?|i was|i got|i suffer|i take|put me|me on|diagnosed me|my own|my(?= (?:adhd|autism|anxiety|"
    r"depression|dyslexia|meds|medication|diagnosis|therapist|counsellor|mental)))\b"
    r"(?: (?:also|just|been|recently|now|got|on|with|from|diagnosed|being|assessed|for|taking|severely|probably|an?))* ",
    re.I,
)
_NOT_THE_CHILD = re.compile(
    rf"^(?:the |his |her |their |[a-z]+'s |has an? )?{_ADJECTIVE}(?:(?P<child>{_SIBLING}|{_OTHER_CHILD})|{_ADULT}|parent)s?(?:'s)?\b"
    r"(?! (?:is|are) (?:his|her|their|the)\b)",
    re.I,
)


@dataclass(frozen=True)
class Subject:
    """Someone other than the child. `certain` is false if the words could be about either."""

    sibling: Person | None = None
    certain: bool = True


def first_name(person: Person) -> str:
    return plain(person.name).strip().partition(" ")[0].casefold()


def named(name: str, people: Sequence[Person]) -> Person | None:
    wanted = plain(name).strip().partition(" ")[0].casefold().removesuffix("'s")
    return next((person for person in people if first_name(person) == wanted), None)


def fact_is_about_a_relative(fact: str) -> str | None:
    """For a fact that opens with a relative or friend, "child" or "adult"."""
    found = _NOT_THE_CHILD.match(fact)
    return found and ("child" if found["child"] else "adult")


def parent_speaks_of_own(quote: Quote) -> list[str]:
    """The few words after each "I have", "I'm on" and the like, in and just before the quote."""
    said = quote.lead_in[-40:] + plain(quote.text)
    return [" ".join(said[found.end() :].split()[:3]) for found in _PARENTS_HEALTH.finditer(said)]


def someone_else(quote: Quote, child: Person, siblings: Sequence[Person]) -> Subject | None:
    """The person other than the child whom the quoted statement is about, if there is one."""
    names = "|".join(re.escape(first_name(person)) for person in (child, *siblings))
    before, said = quote.before, plain(quote.text)
    text = before + said
    mentions = [
        m for m in re.finditer(rf"{_OTHERS}|\b(?P<name>{names})(?=s?\b)", text, re.I) if m.start() <= len(before) + 4
    ]
    if not mentions:
        return None
    last = mentions[-1]
    who = named(last["name"], (child, *siblings)) if last["name"] else _only_sibling(last, siblings)
    sentence = quote.lead_in + said
    together = re.search(
        rf"\bboth\b|\b(?:he|she|{re.escape(first_name(child))}) and\b|\b(?:like|same as|as is|so (?:is|does|has))\b",
        sentence,
        re.I,
    )
    if who == child or together or re.search(rf"\b{re.escape(first_name(child))}", said, re.I):
        return None
    follows = text[last.end() :]
    between = text[last.end() : len(before)]
    is_object = re.search(
        r"\b(?:with|to|at|from|than|for|by|of|hits?|bites?|and)\s+$", text[: last.start()], re.I
    ) and not re.search(r"\band\s+$", text[: last.start()])
    if is_object or not _OWN_LIFE.match(follows):
        return None
    pronoun = next(
        (p for p, pattern in _PRONOUNS.items() if pattern.search(between + " " + " ".join(said.split()[:2]))), ""
    )
    if last.start() >= len(before):
        pronoun = ""
    if not pronoun:
        direct = len(between.split()) <= 3 and not re.search(r"[.!?,;]", between)
        involves_child = _PRONOUNS.get(child.pronouns, _PRONOUNS["he"]).search(follows)
        return Subject(who) if direct and not involves_child and not last["adult"] else None
    their_pronoun = who.pronouns if who else _gender(last[0])
    if last["adult"] or (their_pronoun and their_pronoun != pronoun):
        return None
    return Subject(who) if child.pronouns in _PRONOUNS and child.pronouns != pronoun else None


def _gender(words: str) -> str:
    if re.search(r"(?:brother|bro|son|boy|lad|nephew)$", words, re.I):
        return "he"
    return "she" if re.search(r"(?:sister|sis|daughter|girl|niece)$", words, re.I) else ""


def _only_sibling(mention: re.Match[str], siblings: Sequence[Person]) -> Person | None:
    """ "Her brother" is the sibling on record if just one fits."""
    fitting = [person for person in siblings if _gender(mention[0]) in ("", person.pronouns) or not person.pronouns]
    return fitting[0] if mention["sibling"] and len(fitting) == 1 else None
