"""The ways of documents, where "I" is a doctor or the child, and facts stand in tables and lists."""

import re

from memories.extraction.builtin.grammar import PLAIN_VERBS, is_clause, lowered, third_person
from memories.extraction.builtin.patterns import ADVERB, PARTICIPLE, rewrite, rules
from memories.extraction.builtin.people import ROLE
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.voice import PRONOUN_I, forms_of
from memories.extraction.types import Person
from memories.language import cues
from memories.language.words import any_of
from memories.vocabulary import Category

_PARENTS_VIEWS = any_of(r"parent\w*, famil\w*, carers?, mum, dad")
_CHILDS_VIEWS = any_of(r"views, voice, me, my, I, Section A, profile, aspirations")
_PROVISION = any_of(r"Section (?:[FGH]\d?|2[BC]), provision")
_AUTHOR = rules(
    (r"^(?:I|we) (?:would |therefore |also |strongly )*(?:recommend|suggest|advise)(?: that)? ", "recommended: "),
    (r"^(?:I|we) (?:have )?(?:given|made|confirmed) (?:him |her )?(?=a diagnosis)", "he has "),
    (r"^(?:I|we) (?:consider|conclude|find|found|noted?|observed?|understand) that ", ""),
    (r"^(?:I|we) saw (?:him|her)\b", "he was seen"),
    (rf"^(?:I|we)(?= (?:have )?(?:{ADVERB} )?{PARTICIPLE} (?:him|her)\b)", "they"),
    (rf"{PRONOUN_I}|\bwe\b", "the writer"),
    (rf"(?<=the writer )((?:{ADVERB} )?)(\w+)", lambda found: found[1] + third_person(found[2])),
    (r"\b(?:my|our)\b(?: colleague)?", "the"),
    (rf"\byour (?={ROLE.pattern})", "the "),
    (r"\byour\b", "the family's"),
    (r"\byou\b", "we"),
)
_LAYOUT = rules(
    (r"^(?:Section )?(?-i:[A-K])\d?[.:] ", ""),
    (r"^(?:name of |current )?(?:school|setting|placement)(?: name| attended)?: ", "attends "),
    (r"^([^:;]+); (.+: .+)", lambda row: f"{row[1]} ({_without_capitals(row[2])})"),
)


def in_third_person(text: str, span: Span, child: Person, heading: str) -> str:
    """Who "I" is depends on the section. A parent's words are left to be dealt with as they are in a chat."""
    text = rewrite(text, _LAYOUT)
    is_about_self = span.category in (Category.PREFERENCE, Category.BEHAVIOUR) and not re.search(
        r"\b(?:s?he|him)\b", text
    )
    if _PARENTS_VIEWS.search(heading) and not (is_about_self and re.match(r"I |My ", text)):
        return text
    if not (is_about_self or _CHILDS_VIEWS.search(heading)) or re.search(r"\b(?:s?he|him)\b", text):
        return rewrite(text, _AUTHOR)
    subject, object_, possessive = forms_of(child)
    text = re.sub(
        rf"(?:(^)|){PRONOUN_I} ((?:{ADVERB} )*)(\w+)",
        lambda found: f"{subject if found[1] is None else 'he'} {found[2]}{third_person(found[3])}",
        text,
    )
    return re.sub(r"\b[Mm]y\b", possessive, re.sub(r"\bme\b", object_, text))


def as_entry(fact: str, span: Span, heading: str) -> str:
    """What a plan promises and what a report advises, neither of which is the same as having it."""
    if span.category is Category.EHCP and _PROVISION.search(heading) and not cues.ON_PAPER.search(fact):
        promised = re.sub(
            r"^(?:(?:will|must) (?:receive|have|attend|be given|be provided with)|has|gets) ", "", lowered(fact)
        )
        return fact if is_clause(promised) else f"plan specifies {promised}"
    action = lowered(fact).removeprefix("to ")
    if span.status == "pending" and action.partition(" ")[0] in PLAIN_VERBS | {"trial"}:
        return f"recommended: {action}"
    return fact


def _without_capitals(cells: str) -> str:
    cells = re.sub(r"\b[A-Z][a-z]+(?=[ a-z]*:)", lambda label: label[0].lower(), cells)
    return cells.replace(" (", ", ").replace(")", "")
