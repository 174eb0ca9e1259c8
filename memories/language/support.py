"""Whether the parent's words bear out a fact."""

import re
from difflib import SequenceMatcher
from enum import IntEnum

from memories.language import cues, lexicon
from memories.language.dates import without_dates
from memories.language.quoting import Quote
from memories.language.reading import FEELINGS, STANDING
from memories.language.words import any_of, plain, term_set, words

SHORT_ANSWER_WORDS = 8

_YES = re.compile(
    r"(?:\w+ ){0,3}?(?:yes|yeah|yea|yep|yup|ye|yh|y|aye|correct|exactly|definitely|absolutely|always|very|indeed|it (?:is|was|does)|"
    r"thats (?:right|it)|(?:he|she|they|we) (?:is|are|does|do|has|have|did|was|can)|afraid so|constantly|all the time|still)\b"
)
_NO = re.compile(r"(?:no|nope|nah|not|never|none|nothing)\b")
_NOD = re.compile(
    r"(?:(?:ok|okay|k|kk|right|sure|fine|cool|great|good|thanks|thank you|ta|cheers|hmm+|oh|ah|i see|got it|noted|will do|maybe|perhaps|"
    r"possibly|dunno|not sure|no idea|i not know|please|interesting|lovely|perfect|bye|speak tomorrow|ill \w+(?: \w+)*) ?)*"
)
_OFFER = any_of(
    r"would (?:you|it|that), shall i, should i, do you want, want me to, can i, could (?:it|this|that|you), might, "
    r"have you (?:ever )?(?:thought|considered|heard), (?:what|how) about, do you think"
)
_SUPPOSED = re.compile(
    r"\b(?:what if|suppose|supposing|imagine|hypothetically|in case|let'?s say|say (?:he|she|we|they)|(?<!as )(?<!even )if|unless|whether)"
    r"(?: (?:he|she|they|we|i|it|school|the \w+|my \w+|a child|\w+)(?: ever| were| was| did| had)?)? *$",
    re.I,
)
_OPENS_SUPPOSING = re.compile(r"(?:what if|suppose|supposing|imagine|hypothetically|let'?s say)\b", re.I)
_ASKS = re.compile(
    r"(?:^|, |\b(?:so|and|but|or) )(?:could|might|does|do you think|is|would|should|will) (?:he|she|they|it|this|that|we)"
    r"(?: (?:be|have|get|need|also|possibly))* *$",
    re.I,
)
_SPECIFIC = {*lexicon.CONDITIONS, *lexicon.MEDICINES} - {"anxiety"}
# What a clean wording adds without adding a claim.
_FRAMING = (
    STANDING
    | FEELINGS
    | term_set("school year age day time ehcp plan assessment council issued held finds difficult struggles")
)


class Support(IntEnum):
    NONE = 0
    WEAK = 1
    GOOD = 2


def question_in(assistant_text: str) -> str:
    """What the assistant asked, without what it recited or offered."""
    sentences = re.split(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)\s+|\n", plain(assistant_text[-1500:]))
    return " ".join(s for s in sentences if s.rstrip().endswith("?") and not _OFFER.search(s))


def is_supposed(quote: Quote) -> bool:
    """Whether the quoted words are inside a "what if" or a question, and so claim nothing."""
    lead_in, said = quote.lead_in[-80:], plain(quote.text)
    if _OPENS_SUPPOSING.match(said) or _OPENS_SUPPOSING.match(quote.lead_in.strip()):
        return True
    opening = lead_in + " ".join(said.split()[:1])
    return any(_SUPPOSED.search(text) or _ASKS.search(text) for text in (lead_in, opening))


def support_for(fact: str, quote: Quote, *, question: str, context: frozenset[str]) -> Support:
    """`context` holds the terms of all that the parent has said in the window, which may explain an "it" or a "she"."""
    said = " ".join(words(quote.text))
    claimed = term_set(without_dates(fact))
    quoted, asked = term_set(quote.text), term_set(question)
    if _NOD.fullmatch(said):
        return Support.NONE
    missing = {term for term in claimed - quoted - asked - context if not _misspelt(term, quoted)}
    if missing & _SPECIFIC:
        return Support.NONE
    if any(term.isdigit() and int(term) > 2 for term in missing if len(term) < 9) or missing & _names(fact):
        return Support.NONE
    content = claimed - _FRAMING or claimed
    in_quote = {term for term in claimed if term in quoted or _misspelt(term, quoted)}
    answers = bool(asked & claimed) and quote.start < 40
    if not in_quote and claimed and not (answers and (_YES.match(said) or _NO.match(said) or len(said.split()) > 1)):
        return Support.NONE if claimed & _SPECIFIC or content <= missing else Support.WEAK
    if _contradicts(fact, quote, claimed, answers):
        return Support.NONE
    return Support.WEAK if len(content & missing) > 0.67 * len(content) else Support.GOOD


def _misspelt(term: str, said: frozenset[str]) -> bool:
    """Whether one of the parent's words is this one, typed in a hurry or cut short."""
    return len(term) > 3 and any(
        word[0] == term[0]
        and len(word) > 2
        and (
            term.startswith(word)
            or word.startswith(term)
            or SequenceMatcher(None, word, term[: len(word) + 2]).ratio() >= 0.75
        )
        for word in said - _SPECIFIC
    )


def _names(fact: str) -> frozenset[str]:
    return term_set(
        " ".join(re.findall(r"\b(?:Mrs?|Ms|Miss|Mx|Dr|is|Attends|at)\.? ([A-Z][a-z][\w'-]+)", without_dates(fact)))
    )


def _contradicts(fact: str, quote: Quote, claimed: frozenset[str], answers: bool) -> bool:
    """Whether the fact affirms what the parent denied."""
    if claimed & {"not", "no", "never", "dislike"} or cues.ENDED.search(fact) or cues.REFUSED.search(fact):
        return False
    if cues.SUSPECTED.search(fact) or cues.AWAITED.search(fact) or cues.REQUESTED.search(fact):
        return False
    said = " ".join(words(quote.text))
    if answers and _NO.match(said) and len(said.split()) <= 2 and not claimed & term_set(quote.text):
        return True
    near = " ".join(words(quote.lead_in[-25:].rpartition(",")[2])[-3:]) + " " + said
    denied = re.findall(
        r"\b(?:not (?:have|got|take|on|use|get)(?: an?| any)?|(?:is|hes|shes|its|he|she) not|has no|never had(?: an?)?|no longer \w+) (\w+)",
        near,
    )
    return bool(claimed & term_set(" ".join(denied)) & {*_SPECIFIC, *lexicon.THERAPIES, "ehcp"})
