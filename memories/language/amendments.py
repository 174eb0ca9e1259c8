"""Finds the words in a message that amend one given fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memories.language import cues, lexicon
from memories.language.amounts import AMOUNT, FREQUENCY
from memories.language.corrections import correction_of
from memories.language.dates import FUTURE, MONTH, WRITTEN, tense
from memories.language.endings import NOT_YET_OR_NOT_SO
from memories.language.quoting import sentences
from memories.language.states import PLANS
from memories.language.subjects import YEAR_GROUP
from memories.language.words import any_of, term_set
from memories.vocabulary import Category

MAX_CORRECTION_LENGTH = 300  # in a longer message, a "sorry" is about something else


@dataclass(frozen=True)
class Amendment:
    fact: str
    quote: str


_THIS_NOT_THAT = re.compile(
    r"\b(?P<new>[\w'.-]+?)(?:mg| hours)?,? not (?:(?:Mrs?|Ms|Miss|Dr|year) )?(?P<old>[\w'-]+)", re.I
)
_BARE_NUMBER = re.compile(
    r"(?:\bmeant?|^\W*(?:sorry|oops)\W*|\*|\bit'?s|\bsay) ?(?P<new>\d+(?:\.\d+)?)\b(?! ?[a-z/])", re.I
)
_NEWCOMER = re.compile(
    r"(?:\b(?i:it'?s|it is|now|got|have|has|is|by|under)(?: an?)?(?: new one| now)?,? (?=(?:Mrs?|Ms|Miss|Mx|Dr)\b)"
    r"|\bcalled |\b[Ii]t'?s (?=\w+ [A-Z]))"
    r"(?P<name>(?:(?:Mrs?|Ms|Miss|Mx|Dr)\.? )?[A-Z][\w'-]+(?: [A-Z][\w'-]+)?)"
)
_SUCCESSION = any_of(
    "left(?! me| us| a | an | his| her), retired, moved, gone, maternity, new, replaced, replacement, taken over, "
    "took over, changed, resigned, emigrated"
)
_MOVED = any_of(
    "moved, postponed, put back, (?:pushed|shoved) (?:\\w+ ){0,2}back, rescheduled, adjourned, vacated, "
    "new date, brought forward"
)
_NEW_DATE = re.compile(
    rf"\b(?:to|until|date(?: is)?:?|now(?: on)?) (?:the )?(?P<date>(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?{MONTH}"
    r"(?: 20\d\d)?)\b",
    re.I,
)
_YEAR = r"(?:year|yr) ?\d\d?|[ps]\d"
_YEAR_NOW = re.compile(
    rf"\bnow (?:in )?(?P<now>{_YEAR})\b|\b(?:in|into|'s|is|shes|hes) (?P<then>{_YEAR})(?: now| this year)\b"
    rf"|^(?P<so_far>{_YEAR})(?= has been| has started| is going (?!to))",
    re.I,
)
_AMOUNT_NOW = re.compile(
    r"\b(?:it(?:'?s| is) now|(?:it(?:'?s| has| was)(?: been| gone)? (?:up|down|cut|increased|reduced)"
    r"|(?:upped|cut|increased|reduced|dropped|doubled) it|put it (?:up|down)) to"
    r"|(?:upped|increased|reduced|doubled|halved|lowered|raised)\b[^.?]{1,50}?\b(?:on|now|it'?s)) ",
    re.I,
)
_EVENTS = term_set("review hearing tribunal appointment meeting assessment surgery mediation")


def amending_passages(message: str) -> list[tuple[str, bool]]:
    """The stretches of a message that may amend a fact, and whether each is the whole of it."""
    if len(message) > MAX_CORRECTION_LENGTH:
        return [
            (said, False)
            for said in sentences(message)
            if len(said) <= MAX_CORRECTION_LENGTH and _SUCCESSION.search(said)
        ]
    signs = (cues.CORRECTION, _SUCCESSION, _MOVED, _YEAR_NOW, _AMOUNT_NOW)
    return [(message, True)] if any(sign.search(message) for sign in signs) else []


def amended(fact: str, category: Category, message: str, *, just_said: str) -> Amendment | None:
    """The fact with one detail changed, if the message changes it without saying the whole again."""
    said = term_set(f"{just_said} {message}")
    is_in_hand = 2 * len(term_set(fact) & term_set(just_said)) > len(term_set(fact))
    disputed = is_in_hand and bool(cues.CORRECTION.search(message))
    changes = [
        *(_new_year_group(fact, message) if category is Category.SCHOOL else ()),
        *(_corrections(fact, message) if disputed else ()),
        *(_new_post_holder(fact, message, said, disputed) if category is Category.PROFESSIONAL else ()),
        *(_new_amount(fact, message) if category in (Category.PROVISION, Category.EHCP) else ()),
        *(_new_date(fact, message) if said & term_set(fact) & _EVENTS else ()),
    ]
    return next((change for change in changes if term_set(change.fact) != term_set(fact)), None)


def _corrections(fact: str, message: str) -> Iterator[Amendment]:
    for found in _THIS_NOT_THAT.finditer(message):
        old = re.search(rf"\b{re.escape(found['old'])}(?![\d-])(?:\b|(?=mg))", fact, re.I)
        if old and _kind(found["new"]) == _kind(old[0]) != "other":
            yield Amendment(fact[: old.start()] + found["new"] + fact[old.end() :], found[0])
    if correction := correction_of(fact, message):
        (slip,), right = correction.slips, correction.right.text
        # A second diagnosis replaces a first only if it says so.
        instead = f" instead of {slip.text}" if _kind(right) == "condition" else ""
        yield Amendment(fact[: slip.start] + right + fact[slip.end :] + instead, right)
    others = term_set(message) - term_set(fact)
    is_of_another_treatment = any(term in lexicon.THERAPIES or term in lexicon.MEDICINES for term in others)
    for pattern in (YEAR_GROUP,) if is_of_another_treatment else (YEAR_GROUP, AMOUNT, FREQUENCY):
        old, new = pattern.search(fact), pattern.search(re.sub(r"\bnot \S+ \S+", "", message))
        if old and new and (pattern is not AMOUNT or old.lastgroup == new.lastgroup):
            written = new[0].title() if pattern is YEAR_GROUP else new[0].lower()
            yield Amendment(fact[: old.start()] + written + fact[old.end() :], new[0])
    numbers = list(re.finditer(r"(?<![\d:])\d+(?:\.\d+)?(?![\d:])", fact))
    if len(numbers) == 1 and not is_of_another_treatment and (bare := _BARE_NUMBER.search(message)):
        yield Amendment(fact[: numbers[0].start()] + bare["new"] + fact[numbers[0].end() :], bare[0])


def _kind(word: str) -> str:
    if word[0].isdigit():
        return "number"
    if term_set(word).intersection(lexicon.CONDITIONS):
        return "condition"
    return "name" if word[0].isupper() else "other"


def _new_post_holder(fact: str, message: str, said: frozenset[str], disputed: bool) -> Iterator[Amendment]:
    post, verb, holder = fact.partition(" is ")
    newcomers = [found for found in _NEWCOMER.finditer(message) if not term_set(found["name"]) <= term_set(holder)]
    posts = term_set(message) & lexicon.POSTS
    is_meant = posts <= term_set(post) | term_set(post.replace("Class t", "t")) and (posts or term_set(holder) & said)
    replaced = disputed or (_SUCCESSION.search(message) and not cues.ADDITION.search(message))
    if verb and is_meant and replaced and len(newcomers) == 1:
        yield Amendment(f"{post} is {newcomers[0]['name']}", newcomers[0]["name"])


def _new_year_group(fact: str, message: str) -> Iterator[Amendment]:
    old, new = YEAR_GROUP.search(fact), _YEAR_NOW.search(message)
    if old and new and re.fullmatch(r"(?:Is |Currently )?[Ii]n \w+(?: \d+)?", fact):
        yield Amendment(f"In {new[new.lastgroup or 0].title()}", new[0])


def _new_amount(fact: str, message: str) -> Iterator[Amendment]:
    change = _AMOUNT_NOW.search(message)
    old, new = AMOUNT.search(fact), change and AMOUNT.match(message, change.end())
    if not (change and old and new and old.lastgroup == new.lastgroup) or NOT_YET_OR_NOT_SO.search(message):
        return
    named = {term for term in term_set(message) if term in lexicon.THERAPIES or term in lexicon.MEDICINES}
    if named <= term_set(fact) and bool(cues.ON_PAPER.search(fact)) == bool(term_set(message) & PLANS):
        yield Amendment(fact[: old.start()] + new[0] + fact[old.end() :], message[change.start() : new.end()])


def _new_date(fact: str, message: str) -> Iterator[Amendment]:
    old, new = WRITTEN.search(fact), _NEW_DATE.search(message)
    if old and new and tense(fact) == FUTURE and _MOVED.search(message):
        opening = re.sub(r" (?:on|in) $", " on " if new["date"][0].isdigit() else " in ", fact[: old.start()])
        yield Amendment(opening + new["date"] + fact[old.end() :], new[0])
