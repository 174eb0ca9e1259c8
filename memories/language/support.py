"""Whether the parent's words bear out a fact."""

import re
from difflib import SequenceMatcher
from enum import Enum

from memories.language import cues, dates, lexicon
from memories.language.dates import without_dates
from memories.language.quoting import Quote, sentences
from memories.language.reading import CUE_TERMS, FEELINGS, STANDING
from memories.language.words import CONTRACTED_NOT, any_of, plain, term_set, words
from memories.vocabulary import Category

MOST_THAT_MAY_BE_NEW = 2 / 3  # the share of a fact's words that need not be the parent's own
ANSWER_REACH = 40  # a quote answers the question only if it starts within this many characters

_YES = re.compile(
    r"(?:\w+ ){0,3}?(?:yes|yeah|yea|yep|yup|ye|yh|y|aye|correct|exactly|definitely|absolutely|always|very|indeed|both"
    r"|thats (?:right|it)|(?:he|she|they|we|it) (?:is|are|does|do|has|have|did|was|can)|afraid so|constantly|still)\b"
)
_NO = re.compile(r"(?:no|nope|nah|not|never|none|nothing)\b")
_NODS = frozenset(
    words(
        """ok okay k kk right sure fine cool great good thanks thank you ta cheers hm hmm oh ah i see got it noted
        will do maybe perhaps possibly dunno know please interesting lovely perfect bye speak tomorrow ill read up
        look into that"""
    )
)
_UNSURE = re.compile(r"(?:\w+ ){0,2}(?:not sure|no idea|not know|no clue)(?: really| yet| sorry| tbh)?")
_OFFER = any_of(
    r"""would (?:you|it|that), shall i, should i, do you want, want me to, can i, could (?:it|this|that|you), might,
    have you (?:ever )?(?:thought|considered|heard), (?:what|how) about, do you think, make sense, anything else"""
)
_SUPPOSING = re.compile(
    r"(?:(?:and|but|so|just) )?(?:what if|suppose|supposing|imagine|hypothetically|pretend|start with|"
    r"(?:let'?s )?say)\b",
    re.I,
)
_CONDITIONAL = re.compile(
    r"\b(?:(?<!as )(?<!even )if|unless|whether|in case)(?: (?:the |my |a )?\w+(?: ever| were| was| did| had)?)? *$",
    re.I,
)
_ASKS = re.compile(
    r"(?:^|, |\b(?:so|and|but|or) )(?:could|might|does|is|would|should|will) (?:he|she|they|it|this|that|we)"
    r"(?: (?:be|have|get|need|also|possibly))* *$",
    re.I,
)
_DENIAL = re.compile(
    r"\b(?:not (?:have|got|take|on|use|get)(?: an?| any)?|(?:is|hes|shes|its|he|she|was) not|has no|never had(?: an?)?"
    r"|no longer \w+|ruled out) (\w+(?: \w+)?)"
)
_NAME = re.compile(r"\b(?:Mrs?|Ms|Miss|Mx|Dr|is|Attends|at)\.? (?=([A-Z][a-z][\w'-]+))")
_STANDS_FOR_IT = any_of("it, that, one, too, same, this, them")
_SPECIFIC = lexicon.CONDITIONS_AND_MEDICINES
# What a clean wording adds without adding a claim.
_FRAMING = STANDING | CUE_TERMS | FEELINGS | term_set("school year age day time ehcp assessment council issued finds")


_SAYS_NOTHING = term_set(
    """not no never longer monday tuesday wednesday thursday friday saturday sunday yesterday today last week month
    january february march april may june july august september october november december"""
)
_TAKEN_BACK = re.compile(
    rf"(?:but |well,? )?(?:(?:he|she|they|it)(?: (?:does|do|has|is) not| {CONTRACTED_NOT}|'s not)\W*$|(?:that|which"
    r"|this)(?: is|'s) "
    r"(?:just |complete |total )?(?:rubbish|nonsense|wrong|not true|a lie))",
    re.I,
)
# "... he has epilepsy, he hasn't but it would help"
_ADMITTED_UNTRUE = re.compile(
    rf", (?:he|she|they) (?:(?:does|do|has|is) not|{CONTRACTED_NOT})(?: really)?,? but\b", re.I
)
_DISPLACED = re.compile(
    r"\b(?:instead of|rather than|in place of|(?:taken|took) over from|used to be) (?:the |an? )?$", re.I
)


class Support(Enum):
    NONE = "none"
    WEAK = "weak"
    GOOD = "good"


def question_in(assistant_text: str) -> str:
    """What the assistant asked, without what it recited or offered."""
    said = sentences(plain(assistant_text[-1500:]))
    return " ".join(text for text in said if text.endswith("?") and not _OFFER.search(text))


def is_fragment(fact: str) -> bool:
    """Whether the fact says nothing by itself: "Retired in June", "Has not used it since Easter"."""
    claim = cues.main_clause(fact).strip()
    content = term_set(cues.ENDED.sub(" ", without_dates(claim))) - _SAYS_NOTHING
    dangling = re.search(r"(?<![Ll]egs )\bit(?: out| up)?$", claim) and len(content) <= 2 and " and " not in claim
    is_whole = cues.OFF_ROLL.search(fact) or re.search(r"\b(?:diagnosis|support|[Dd]iagnosed (?:in|on|last))\b", fact)
    return bool(dangling) or not (content or is_whole or term_set(fact[len(claim) :]))


def is_supposed(quote: Quote, category: Category) -> bool:
    """Whether the quoted words are inside a "what if" or a question, and so claim nothing."""
    said = plain(quote.text)
    if _SUPPOSING.match((quote.lead_in + said).strip()) or quote.lead_in.lower().endswith("what if "):
        return True
    first = said.split()
    openings = [quote.lead_in[-80:] + " ".join(first[:count]) for count in range(3)]
    # "If you block the door he panics" is a habit, not a supposition.
    is_habit = category in (Category.BEHAVIOUR, Category.PREFERENCE) and not re.search(r"\bwould\b|\?", quote.tail)
    asked = quote.tail.endswith("?") or quote.tail[-1:] not in (".", "!")
    return any((not is_habit and _CONDITIONAL.search(text)) or (asked and _ASKS.search(text)) for text in openings)


def support_for(fact: str, quote: Quote, *, question: str, context: frozenset[str]) -> Support:
    """`context` holds the terms of all that the parent has said in the window, which may explain an "it" or a "she"."""
    spoken = words(quote.text)
    said = " ".join(spoken)
    if _NODS.issuperset(spoken) or _UNSURE.fullmatch(said):
        return Support.NONE
    claimed, quoted, asked = term_set(without_dates(fact)), term_set(quote.text), term_set(question)
    in_quote = {term for term in term_set(fact) if term in quoted or _misspelt(term, quoted)}
    missing = claimed - in_quote - asked - context
    missing -= {"anxiety"} if "anxious" in fact else set()  # a feeling, not a diagnosis
    names = term_set(" ".join(_NAME.findall(without_dates(fact))))
    if missing & (_SPECIFIC | names) or any(term[0].isdigit() and term not in ("1", "2") for term in missing):
        return Support.NONE
    answers = bool(asked & claimed) and quote.start < ANSWER_REACH
    if _contradicts(fact, quote, is_bare_no=answers and bool(_NO.match(said)) and not in_quote):
        return Support.NONE
    content = claimed - _FRAMING or claimed
    if not in_quote and claimed and not (answers and (_YES.match(said) or _NO.match(said))):
        refers = (_STANDS_FOR_IT.search(said) or answers) and not content <= missing
        return Support.WEAK if refers or not (claimed & _SPECIFIC or content <= missing) else Support.NONE
    # A condition must be in the quote, its sentence or the question: elsewhere, it may be someone else's.
    if (claimed & _SPECIFIC) - in_quote - asked - term_set(quote.before + quote.tail) and not cues.ENDED.search(fact):
        return Support.WEAK
    return Support.WEAK if len(content & missing) > MOST_THAT_MAY_BE_NEW * len(content) else Support.GOOD


def _misspelt(term: str, said: frozenset[str]) -> bool:
    """Whether one of the parent's words is this one, typed in a hurry or cut short."""
    candidates = (word for word in said - _SPECIFIC if len(term) > 3 and len(word) > 2 and word[0] == term[0])
    return any(
        term.startswith(word) or SequenceMatcher(None, word[: len(term) + 2], term[: len(word) + 2]).ratio() >= 0.75
        for word in candidates
    )


def _contradicts(fact: str, quote: Quote, *, is_bare_no: bool) -> bool:
    """Whether the fact affirms what the parent denied."""
    claimed = term_set(fact)
    qualified = (cues.ENDED, cues.REFUSED, cues.SUSPECTED, cues.AWAITED, cues.REQUESTED)
    if claimed & {"not", "no", "never"} or any(cue.search(fact) for cue in qualified):
        return False
    if _DISPLACED.search(quote.lead_in) and dates.tense(fact) != dates.PAST:
        return True
    if (
        claimed & _SPECIFIC
        and len(quote.tail) < 30
        and any(map(_TAKEN_BACK.match, (quote.next_sentence, quote.tail.lstrip(", "))))
    ):
        return True
    if claimed & _SPECIFIC and _ADMITTED_UNTRUE.search(quote.tail[:80]):
        return True
    near = " ".join([*words(quote.lead_in[-25:].rpartition(",")[2])[-3:], *words(quote.text)])
    denied = {
        term for phrase in _DENIAL.findall(near) for term in term_set(phrase.split()[0]) | term_set(phrase) & _SPECIFIC
    }
    return is_bare_no or bool(claimed & denied & {*_SPECIFIC, *lexicon.THERAPIES, "ehcp"})
