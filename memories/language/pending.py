"""Suspected is not diagnosed: tells from the parent's words that a thing is not yet so, and makes the fact say it."""

import re

from memories.language import cues
from memories.language.quoting import Quote
from memories.language.words import any_of, plain
from memories.vocabulary import Category

_CERTAIN = any_of(
    r"(?<!not )(?<!n't )(?<!not been )(?<!n't been )(?<!yet )(?<!formally )(?<!officially )(?:diagnosed|confirmed), dx'?d"
)
_CLAUSE_BREAK = re.compile(r"[,;:(]| - |\b(?:and|but|so|because|cos|as|with|now|which|who|plus)\b", re.I)
_WAITING = any_of(
    r"waiting (?:list|for|on), awaiting, pathway, referred (?:for|to), (?:applied|asked|asking|applying) for"
)
_ADVICE_HEADING = any_of(r"recommend\w*, suggest\w*, next steps, strategies, advice, proposed")
_OPENING_VERB = re.compile(
    r"(?:has a diagnosis of|(?:is |was )?diagnosed (?:with|as)|has got|has|gets|receives|uses|takes|wears|needs) ", re.I
)


def not_yet_so(quote: Quote, category: Category, *, heading: str, in_document: bool) -> str:
    """ "suspected", "recommended" or "awaited" if the words around the quote say so; otherwise empty."""
    said = plain(quote.text)
    clause = " ".join(_CLAUSE_BREAK.split(quote.lead_in)[-1].split()[-6:]) + " " + said
    if category is Category.DIAGNOSIS:
        opening = " ".join(clause.split()[: len(clause.split()) - len(said.split()) + 6])
        doubted = (
            cues.SUSPECTED.search(opening)
            or _WAITING.search(opening)
            or re.search(r"\btraits\b", said + quote.tail[:8])
        )
        return "suspected" if doubted and not _CERTAIN.search(clause) else ""
    if category not in (Category.PROVISION, Category.SCHOOL):
        return ""
    if in_document:
        advised = cues.RECOMMENDED.search(quote.lead_in + said) or _ADVICE_HEADING.search(heading)
        return "recommended" if advised and not re.search(r"\b(?:currently|already)\b", clause) else ""
    if re.search(r"\b(?:recommend(?:s|ed)?|suggest(?:s|ed)|would benefit from)\b(?! by)", clause, re.I):
        return "recommended"
    return "awaited" if _WAITING.search(clause) else ""


def worded_as_pending(fact: str, category: Category, why: str) -> str:
    """The fact, reworded if need be so that nobody could take it for settled."""
    if cues.is_pending(fact, category):
        return fact
    opening = _OPENING_VERB.match(fact)
    if category is Category.DIAGNOSIS:
        if opening:
            return f"Suspected {fact[opening.end() :]}"
        if fact.startswith("Is "):
            return f"May be {fact[3:]}"
    if opening and why in ("recommended", "awaited"):
        return f"{'Recommended:' if why == 'recommended' else 'Awaiting'} {fact[opening.end() :]}"
    return f"{fact} ({'recommended' if why == 'recommended' else 'not yet confirmed'})"
