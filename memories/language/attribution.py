"""Whom a statement is about: the child, a brother or sister, the parent or someone else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memories.extraction.types import Person
from memories.language import lexicon
from memories.language.quoting import REACH, Quote
from memories.language.words import plain, term_set, terms

_SIBLING = r"brother|sister|sibling|twin|bro|sis"
_ADULT = r"husband|wife|partner|dad|father|mum|mother|dh|ex|grandma|gran|grandad|nan|nana|aunt|auntie|uncle|parent"
_OTHER = r"cousin|nephew|niece|friend|mate|neighbour|classmate|colleague"
_OWNER = r"(?:my|our|his|her|their|[a-z]+'s)"
_KIND = r"(?:(?:older|younger|elder|big|little|wee|baby|twin|half|step|best|own|other)[ -]?){0,2}"
_CHILD = r"son|daughter|boy|girl|lad|child|kid|pupil|one|eldest|youngest"
_MENTION = re.compile(
    rf"\b(?:(?:{_OWNER}|an?) {_KIND}(?:{_OTHER}|{_SIBLING})'?s {_KIND}(?:{_CHILD})|(?:my|our) {_KIND}(?:{_SIBLING})"
    rf"|(?:{_OWNER}|an?) {_KIND}(?:{_OTHER})|(?:another|a|some) (?:{_CHILD}) (?:in|at|from) (?:\w+ ){{0,2}}?(?:class"
    r"|school|year)"
    rf"|(?P<sibling>{_OWNER} {_KIND}(?:{_SIBLING})|my other (?:{_CHILD}))|(?P<adult>{_OWNER} {_KIND}(?:{_ADULT}))"
    rf"|(?P<ours>(?:my|our) {_KIND}(?:grand)?(?:{_CHILD})|d[sd]\d?)|(?P<word>[^\W\d]+))\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:(?P<he>he|hes|his|him)|(?P<she>she|shes|her))\b", re.I)
# What follows the subject of a statement about that person's own needs or life.
_OWN_LIFE = re.compile(
    r"(?:,? \(?(?-i:[A-Z])\w+\)?,?)?(?: \(\d+\))?(?: who| also| just| already| still| now)*"
    r"(?:'s(?= (?:got|been|come|gone|just|on|an?|in|at|autistic|dyslexic)\b)"
    r"|(?= (?:has|have|is|was|got|gets|takes|goes|attends|started|had|loves|hates|uses|needs|sees)\b))",
    re.I,
)
_SHARED = re.compile(r"\b(?:both|all|like|same as|so (?:is|does|has)|(?:he|she) and)\b", re.I)
_BACK_TO_THE_CHILD = re.compile(r"\b(?:anyway|whereas|back to|as for|but (?:he|she))\b", re.I)
_PARENT_HAS = re.compile(
    r"(?<![\"'])\b(?:i am|i'?m|i have|i had|i'?d|i'?ve|i was|i got|i suffer|i take|put me|diagnosed me|my own|my)"
    r"(?: (?:also|just|been|recently|now|got|on|with|from|diagnosed|being|assessed|for|taking|severely|severe"
    r"|\d+ weeks|pregnant|gestational|postnatal|probably|an?))*"
    r" (?=(\w+(?: \w+){0,2}))",
    re.I,
)
_RELATIVE = re.compile(rf"(?:the |{_OWNER} )?{_KIND}(?:{_SIBLING}|{_OTHER}|(?P<adult>{_ADULT}))s?\b", re.I)
_HEALTH = lexicon.CONDITIONS_AND_MEDICINES | term_set("counselling antidepressants pregnant")


@dataclass(frozen=True)
class Other:
    """Someone who is not the child: a sibling on record, or anyone else."""

    sibling: Person | None = None


def named(name: str, people: Sequence[Person]) -> Person | None:
    """The person whose first name is the first word of `name`."""
    wanted = _first_word(name)
    return next((person for person in people if _first_word(person.name) == wanted), None)


def _first_word(text: str) -> str:
    return re.split(r"[\s'’-]", text.strip(), maxsplit=1)[0].casefold()


def subject_of_fact(fact: str, child: Person, siblings: Sequence[Person]) -> tuple[Other | None, str]:
    """Whom a fact such as "Maya has dyslexia" names as its subject, and the fact without that subject."""
    relative = _RELATIVE.match(fact)
    sibling = named(fact, siblings)
    end = relative.end() if relative else len(_first_word(fact))
    verb = _OWN_LIFE.match(fact, end) if relative or sibling else None
    if not verb or _mentions_child(fact[end:], child) or re.search(r"\b(?:child|carer)\b", fact):
        return None, fact
    if relative and relative["adult"]:
        # A parent's doings are part of the child's story. A parent's health is not.
        return (Other() if term_set(fact) & _HEALTH and not re.search(r"suspect|ask|refer", fact) else None), fact
    rest = fact[verb.end() :].strip()
    if relative and re.search(_SIBLING, relative[0], re.I):
        sibling = _only_sibling(relative[0], siblings)
    return Other(sibling), rest[:1].upper() + rest[1:]


def is_parents_own_health(fact: str, quote: Quote) -> bool:
    """Whether the condition or medicine in the fact is one that the parent says they have or take themselves."""
    said = quote.lead_in[-30:] + plain(quote.text)
    health = term_set(fact) & _HEALTH
    theirs = [
        term
        for found in _PARENT_HAS.finditer(said)
        if not found[1].lower().startswith(("son", "daughter", "child", "now "))
        for term in terms(found[1])[:1]
    ]
    return any(theirs.count(term) >= terms(said).count(term) > 0 for term in health) and not _SHARED.search(
        said + quote.tail
    )


def subject_of_quote(quote: Quote, child: Person, siblings: Sequence[Person], *, earlier: str = "") -> Other | None:
    """The person other than the child whom the quoted words are about. `earlier` is the parent's previous turn."""
    said, names = plain(quote.text), {_first_word(person.name) for person in (child, *siblings)}
    before = f"{plain(earlier[-REACH:])}\n{quote.before}"[-REACH:] if earlier else quote.before
    text = before + said
    mentions = [
        found
        for found in _MENTION.finditer(text)
        if found.start() <= len(before) and (not found["word"] or found["word"].casefold() in names)
    ]
    if not mentions or _SHARED.search(quote.lead_in[-60:] + said) or _mentions_child(said, child, by_pronoun=False):
        return None
    last = mentions[-1]
    who = _identify(last, child, siblings)
    is_object = re.search(r"\b(?:with|to|at|from|than|for|by|of|hits?|bites?) $", text[: last.start()], re.I)
    is_topic = _OWN_LIFE.match(text, last.end()) or text[: last.start()].endswith("about ")
    is_joint = re.search(rf"\b{re.escape(_first_word(child.name))} and $", text[: last.start()], re.I) and re.match(
        r" (?:have|are|were)\b", text[last.end() :]
    )
    if who == child or (last["ours"] and not who) or is_object or is_joint or not is_topic:
        return None
    between = text[last.end() : len(before)]
    pronouns = [found.lastgroup for found in _PRONOUN.finditer(between + " " + " ".join(said.split()[:4]))]
    if last.start() == len(before) or not pronouns:
        adjacent = len(between.split()) <= 3 and not re.search(r"[.!?,;\n]", between)
        about_health = not last["adult"] or term_set(said) & _HEALTH
        return Other(who) if adjacent and about_health and not _mentions_child(text[last.end() :], child) else None
    theirs = who.pronouns if who else _gender(last[0])
    if last["adult"] or theirs not in ("", pronouns[-1]) or _BACK_TO_THE_CHILD.search(between):
        return None
    # "Her brother has ADHD. He takes melatonin" is plain if the child is a she. Between two brothers, ask.
    if child.pronouns in ("he", "she") and child.pronouns not in pronouns:
        return Other(who)
    return Other(who) if who and set(pronouns) == {theirs} else None


def _identify(mention: re.Match[str], child: Person, siblings: Sequence[Person]) -> Person | None:
    people = (child, *siblings)
    if mention["word"]:
        return named(mention[0], people)
    if mention["sibling"]:
        return _only_sibling(mention[0], siblings)
    place = mention[0].lower().split()[-1]
    if mention["ours"] and place in ("eldest", "youngest") and all(person.date_of_birth for person in people):
        return (min if place == "eldest" else max)(people, key=lambda person: str(person.date_of_birth))
    return None


def _mentions_child(text: str, child: Person, *, by_pronoun: bool = True) -> bool:
    pronoun = by_pronoun and any(found.lastgroup == child.pronouns for found in _PRONOUN.finditer(text))
    return pronoun or any(named(word, [child]) for word in text.split())


def _gender(mention: str) -> str:
    if re.search(r"(?:brother|bro|son|boy|lad|nephew)$", mention, re.I):
        return "he"
    return "she" if re.search(r"(?:sister|sis|daughter|girl|niece)$", mention, re.I) else ""


def _only_sibling(mention: str, siblings: Sequence[Person]) -> Person | None:
    """ "Her brother" is the sibling on record, if just one fits."""
    fitting = [person for person in siblings if not person.pronouns or _gender(mention) in ("", person.pronouns)]
    return fitting[0] if len(fitting) == 1 else None
