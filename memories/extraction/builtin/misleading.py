"""Mistakes of the writer's that read well, and so get past the tagger's check of a wording."""

import re

from memories.extraction.builtin.spans import NEARBY, Span
from memories.language import cues, lexicon
from memories.language.likeness import TRAITS
from memories.language.quoting import REACH
from memories.language.states import PLANS
from memories.language.support import ANSWER_REACH
from memories.language.words import CONTRACTED_NOT, any_of, plain, term_set, terms, words
from memories.vocabulary import Category

_DENIED = re.compile(rf"\b(?:not|never|cannot|nae|{CONTRACTED_NOT}) ((?:\w+ ){{0,2}}\w+)", re.I)
_CLAUSE_BREAK = re.compile(r"[.!?\n]|\b(?:and|but|so)\b", re.I)
_NONE_OF = re.compile(r"\bno (\w+)(?=[,.;!]|$)", re.I)
_HAD_OR_NOT = term_set("EHCP plan").union(lexicon.CONDITIONS)
_DENIES_IN_OTHER_WORDS = any_of("dislikes, hates, upset, scared, struggles, only, unless, needs")
_POINTLESS = re.compile(
    r"(?:Person|Lady|Woman|Man|One) is |(?:EHCP?|Plan) is (?:Mrs?|Ms|Miss|Mx|Dr) "
    r"|(?:Has|Sees) an? (?:chap|man|lady|woman) |(?:Was d|D)iagnosed (?:by|in|at|on|last)\b(?!.* (?:with|as) )"
)
_BROKEN_OFF = re.compile(r" (?:and|or|but|the|an?|if|when|because|their)$")
_TWO_PERIODS = re.compile(
    r"\ba (?:week|month)\b(?: every (?:week|month)|(?:(?!\b(?:and|but|from|not|instead) ).)* a week$)"
)
_NOT_SEEN = any_of("no (?:evidence|signs?|indication) of")
_NOBODY = any_of("nobody, no.one")
_WHICH_ONE = any_of("private, independent, supervising, supply, deputy")
_EXCEPT = any_of("except, apart from, other than")
_PART_OF_THE_DAY = any_of("(?:in|during) the day(?:time)?, daytime, at night")
_NOT_QUITE = any_of(r"hardly(?! any| ever), barely(?! any| ever), (?:nearly|almost) (?!always)\w+(?:s|ed)")
_IN_THEORY = any_of("would, might, could")
_HELPS = any_of("helps?, works?, calms?, calmed")
_NO_LONGER_HAS = re.compile(r"No longer (?:has|sees|gets) (?:an? |the |his |her )?(?P<what>.+)")
_HANDED_ON = any_of("changed, changing, swapped, switched, new, old, previous, another")
_OTHER_PLANS = PLANS - {"ehcp", "plan"}
_SUPPORT = {*lexicon.THERAPIES, *lexicon.MEDICINES, "sen_support"}
_NONE_YET = re.compile(r"\bno \w+(?: \w+)? yet\b", re.I)
_FULL_NAME = re.compile(r"(?<= is )(?!(?:Mrs?|Ms|Miss|Mx|Dr) )[A-Z][a-z]+ [A-Z][a-z]+$")
_TAKES = re.compile(r"(?:Takes|No longer takes) (?:an? |the )?(?P<thing>\w+)$")
_NO_MEDICINE = term_set("Makaton PECS").union(lexicon.THERAPIES, lexicon.CONDITIONS, lexicon.OTHER_TERMS) - {
    "medication"
}
_GIVEN_UP = re.compile(
    r"\b(?:off|swapped|replaced|(?:swapped|switched|changed|moved)(?: him| her| them)? from|instead of) "
    r"(?:the |his |her )?(?!him|her|them|from|off)(\w+)",
    re.I,
)


def misleads(fact: str, span: Span) -> bool:
    """Whether it lacks its point or its "not", keeps a medicine that was given up, or says more than was said."""
    mistakes = (
        _has_no_point,
        _says_how_often_twice,
        _loses_what_was_named,
        _drops_a_not,
        _drops_a_limit,
        _ends_what_goes_on,
        _awaits_what_is_only_lacking,
        _names_another_plan,
        _joins_two_names,
        _takes_no_medicine,
        _keeps_what_was_given_up,
    )
    return any(mistake(fact, span) for mistake in mistakes)


def _has_no_point(fact: str, _: Span) -> bool:
    is_pointless = _POINTLESS.match(fact) and term_set(fact).isdisjoint(lexicon.CONDITIONS)
    return bool(is_pointless or _BROKEN_OFF.search(fact) or not words(fact) or fact.count("(") != fact.count(")"))


def _says_how_often_twice(fact: str, _: Span) -> bool:
    """As "Has OT once a month every week" would from news of a change."""
    return bool(_TWO_PERIODS.search(fact))


def _keeps_what_was_given_up(fact: str, span: Span) -> bool:
    given_up = term_set(" ".join(_GIVEN_UP.findall(span.quote))).intersection(lexicon.MEDICINES)
    return fact.startswith("Takes ") and not given_up.isdisjoint(term_set(fact.partition(" instead ")[0]))


def _awaits_what_is_only_lacking(fact: str, span: Span) -> bool:
    """ "No plan yet" does not say that one is coming."""
    if not (fact.startswith("Awaiting ") and _NONE_YET.search(span.quote)):
        return False
    near = plain(span.surroundings)
    return not any(cue.search(near) for cue in (cues.AWAITED, cues.REQUESTED, cues.PLANNED))


def _joins_two_names(fact: str, span: Span) -> bool:
    """Whether someone's first name and surname were both typed, but not side by side."""
    name, near = _FULL_NAME.search(fact), plain(span.surroundings).lower()
    return bool(name and set(name[0].lower().split()) <= set(words(near)) and name[0].lower() not in near)


def _drops_a_limit(fact: str, span: Span) -> bool:
    """ "No sign of epilepsy" is less than "does not have epilepsy", and "would help" is less than "helps"."""
    limits = [_NOT_SEEN]
    limits += [_NOBODY] * (span.category is Category.DIAGNOSIS and not cues.NEGATED.search(fact))
    limits += [_WHICH_ONE] * (span.category is Category.PROFESSIONAL)
    limits += [_EXCEPT, _PART_OF_THE_DAY] * (span.status == "ended")
    limits += [_NOT_QUITE] * (span.category in TRAITS)
    limits += [_IN_THEORY] * bool(_HELPS.search(fact))
    return any(limit.search(span.quote) and not limit.search(fact) for limit in limits)


def _ends_what_goes_on(fact: str, span: Span) -> bool:
    """As "No longer has a physio" would from "we have changed physio"."""
    gone = _NO_LONGER_HAS.fullmatch(fact)
    return bool(gone and term_set(gone["what"]) <= lexicon.POSTS and _HANDED_ON.search(span.quote))


def _names_another_plan(fact: str, span: Span) -> bool:
    """The writer reaches for "EHCP", although Wales, Scotland and Northern Ireland have other plans."""
    if "ehcp" not in term_set(fact):
        return False
    said = term_set(span.text[max(0, span.start - REACH) : span.end])
    return "ehcp" not in said and not said.isdisjoint(_OTHER_PLANS)


def _loses_what_was_named(fact: str, span: Span) -> bool:
    """As "Has nervosa" would from "she has anorexia nervosa", or "Has no EHCP" from the answer "just SEN support"."""
    said, kept = term_set(span.quote), term_set(fact)
    if span.category is Category.DIAGNOSIS and (conditions := said.intersection(lexicon.CONDITIONS)):
        return conditions.isdisjoint(kept)
    return said.isdisjoint(kept) and not said.isdisjoint(_SUPPORT)


def _takes_no_medicine(fact: str, span: Span) -> bool:
    """As in "Takes DLA" or "No longer takes physio": the writer reaches for that verb after any "on" or "off"."""
    taken = _TAKES.match(fact)
    if not taken or re.search(r"\bt(?:ak|ook)", span.quote, re.I):
        return False
    thing = term_set(taken["thing"])
    return bool(thing & _NO_MEDICINE) or (taken["thing"].isupper() and thing.isdisjoint(lexicon.MEDICINES))


def _drops_a_not(fact: str, span: Span) -> bool:
    """As "Talks much" would from "he is not talking much", or "Has an EHCP" from the answer "no, just SEN support"."""
    if span.status == "pending" or any(cue.search(fact) for cue in (cues.NEGATED, cues.ENDED, cues.REFUSED)):
        return False
    clause = _CLAUSE_BREAK.split(span.text[max(0, span.start - NEARBY) : span.start])[-1]
    said = plain(" ".join([*clause.split()[-3:], span.quote]))
    phrases = [] if _DENIES_IN_OTHER_WORDS.search(fact) else _DENIED.findall(said)
    phrases += _NONE_OF.findall(span.quote)
    denied = {term for phrase in phrases for term in terms(phrase)[:1]}
    if span.start < ANSWER_REACH and cues.SAYS_NO.match(span.text):
        borrowed = term_set(fact) - term_set(span.text[: span.end + NEARBY])  # from the question, which got a "no"
        is_the_question = len(borrowed) > 1 or (span.category in TRAITS and 2 * len(borrowed) > len(term_set(fact)))
        denied |= borrowed if is_the_question else borrowed & _HAD_OR_NOT
    return bool(denied & term_set(fact))
