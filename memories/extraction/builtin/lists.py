"""Splits a wording that holds several facts, so that each can be confirmed, changed or forgotten by itself."""

import re

from memories.extraction.builtin.grammar import YEAR_GROUP, is_clause
from memories.language import lexicon
from memories.language.words import term_set
from memories.vocabulary import Category

_YEAR_AT_SCHOOL = re.compile(
    rf"(?:(?:is|in|an?|now|currently) )*(?P<year>{YEAR_GROUP})(?: pupil| student)?(?: now)?,? (?:at|in(?= (?-i:[A-Z]))) (?!the moment)(?P<school>.+)",
    re.I,
)
_SCHOOL_IN_YEAR = re.compile(
    rf"(?:attends|goes to|is at) (?P<school>.+?),? (?:and |where )?(?:s?he )?(?:is )?(?:in )?(?P<year>{YEAR_GROUP})(?: now)?",
    re.I,
)
_LISTED = re.compile(
    r"(?P<verb>(?:(?:has been|was|is) )?diagnosed with|has (?:a )?diagnos[ie]s of|has|is|takes|is on|on) (?P<items>.+)",
    re.I,
)
_AND = re.compile(r",? (?:and|plus|as well as) (?:also )?|, ")
_NAMED = {Category.DIAGNOSIS: lexicon.CONDITIONS.keys(), Category.PROVISION: lexicon.MEDICINES.keys()}


def split(fact: str, category: Category) -> list[str]:
    if category is Category.SCHOOL and (found := _YEAR_AT_SCHOOL.fullmatch(fact) or _SCHOOL_IN_YEAR.fullmatch(fact)):
        return [f"In {found['year']}", f"Attends {found['school']}"]
    if category in _NAMED and (found := _LISTED.fullmatch(fact)):
        items = _AND.split(found["items"])
        # Only a list of known names is split: "speech and language disorder" is one thing.
        if all(term_set(item) & _NAMED[category] and not is_clause(item) for item in items):
            return [f"{found['verb']} {item}" for item in items]
    return [fact]
