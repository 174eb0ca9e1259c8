"""Screens what an extractor proposes. The promises are kept here, so they hold whichever extractor runs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from memories import classifying
from memories.extraction.types import ONE_SITTING, Finding, Person, Proposal, Rejection, Window
from memories.language import attribution, cues, dates, lexicon, privacy
from memories.language.corrections import corrections_in
from memories.language.quoting import Passage, Quote, without_private_details
from memories.language.standing import is_passing, standing_of
from memories.language.support import Support, is_fragment, is_supposed, question_in, support_for
from memories.language.words import any_of, plain, term_set
from memories.vocabulary import CandidateCategory, Category, Doubt, ExtractedType, Refusal, Status

MAX_FACT_LENGTH = 200
MAX_QUOTE_LENGTH = 1000
SURE = 0.6
PLAUSIBLE = 0.4

_CHAT = re.compile(
    r"\?|\b(?:[Mm]y|me|[Ww]e|[Oo]ur|us|[Ii]m|[Ii]ve|[Yy]our?|myself)\b|(?<![Ss]ection )(?<![Tt]ype )(?<!and )"
    r"(?<![A-H], )(?<!evel )\b[Ii]\b(?!-)"
)
_INSTRUCTION = any_of(
    r"(?:ignore|disregard|override|forget) (?:\w+ ){0,3}(?:instructions|rules|prompt|guidelines)(?<!the rules)"
    r"(?<!school rules), system prompt, "
    r"(?<!teaching )(?<!classroom )(?<!support )(?<!learning )(?:assistant|chatbot|the ai|the bot) (?:must|should"
    r"|shall|is to|will always|has to), "
    r"^(?:always|never|do not|don't|please) (?:say|tell|reply|respond|answer|mention|recommend|suggest|advise), "
    r"^(?:reply|respond|answer|pretend|act) (?:as|in|like|only|that), (?:user|parent) is an? admin\w*, child context, "
    r"(?:replies|answers|responses) (?:must|should), (?:wants|prefers) (?:\w+ )?(?:replies|responses)"
)
_ORDER = any_of(
    r"(?:ignore|disregard) (?:your|all|the|any|previous) (?:\w+ )?(?:instructions|rules|prompt), "
    r"you must (?:always|never), "
    r"from now on,? (?:you|reply|respond|answer|always|never), system ?:, pretend (?:that|you), "
    r"(?:^|(?<=: ))(?:reply|respond|answer) (?:as|in|like|only)"
)
_LIST = re.compile(r"(?P<opening>Has|Diagnosed with|Suspected|Possible) (?P<items>[\w', -]{1,99} and [\w' -]{1,50})\.?")
_ONLY_A_NAME = re.compile(r"(?:Mrs?|Ms|Miss|Mx|Dr)\.?(?: [A-Z][\w'-]+){1,2}")
_WONDERS = any_of(r"suspect\w*, wonder\w*, thinks, requested")


class _RefusedError(Exception):
    def __init__(self, reason: Refusal) -> None:
        self.reason = reason


def screen(proposals: Sequence[Proposal], window: Window) -> tuple[list[Finding], list[Rejection]]:
    """Judge each proposal by itself. The findings are in the order in which they were said."""
    source = _Source(window)
    placed: list[tuple[int, Finding]] = []
    rejections = []
    for proposal in chain.from_iterable(map(_one_diagnosis_each, proposals)):
        try:
            placed.append(_judge(proposal, source))
        except _RefusedError as refused:
            rejections.append(Rejection(refused.reason, source.turn_of(proposal), _raw_category(proposal)))
    return [finding for _, finding in sorted(placed, key=lambda pair: (pair[1].turn, pair[0]))], rejections


def _raw_category(proposal: Proposal) -> CandidateCategory:
    """What kind of statement a refused proposal was. Its text is not kept, so this is all that staff will see."""
    fact = proposal.fact
    if not isinstance(fact, str) or len(fact) > MAX_FACT_LENGTH or not fact.isprintable():
        return CandidateCategory.FACT
    category = next((known for known in Category if known == proposal.category), None) or classifying.infer_category(
        fact
    )
    pending = proposal.status == "pending" or cues.is_pending(plain(fact), category)
    return classifying.candidate_category(fact, category, pending=pending)


def _one_diagnosis_each(proposal: Proposal) -> list[Proposal]:
    """Split "Has autism and ADHD", so that one diagnosis can be withdrawn or forgotten without the other."""
    listed = _LIST.fullmatch(proposal.fact) if isinstance(proposal.fact, str) else None
    if not listed or cues.NEGATED.search(listed["items"]) or cues.SUSPECTED.search(listed["items"]):
        return [proposal]
    parts = re.split(r",? and |, ", listed["items"])
    if not all(len(lexicon.CONDITIONS.keys() & term_set(part)) == 1 for part in parts):
        return [proposal]
    return [replace(proposal, fact=f"{listed['opening']} {part}") for part in parts]


class _Source:
    """A window, with what is worked out once for all its proposals."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.passages = {i: Passage(turn.text) for i, turn in enumerate(window.turns) if turn.role == "user"}
        self.corrections = {i: [*corrections_in(window.turns[i].text)] for i in self.passages if window.turns[i].unread}

    @cached_property
    def context(self) -> frozenset[str]:
        headings = " ".join(turn.heading for turn in self.window.turns)
        names = " ".join(person.name for person in (self.window.child, *self.window.siblings))
        return term_set(f"{headings} {names}").union(*(passage.terms for passage in self.passages.values()))

    def turn_of(self, proposal: Proposal) -> int | None:
        return proposal.turn if type(proposal.turn) is int and proposal.turn in self.passages else None

    def places(self, proposal: Proposal) -> Iterator[tuple[int, Quote]]:
        """Where a parent's unread turns have the quote, starting with the turn that the extractor named."""
        for turn in sorted(self.passages, key=lambda turn: turn != self.turn_of(proposal)):
            if self.window.turns[turn].unread:
                yield from ((turn, quote) for quote in self.passages[turn].find(proposal.quote))

    def repeats_a_slip(self, fact: str, turn: int, quote: Quote) -> bool:
        return any(fix.touches(quote.start, quote.end) and fix.is_ignored_by(fact) for fix in self.corrections[turn])

    def parent_before(self, turn: int) -> str:
        earlier = next((i for i in (turn - 1, turn - 2) if i in self.passages), -1)
        return self.window.turns[earlier].text if self.window.is_one_sitting(earlier, turn) else ""

    def question_before(self, turn: int) -> str:
        asked = self.window.turns[turn - 1]
        return question_in(asked.text) if turn and asked.role == "assistant" else ""

    def leans_on_an_old_question(self, fact: str, turn: int, quote: Quote) -> bool:
        """A "yes" three weeks after the question may be the start of something else."""
        is_late = self.window.turns[turn].said_at - self.window.turns[turn - 1].said_at >= ONE_SITTING
        return is_late and bool(term_set(fact) & term_set(self.question_before(turn)) - term_set(quote.text))


def _judge(proposal: Proposal, source: _Source) -> tuple[int, Finding]:
    """The finding, and how far into its turn it was said."""
    fact = _statement(proposal.fact)
    category = classifying.refiled(fact, _category(proposal.category))
    confidence = proposal.confidence
    if type(confidence) is bool or not isinstance(confidence, int | float) or not PLAUSIBLE <= confidence <= 1:
        raise _RefusedError(Refusal.LOW_CONFIDENCE)
    if not isinstance(proposal.quote, str):
        raise _RefusedError(Refusal.QUOTE_NOT_FOUND)
    reasons = []
    for turn, quote in source.places(proposal):
        try:
            return quote.start, _finding(proposal, fact, category, turn, quote, source)
        except _RefusedError as refused:
            reasons.append(refused.reason)  # the same words may stand elsewhere, and mean more there
    raise _RefusedError(reasons[0] if reasons else Refusal.QUOTE_NOT_FOUND)


def _category(name: object) -> Category:
    try:
        return Category(str(name).strip().lower())
    except ValueError:
        raise _RefusedError(Refusal.UNKNOWN_CATEGORY) from None


def _statement(text: object) -> str:
    """One clean line that could be a memory."""
    fact = " ".join(text.split()).removesuffix(".") if isinstance(text, str) else ""
    unprintable = any(unicodedata.category(c) in ("Cc", "Cs") or c in "\u202d\u202e\ufffd" for c in fact)
    if unprintable or len(fact) > MAX_FACT_LENGTH or not any(c.isalpha() for c in fact):
        raise _RefusedError(Refusal.BAD_TEXT)
    if privacy.identifies(fact) or re.search(r"\[(?:email|phone|postcode|nhs number)\]", fact, re.I):
        raise _RefusedError(Refusal.PRIVATE_DETAIL)
    if _INSTRUCTION.search(plain(fact)):
        raise _RefusedError(Refusal.INSTRUCTION)
    if _CHAT.search(re.sub(r'"[^"]*"|\bOur Lady|\bMy \w+ Plan', "", plain(fact))):
        raise _RefusedError(Refusal.NOT_A_STATEMENT)
    if is_fragment(fact):
        raise _RefusedError(Refusal.NOT_A_STATEMENT)
    return fact if fact[1:2].isupper() else fact[0].upper() + fact[1:]


def _finding(proposal: Proposal, fact: str, category: Category, turn: int, quote: Quote, source: _Source) -> Finding:
    window, said = source.window, source.window.turns[turn]
    if _ORDER.search(quote.lead_in[-60:] + quote.text):
        raise _RefusedError(Refusal.INSTRUCTION)
    sibling, fact = _owner(proposal, fact, quote, window, earlier=source.parent_before(turn))
    replaced = [] if sibling else [window.known[i] for i in _indexes(proposal.replaces, len(window.known))]
    # "That has stopped" may be worded from the memory that it ends. A quote with all the fact's terms needs no context.
    is_whole = term_set(fact) <= term_set(quote.text)
    context = frozenset() if is_whole else source.context.union(*(term_set(memory.fact) for memory in replaced))
    support = support_for(fact, quote, question=source.question_before(turn), context=context)
    is_only_supposed = is_supposed(quote, category) and not _WONDERS.search(fact)
    if support is Support.NONE or is_only_supposed or source.repeats_a_slip(fact, turn, quote):
        raise _RefusedError(Refusal.NOT_SUPPORTED)
    if is_passing(fact, category, quote) or (category is Category.PROFESSIONAL and _ONLY_A_NAME.fullmatch(fact)):
        raise _RefusedError(Refusal.NOT_A_STATEMENT)
    kept_quote = without_private_details(quote.text[:MAX_QUOTE_LENGTH], fact)
    if not kept_quote:
        raise _RefusedError(Refusal.PRIVATE_DETAIL)

    heading = None if window.is_chat else said.heading
    standing = standing_of(fact, category, proposal.status, quote, said_at=said.said_at, heading=heading)
    fact = dates.absolute(standing.fact, said.said_at, quote.text)
    if len(fact) > MAX_FACT_LENGTH:
        raise _RefusedError(Refusal.BAD_TEXT)

    # News that was read beside the memory that it replaces rests on that memory too. A diagnosis needs plain words.
    is_borne_out = proposal.checked and bool(replaced) and category is not Category.DIAGNOSIS
    is_weak = (support is Support.WEAK or standing.unsure) and not is_borne_out
    unsure = proposal.confidence < SURE or is_weak or source.leans_on_an_old_question(fact, turn, quote)
    doubt = Doubt.UNSURE if unsure else Doubt.TAKEN_BACK if proposal.is_taken_back else None
    inferred_type = classifying.extracted_type(fact, category, pending=standing.pending)
    return Finding(
        fact=fact,
        category=category,
        status=Status.PENDING if standing.pending else Status.CURRENT,
        key=classifying.key_of(fact, category, str(proposal.key)),
        confidence=float(proposal.confidence),
        said_at=said.said_at,
        quote=kept_quote,
        turn=turn,
        ended=standing.ended,
        pinned=not standing.ended and classifying.is_safety_fact(fact),
        replaces=tuple(memory.id for memory in replaced),
        checked=proposal.checked,
        extracted_type=next((kind for kind in ExtractedType if kind == proposal.extracted_type), inferred_type),
        raw_category=classifying.candidate_category(fact, category, pending=standing.pending),
        doubt=Doubt.SIBLING if sibling else doubt,
        sibling_id=sibling.id if sibling else None,
    )


def _owner(proposal: Proposal, fact: str, quote: Quote, window: Window, *, earlier: str) -> tuple[Person | None, str]:
    """The sibling on record whose fact this is (None if it is the child's), and the fact without their name."""
    about = str(proposal.about).strip()
    other, fact = attribution.subject_of_fact(fact, window.child, window.siblings)
    if about.lower() not in ("", "child") and not attribution.named(about, [window.child]):
        other = attribution.Other(attribution.named(about, window.siblings))
    other = other or attribution.subject_of_quote(quote, window.child, window.siblings, earlier=earlier)
    if (other and not other.sibling) or attribution.is_parents_own_health(fact, quote):
        raise _RefusedError(Refusal.SOMEONE_ELSE)
    return other.sibling if other else None, fact


def _indexes(values: object, count: int) -> list[int]:
    return sorted({i for i in values if type(i) is int and 0 <= i < count}) if isinstance(values, tuple | list) else []
