"""Splits a wording that holds several facts, so that each can be confirmed, changed or forgotten by itself."""

import re

from memories.extraction.builtin import people
from memories.extraction.builtin.grammar import capitalised, is_clause
from memories.extraction.builtin.patterns import ADVERB, YEAR_GROUP
from memories.language import cues, lexicon
from memories.language.words import term_set
from memories.vocabulary import Category

_IS_IN = (
    rf"(?:(?:{ADVERB}|is|has|in|an?|started|begun|began|joined|gone|moved|up|into|to|attends|\w+ (?:weeks|months)) )*"
)
_YEAR_AT_SCHOOL = re.compile(
    rf"{_IS_IN}(?P<year>{YEAR_GROUP})(?: pupil| student| class)?(?: now)?,? (?:at|in(?= (?-i:[A-Z]))) "
    r"(?!the moment|age|\d|(?:Jan|Sept)\w+)(?P<school>.+)",
    re.I,
)
_SCHOOL_IN_YEAR = re.compile(
    r"(?:attends|goes to|(?:is )?(?:on roll )?at|(?:is )?in(?= (?-i:[A-Z]))) (?P<school>.+?),? (?:and |where |\()?"
    rf"(?:s?he )?(?:is )?(?:in )?(?<!from )(?<!since )(?<!until )(?<!for )(?P<year>{YEAR_GROUP})\)?",
    re.I,
)
_LISTED = re.compile(
    r"(?P<verb>(?:(?:has been|was|is) )?diagnosed with|has (?:a )?diagnos[ie]s of|has|is|takes|is on|on) (?P<items>.+)",
    re.I,
)
_GOVERNING = re.compile(
    r"(?:\w+ ){0,3}?(?:says|specifies|gives (?:him|her)|recommend(?:s|ed):?|suggested|asked for|applied for|awaiting)"
    r"(?= (?!it|s?he|that|they))",
    re.I,
)
_AND = re.compile(r",? (?:and|plus|as well as) (?:also )?|, ")
_NAMED = {Category.DIAGNOSIS: lexicon.CONDITIONS.keys(), Category.PROVISION: lexicon.MEDICINES.keys()}
_WITH_SOMEONE = re.compile(r"(?P<help>(?:has|gets|does|receives|attends) .+?),? (?:with|from|by) (?P<person>.+)", re.I)


def governing_words(previous: str) -> str:
    """The "IDP says" of "IDP says a scribe", which is true of the next item in the list too."""
    found = _GOVERNING.match(previous)
    return found[0] if found else ""


def split(fact: str, category: Category) -> list[tuple[str, Category]]:
    """The single facts, each with its category."""
    if category is Category.DIAGNOSIS and fact.startswith("Takes "):
        category = Category.PROVISION
    if cues.OFF_ROLL.search(fact):
        return [(fact, Category.SCHOOL)]  # or it would not end the school
    if category is Category.SCHOOL and (found := _YEAR_AT_SCHOOL.fullmatch(fact) or _SCHOOL_IN_YEAR.fullmatch(fact)):
        return [(f"In {found['year']}", category), (f"Attends {found['school']}", category)]
    if category in _NAMED and (found := _LISTED.fullmatch(fact)):
        items = _AND.split(found["items"])
        # Only a list of known names is split: "speech and language disorder" is one thing.
        if all(term_set(item) & _NAMED[category] and not is_clause(item) for item in items):
            return [(f"{found['verb']} {item}", category) for item in items]
    found = _WITH_SOMEONE.fullmatch(fact) if category is Category.PROVISION else None
    if found and (person := people.introduced(found["person"], earlier="")):
        return [(found["help"], category), (capitalised(person), Category.PROFESSIONAL)]
    return [(fact, category)]
